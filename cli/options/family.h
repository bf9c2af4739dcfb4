/* Options come in families: each is a file with its own table, and one row in options.c. */
#pragma once

#include "cli/options.h"

typedef struct {
    /* What follows a colon tells apart options that commands read differently. */
    const char *name;
    char letter;
    const char *argument; /* as help shows it; NULL for a flag, in brackets if optional */
    bool (*take)(FcOptions *options, const char *value);
    const char *help;
    const char *wants; /* what an error says a good value is, if `argument` does not */
} FcOption;

typedef struct {
    const FcOption *rows;                     /* up to one with no name */
    void (*set_defaults)(FcOptions *options); /* optional */
    void (*clear)(FcOptions *options);        /* optional */
} FcOptionFamily;

extern const FcOptionFamily fc_common_options, fc_runs_options, fc_learning_options,
    fc_forecast_options, fc_project_options, fc_history_options, fc_study_options, fc_graph_options;

/* The options of these names, which have spaces between, in the order of help. */
GPtrArray *fc_options_named(const char *names);

/* "--name" */
char *fc_option_spelling(const FcOption *option);

/* Each reads one value, and says whether it is a good one. */
bool fc_option_int(const char *text, int least, int most, int *number);
bool fc_option_duration(const char *text, double *seconds);
bool fc_option_text(const char **slot, const char *value);

/* Whether the value is this word, in any letter case. */
bool fc_option_is(const char *value, const char *word);

#define FC_A_DURATION "a time such as 90s, 30m or 2h"
