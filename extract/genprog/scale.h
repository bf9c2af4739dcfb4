/* GenProg gives 1 for each passing test that a variant keeps, and shares `--negative-test-weight`
 * times their total among the failing tests. Undoing that scale makes a fitness mean the same for
 * any test suite and settings. */
#pragma once

#include "extract/genprog/log.h"

typedef struct {
    double original; /* its fitness */
    double headroom; /* what all the failing tests are worth; NaN if fitness has no known scale */
    double repair;   /* a repair's fitness */
    double n_passing, n_failing; /* tests */
} FcFitnessScale;

FcFitnessScale fc_fitness_scale(const FcLog *log);

/* 0 for the original's fitness, and 1 for a repair's. */
double fc_fitness_gain(const FcFitnessScale *scale, double fitness);

/* The fewest failing tests that a variant must have passed to score this. */
double fc_fitness_fixed_tests(const FcFitnessScale *scale, double fitness);
