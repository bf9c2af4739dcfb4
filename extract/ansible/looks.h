/* What a file looks like by its text alone, for when it may not be YAML at all. */
#pragma once

#include "extract/source/span.h"

typedef enum {
    FC_LOOKS_FOREIGN,
    FC_LOOKS_LIKE_LIST,
    FC_LOOKS_LIKE_TASKS,
    FC_LOOKS_LIKE_PLAYS,
    FC_LOOKS_LIKE_BARE_PLAY, /* one that lacks its dash, which Ansible refuses */
} FcLooks;

FcLooks fc_looks_of(FcSpan text);
