/* What the surveys found, file by file. A header's function is taken once: from the first
 * compilation that can count it. */
#pragma once

#include "extract/c/checkout.h"

typedef struct {
    const FcMeasured *measured;
    const FcPart *part;
    const FcCompilation *compilation;
} FcFound;

typedef struct {
    const FcSource *source;
    GArray *functions; /* of FcFound, by line */

    /* Its own compilation, or else the first to include it. `part` is NULL if that failed, or if
     * no compilation met a function in it. */
    const FcCompilation *compilation;
    const FcPart *part;
} FcRoster;

/* FcEntry -> FcRoster, for each file that the surveyed compilations can reach. */
GHashTable *fc_rosters_of(const GPtrArray *compilations);

/* Whether both hold the same functions, with the same features, from the same compilations. */
bool fc_rosters_agree(const FcRoster *first, const FcRoster *second);

/* The lines that the preprocessor left out, between those two. */
int fc_part_skipped_lines(const FcPart *part, int first_line, int last_line);

static inline int fc_found_last_line(FcFound found)
{
    return found.measured->first_line + found.measured->measures[FC_LINES] - 1;
}
