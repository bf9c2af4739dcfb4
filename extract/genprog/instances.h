/* The repair instances under a folder, with their trials. */
#pragma once

#include "corpus/record.h"
#include "extract/genprog/trials.h"

typedef struct {
    FcTrials *trials;
    char *id;
    char *program; /* NULL if the folders do not say */
    char *group;   /* in IntroClass, its student; otherwise its id */
} FcInstance;

/* Finds instances a few at a time, in the order of their paths, and forgets those it has given. */
typedef struct FcInstanceWalk FcInstanceWalk;

FcInstanceWalk *fc_instance_walk_new(const char *root);
void fc_instance_walk_free(FcInstanceWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcInstanceWalk, fc_instance_walk_free)

/* The next `n` or so, of FcInstance; none at the end. A folder that cannot be read adds its GError
 * to `failures`, unless that is NULL. */
GArray *fc_instance_walk_next(FcInstanceWalk *walk, size_t n, GPtrArray *failures);
