/* The repair instances under a folder: their trials, and what relates them to each other. */
#pragma once

#include "corpus/record.h"
#include "extract/genprog/trials.h"

typedef struct {
    FcTrials *trials;
    char *id;
    char *program; /* NULL if the folders do not say */
    char *group;   /* see fc_instance_walk_group */
} FcInstance;

/* Finds instances a few at a time, in the order of their paths, and forgets those it has given. */
typedef struct FcInstanceWalk FcInstanceWalk;

FcInstanceWalk *fc_instance_walk_new(const char *root);
void fc_instance_walk_free(FcInstanceWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcInstanceWalk, fc_instance_walk_free)

/* The next `n` or so, of FcInstance; none at the end. A folder that cannot be read adds its GError
 * to `failures`. */
GArray *fc_instance_walk_next(FcInstanceWalk *walk, size_t n, GPtrArray *failures);

/* Walks the whole tree, once, to learn who handed in the same code. Returns how many instances it
 * holds. Only those of IntroClass need it. */
size_t fc_instance_walk_survey(FcInstanceWalk *walk);

/* The group that the survey has joined this one to, if any. Instances of one group are near copies,
 * and must share a fold. */
const char *fc_instance_walk_group(const FcInstanceWalk *walk, const char *group);
