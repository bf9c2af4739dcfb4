/* S1 to S9 of a function. */
#pragma once

#include "extract/c/worker/syntax.h"

/* As written, after preprocessing, anywhere in the function. */
void fc_count_written(const FcSyntax *syntax, int counts[FC_N_COUNTS]);

/* Of a function in coverage.c: the ids that its probes print, and the counts of the lowered code
 * between them. */
void fc_count_instrumented(const FcSyntax *syntax, int counts[FC_N_COUNTS], FcIds *probes);
