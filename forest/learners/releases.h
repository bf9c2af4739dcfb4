/* When each row stood, and when its label could be known. */
#pragma once

#include "corpus/table.h"

#include <stdint.h>

/* Later than every release. */
#define FC_TODAY UINT32_MAX

/* Releases are numbered from 0, program by program. A program's go by `release` if that is always a
 * whole number, and otherwise by their first rows. */
typedef struct {
    uint32_t n;
    uint32_t *program_of; /* for each release */

    /* For each row of the table. */
    uint32_t *release_of;
    uint32_t *known_at; /* the first release not before its `known_release`, or FC_TODAY */

    bool has_known_release; /* the table has that column */
} FcReleases;

/* NULL unless every labelled row has a `release`, and none is of a run. */
FcReleases *fc_releases_new(const FcTable *table);
void fc_releases_free(FcReleases *releases);

/* Whether a release is named by digits alone. */
bool fc_is_whole_number(const char *name);
