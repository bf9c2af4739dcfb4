/* How each node of a graph looks in a picture. */
#pragma once

#include "extract/ansible/graph.h"

#define FC_NOTICE_COLOUR "#b35c00"
#define FC_DATA_COLOUR "#1f6fb2"

/* Appends the node's attributes in Graphviz's language. `reads` names the variables that it reads
 * and that are not drawn, or is NULL. */
void fc_append_look(GString *out, const FcGraph *graph, int node, const GPtrArray *reads);

/* Appends any text as part of an HTML label: wrapped, and cut short after `n_lines`. */
void fc_append_label(GString *out, const char *text, int n_lines);
