/* Today's database cannot say whether a file that is gone was compiled. The build files of the
 * version that has it mostly can. */
#pragma once

#include "extract/c/database.h"
#include "extract/source/tree.h"

typedef struct FcBuild FcBuild;

/* `home` is where the tree's top lies on disk. All three are lent. */
FcBuild *fc_build_new(const FcDatabase *database, const char *home, const FcTree *tree);
void fc_build_free(FcBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcBuild, fc_build_free)

/* Whether `path` is a C file that is gone today, and that nothing shows to have been compiled. */
bool fc_build_left_out(FcBuild *build, const char *path);
