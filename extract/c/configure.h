/* Configuration headers as a build on this machine would most likely write them.
 * Each setting that they decide is added to `guesses`, a table of words. */
#pragma once

#include "extract/source/span.h"

/* From the template of Autoconf, CMake or Meson. */
GString *fc_configure_template(FcSpan template, GHashTable *guesses);

/* From the names of settings, in any order and with repeats. */
GString *fc_configure_names(GPtrArray *names, GHashTable *guesses);
