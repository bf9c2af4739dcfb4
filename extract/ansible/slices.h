/* A written task's data slice: its nodes, and all from which a data edge leads to them.
 *
 * Where each task reads the one before, the slices together are as large as the square of the
 * tasks, so they are not walked one by one. Each bundle hangs from its deepest input, whose slice
 * is part of its own. A walk down that forest marks only what each bundle adds, and undoes it on
 * the way back up, so that a visitor can keep running counts. */
#pragma once

#include "extract/ansible/bundles.h"

/* A written task that has a slice, and the bundle at which it hangs. */
typedef struct {
    int task, bundle;
    bool is_deepest; /* of its file */
} FcStop;

/* Any number of threads may walk them. */
typedef struct {
    const FcGraph *graph;
    FcBundles bundles;
    int *roots;     /* the bundles of the Task nodes and the outputs of each written task */
    size_t *starts; /* in `roots`; one more than there are written tasks */
    FcStop *stops;  /* in the order of a walk; a file that was cut short has none */
    size_t n_stops;
} FcSlices;

FcSlices fc_find_slices(FcArena *arena, const FcGraph *graph, int n_threads);

/* Appends the bundles from which a written task's slice starts. */
void fc_slices_append_roots(const FcSlices *slices, int task, GArray *bundles);

typedef struct {
    /* Of a task or a variable. `step` is 1 as it is marked, and -1 as it is unmarked, the latest
     * first. */
    void (*count)(void *data, const FcNode *node, int step);
    void *data;
} FcSliceVisitor;

/* A marked bundle, with the totals of the trail up to it. */
typedef struct {
    int bundle;
    unsigned n_nodes, n_edges;
} FcMark;

typedef struct {
    const FcSlices *slices;
    FcSliceVisitor visitor;
    int bundle;    /* where it is in the forest, or FC_NIL at the top */
    FcMark *trail; /* from 1 to `length`; the totals at 0 are 0 */
    unsigned length;
    unsigned *places;   /* by bundle: its place in the trail, or 0 if it is not marked */
    unsigned *closures; /* by bundle: if its slice is a start of the trail, the length; else 0 */
    int *way;           /* room for the way down to a bundle */
} FcSliceWalk;

FcSliceWalk fc_walk_new(FcArena *arena, const FcSlices *slices, FcSliceVisitor visitor);

/* Leaves just that bundle's slice marked, or with FC_NIL, nothing. */
void fc_walk_to(FcSliceWalk *walk, int bundle);

/* Marks a written task's slice too. */
void fc_walk_mark_slice(FcSliceWalk *walk, int task);
