/* Options that every command takes. */
#pragma once

#include "corpus/shard.h"

typedef enum {
    FC_FORMAT_USUAL,
    FC_FORMAT_TABLE,
    FC_FORMAT_JSONL,
    FC_FORMAT_CSV,
    FC_FORMAT_ARFF
} FcFormat;

/* Besides a command's own. */
#define FC_COMMON_OPTIONS "output jobs seed quiet no-cache"
