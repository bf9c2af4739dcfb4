/* A stable share of the work, for spreading it over machines. */
#pragma once

#include <stdbool.h>

/* Share `number` of `count`, from 1. All zeros is the whole. */
typedef struct {
    unsigned number, count;
} FcShard;

/* Exactly one shard takes each key, whatever other keys there are and on whichever machine. So a
 * key must not hold what differs between machines, such as where the data is mounted. */
bool fc_shard_takes(FcShard shard, const char *key);
