/* Finding the files that a log names. Runs are often copied away from where they were made. */
#pragma once

#include "extract/genprog/log.h"
#include "extract/source/file.h"

typedef struct {
    char *name;            /* as GenProg knew it */
    char *expected;        /* where the options put it */
    char *source;          /* where it is now, or NULL */
    char *coverage;        /* its instrumented copy, or NULL */
    int first_id, last_id; /* as logged; 0 if the log does not say */
    int line;              /* of the log */
} FcProgramFile;

/* The program's files, of FcProgramFile, in id order. Here and below, `home` is where the run was
 * made if its log has been moved away from there, and otherwise NULL. `listing` is that folder's,
 * or the log's, if the caller has it. */
GArray *fc_program_files(const FcLog *log, const char *home, const FcListing *listing);

/* Files that belong to no run. `names` says what to call them. */
GArray *fc_program_files_at(const char *const *paths, const char *const *names);

/* A file that the log names: as it stands, beside the log, or in `home`. NULL if absent. */
char *fc_find_beside(const FcLog *log, const char *home, const char *name);
