/* A graph for people to look at, in Graphviz's language. */
#pragma once

#include "cli/options/graph.h"
#include "extract/ansible/subgraph.h"

/* NULL if there would be too much in it to draw. */
GString *fc_draw_graph(const FcSubgraph *subgraph, FcDetail detail, GError **error);

/* Runs Graphviz's `dot`. */
GString *fc_render_svg(const GString *dot, GError **error);
