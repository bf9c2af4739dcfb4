/* What became of each row between two versions of a project. */
#pragma once

#include "extract/project.h"

/* Gives a `change` record for each row that is added, removed, renamed, or modified in a feature.
 * `base` is the settings' own. Changed code that no count covers is noted in `unseen`. */
bool fc_find_changes(FcProject *project, const FcTree *before, const FcTree *after,
                     const char *base, FcSink sink, FcDiagnostics *unseen, FcProgress progress,
                     GError **error);
