/* A graph for people to look at, in Graphviz's language. */
#pragma once

#include "cli/options/graph.h"
#include "extract/ansible/subgraph.h"

/* NULL if there would be more than `most_nodes` to draw. */
GString *fc_draw_graph(const FcSubgraph *subgraph, FcDetail detail, size_t most_nodes,
                       GError **error);
