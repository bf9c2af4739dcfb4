/* What the libFuzzer harnesses share. tools/fuzz builds, seeds and runs them. */
#pragma once

#include "extract/source/span.h"
#include "forest/learners/model.h"

#include <stdint.h>

/* Each harness defines this. The text has no NUL after it, so reading past its end is caught. */
void fuzz(FcSpan text);

/* Takes the text up to the next form feed, for an input that stands for several files. */
FcSpan fuzz_take_part(FcSpan *text);

GString *fuzz_string(FcSpan text);

/* Writes each record in every format, and discards it. */
extern const FcSink fuzz_sink;

/* Forecasts each row with its reasons. NULL is the built-in model. */
void fuzz_forecast(const FcModel *model, const FcTable *table);

/* All that `extract` and `predict` do with a log or a configuration alone. */
void fuzz_run(FcSpan text, int stop_after);
