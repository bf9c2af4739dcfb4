/* What the edits of the initial population say. */
#pragma once

#include "extract/genprog/log.h"
#include "extract/source/ids.h"

typedef struct {
    int n_edits[4];     /* swaps, deletions, appends and replacements in members that compile */
    int n_other_edits;  /* in all members */
    int n_uncompilable; /* members */
    FcIds *mutated;     /* statements that any member changes */
    FcIds *targets;     /* first operands, which GenProg draws from the suspicious statements */
    bool has_templates; /* then `mutated` is not all */
} FcPopulation;

FcPopulation fc_population_of(const FcLog *log);
void fc_population_clear(FcPopulation *population);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcPopulation, fc_population_clear)

/* Adds the first operand of every edit in the log, of any generation, and does not settle. */
void fc_add_all_targets(const FcLog *log, FcIds *targets);
