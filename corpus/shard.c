#include "corpus/shard.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

bool fc_shard_takes(FcShard shard, const char *key)
{
    return shard.count == 0 || XXH64(key, strlen(key), 0) % shard.count + 1 == shard.number;
}
