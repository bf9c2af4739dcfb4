/* A commit and the index as trees of files, without hidden folders and submodules. The repository
 * must outlive the tree. */
#pragma once

#include "extract/git/repository.h"
#include "extract/source/tree.h"

/* Trees can name each other so that a few bytes unfold without end. */
enum { FC_MAX_GIT_PATHS = 2000000 };

/* A `prefix` such as "src/" takes one folder as the top. */
FcTree *fc_tree_of_commit(git_repository *repository, const git_commit *commit, const char *prefix,
                          GError **error);

/* What would be committed. */
FcTree *fc_tree_of_index(git_repository *repository, GError **error);

/* The files of fc_repository_tracked. */
FcTree *fc_tree_of_tracked(git_repository *repository);

/* Adds, from the index, the files that a sparse checkout leaves off the disk. */
bool fc_tree_fill_sparse(FcTree *work_tree, git_repository *repository, GError **error);
