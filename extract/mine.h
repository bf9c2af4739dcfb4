/* A repository's history, seen through the files of one project. `mine` and `risk` start here. */
#pragma once

#include "extract/git/releases.h"
#include "extract/project.h"

typedef struct {
    git_repository *repository; /* lent, as are the next four */
    FcProject *project;
    const char *program;
    const char *base, *ansible_top; /* as in FcProjectSettings, but never NULL */

    FcHistory *history;
    bool *is_covered; /* for each version: whether a file at its path can have a row */
    guint32 n_fixes;  /* that touch such a file */
    bool has_c;
} FcMine;

typedef struct {
    const char *program, *base, *ansible_top;
    FcKind kind;
    const char *revision; /* NULL for HEAD */
    const GRegex *fix_pattern;
    const GPtrArray *fixes; /* hashes, which replace the pattern; or NULL */
    bool finds_defects;     /* as labelled releases need */
} FcMineSettings;

FcMine *fc_mine_new(git_repository *repository, FcProject *project, const FcMineSettings *settings,
                    FcProgress progress, GError **error);
void fc_mine_free(FcMine *mine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcMine, fc_mine_free)

/* The covered versions that a commit holds, as guint32, in the order of their paths. */
GArray *fc_mine_files(const FcMine *mine, guint32 commit);

/* `prefix` takes one folder as the top. */
FcTree *fc_mine_tree(const FcMine *mine, guint32 commit, const char *prefix, GError **error);

/* A covered version's path, as rows give it. */
const char *fc_mine_path(const FcMine *mine, guint32 version);

/* Adds `commit` and `date`. */
void fc_mine_add_commit(const FcMine *mine, guint32 commit, FcRecord *record);
