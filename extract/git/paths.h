/* Which paths a commit changed. Unlike libgit2's own diff, this skips the folders that it did not.
 */
#pragma once

#include "extract/git/history.h"

typedef struct {
    char *path;
    git_oid old_blob, new_blob; /* zeros where there is none */
    const char *old_path;       /* of a new path, if it was renamed from a deleted one */
} FcPathChange;

/* The changes to followed files since the first parent, as FcPathChange. Counts the others too. */
GArray *fc_changed_paths(git_repository *repository, const FcHistory *history, guint32 commit,
                         const FcHistorySettings *settings, guint32 *n_files, GError **error);
