/* Options about reading a project. */
#pragma once

#include "extract/project.h"

/* `--fail-if complexity>15`: a feature, and the side of a limit that fails. */
typedef struct {
    const char *text, *feature;
    double limit;
    int sign; /* 1 for above, -1 for below */
    bool fails_at_limit;
} FcLimit;

typedef struct {
    FcProjectSettings settings;
    const char *revision, *repository;
    bool is_staged, gives_exit_code;
    GArray *limits; /* of FcLimit */
} FcProjectChoices;
