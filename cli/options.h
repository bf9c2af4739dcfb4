/* Every option of every command. A command names the ones that it takes. */
#pragma once

#include "corpus/diagnostic.h"
#include "corpus/status.h"
#include "extract/batch.h"
#include "forest/learners/folds.h"

typedef enum { FC_FORMAT_USUAL, FC_FORMAT_TABLE, FC_FORMAT_JSONL, FC_FORMAT_CSV } FcFormat;

typedef struct {
    GStrv arguments;

    FcFormat format;
    char *output;
    int jobs; /* 0 for all cores */
    bool is_quiet;

    FcCounting counting;
    int at; /* a generation, FC_AT_UNSET or FC_AT_ALL */
    char *numbering;
    double parse_timeout;

    double budget, killed_after; /* NaN when not given */
    int trials;

    char *learner, *features;
    FcForestSettings forest;
    FcProtocol protocol;
    bool wants_predictions;
    char *predictions;

    char *model;
    double max_loss; /* NaN when not given */
    bool explains;
} FcOptions;

/* `names` lists the command's own options, separated by spaces. --help prints and exits. */
bool fc_options_parse(FcOptions *options, GOptionContext *context, const char *names, char **argv,
                      GError **error);
void fc_options_clear(FcOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcOptions, fc_options_clear)
