/* The graph as slices need it, which is far smaller.
 *
 * A value that only one edge reads is in just the slices that its reader is in, so the two are
 * counted together. Every other node, and every task and variable, is the head of a bundle. */
#pragma once

#include "extract/ansible/graph.h"

typedef struct {
    const FcNode *head;
    const int *inputs; /* the bundles that it reads */
    unsigned n_inputs;
    unsigned n_nodes, n_edges; /* the edges are the data edges into its nodes */
    int parent, depth;         /* its deepest input, or FC_NIL; and how long that chain is */
    bool is_value;             /* its head is no task or variable */
} FcBundle;

typedef struct {
    FcBundle *items; /* in the order of their heads */
    int n;
} FcBundles;

FcBundles fc_bundle_nodes(FcArena *arena, const FcGraph *graph, int n_threads);
