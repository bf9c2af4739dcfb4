/* Turns values into nodes as Ansible evaluates them: lazily, at each use, in that use's scope.
 * Nothing is computed. Equal inputs to a pure expression give the same nodes. */
#pragma once

#include "extract/ansible/scope.h"

typedef struct {
    FcGraph *graph;
    FcScope *scope;
    GHashTable *made; /* nodes, by what they were made from */
    GArray *inputs;   /* a stack of nodes */
    GPtrArray *found; /* a stack of definitions */
    int evaluation, depth;
} FcEvaluator;

FcEvaluator fc_evaluator_new(FcScope *scope);
void fc_evaluator_clear(FcEvaluator *evaluator);

FcResult fc_evaluate_value(FcEvaluator *evaluator, FcSpot value);

/* A definition whose value waits for a use, unless it is a constant. It is not bound. */
FcDefinition *fc_define(FcEvaluator *evaluator, const char *name, const FcYaml *name_at,
                        FcSpot value, FcLevel level, FcGuards guards);

void fc_add_guards(FcGraph *graph, FcGuards guards, int node);
