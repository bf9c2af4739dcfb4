/* A graph for programs to read: every node and every edge. */
#pragma once

#include "cli/destination.h"
#include "extract/ansible/subgraph.h"

void fc_write_graph_json(FcDestination *destination, const FcSubgraph *subgraph,
                         const FcDiagnostics *diagnostics);
void fc_write_graphml(FcDestination *destination, const FcSubgraph *subgraph);

/* Appends text that stays text in XML, or in a label of Graphviz's that is written as HTML. */
void fc_append_xml(GString *out, const char *text);
