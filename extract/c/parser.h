/* Parses C in worker processes, since some input crashes or hangs libclang.
 * Any number of threads may share one parser. Workers start when first needed, and live on. */
#pragma once

#include "extract/c/process.h"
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

/* A folder that lasts as long as the parser. Once there is one, programs that open alike share
 * precompiled headers through it. The first call must come while no other thread is at work. */
const char *fc_parser_scratch(FcParser *parser, GError **error);

/* Of the libclang that a worker loads. */
char *fc_parser_version(FcParser *parser, GError **error);

/* Starts workers now, so that they load libclang while the caller does other work. */
void fc_parser_warm(FcParser *parser, int n_workers);

/* For a thread that keeps one worker, and the headers that it has precompiled, over many requests.
 * It is NULL until a request starts it, and again once it has failed. */
FcProcess *fc_parser_borrow(FcParser *parser);
cJSON *fc_parser_ask(FcParser *parser, FcProcess **worker, const cJSON *request, GError **error);
void fc_parser_return(FcParser *parser, FcProcess *worker);
