/* Few files open with the same lines, but most include the same standard headers somewhere. Those
 * may come in any order, so they are hoisted into the precompiled header. That is sound for a file
 * only if its own code cannot tell, which is checked after each parse:
 *
 *   it uses or tests no macro of a hoisted header before the place where it includes that header;
 *   it defines or undefines no macro that such a header defines or tests, before that place. */
#pragma once

#include "extract/c/worker/translation.h"

typedef struct FcHoisted FcHoisted;

/* The headers that the precompiled text includes from byte `start` on. */
FcHoisted *fc_hoisted_new(CXTranslationUnit headers, unsigned start);
void fc_hoisted_free(FcHoisted *hoisted);

/* On false, `*line_start` is the place in the precompiled text of the #include that is to blame. */
bool fc_hoisted_suits(FcHoisted *hoisted, CXTranslationUnit translation, unsigned *line_start);
