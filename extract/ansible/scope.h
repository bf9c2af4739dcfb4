/* Which definition each name has at this point of a run, by Ansible's precedence. */
#pragma once

#include "extract/ansible/graph.h"

enum { FC_N_LEVELS = FC_LEVEL_INCLUDE_PARAMETER + 1 };

typedef struct FcSymbol FcSymbol;

/* The values of the conditions that something is under. */
typedef struct {
    const int *nodes;
    size_t n;
} FcGuards;

/* What a value comes to. */
typedef struct {
    int node;
    bool is_impure;
    bool is_volatile; /* something behind it differs from one moment to the next */
    bool is_partial;  /* a definition that it names could not be expanded */
    size_t work;      /* of evaluating it again, once all that it reads is current */
} FcResult;

/* What a definition's value, or a part of it, came to last. That is current until one of the names
 * that it read is bound anew. */
typedef struct FcMemo FcMemo;
struct FcMemo {
    FcSymbol *symbol; /* that is defined; NULL in a part */
    FcMemo *whole;    /* of a part */
    FcMemo *parts;    /* one for each child that holds a template */
    FcResult result;
    bool is_current;
};

typedef struct {
    FcSymbol *symbol;
    FcSpot value; /* as it is written; for a loop variable, the whole loop. `at` may be NULL */
    FcGuards guards;
    int node;         /* its first Variable */
    int n_values;     /* how many Variables have been given a value */
    bool is_lazy;     /* its value is worked out at each use */
    bool is_optional; /* set by a task that has a `when` of its own */
    bool is_being_evaluated;

    FcMemo *memo;            /* NULL until it is first used */
    int current, evaluation; /* its Variable with the memo's value, and the use that gave it */
} FcDefinition;

/* Those that are made once, and bound again and again. */
typedef struct {
    FcDefinition **items;
    size_t n;
} FcDefinitions;

static inline FcDefinitions fc_keep_definitions(FcArena *arena, const GPtrArray *all)
{
    return (FcDefinitions){fc_arena_copy(arena, all->pdata, all->len * sizeof(void *)), all->len};
}

/* Files of which only one is included. */
typedef struct {
    int branch; /* the one being built, or FC_NIL once all are */
} FcChoice;

typedef struct {
    FcGraph *graph;
    GHashTable *symbols;
    GArray *bindings[FC_N_LEVELS]; /* a stack for each level */
    const FcChoice *choice;        /* the innermost that is being built, or NULL */
    GPtrArray *pending;
} FcScope;

typedef struct {
    unsigned heights[FC_N_LEVELS];
} FcScopeMark;

FcScope fc_scope_new(FcGraph *graph);
void fc_scope_clear(FcScope *scope);

/* Adds a Variable with the name's next version, and no value yet. It is not bound. */
FcDefinition *fc_scope_declare(FcScope *scope, const char *name, FcSpot place, FcLevel level);

/* Makes it the latest at its level. One that is not certain hides nothing. */
void fc_scope_bind(FcScope *scope, FcDefinition *definition, bool is_certain);
void fc_scope_bind_all(FcScope *scope, FcDefinitions definitions, bool are_certain);

FcScopeMark fc_scope_mark(const FcScope *scope);

/* Undoes the bindings made since the mark, at each level from `lowest` to `highest`. */
void fc_scope_leave(FcScope *scope, const FcScopeMark *mark, FcLevel lowest, FcLevel highest);

/* Moves a choice that began at the mark on to another branch, or to FC_NIL. */
void fc_scope_turn(FcScope *scope, FcChoice *choice, int branch, const FcScopeMark *mark);

/* Appends the definitions that the name may have here: most often one, and none if it is unbound.
 * `reader`, if any, stops being current when they change. */
void fc_scope_find(FcScope *scope, FcName name, FcMemo *reader, GPtrArray *found);

/* The Variable of a name that nothing binds: a magic one, a fact, or undefined. */
int fc_scope_outsider(FcScope *scope, FcName name);
