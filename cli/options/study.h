/* Options about whole experiments. */
#pragma once

#include "forest/learners/folds.h"

typedef struct {
    const char *records;
    GArray *seconds, *variants; /* budgets, of double, in rising order; or NULL */
    bool has_protocol;
    FcProtocol protocol;
    int max_releases; /* 0 if not given */
} FcStudyChoices;
