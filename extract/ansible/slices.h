/* A written task's data slice: its nodes, and all from which a data edge leads to them.
 *
 * Where each task reads the one before, the slices together are as large as the square of the
 * tasks, so they are not walked one by one. Each node hangs from its deepest input, whose slice is
 * part of its own. A walk down that forest marks only what each node adds, and undoes it on the way
 * back up, so that a visitor can keep running counts. */
#pragma once

#include "extract/ansible/graph.h"

/* Marks the node and all that it depends on, and appends to `trail` those that were not marked. */
void fc_slice_from(const FcGraph *graph, int node, bool *is_marked, GArray *trail);

typedef struct FcSliceWalk FcSliceWalk;

typedef struct {
    /* `step` is 1 as a node is marked, and -1 as it is unmarked, the latest first. */
    void (*count)(void *data, int node, int step);
    /* The marked nodes are now the written task's slice. One task of each file is its deepest. */
    void (*visit)(void *data, FcSliceWalk *walk, int task, bool is_deepest);
    void *data;
} FcSliceVisitor;

struct FcSliceWalk {
    const FcGraph *graph;
    FcSliceVisitor visitor;
    int *roots;     /* the Task nodes and the outputs of each written task */
    size_t *starts; /* in `roots`; one more than there are written tasks */
    bool *is_marked;
    GArray *trail;      /* the marked nodes */
    unsigned *places;   /* by marked node: its place in the trail */
    unsigned *closures; /* by node: if its slice is a start of the trail, the length; else 0 */
};

/* Visits each written task that has a slice, except those of files that were cut short. */
void fc_walk_slices(const FcGraph *graph, FcSliceVisitor visitor);

/* A visit may mark more slices. They are unmarked when it ends. */
void fc_walk_mark_slice(FcSliceWalk *walk, int task);

/* Appends the nodes from which a written task's slice starts. */
void fc_walk_append_roots(const FcSliceWalk *walk, int task, GArray *nodes);
