/* Sets of tasks, as runs of consecutive ranks.
 *
 * After n tasks that may each be skipped, the next has n predecessors, so Order edges grow as the
 * square of the tasks. These sets never change and share their tails, so that they take linear
 * room, and edges are counted without being made. */
#pragma once

#include "extract/ansible/pool.h"

/* From the highest ranks down. NULL is the empty set. */
typedef struct FcRanges FcRanges;
struct FcRanges {
    int first, last;
    FcRanges *lower;
    unsigned number; /* in its pool */
};

/* `lower` and the ranks from `first` to `last`, of which `last` is not below any in `lower`. */
FcRanges *fc_ranges_add(FcPool *pool, FcRanges *lower, int first, int last);
FcRanges *fc_ranges_unite(FcPool *pool, FcRanges *one, FcRanges *other);

/* How many of the sorted numbers are below `limit`. */
size_t fc_numbers_below(const GArray *numbers, int limit);
