/* The files of a project, whether they lie in a folder, a commit or the index.
 * Any number of threads may read one tree. */
#pragma once

#include "corpus/diagnostic.h"

enum { FC_BLOB_ID_SIZE = 20, FC_MAX_FOLDER_DEPTH = 256 };

typedef struct FcEntry {
    char *path; /* from the top of the tree */
    char *link; /* a symbolic link's target, else NULL */
    bool has_id;
    guint8 id[FC_BLOB_ID_SIZE];  /* Git's name for the content, where it is known without reading */
    const struct FcEntry *outer; /* in a view of another tree, the entry that it stands for */
} FcEntry;

typedef struct FcTree FcTree;
struct FcTree {
    char *folder;       /* absolute, if the files can be opened there; else NULL */
    GPtrArray *entries; /* of FcEntry, in the order of strcmp once sealed */
    GHashTable *by_path;
    GString *(*read)(const FcTree *tree, const FcEntry *entry, GError **error);
    void *data;         /* lent, for `read` */
    GPtrArray *ignored; /* the paths of files that .gitignore kept out; may be NULL */
};

/* Whether to list a path, or to enter a folder. */
typedef bool (*FcTreeFilter)(const char *path, bool is_folder, void *data);

/* Leaves out hidden folders, and follows no link. `filter` may be NULL. */
FcTree *fc_tree_of_folder(const char *folder, FcTreeFilter filter, void *data, GError **error);

/* To make another kind: new, add each entry, and seal. */
FcTree *fc_tree_new(GString *(*read)(const FcTree *, const FcEntry *, GError **), void *data);
FcEntry *fc_tree_add(FcTree *tree, const char *path);
void fc_tree_seal(FcTree *tree);

void fc_tree_free(FcTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcTree, fc_tree_free)

/* The path with no ".", ".." or link in it, whether or not anything is there; "" is the top.
 * NULL if it leaves the tree, or its links go round. */
char *fc_tree_resolve(const FcTree *tree, const char *path);

/* The regular file that the path leads to, or NULL. */
const FcEntry *fc_tree_find(const FcTree *tree, const char *path);

/* Whether the path is that of an entry, or of a folder with one in it. "" is the top. */
bool fc_tree_holds(const FcTree *tree, const char *path);

/* `folder` and then the name that a record gives a file, with the bytes that fc_valid_text spelled
 * out put back. */
char *fc_tree_path_of(const FcTree *tree, const char *folder, const char *name);

/* Fails for a link that leaves the tree. */
GString *fc_tree_read(const FcTree *tree, const char *path, GError **error);

/* The index of the first entry whose path is not before `prefix`. */
size_t fc_tree_first_from(const FcTree *tree, const char *prefix);

/* The index after the last entry whose path starts with `prefix`. */
size_t fc_tree_first_past(const FcTree *tree, const char *prefix);
