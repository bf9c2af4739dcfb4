/* The 27 features of Le, Le and Lo (ISSRE 2015), from a log and the files beside it. */
#pragma once

#include "corpus/features.h"
#include "extract/genprog/population.h"
#include "extract/idmap.h"

/* What the features of one run are computed from. */
typedef struct {
    const FcLog *log;
    FcPopulation population;
    GArray *files; /* of FcProgramFile; NULL if the files were not read */
    FcIdMap *map;  /* NULL if unknown */
    FcFaults faults;
    GPtrArray *mutated; /* of FcOwner, in id order; NULL if unknown */
} FcEvidence;

/* With no parser, only the log is read, and L and S stay unknown. */
FcEvidence fc_evidence_gather(const FcLog *log, FcParser *parser, FcDiagnostics *diagnostics);

/* The same, for a log that has company elsewhere. Any member may be NULL. */
typedef struct {
    const char *home;         /* where the run was made */
    const GPtrArray *trials;  /* of FcLog: the bug's other logs */
    const FcListing *listing; /* of the log's folder, to save listing it for each trial */
} FcSurroundings;

FcEvidence fc_evidence_gather_in(const FcLog *log, FcSurroundings surroundings, FcParser *parser,
                                 FcDiagnostics *diagnostics);
void fc_evidence_clear(FcEvidence *evidence);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcEvidence, fc_evidence_clear)

/* Sets all of `features`: the paper's where they can be known, and the rest to NaN. */
void fc_paper_describe(const FcEvidence *evidence, FcCounting counting,
                       double features[FC_N_FEATURES], FcDiagnostics *diagnostics);
