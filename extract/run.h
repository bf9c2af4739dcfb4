/* One GenProg run as a record. */
#pragma once

#include "corpus/record.h"
#include "extract/paper.h"

enum { FC_USUAL_MOMENT = -1 };

typedef struct {
    FcParser *parser; /* NULL to read the log alone */
    FcCounting counting;
    int stop_after; /* replay the log as it stood after this generation, or FC_WHOLE_LOG */

    /* The generation after which the `search` features are taken. The usual one is the latest
     * while a run lasts, and 0 once it has ended, since its later variants give its outcome away.
     */
    int moment;
} FcRunOptions;

/* `bug` names what the run is one trial of, and may be NULL. */
FcRecord *fc_run_record(const FcLog *log, const char *bug, const FcRunOptions *options);

/* Brief records of the run after each of its last generations, the earliest first. `run` is its
 * own record. */
GPtrArray *fc_run_moments(const FcLog *log, const FcRecord *run, int n_most);

/* Adds every feature of the catalogue. */
void fc_record_add_run_features(FcRecord *record, const double features[FC_N_FEATURES]);
