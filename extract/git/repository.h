/* Opening a repository, naming its commits, and saying what to do when libgit2 cannot. */
#pragma once

#include "corpus/diagnostic.h"
#include "extract/git/library.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)

/* Whether `path` is, or lies in, a repository. */
bool fc_is_in_repository(const char *path);

/* The repository that `path` is, or lies in. It may be bare, or a linked work tree. */
git_repository *fc_repository_open(const char *path, GError **error);

/* The same, but NULL with no error if there is none, or if it tracks nothing in the folder. */
git_repository *fc_repository_owning(const char *folder);

/* Where `folder` lies in the work tree: "" or, say, "src/". It is "" in a bare repository. */
char *fc_repository_prefix(git_repository *repository, const char *folder);

/* The index or, if libgit2 cannot read that, one made from HEAD. */
git_index *fc_repository_tracked(git_repository *repository);

/* By the rules alone, tracked or not. A folder's path ends in a slash. */
bool fc_repository_ignores(git_repository *repository, const char *path);

git_commit *fc_repository_commit(git_repository *repository, const char *revision, GError **error);

/* Their merge base. */
git_commit *fc_repository_fork(git_repository *repository, const char *first, const char *second,
                               GError **error);

/* Sets `error` after libgit2 has failed to read `what`, with the remedy for a partial clone if that
 * is the cause. Returns false. */
bool fc_repository_fail(git_repository *repository, const char *what, GError **error);

/* Fails in a shallow clone, with the remedy. `what` needs the commits that it lacks. */
bool fc_repository_is_deep(git_repository *repository, const char *what, GError **error);
