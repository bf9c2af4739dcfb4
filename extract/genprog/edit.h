/* A variant's name: `original`, or its edits, such as `d(7) a(21,65)`. */
#pragma once

#include "extract/source/span.h"

typedef enum {
    FC_EDIT_SWAP, /* the first four are in the order of E1 to E4 */
    FC_EDIT_DELETE,
    FC_EDIT_APPEND,
    FC_EDIT_REPLACE,
    FC_EDIT_EXPRESSION,
    FC_EDIT_CROSSOVER, /* mutates nothing by itself */
    FC_EDIT_TEMPLATE,  /* its name does not say what it mutates */
} FcEditKind;

typedef struct {
    FcEditKind kind;
    FcSpan text;
    int ids[2];
    int n_ids;
    int n_mutated; /* how many of `ids` it changes; the other is a donor */
} FcEdit;

/* Takes the next edit. The C text of an expression edit may run over several lines. */
bool fc_edit_take(FcSpan *text, FcEdit *edit);

/* Takes a whole name, and leaves what follows it. Empty if `text` starts with none. */
FcSpan fc_name_take(FcSpan *text);

/* A quick test of the first word alone. */
bool fc_name_starts(FcSpan text);
