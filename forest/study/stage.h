/* One progress bar for a job of many parts. */
#pragma once

#include "corpus/progress.h"

/* A part of a longer job, by the shares of the whole at which it starts and ends. */
typedef struct {
    FcProgress whole;
    double start, end;
} FcStage;

/* Borrows the stage. */
FcProgress fc_stage_progress(FcStage *stage);

/* The progress of step `index` of `n` equal ones, until the end of the block. */
#define FC_STEP(progress, index, n)                                                                \
    fc_stage_progress(                                                                             \
        &(FcStage){progress, (double)(index) / (double)(n), ((double)(index) + 1) / (double)(n)})
