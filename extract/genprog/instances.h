/* The repair instances under a folder: their trials, and what relates them to each other. */
#pragma once

#include "corpus/record.h"
#include "extract/genprog/trials.h"

typedef struct {
    FcTrials *trials;
    char *id;
    char *program; /* NULL if the folders do not say */
    char *group;   /* instances of one group are near copies, and must share a fold */
} FcInstance;

/* Of FcInstance, in the order of their paths. Folders that cannot be read go to `sink`. */
GArray *fc_find_instances(const char *root, FcSink sink);
