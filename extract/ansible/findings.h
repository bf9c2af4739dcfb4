/* Variables whose value changes between two uses. */
#pragma once

#include "corpus/record.h"
#include "extract/ansible/uses.h"

#define FC_CHANGING_VALUE "changing-value"

/* Who asks. A finding concerns them if it is written in, or reached from, a file that they cover.
 */
typedef struct {
    bool (*covers)(const void *data, const char *path);
    char *(*name)(const void *data, const char *path); /* a file, as a message gives it */
    const void *data;
} FcAudience;

/* One `finding` record for each cause among the FcUses, in the order of files and lines. */
GPtrArray *fc_find_changing_values(const GArray *uses, FcAudience audience);
