/* Which files of a tree are Ansible's, what each is for, and where the roles are. */
#pragma once

#include "corpus/progress.h"
#include "extract/ansible/document.h"
#include "extract/ansible/paths.h"

enum { FC_FILES_WORTH_THREADS = 32 };

typedef enum {
    FC_FILE_OTHER, /* not Ansible's, unless something turns out to include it */
    FC_FILE_PLAYBOOK,
    FC_FILE_TASKS,
    FC_FILE_HANDLERS,
    FC_FILE_VARS,
    FC_FILE_META,
} FcFileKind;

typedef struct {
    const char *folder; /* "" or ending with a slash, like every folder here */
    const char *name;
    const FcEntry *main_tasks, *main_handlers, *meta; /* each may be NULL */
    bool is_reached;
} FcRole;

typedef struct {
    const FcEntry *entry;
    const char *path, *folder;
    unsigned index; /* in the layout's `files` */
    FcFileKind kind;
    FcRole *role;               /* that it lies in, or NULL */
    const FcDocument *document; /* NULL until it is read, or if it cannot be */
    FcDiagnostics *diagnostics; /* NULL while it is FC_FILE_OTHER */
    int first_written;          /* where its tasks are in the graph's, once it is reached */
    bool is_reached;
    bool is_unreadable;
    bool is_alone; /* no playbook or role reaches it */
    bool is_cut;   /* its part of the graph passed a limit */
} FcFile;

typedef struct {
    const FcTree *tree;
    FcLibrary *library;
    FcArena arena;
    GPtrArray *files; /* of FcFile */
    GPtrArray *roles; /* of FcRole, in the order of their paths */
    GHashTable *by_entry, *role_by_folder, *roles_by_name;
    GHashTable *said; /* the diagnostics given so far */
    size_t n_values;  /* in the YAML of all Ansible files */
} FcLayout;

/* Reads the tree's Ansible files, on all threads. */
FcLayout *fc_layout_new(FcLibrary *library, const FcTree *tree, FcProgress progress);
void fc_layout_free(FcLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcLayout, fc_layout_free)

/* The file of an entry that is no link. It is read, and taken to be of `kind` if it had none. */
FcFile *fc_layout_open(FcLayout *layout, const FcEntry *entry, FcFileKind kind);

/* The Ansible files, in the order of their paths. */
GPtrArray *fc_layout_sorted(const FcLayout *layout);

/* The file that Ansible loads for `stem`, with one of its usual extensions or none; or NULL. */
const FcEntry *fc_layout_find_stem(const FcLayout *layout, const char *stem);

/* Whether the file could not be read or loaded. An encrypted one is not broken. */
bool fc_file_is_broken(const FcFile *file);

/* Adds a diagnostic to a file, unless it has that one. */
void fc_layout_diagnose(FcLayout *layout, FcFile *file, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
