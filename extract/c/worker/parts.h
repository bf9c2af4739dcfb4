/* From a translation unit to the parts of a survey: see survey.h. */
#pragma once

#include "corpus/json.h"
#include "extract/c/worker/translation.h"

typedef struct {
    const char *stage; /* left off the front of each path */
    GHashTable *known; /* the variants that need no description; may be NULL */
} FcPartsSetup;

/* Adds `parts` and `missing` to the survey. The unit must have its preprocessing record. */
void fc_describe_parts(CXTranslationUnit translation, GArray *errors, FcPartsSetup setup,
                       cJSON *survey);

/* As the client knows the file. */
char *fc_path_off_stage(CXFile file, const char *stage);
