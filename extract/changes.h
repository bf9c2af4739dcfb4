/* What became of each row between two versions of a project. */
#pragma once

#include "extract/project.h"

typedef struct {
    FcDiagnostics *unseen; /* changed code that no count covers */
    GPtrArray *unbuilt;    /* see FcSide */
} FcRemarks;

/* Gives a `change` record for each row that is added, removed, renamed, or modified in a feature.
 * `base` is the settings' own. */
bool fc_find_changes(FcProject *project, const FcTree *before, const FcTree *after,
                     const char *base, FcSink sink, FcRemarks remarks, FcProgress progress,
                     GError **error);
