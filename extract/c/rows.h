/* A file's roster as rows. */
#pragma once

#include "corpus/record.h"
#include "extract/c/doubts.h"
#include "extract/c/roster.h"

/* What was counted, and what was not. */
typedef struct {
    size_t n_files, n_failed_files, n_flawed_files, n_left_out_files, n_ignored_files;
    size_t n_counted, n_uncounted, n_doubtful; /* functions; the doubtful are among the counted */
    size_t n_skipped_lines;
    const char *database;          /* its path, or NULL */
    bool is_guessed;               /* in a comparison: the project has a build, and no database */
    GHashTable *by_missing_header; /* its interned name -> the functions that it may have cost */
} FcTally;

typedef struct {
    const char *name;       /* of the file, as rows give it */
    const FcDoubts *doubts; /* may be NULL */
    FcTally *tally;
    FcSink sink;
} FcRowsSetup;

void fc_function_rows(const FcRoster *roster, FcRowsSetup setup);
void fc_file_row(const FcRoster *roster, FcRowsSetup setup);
