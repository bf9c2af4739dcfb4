/* What one parse of a project's file finds, in that file and in those that it includes. */
#pragma once

#include "corpus/features_code.h"
#include "corpus/json.h"

typedef struct {
    char *message; /* NULL for none */
    int line;
} FcProblem;

typedef struct {
    char *name;
    int line;                             /* of the name */
    int first_line;                       /* of the whole definition */
    int measures[FC_N_FUNCTION_MEASURES]; /* -1 where unknown */
    FcProblem problem;                    /* why they are unknown */
} FcMeasured;

/* Lines of code that the preprocessor left out. */
typedef struct {
    int first, last;
} FcSkip;

/* One file's share. Most headers read the same from any file that includes them, so a part is
 * described only by the first survey that has its `variant`. */
typedef struct {
    char *path;
    char *variant;
    GArray *functions; /* of FcMeasured; NULL if it is not described */
    GArray *skips;     /* of FcSkip */
    FcProblem problem; /* an error between functions, which may have cost whole ones */
} FcPart;

typedef struct {
    GArray *parts; /* of FcPart; the parsed file's own comes first */
    char *missing; /* the first header that was not found */
} FcSurvey;

/* Surveys are counted references. NULL if the JSON is not a survey. */
FcSurvey *fc_survey_from_json(const cJSON *json);
FcSurvey *fc_survey_ref(FcSurvey *survey);
void fc_survey_unref(FcSurvey *survey);
