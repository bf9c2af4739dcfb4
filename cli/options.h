/* Every option of every command. A command names the ones that it takes. */
#pragma once

#include "cli/options/common.h"
#include "cli/options/forecast.h"
#include "cli/options/graph.h"
#include "cli/options/history.h"
#include "cli/options/learning.h"
#include "cli/options/project.h"
#include "cli/options/runs.h"
#include "cli/options/study.h"
#include "corpus/diagnostic.h"
#include "extract/batch.h"

typedef struct {
    GStrv arguments;
    unsigned n_after_dashes; /* how many of them follow a `--` */

    FcFormat format;
    const char *output;
    int jobs; /* 0 for all cores */
    guint64 seed;
    FcShard shard;
    bool is_quiet, skips_cache;
    int at; /* a generation, FC_AT_UNSET or FC_AT_ALL */

    FcProjectChoices project;
    FcRunChoices runs;
    FcHistoryChoices history;
    FcGraphChoices graph;
    FcStudyChoices study;
    FcLearningChoices learning;
    FcForecastChoices forecast;
} FcOptions;

/* `names` lists the command's own options, separated by spaces. --help prints and exits. */
bool fc_options_parse(FcOptions *options, GOptionContext *context, const char *names, char **argv,
                      GError **error);
void fc_options_clear(FcOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcOptions, fc_options_clear)
