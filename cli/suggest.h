/* What a mistyped word was meant to be. */
#pragma once

#include <glib.h>

/* The nearest of the words, or NULL if none is near. */
const char *fc_suggest(const char *typed, const GPtrArray *words);
