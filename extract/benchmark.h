/* One row for each scenario of a benchmark, from whatever pieces of it are at hand. */
#pragma once

#include "corpus/table.h"
#include "extract/batch.h"

typedef enum { FC_LABELS_PUBLISHED, FC_LABELS_LOGS } FcLabelSource;

/* What a scenario may lack. A row's `lacks` holds their words. */
typedef enum { FC_LACKS_SOURCES, FC_LACKS_LOG, FC_LACKS_PATH, FC_N_LACKS } FcLack;

typedef struct {
    const char *word;
    const char *files; /* that would supply it */
} FcLackNames;

extern const FcLackNames fc_lacks[FC_N_LACKS];

/* `manifest` has a row for each scenario: id, id_2012, program, group, label, IP2 and IP3. */
bool fc_benchmark(const char *const *roots, const FcTable *manifest, FcLabelSource source,
                  const FcBatchOptions *options, FcSink sink, FcProgress progress, GError **error);
