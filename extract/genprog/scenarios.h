/* Finding what a folder holds of a benchmark's scenarios, however it is laid out. */
#pragma once

#include "corpus/record.h"
#include "extract/genprog/trials.h"

/* Everything that bears one scenario's name. */
typedef struct {
    const char *name, *old_name; /* lent */
    GPtrArray *homes;            /* folders with its sources or configuration, the fullest first */
    GArray *logs;                /* of FcTrial, by seed */
    char *archive;               /* one that has not been unpacked, or NULL */
} FcScenario;

FcScenario fc_scenario_new(const char *name, const char *old_name);
void fc_scenario_clear(FcScenario *scenario);

/* Fills in the scenarios from all that is under the roots, following links.
 * Folders that cannot be read go to `sink`. */
void fc_find_scenarios(const char *const *roots, FcScenario *scenarios, size_t n, FcSink sink);
