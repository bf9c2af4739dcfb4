/* What must hold for a task to run, and whether two tasks can both run. */
#pragma once

#include "extract/ansible/scope.h"

/* A condition, or a branch of a choice. */
typedef struct FcPremise FcPremise;
struct FcPremise {
    FcSpot condition; /* `at` is NULL for a branch */
    int value;        /* its node, if it is evaluated once for all that it covers; else FC_NIL */
    const FcChoice *choice;
    int branch;
    const FcPremise *outer;
};

/* Whether their text shows that both cannot hold: two branches of a choice, `a` and `not a`, or
 * `a == 1` and `a == 2`. It supposes that `a` has not changed in between. */
bool fc_premises_conflict(const FcPremise *one, const FcPremise *other);
