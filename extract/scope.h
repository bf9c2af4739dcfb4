/* Which paths of a tree the user has asked about. */
#pragma once

#include "extract/project.h"

/* A glob with no slash matches any one name in the path. One with a slash matches from the start,
 * and its * crosses folders. Excluding a folder excludes what it holds. */
bool fc_is_excluded(const GPtrArray *globs, const char *path);

/* The name that rows give the file; NULL if it lies outside the scope, or is excluded. */
const char *fc_scope_name(const FcProjectSettings *settings, const char *path);

/* Whether one of the scope's paths or globs stands for anything in the tree. */
bool fc_scope_place_is_in(const char *place, const FcTree *tree);

/* Whether the folder is above the scope, or in it. */
bool fc_scope_meets(const FcProjectSettings *settings, const char *folder);

/* The Ansible project as a tree of its own, less what is excluded. `tree` must outlive it. */
FcTree *fc_scope_ansible_tree(const FcProjectSettings *settings, const FcTree *tree);
