/* Which files on disk a commit may read. It needs the headers that a build has made, and must not
 * see those that someone has written since. */
#pragma once

#include "extract/c/database.h"
#include "extract/source/tree.h"

typedef struct FcUntracked FcUntracked;

/* `home` is the top of a work tree. Both it and the database, which may be NULL, are lent. */
FcUntracked *fc_untracked_new(const char *home, const FcDatabase *database);
void fc_untracked_free(FcUntracked *untracked);

/* `path` is a file under `home` that the commit lacks. */
bool fc_untracked_is_seen(const char *path, const FcTree *commit, const void *untracked);
