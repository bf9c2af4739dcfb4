/* From a translation unit to the functions that it defines. */
#pragma once

#include "extract/c/parser.h"

#include <clang-c/Index.h>

/* Appends the functions to `unit`, and notes the errors that may have cost statements. */
void fc_describe(CXTranslationUnit translation, FcParseMode mode, FcUnit *unit);
