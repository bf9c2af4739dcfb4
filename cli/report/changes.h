/* `change` records as a compact table, in the manner of `git diff --stat`. */
#pragma once

#include "corpus/record.h"

void fc_show_changes(GString *out, const GPtrArray *changes, bool has_colour);
