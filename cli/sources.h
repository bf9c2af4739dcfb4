/* What several commands read. */
#pragma once

#include "cli/command.h"
#include "extract/inputs.h"
#include "forest/learners/dataset.h"

/* The worker lies beside this program. */
char *fc_worker_path(void);
FcParser *fc_open_parser(const FcOptions *options);

FcRunOptions fc_run_options(const FcOptions *options, FcParser *parser);

/* The runs that the arguments name. */
GArray *fc_find_runs(const FcOptions *options);

FcTable *fc_read_table(const char *path, GError **error);

/* The dataset that the options choose. Says which rows and columns it has, and which it has not. */
FcDataset *fc_choose_dataset(const FcContext *context, const FcTable *table, GError **error);

/* The learners that --learner lists. Fails if an option suits none of them. */
GPtrArray *fc_choose_learners(const FcContext *context, const FcDataset *dataset, GError **error);

/* The recipe of the options, without its learner. */
FcRecipe fc_choose_recipe(const FcContext *context, const FcDataset *dataset);
