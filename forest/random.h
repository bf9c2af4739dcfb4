/* Seeded randomness. Each task derives its own stream from the seed and its index, so no result
 * depends on which thread runs what. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} FcRandom;

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t fc_random_next(FcRandom *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline uint64_t fc_seed_for(uint64_t seed, uint64_t task)
{
    FcRandom random = {seed};
    random.state = fc_random_next(&random) ^ task;
    return fc_random_next(&random);
}

/* Scales 32 random bits to 0..n-1. The bias is below n / 2^32. */
static inline uint32_t fc_scale_below(uint32_t bits, uint32_t n)
{
    return (uint32_t)(((uint64_t)bits * n) >> 32);
}

static inline uint32_t fc_random_below(FcRandom *random, uint32_t n)
{
    return fc_scale_below((uint32_t)fc_random_next(random), n);
}

/* From 0 up to, but not including, 1. */
static inline double fc_random_share(FcRandom *random)
{
    return (double)(fc_random_next(random) >> 11) * 0x1p-53;
}

/* One step of a Fisher-Yates shuffle: draws `items[position]` from those not drawn yet. */
static inline uint32_t fc_random_draw(FcRandom *random, uint32_t *items, uint32_t position,
                                      uint32_t n)
{
    uint32_t other = position + fc_random_below(random, n - position), item = items[other];
    items[other] = items[position];
    items[position] = item;
    return item;
}
