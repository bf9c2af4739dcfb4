/* Parses C in worker processes, since some input crashes or hangs libclang.
 * Any number of threads may share one parser. Workers start when first needed, and live on. */
#pragma once

#include "corpus/diagnostic.h"
#include "extract/c/unit.h"

typedef struct FcParser FcParser;

typedef enum {
    FC_PARSE_SOURCE,
    FC_PARSE_INSTRUMENTED, /* GenProg's coverage.c, which is lowered already */
} FcParseMode;

FcParser *fc_parser_new(const char *worker_path, double seconds_per_file);
void fc_parser_free(FcParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcParser, fc_parser_free)

/* A new reference, or NULL with a diagnostic. Files with the same content are parsed once. */
FcUnit *fc_parser_parse(FcParser *parser, const char *path, FcParseMode mode,
                        FcDiagnostics *diagnostics);
