/* A part of a graph that is to be shown: all of it, or the slices of one file. */
#pragma once

#include "extract/ansible/graph.h"

typedef struct {
    const FcGraph *graph;
    GArray *nodes; /* of int, in order */
    GArray *ranks; /* of the tasks among them, in order */
    int *ids;      /* by node: its place in `nodes`, or FC_NIL */
    FcArena arena;
} FcSubgraph;

/* All of the graph if `file` is NULL. A file with no slice gives those of the tasks it includes. */
FcSubgraph fc_subgraph_of(const FcGraph *graph, const FcFile *file);
void fc_subgraph_clear(FcSubgraph *subgraph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcSubgraph, fc_subgraph_clear)

static inline int fc_subgraph_node(const FcSubgraph *subgraph, size_t id)
{
    return g_array_index(subgraph->nodes, int, id);
}

/* Sets `edges` to the FcEdges that belong to a node: the data edges into it, the Order edges into
 * it from the latest task back, and the Notifies edges out of it. */
void fc_subgraph_edges(const FcSubgraph *subgraph, int node, GArray *edges);
