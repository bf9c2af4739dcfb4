/* What `predict` and `watch` share, so that they agree. */
#pragma once

#include "cli/command.h"
#include "extract/run.h"
#include "forest/study/forecast.h"

typedef struct {
    FcModel *model;
    FcForecaster forecaster;
    FcRunOptions reading; /* how the model needs a log to be described */
    FcParser *parser;     /* NULL unless the model or a head start needs the sources */
    bool gives_head_start;
} FcAdviser;

/* The built-in model if `path` is NULL. */
FcModel *fc_load_model(const char *path, GError **error);

/* With the model, the price and the time limit that the options give. */
FcAdviser *fc_adviser_new(const FcContext *context, GError **error);
void fc_adviser_free(FcAdviser *adviser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcAdviser, fc_adviser_free)

/* The forecasts of some runs' records. `logs`, if given, are theirs, for the head starts. */
bool fc_advise(const FcAdviser *adviser, const GPtrArray *runs, const GPtrArray *logs, FcSink sink,
               GError **error);
