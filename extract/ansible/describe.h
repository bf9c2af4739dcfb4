/* Nodes and edges as JSON objects, which every format of a graph is made from. */
#pragma once

#include "corpus/json.h"
#include "extract/ansible/subgraph.h"

cJSON *fc_describe_node(const FcSubgraph *subgraph, size_t id);

/* Without its ends. It depends only on the kind, the label, and whether the ends are one node. */
cJSON *fc_describe_edge(const FcEdge *edge);

/* A copy that stops where a vault's text begins, for one that is pasted into a template. */
char *fc_without_vault(const char *text);
