/* A commit, the index and the work tree as trees of files. None has hidden folders or submodules.
 * A `prefix` such as "src/" takes one folder as the top. The repository must outlive the tree. */
#pragma once

#include "extract/git/repository.h"
#include "extract/source/tree.h"

/* Trees can name each other so that a few bytes unfold without end. */
enum { FC_MAX_GIT_PATHS = 2000000 };

FcTree *fc_tree_of_commit(git_repository *repository, const git_commit *commit, const char *prefix,
                          GError **error);
FcTree *fc_tree_of_index(git_repository *repository, const char *prefix, bool takes_conflicts,
                         GError **error);

/* Adds, from the index, the files that a sparse checkout leaves off the disk. */
bool fc_tree_fill_sparse(FcTree *work_tree, git_repository *repository, GError **error);

/* A folder, in a repository or not, without what .gitignore names. Asking is slow, so it is asked
 * only of folders and of the files that `matters`. `filter` may be NULL. */
FcTree *fc_tree_of_checkout(const char *folder, bool (*matters)(const char *path),
                            FcTreeFilter filter, void *data, GError **error);
