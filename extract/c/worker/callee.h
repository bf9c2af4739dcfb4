/* What CIL concludes about a call from the declaration of what is called. */
#pragma once

#include "extract/c/worker/syntax.h"

bool fc_is_noreturn(CXCursor function);
bool fc_is_transparent_union(CXType type);
bool fc_call_never_returns(const FcSyntax *call);

/* Whether the result can go straight into `target`, with no temporary between. */
bool fc_call_fits(const FcSyntax *call, const FcSyntax *target);

/* Whether `gnu_inline` stands before the callee's name: see FcCil. */
bool fc_calls_gnu_inline(const FcSyntax *call);
