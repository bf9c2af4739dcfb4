/* Labelled rows for all the GenProg runs under a folder. */
#pragma once

#include "corpus/progress.h"
#include "corpus/record.h"
#include "corpus/shard.h"
#include "extract/c/parser.h"
#include "extract/genprog/label.h"

/* As `at`, besides a generation: a row for each bug, or for each trial and generation. */
enum { FC_AT_UNSET = -1, FC_AT_ALL = -2 };

typedef struct {
    FcParser *parser;
    FcCounting counting;
    FcLimits limits;
    size_t max_trials;
    FcShard shard;
    int at; /* a row for each trial that outlasts this generation */
} FcBatchOptions;

bool fc_batch(const char *root, const FcBatchOptions *options, FcSink sink, FcProgress progress,
              GError **error);
