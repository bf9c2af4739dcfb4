/* Which statements fault localisation made suspicious. */
#pragma once

#include "extract/genprog/log.h"
#include "extract/source/ids.h"

/* A statement's place, in the terms of the program's line markers. */
typedef struct {
    int id;
    const char *file;
    int line; /* 0 for a statement that the lowering added */
} FcPlace;

typedef struct {
    double count; /* NaN if unknown */
    FcIds *ids;   /* NULL if unknown */
    GHashTable *weights;
} FcFaults;

/* Reads the path files or the fault file, and trusts them only if they agree with the log, since
 * GenProg reuses them unchecked. `targets` are the initial population's.
 * `places`, of FcPlace, holds every statement, or is NULL. */
FcFaults fc_faults_of(const FcLog *log, const char *home, const FcIds *targets,
                      const GArray *places, FcDiagnostics *diagnostics);

/* The same from a diagnosis.json. That is of another run, whose coverage may lack a few of this
 * one's statements. GenProg edits no others, so the edits of the bug's `trials` fill it in, and it
 * is trusted only if the two together come to the `count` that the log gives. */
FcFaults fc_faults_diagnosed(const FcLog *log, const char *home, const GPtrArray *trials,
                             double count, FcDiagnostics *diagnostics);
void fc_faults_clear(FcFaults *faults);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcFaults, fc_faults_clear)

/* The weight of one of `ids`, or NaN if the files do not give it. */
double fc_faults_weight(const FcFaults *faults, int id);
