/* Jobs that read one repository, on all threads. */
#pragma once

#include "corpus/progress.h"
#include "extract/git/repository.h"

/* Does the items from `first` up to `end`. Neighbours share objects, so they come in runs. */
typedef bool (*FcGitJob)(git_repository *repository, size_t first, size_t end, void *data,
                         GError **error);

/* Stops at a failure, and gives that of the earliest run. */
bool fc_git_run(git_repository *repository, size_t n_items, FcGitJob job, void *data,
                FcProgress progress, GError **error);
