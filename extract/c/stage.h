/* The private copies that Clang reads, and the flags that lead it to them. */
#pragma once

#include "extract/c/openings.h"

/* Copies all that the compilations could read into their checkouts' stages, which must be named.
 * A file that cannot be read is an error of each compilation that it is the source of. */
bool fc_stage_files(const GPtrArray *compilations, GError **error);

/* The name under which Clang reads that file or folder. */
char *fc_on_stage(const FcCheckout *checkout, const char *path);

/* What worker/sharing.c reads. `opening` may be NULL. */
cJSON *fc_stage_request(FcMember member, const FcOpening *opening);
