/* Graphviz's `dot`, run as a program. */
#pragma once

#include "corpus/diagnostic.h"

GString *fc_render_svg(const GString *dot, GError **error);
