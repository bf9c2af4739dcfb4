/* How complete a benchmark's table is, and which files would complete it. */
#pragma once

#include "cli/console.h"
#include "corpus/record.h"

typedef struct FcCompleteness FcCompleteness;

FcCompleteness *fc_completeness_new(FcSink onward);
void fc_completeness_free(FcCompleteness *completeness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcCompleteness, fc_completeness_free)

/* Counts the rows on their way. */
FcSink fc_completeness_sink(FcCompleteness *completeness);
void fc_completeness_report(const FcCompleteness *completeness, const char *labels,
                            FcConsole *console);
