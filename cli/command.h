/* A command is a descriptor in a file of its own, and one row in commands.c. */
#pragma once

#include "cli/output.h"
#include "extract/c/parser.h"

typedef struct {
    const FcOptions *options;
    FcConsole *console;
    FcOutput *output;  /* committed if the command succeeds */
    bool *is_negative; /* set for a negative answer: exit status 1 */
} FcContext;

typedef struct {
    const char *name;
    const char *summary;
    const char *arguments; /* as help shows them */
    unsigned min_arguments, max_arguments;
    const char *lacking; /* what to say when there are too few, if help is not enough */
    const char *help;    /* an example first */
    const char *options; /* their names, besides those that every command takes */
    FcLook look;
    bool may_be_empty; /* it has done its job even if it gives failures and no rows */
    bool (*run)(const FcContext *context, GError **error);
} FcCommand;

extern const FcCommand fc_predict_command, fc_watch_command, fc_risk_command, fc_extract_command,
    fc_diff_command, fc_batch_command, fc_mine_command, fc_train_command, fc_evaluate_command,
    fc_study_command, fc_graph_command, fc_check_command, fc_locate_command, fc_features_command,
    fc_generate_command;

/* In the order of help, up to a NULL. */
extern const FcCommand *const fc_commands[];

#define FC_PURPOSE                                                                                 \
    "fixcast forecasts whether a GenProg run will repair its bug, and which C or Ansible files "   \
    "will\n"                                                                                       \
    "need a fix next."
