/* From a translation unit to the parts of a survey: see survey.h. */
#pragma once

#include "corpus/json.h"
#include "extract/c/worker/translation.h"

typedef struct {
    const char *stage;    /* left off the front of each path */
    GHashTable *known;    /* the variants that need no description; may be NULL */
    size_t listed_length; /* `files` lists what this much of the text includes; 0 for no list */
} FcPartsSetup;

/* Adds `parts` and `missing` to the survey. The unit must have its preprocessing record. */
void fc_describe_parts(CXTranslationUnit translation, GArray *errors, FcPartsSetup setup,
                       cJSON *survey);
