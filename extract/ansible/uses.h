/* Each use of a variable whose initialiser gives another value every time. */
#pragma once

#include "extract/ansible/scope.h"

/* What must hold for a task to run: a condition, a branch of a choice, or both. */
typedef struct FcPremise FcPremise;
struct FcPremise {
    FcPlace condition; /* `at` may be NULL */
    int value;         /* its node, if it is evaluated once for all that it covers; else FC_NONE */
    const FcChoice *choice;
    int branch;
    const FcPremise *outer;
};

typedef struct {
    const char *name;
    FcPlace definition;  /* of the name */
    const FcYaml *cause; /* the template, in its initialiser */
    const char *through; /* the name that the use itself mentions */
    FcPlace place;
    const FcTask *task;
    const FcPremise *premises;
    size_t entry_point;
} FcUse;

/* Appends a copy of `use`, with the first four fields filled in, for each such variable that the
 * value at its place takes anything from. The value must just have been evaluated. */
void fc_note_uses(FcScope *scope, FcUse use, GArray *uses);
