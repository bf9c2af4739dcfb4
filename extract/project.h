/* Rows for the C and Ansible files of a tree. `extract`, `diff`, `mine` and `risk` share this. */
#pragma once

#include "corpus/progress.h"
#include "corpus/record.h"
#include "extract/source/tree.h"

typedef enum { FC_KIND_ANY, FC_KIND_RUN, FC_KIND_C, FC_KIND_ANSIBLE } FcKind;

typedef struct {
    FcKind kind;
    bool is_by_file;      /* for C; Ansible rows are always files */
    GPtrArray *excludes;  /* globs */
    GPtrArray *cflags;    /* words */
    const char *database; /* compile_commands.json or its folder; NULL for the usual places */
    double parse_timeout;
} FcProjectSettings;

/* Remembers what it has analysed, so each distinct input costs once over any number of trees. */
typedef struct FcProject FcProject;

/* `home` is the folder on disk that the trees are versions of, or NULL for a bare repository. */
FcProject *fc_project_new(const FcProjectSettings *settings, const char *home, const char *worker,
                          bool uses_cache, GError **error);
void fc_project_free(FcProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcProject, fc_project_free)

/* Whether a file of this name could give a row, under the settings' kind and excludes. */
bool fc_project_covers(const FcProject *project, const char *path);

/* `function` or `file` rows for C, then `ansible` rows, each in the order of their paths. */
bool fc_project_rows(FcProject *project, const FcTree *tree, FcSink sink, FcProgress progress,
                     GError **error);
