/* Finding the files and roles that a name leads to, in the places where Ansible looks. */
#pragma once

#include "extract/ansible/patterns.h"

typedef struct {
    const FcEntry *entry;
    FcPlatform platform;
    bool is_guess; /* only a wildcard led to it */
} FcMatch;

typedef enum {
    FC_FOUND,
    FC_NOT_KNOWN, /* the name is computed, and nothing fits it */
    FC_MISSING,
    FC_OUTSIDE, /* it leads out of the project */
} FcSearchResult;

/* Appends an FcMatch for each file that fits a pattern, in the first of `folders` that has any. */
FcSearchResult fc_search_files(FcGraph *graph, const FcPatterns *patterns, const GPtrArray *folders,
                               GArray *matches);

typedef struct {
    const FcEntry *entry;
    const char *name; /* from the folder, and not that of what a link leads to */
} FcListed;

/* Of FcListed: the files below a folder that Ansible may read. */
GArray *fc_search_folder(const FcLayout *layout, const char *way);

/* The role that a name means in a file of `folder`, which a playbook of `playbook_dir` runs.
 * The last may be NULL, and so may the result. */
FcRole *fc_search_role(FcLayout *layout, const char *name, const char *folder,
                       const char *playbook_dir);

/* The pattern for a playbook of the collection around `folder`, if the name is a qualified one
 * such as `shop.web.deploy`; else NULL. */
char *fc_search_playbook(FcLayout *layout, const char *name, const char *folder);
