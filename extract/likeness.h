/* Pairs what was removed with what was added, by the lines that they share. */
#pragma once

#include "extract/source/span.h"

typedef struct {
    void *item;
    GArray *lines; /* the sorted digests of its telling lines */
} FcSpecimen;

GArray *fc_specimens_new(void);

/* Lines that hold `name` are compared without it. It may be NULL. */
void fc_specimens_add(GArray *specimens, void *item, FcSpan text, const char *name);

/* Past this many possible pairs, only equals are paired, as in Git. */
enum { FC_MAX_COMPARISONS = 1000000 };

/* Added item -> removed item, the likest first, for pairs that share at least `share` of the longer
 * one's lines. */
GHashTable *fc_pair_likes(const GArray *removed, const GArray *added, double share);
