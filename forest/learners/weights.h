/* Weighing programs equally, however many trials each has. */
#pragma once

#include "forest/learners/dataset.h"

/* A weight for each row of the view, owned by the caller. They add up to the number of equal rows
 * that would say as much (Kish's effective sample size). */
double *fc_weigh_programs(const FcDataset *dataset);
