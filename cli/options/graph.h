/* Options about Ansible graphs. */
#pragma once

typedef enum {
    FC_GRAPH_USUAL,
    FC_GRAPH_JSON,
    FC_GRAPH_DOT,
    FC_GRAPH_GRAPHML,
    FC_GRAPH_SVG
} FcGraphFormat;

typedef enum { FC_DETAIL_USUAL, FC_DETAIL_TASKS, FC_DETAIL_VARIABLES, FC_DETAIL_ALL } FcDetail;

typedef struct {
    FcGraphFormat format;
    FcDetail detail;
} FcGraphChoices;

/* FC_GRAPH_USUAL if it names none. */
FcGraphFormat fc_graph_format_named(const char *name);
