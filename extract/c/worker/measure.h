/* The features of one function of a project. */
#pragma once

#include "corpus/features_code.h"
#include "extract/c/worker/syntax.h"

/* All but the lines. The statements are -1 if the function cannot be lowered. */
void fc_measure(const FcSyntax *function, bool is_whole, int measures[FC_N_FUNCTION_MEASURES]);
