/* The curves of a set of probabilities. */
#pragma once

#include "forest/learners/scores.h"
#include "forest/study/findings.h"

/* A `roc` record for each distinct probability, and a `calibration` record for each tenth of the
 * range that holds any. Reorders the guesses. */
void fc_add_curves(FcFindings *findings, FcGuess *guesses, size_t n);
