/* Loops that the compiler turns into vector instructions. Each lane does its own arithmetic in a
 * fixed order, so the answer is the same on every processor. */
#pragma once

#include "forest/matrix.h"

#define FC_ALWAYS_INLINE static inline __attribute__((always_inline))

/* Compiles a function for each of these processors, and chooses among them at run time. */
#ifdef __x86_64__
#define FC_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FC_VECTORISED
#endif

enum { FC_LANES = 64 };

static inline size_t fc_count_blocks(size_t n_rows)
{
    return (n_rows + FC_LANES - 1) / FC_LANES;
}

/* The matrix's values in blocks of FC_LANES rows, each block column by column, owned by the caller.
 * The last block is filled with zeros. */
float *fc_matrix_blocks(const FcMatrix *matrix);

/* e^-x for x of 0 or more, good to seven digits. It stops falling at e^-86. */
FC_ALWAYS_INLINE float fc_decay(float x)
{
    const uint32_t limit = 0x42AC0000; /* 86: floats of one sign order as their bits do */
    const float shifter = 12582912.0F; /* 1.5 * 2^23: adding it rounds to a whole number */
    uint32_t bits = 0;

    memcpy(&bits, &x, sizeof bits);
    bits = MIN(bits, limit);
    memcpy(&x, &bits, sizeof x);

    float shifted = x * 1.442695041F + shifter, halvings = shifted - shifter;
    float r = (halvings * 0.693359375F - x) - halvings * 2.12194440e-4F, power = 0;
    memcpy(&bits, &shifted, sizeof bits);
    bits = (127 - bits) << 23;
    memcpy(&power, &bits, sizeof power);
    float tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720));
    return power * (1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * tail))));
}

/* From a row to each of a block's. */
FC_ALWAYS_INLINE void fc_squared_distances(const float *restrict block, const float *restrict row,
                                           size_t n_columns, float *restrict distances)
{
    float sums[FC_LANES] = {0};

    for (size_t column = 0; column < n_columns; column++, block += FC_LANES) {
#pragma omp simd
        for (size_t lane = 0; lane < FC_LANES; lane++)
            sums[lane] += (block[lane] - row[column]) * (block[lane] - row[column]);
    }
    memcpy(distances, sums, sizeof sums);
}
