/* What a parse finds in one C file, as plain data that crosses from a worker to its client. */
#pragma once

#include "corpus/json.h"
#include "extract/source/ids.h"

/* S1 to S9. */
typedef enum {
    FC_RETURNS,
    FC_GOTOS,
    FC_BREAKS,
    FC_CONTINUES,
    FC_BRANCHES,
    FC_LOOPS,
    FC_SWITCHES,
    FC_ASSIGNMENTS,
    FC_CALLS,
    FC_N_COUNTS
} FcCount;

typedef enum { FC_IN_MAIN_FILE, FC_IN_OWN_HEADER, FC_IN_SYSTEM_HEADER } FcOrigin;

/* A place in the terms of the line markers, if there are any. */
typedef struct {
    const char *file; /* interned; "" for the parsed file itself */
    int line;         /* 0 for none */
} FcPosition;

typedef struct {
    char *name;
    FcPosition position;
    int n_lines;
    FcOrigin origin;
    bool is_unused;          /* from a system header, and nothing refers to it */
    int counts[FC_N_COUNTS]; /* as written; in instrumented code, less the probes */
    char *shape;             /* the lowered body: see shape.h */
    GArray *positions;       /* of FcPosition, one for each node of the shape */
    FcIds *probes;           /* instrumented code only: the ids that the function prints */
    char *problem;           /* the first error in it, after which nothing above can be trusted */
    int problem_line;
} FcFunction;

FcFunction *fc_function_new(void);
void fc_function_free(FcFunction *function);

typedef struct {
    GPtrArray *functions; /* definitions, in text order */
    char *problem;        /* the first error outside them, which may have cost statements */
    int problem_line;
} FcUnit;

/* Units are counted references, safe to share between threads. */
FcUnit *fc_unit_new(void);
FcUnit *fc_unit_ref(FcUnit *unit);
void fc_unit_unref(FcUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcUnit, fc_unit_unref)

cJSON *fc_unit_to_json(const FcUnit *unit);
FcUnit *fc_unit_from_json(const cJSON *json);
