/* What a C file includes, judged from its text alone. */
#pragma once

#include "extract/source/span.h"

typedef enum {
    FC_INCLUDES_NOTHING, /* as in the output of `cc -E` */
    FC_INCLUDES_SYSTEM,  /* only <names>, which mean the same in any folder */
    FC_INCLUDES_LOCAL,
} FcIncludes;

/* Errs towards FC_INCLUDES_LOCAL, which is always safe. */
FcIncludes fc_includes_of(FcSpan text);

/* Removes the `#include <name>` lines that precede all else but comments, without moving any
 * other character. Returns them, one to a line. */
char *fc_includes_lift(GString *text);
