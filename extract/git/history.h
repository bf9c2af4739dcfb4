/* A repository's past as plain arrays: its commits, each version of each file that is followed, and
 * the links from a version to those that it was made from. All refer to each other by index. */
#pragma once

#include "corpus/progress.h"
#include "extract/git/repository.h"

#define FC_NONE G_MAXUINT32

/* Words that start so mark a fix. */
#define FC_FIX_PATTERN "\\b(bug|defect|error|fault|fix|flaw|hotfix|incorrect|issu|mistake)"

typedef struct {
    git_oid id, tree;
    gint64 time; /* of committing */
    guint32 author;
    guint32 first_parent, n_parents;   /* in `parents` */
    guint32 first_version, n_versions; /* what differs from its first parent */
    guint32 n_files;                   /* changed, whether followed or not; 0 for a merge */
    bool is_fix;
    bool is_ignored; /* by .git-blame-ignore-revs */
} FcCommit;

typedef struct {
    const char *path;
    git_oid blob; /* zeros where the path was deleted, or renamed away */
    guint32 commit;
    guint32 file;                /* the same through renames */
    guint32 first_link, n_links; /* the first parent's link, if there is one, comes first */
    guint32 n_lines;             /* once measured */
    bool is_measured;
} FcVersion;

/* Lines count from 0. */
typedef struct {
    guint32 old_start, old_count, new_start, new_count;
} FcHunk;

typedef struct {
    guint32 from, to; /* versions; `from` is FC_NONE for a new file */
    bool is_to_first_parent;

    /* Once measured. */
    guint32 added, deleted, n_hunks;
    GArray *rewrites; /* of FcHunk: what changed, white space apart. NULL if nothing did */
    GArray *blamed;   /* of guint32: the lines of code that a fix removed, or NULL */
} FcLink;

typedef struct {
    git_repository *repository; /* lent */
    FcCommit *commits; /* by date, parents first. Later commits never reorder earlier ones */
    guint32 *parents;
    FcVersion *versions; /* in the order of their commits */
    FcLink *links;
    guint32 n_commits, n_versions, n_links, n_files, n_authors;
    guint32 n_fixes_elsewhere; /* listed, but not in this history */
    GHashTable *by_id;         /* of FcCommit */
    GStringChunk *paths;
} FcHistory;

typedef struct {
    const char *revision;
    const GRegex *fix_pattern;
    const GPtrArray *fixes; /* hashes, which replace the pattern; or NULL */

    /* Which files to follow. Any thread may ask. */
    bool (*follows)(const char *path, const void *data);
    const void *data;
} FcHistorySettings;

/* Reads commits and trees, and no more content than it takes to find renames. */
FcHistory *fc_history_read(git_repository *repository, const FcHistorySettings *settings,
                           FcProgress progress, GError **error);
void fc_history_free(FcHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcHistory, fc_history_free)

/* A commit's index, or FC_NONE. */
guint32 fc_history_find(const FcHistory *history, const git_oid *id);

/* Those versions in a commit that `is_listed`, as guint32, in the order of their paths. */
GArray *fc_history_files(const FcHistory *history, guint32 commit, const bool *is_listed);

/* Sets `marks` to `mark` for a commit and its ancestors, stopping at those that are not FC_NONE. */
void fc_history_mark_ancestors(const FcHistory *history, guint32 commit, guint32 *marks,
                               guint32 mark);

/* `n` times FC_NONE. */
guint32 *fc_nones_new(size_t n);

static inline guint32 fc_history_parent(const FcHistory *history, guint32 commit, guint32 which)
{
    const FcCommit *child = &history->commits[commit];
    return which < child->n_parents ? history->parents[child->first_parent + which] : FC_NONE;
}

static inline bool fc_version_is_gone(const FcVersion *version)
{
    return git_oid_is_zero(&version->blob);
}

/* How a version's own commit changed it. NULL for a deletion, and for what a merge only brought in,
 * unless that merge is a listed fix. */
const FcLink *fc_version_edit(const FcHistory *history, const FcVersion *version);

/* Whether a fix made this version from an earlier one. */
bool fc_version_is_fix(const FcHistory *history, const FcVersion *version);
