/* What a GenProg log says, from release 2.0 to 4.0. */
#pragma once

#include "corpus/diagnostic.h"
#include "corpus/status.h"
#include "extract/genprog/settings.h"

#define FC_HOW_TO_START                                                                            \
    "A forecast needs the log of a GenProg run that has tried its first population. Start one "    \
    "with `repair CONFIGURATION`, then run `fixcast predict` on its folder. docs/first-run.md "    \
    "leads from a failing test to there."

/* As `stop_after`: read the log to its end. */
enum { FC_WHOLE_LOG = G_MAXINT };

typedef struct {
    char *name; /* as the manifest has it */
    int first_id, last_id;
    int line;
} FcLoggedFile;

/* A member of the initial population. */
typedef struct {
    FcSpan name;
    bool compiles;
} FcMember;

typedef struct {
    char *path;
    GString *text;
    FcSettings *settings;
    bool is_configuration; /* there is no log yet */
    bool is_gapped;

    /* NaN where the log stops before saying. */
    double n_statements;
    double n_weighted;   /* statements in the weighted path */
    double total_weight; /* their summed weights */
    double n_heavy;      /* those that weigh 1 or more */
    int statements_line, weights_line;
    int cache_line; /* where it says that it loaded an earlier run's cache, or 0 */
    GArray *files;  /* of FcLoggedFile, in id order */

    GArray *members;           /* of FcMember */
    GArray *fitness;           /* of double: every variant in turn, the members first */
    GPtrArray *name_starts;    /* for each of those, where its name is in `text` */
    GArray *generation_starts; /* of guint: positions in `fitness`. Empty without a population */
    int n_generations_done;    /* the initial population is the first */

    FcStatus status;
    FcSpan repair;
    double seconds;
    int n_lines;
    FcDiagnostics *diagnostics;
} FcLog;

/* Enough to hold a log's first line, even after what a wrapper script printed. */
enum { FC_LOG_HEAD_SIZE = 8192 };

/* Whether a file that starts so is a log. */
bool fc_log_is_recognised(FcSpan head);

/* Whether a file name that ends so, as in ".gz", is of a compressed file. */
bool fc_is_compressed_ending(const char *ending);

/* Takes over `text`, and reads nothing from it yet. */
FcLog *fc_log_new(const char *path, GString *text);

/* Takes over `text`. With `stop_after`, the log is read as it stood after that generation. */
FcLog *fc_log_parse(const char *path, GString *text, int stop_after, GError **error);
FcLog *fc_log_read(const char *path, int stop_after, GError **error);

/* A run that has not started: the options of a configuration file, and nothing else. */
FcLog *fc_log_from_configuration(const char *path, GString *text);

void fc_log_free(FcLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcLog, fc_log_free)

/* The last generation begun: 0 is the initial population, and -1 is none. */
int fc_log_last_generation(const FcLog *log);

static inline double fc_log_fitness(const FcLog *log, size_t position)
{
    return g_array_index(log->fitness, double, position);
}

FcSpan fc_log_name(const FcLog *log, size_t position);

/* Whether the variant is the initial population's unchanged program. */
bool fc_log_is_original(const FcLog *log, size_t position);

/* The variants tried by the end of a generation, or so far if that is the last. */
size_t fc_log_count_variants(const FcLog *log, int generation);

/* Whether the run was repaired inside its initial population. */
bool fc_log_is_early_repair(const FcLog *log);

/* The generations that the search outlasted or, while it runs, has completed. A forecast can be
 * made after generations 0 to this number less one. */
int fc_log_count_moments(const FcLog *log);

/* The base name of the source file or manifest. */
char *fc_log_program_name(const FcLog *log);

/* What all trials of one bug share: program, statements, and failing and passing tests.
 * NULL if the log stops before saying. */
char *fc_log_signature(const FcLog *log);
