/* The features that a scenario's folder gives before GenProg has run on it. */
#pragma once

#include "extract/paper.h"

/* Sets all of `features`. `home` may be NULL. The counts of tests are for a folder that gives none.
 * Returns whether the sources could be numbered. */
bool fc_describe_unstarted(const char *home, double n_failing, double n_passing, FcParser *parser,
                           double features[FC_N_FEATURES], FcDiagnostics *diagnostics);
