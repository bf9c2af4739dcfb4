/* A command's records, in the format asked for. */
#pragma once

#include "cli/console.h"
#include "cli/destination.h"
#include "cli/options.h"
#include "cli/report/grid.h"
#include "cli/spool.h"

/* How `--format table` shows records: as a grid of some fields, or else one at a time. */
typedef struct {
    const char *const *columns;
    void (*show)(GString *out, const FcRecord *record, int width);
} FcLook;

typedef struct {
    FcDestination *destination;
    FcConsole *console;
    FcFormat format;
    FcLook look;
    FcSpool *spool;  /* for CSV and ARFF */
    bool is_uniform; /* every record has the same columns, so CSV need not wait for the last */
    FcGrid *grid;
    GString *buffer;
    bool withholds_diagnostics; /* from the console: the command sums them up itself */
    size_t n_records, n_failures;
} FcOutput;

FcOutput *fc_output_open(const char *path, FcFormat format, FcLook look, FcConsole *console,
                         GError **error);
FcSink fc_output_sink(FcOutput *output);
bool fc_output_commit(FcOutput *output, GError **error);
void fc_output_free(FcOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcOutput, fc_output_free)
