/* A written task's data slice: its nodes, and all from which a data edge leads to them. */
#pragma once

#include "extract/ansible/graph.h"

/* The nodes that each written task's slice starts from: its Task nodes and its outputs. */
typedef struct {
    int *nodes;
    size_t *starts; /* one more than there are written tasks */
} FcRoots;

FcRoots fc_roots_of(const FcGraph *graph);
void fc_roots_clear(FcRoots *roots);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcRoots, fc_roots_clear)

/* Marks the node and all that it depends on, and appends to `trail` those that were not marked. */
void fc_slice_from(const FcGraph *graph, int node, bool *is_marked, GArray *trail);

typedef struct {
    size_t n_nodes; /* 0 if the task has no slice */
    size_t n_names;
    size_t n_globals; /* variables, other than those of blocks, tasks, includes and loops */
    int span;         /* from its first to its last task or variable in the task's file, in lines */
    size_t n_sources; /* tasks in other files, whose outputs it holds */
    size_t n_readers; /* tasks in other files, whose slices hold its outputs */
} FcSliceSize;

/* For each written task. The caller frees the array. */
FcSliceSize *fc_measure_slices(const FcGraph *graph, const FcRoots *roots);
