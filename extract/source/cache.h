/* Answers kept between calls, in one SQLite file that any number of processes may share.
 * A cache only ever saves time: one that cannot be read misses, and a damaged one is made anew.
 * One thread at a time may use it. */
#pragma once

#include "extract/source/digest.h"

enum { FC_CACHE_MAX_MIB = 256 };

typedef struct FcCache FcCache;

FcCache *fc_cache_open(const char *folder);
void fc_cache_free(FcCache *cache);

/* NULL for a miss. */
GString *fc_cache_get(FcCache *cache, FcDigest key);

/* Nothing is written until the next flush, so that other processes wait only briefly. */
void fc_cache_put(FcCache *cache, FcDigest key, const GString *value);
void fc_cache_flush(FcCache *cache);
