/* What a search that found no repair can still tell the developer who takes over. */
#pragma once

#include "extract/paper.h"

#include "corpus/json.h"

/* An object with `functions`, the most suspicious ones, and `edits`, the best variants that beat
 * the original. Places are null, and functions absent, where the sources are not at hand. */
cJSON *fc_head_start(const FcLog *log, FcParser *parser, FcDiagnostics *diagnostics);
