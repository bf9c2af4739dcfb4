/* A folder on disk as Git would see it. */
#pragma once

#include "extract/git/repository.h"
#include "extract/source/tree.h"

/* A folder, in a repository or not, without submodules and what .gitignore names. Asking is slow,
 * so it is asked only of folders and of the files that `matters`. `filter` may be NULL. */
FcTree *fc_tree_of_checkout(const char *folder, bool (*matters)(const char *path),
                            FcTreeFilter filter, void *data, GError **error);

/* Adds those of `paths`, from the top of a folder's tree, that it has left out. A folder gives what
 * it would give alone. */
bool fc_tree_add_named(FcTree *tree, const char *const *paths, bool (*matters)(const char *path),
                       FcTreeFilter filter, void *data, GError **error);
