/* The fields of a graph's nodes and edges, in any notation. There may be millions, so they are
 * written straight into a string. */
#pragma once

#include "extract/ansible/graph.h"

/* A field is written as: before_name NAME after_name VALUE after_value. */
typedef struct {
    const char *before_name, *after_name, *after_value;
    const char *quote;                                   /* round a text that needs no escapes */
    const char *null;                                    /* NULL to leave such a field out */
    void (*append_text)(GString *out, const char *text); /* any valid UTF-8, with its quotes */
    bool holds_json;                                     /* else a list is written as a text */
} FcNotation;

/* Without its id. */
void fc_append_node_fields(GString *out, const FcNotation *notation, const FcNode *node);

/* Without its ends. */
void fc_append_edge_fields(GString *out, const FcNotation *notation, const FcEdge *edge);

/* A copy that stops where a vault's text begins, for one that is pasted into a template. */
char *fc_without_vault(const char *text);
