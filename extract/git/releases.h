/* The commits at which a history is cut into releases. */
#pragma once

#include "extract/git/history.h"

/* With neither, the releases are the tags. */
typedef struct {
    int n_commits;
    double seconds;
} FcSpacing;

typedef struct {
    guint32 commit;
    char *tag; /* the first by name, or NULL */
} FcRelease;

/* FcRelease, in the order of their commits. No later commit moves an earlier release. With no
 * spacing and fewer than two tags, each release follows the last by a tenth of the commits so far,
 * and `*are_made_up` is set. */
GArray *fc_history_releases(const FcHistory *history, FcSpacing spacing, bool *are_made_up,
                            GError **error);

/* The last commit, its first parent and so on, oldest first, as guint32. */
GArray *fc_history_mainline(const FcHistory *history);

/* For each commit, the index of the first of `commits` that holds it, or FC_NONE. */
guint32 *fc_history_arrivals(const FcHistory *history, const guint32 *commits, guint32 n);
