/* How `evaluate` compares ways to stop a search. */
#pragma once

#include "cli/output.h"

/* Stands between `evaluate` and its output. Scores pass at once. The `stop` records follow them, in
 * a grid of their own if the output is for people. */
typedef struct {
    FcOutput *output;
    const char *rival; /* the name of the model that the learners are compared with */
    GPtrArray *scores, *stops;
} FcContest;

FcContest fc_contest_new(FcOutput *output, const char *rival);
FcSink fc_contest_sink(FcContest *contest);

/* Gives the `stop` records, and says whether each learner beats the rival. */
void fc_contest_finish(FcContest *contest);

void fc_contest_clear(FcContest *contest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcContest, fc_contest_clear)
