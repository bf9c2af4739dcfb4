/* The nodes that two or more of a file's slices share. */
#pragma once

#include "extract/ansible/slices.h"

/* The walk is at the slice of `marked_task`, one of the `n_tasks` from `first_task` on.
 * `holders` has FC_NIL for each bundle, before and after. */
size_t fc_count_shared_nodes(const FcSliceWalk *walk, int marked_task, int first_task, int n_tasks,
                             int *holders);
