/* What stop rules would have done to finished trials: the work saved, and the repairs lost. Each
 * rule is asked after every generation, and a trial ends when it first says so. */
#pragma once

#include "forest/learners/model.h"

/* Whether the rows follow trials through their generations, and count their variants. */
bool fc_can_replay(const FcDataset *dataset);

/* A `stop` record for each of several prices. There is a probability for each row of the view. */
void fc_replay_forecasts(const FcDataset *dataset, const char *name, const double *probabilities,
                         const FcStopRule *rule, FcSink sink);

/* The same for the rules that need no model, after each of several generations. */
void fc_replay_simple_rules(const FcDataset *dataset, FcSink sink);
