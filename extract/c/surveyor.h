/* Gets each compilation its survey: from memory, from the cache, or from a worker. */
#pragma once

#include "corpus/progress.h"
#include "extract/c/checkout.h"

typedef struct FcSurveyor FcSurveyor;

/* `cache_folder` may be NULL. Nothing is opened or started until it is needed. */
FcSurveyor *fc_surveyor_new(const char *worker, double seconds_per_file, const char *cache_folder);
void fc_surveyor_free(FcSurveyor *surveyor);

/* Says that a survey is coming. If nothing can be cached, workers start while it is prepared. */
void fc_surveyor_prepare(FcSurveyor *surveyor);

/* The compilations may be of several checkouts, with those of each in its order. Afterwards each
 * variant of a header is described by the first of them that has it. */
bool fc_survey(FcSurveyor *surveyor, const GPtrArray *compilations, FcProgress progress,
               GError **error);
