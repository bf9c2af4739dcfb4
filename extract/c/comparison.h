/* Two versions of a project's C, surveyed only as far as they can differ. */
#pragma once

#include "extract/c/roster.h"
#include "extract/c/surveyor.h"

typedef struct {
    FcCheckout *checkouts[2];
    bool is_by_file; /* so a header with no function differs if only one side includes it */
    bool (*skips)(const FcCompilation *compilation, const void *data);
    const void *data;

    /* Results. The sets hold paths in the trees. */
    GHashTable *rosters[2]; /* for `differing`, the same as a whole survey's */
    GHashTable *edited;     /* files whose text differs, or that one side lacks */
    GHashTable *differing;  /* those, and the files whose functions a change has reached */
} FcComparison;

bool fc_compare(FcComparison *comparison, FcSurveyor *surveyor, FcProgress progress,
                GError **error);
void fc_comparison_clear(FcComparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcComparison, fc_comparison_clear)

/* FcSource -> what fc_unseen_code gives, for each file that is edited, or that a change reaches and
 * that has an uncounted function. */
GHashTable *fc_comparison_unseen(const FcComparison *comparison, int side);
