/* Independent jobs on all threads, with their results in the order of the jobs. */
#pragma once

#include "corpus/progress.h"
#include "corpus/record.h"

typedef struct {
    GPtrArray *records; /* both arrays own what is added */
    GPtrArray *failures;
} FcResults;

typedef void (*FcJob)(size_t index, const void *data, FcResults *results);

/* Results go to `sink` as soon as all earlier ones have. */
void fc_run_in_order(size_t n_jobs, FcJob job, const void *data, FcSink sink, FcProgress progress);
