/* Few files open with the same lines, but most include the same standard headers somewhere. Those
 * may come in any order, so they are hoisted into the precompiled header. That is sound for a file
 * only if its own code cannot tell, which is checked after each parse:
 *
 *   it uses or tests no macro of a hoisted header before the place where it includes that header;
 *   it defines or undefines no macro that such a header defines or tests, before that place;
 *   it calls no function of such a header that it never includes.
 *
 * A sequel (see stems.h) is read ahead of system headers that the file names before it. So also:
 *
 *   none of those defines a macro that the sequel defines, or names while it is no macro;
 *   neither they nor the file test a macro that the sequel has yet to define. */
#pragma once

#include "extract/c/worker/precompiled.h"

/* On false, `*line` is that of the hoisted header which is to blame, or 0 if the sequel is. */
bool fc_opening_suits(FcPrecompiled *precompiled, CXTranslationUnit translation, unsigned *line);
