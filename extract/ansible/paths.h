/* What a path alone says about a file of Ansible's. */
#pragma once

#include "extract/source/span.h"

/* The folders of a role that hold YAML. */
#define FC_ROLE_PARTS "tasks handlers defaults vars meta"

/* The folder nearest to the file whose name is in the list, as fc_is_among reads it; empty if there
 * is none. */
FcSpan fc_nearest_folder(const char *path, const char *names);
bool fc_is_in_folder(const char *path, const char *names);
bool fc_is_in_tests(const char *path);

/* By its name alone: could this file be Ansible's? */
bool fc_ansible_may_read(const char *path);

/* The nearest folder that could be a file's project, from its absolute path: its role, the folder
 * above `playbooks`, or else its own. It ends with a slash. */
char *fc_ansible_top(const char *path);

/* Cuts off the last part of a folder. False at the top. */
bool fc_folder_go_up(char *folder);
