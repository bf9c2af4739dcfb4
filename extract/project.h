/* Rows for the C and Ansible files of a tree. `extract`, `diff`, `mine` and `risk` share this. */
#pragma once

#include "corpus/progress.h"
#include "corpus/shard.h"
#include "extract/c/rows.h"

typedef enum { FC_KIND_ANY, FC_KIND_RUN, FC_KIND_C, FC_KIND_ANSIBLE } FcKind;

typedef struct {
    FcKind kind;
    bool is_by_file;      /* for C; Ansible rows are always files */
    GPtrArray *excludes;  /* globs */
    GPtrArray *cflags;    /* words */
    const char *database; /* compile_commands.json or its folder; NULL for the usual places */
    double parse_timeout;

    /* A tree may hold more than is asked about, for the sake of its headers. The rest of these are
     * paths in it, and NULL stands for its top. */
    const char *base;         /* the folder that rows name their files from, such as "src/" */
    const char *ansible_top;  /* the folder of the Ansible project; it holds `base` */
    const char *start;        /* where a database is sought from, if not from `base` */
    const char *const *scope; /* the files and folders that give rows */
    FcShard shard;
    bool notes_guesses; /* in the rows of the functions that rest on one */
} FcProjectSettings;

/* Remembers what it has analysed, so each distinct input costs once over any number of trees. */
typedef struct FcProject FcProject;

/* `home` is the folder on disk that the trees are versions of, or NULL for a bare repository.
 * `cache_folder` may be NULL. What the settings point to must outlive the project. */
FcProject *fc_project_new(const FcProjectSettings *settings, const char *home, const char *worker,
                          const char *cache_folder);
void fc_project_free(FcProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcProject, fc_project_free)

/* Whether a file of this name could give a row, under the settings' kind and excludes. */
bool fc_project_covers(const FcProject *project, const char *path);

/* The files of `home`, less what is ignored. */
FcTree *fc_project_work_tree(FcProject *project, GError **error);

/* Adds what the scope names, though it be ignored, hidden or in a submodule. */
bool fc_project_add_named(const FcProject *project, FcTree *work_tree, GError **error);

/* `function` or `file` rows for C, then `ansible` rows, each in the order of their paths.
 * Several threads may call this at once for trees that hold no C. */
bool fc_project_rows(FcProject *project, const FcTree *tree, FcSink sink, FcProgress progress,
                     GError **error);

/* Of the C rows given so far. */
const FcTally *fc_project_tally(const FcProject *project);

/* One of two versions of a project. */
typedef struct {
    const FcTree *tree;
    FcSink sink;
    GHashTable *unseen; /* to be filled: a changed C file's name -> what fc_unseen_code gives */
    GPtrArray
        *unbuilt; /* to be filled: names of C files that only this side has, and did not build */
} FcSide;

/* The rows of both sides, for just those files whose rows can differ. */
bool fc_project_compare(FcProject *project, const FcSide sides[2], FcProgress progress,
                        GError **error);
