/* Pairing the paths that a commit deleted with those that it added. */
#pragma once

#include "extract/git/paths.h"

/* Sets `old_path` in the FcPathChange of each new file that has half of a deleted one's text. */
bool fc_find_renames(git_repository *repository, GArray *changes, GError **error);
