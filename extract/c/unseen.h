/* Code that no count covers: the bodies of functions that could not be counted or that the
 * preprocessor left out, and the lines that it left out of the others. */
#pragma once

#include "extract/c/roster.h"

/* A file's unseen code, as a table from the FcDigest of each piece to its line. A digest also
 * covers those of the `macros` that the piece uses. `roster` is NULL for a file that was not
 * parsed. */
GHashTable *fc_unseen_code(FcSpan text, const FcRoster *roster, GHashTable *macros);
