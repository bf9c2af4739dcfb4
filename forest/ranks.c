#include "forest/ranks.h"

#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Flips a float's bits so that they order as the float does. */
static uint32_t order_key(float value)
{
    uint32_t bits = 0;
    value += 0.0F; /* -0 and 0 are one level */
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (bits >> 31 ? UINT32_MAX : UINT32_C(1) << 31);
}

/* A radix sort by the upper half. It skips each byte in which all keys agree, as small integers'
 * do in two of the four. Returns whichever buffer ends up sorted. */
static uint64_t *sort_by_key(uint64_t *items, uint64_t *spare, size_t n)
{
    uint64_t differing = 0;

    for (size_t i = 1; i < n; i++)
        differing |= items[i] ^ items[0];
    for (unsigned shift = 32; shift < 64; shift += 8) {
        if ((differing >> shift & 255) == 0)
            continue;
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < n; i++)
            starts[(items[i] >> shift & 255) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < n; i++)
            spare[starts[items[i] >> shift & 255]++] = items[i];

        uint64_t *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

static void set_rank(void *ranks, unsigned width, size_t row, uint32_t rank)
{
    if (width == 1)
        ((uint8_t *)ranks)[row] = (uint8_t)rank;
    else if (width == 2)
        ((uint16_t *)ranks)[row] = (uint16_t)rank;
    else
        ((uint32_t *)ranks)[row] = rank;
}

static FcRankedColumn rank_column(const FcMatrix *matrix, size_t position)
{
    size_t n = matrix->n_rows;
    g_autofree uint64_t *buffers = g_new(uint64_t, 2 * n);
    FcRankedColumn column = {.n_levels = 1};

    for (size_t row = 0; row < n; row++)
        buffers[row] = (uint64_t)order_key(fc_matrix_row(matrix, row)[position]) << 32 | row;
    const uint64_t *sorted = sort_by_key(buffers, buffers + n, n);

    for (size_t i = 1; i < n; i++)
        column.n_levels += sorted[i] >> 32 != sorted[i - 1] >> 32;
    column.width = column.n_levels <= 1 << 8 ? 1 : column.n_levels <= 1 << 16 ? 2 : 4;
    column.levels = g_new(float, column.n_levels);
    column.ranks = g_malloc_n(n, column.width);

    uint32_t n_seen = 0;
    for (size_t i = 0; i < n; i++) {
        uint32_t row = (uint32_t)sorted[i];
        if (i == 0 || sorted[i] >> 32 != sorted[i - 1] >> 32)
            column.levels[n_seen++] = fc_matrix_row(matrix, row)[position];
        set_rank(column.ranks, column.width, row, n_seen - 1);
    }
    return column;
}

FcRanks *fc_ranks_new(const FcMatrix *matrix)
{
    FcRanks *ranks = g_new(FcRanks, 1);
    *ranks = (FcRanks){
        .matrix = matrix,
        .columns = g_new(FcRankedColumn, matrix->n_columns),
        .n_log_n = g_new0(double, matrix->n_rows + 1),
    };

#pragma omp parallel for schedule(dynamic) if (matrix->n_rows > 1000)
    for (size_t i = 0; i < matrix->n_columns; i++)
        ranks->columns[i] = rank_column(matrix, i);

    for (size_t i = 0; i < matrix->n_columns; i++)
        ranks->max_levels = MAX(ranks->max_levels, ranks->columns[i].n_levels);
    for (size_t n = 2; n <= matrix->n_rows; n++)
        ranks->n_log_n[n] = (double)n * log((double)n);
    return ranks;
}

/* In a large table, a small node's rows share no cache line within a column, but they fit in the
 * cache whole. */
static void transpose(FcRanks *ranks)
{
    size_t n_rows = ranks->matrix->n_rows, n_columns = ranks->matrix->n_columns, size = 0;

    for (unsigned width = 4; width > 0; width /= 2) { /* the widest first, to keep each aligned */
        for (FcRankedColumn *column = ranks->columns; column < ranks->columns + n_columns;
             column++) {
            if (column->width == width) {
                column->offset = size;
                size += width;
            }
        }
    }
    ranks->row_size = size = (size + 3) / 4 * 4;
    if (n_rows * size <= 2 * FC_CACHE_BYTES)
        return;
    ranks->by_row = g_malloc_n(n_rows, size);
#pragma omp parallel for
    for (size_t first = 0; first < n_rows; first += 64)
        for (FcRankedColumn *column = ranks->columns; column < ranks->columns + n_columns; column++)
            for (size_t row = first; row < MIN(first + 64, n_rows); row++)
                set_rank(ranks->by_row + row * size + column->offset, column->width, 0,
                         fc_rank_at(column->ranks, column->width, row));
}

static uint32_t *find_equal_rows(const FcMatrix *matrix)
{
    size_t size = matrix->n_columns * sizeof(float),
           mask = ((size_t)2 << g_bit_storage(matrix->n_rows)) - 1;
    g_autofree uint32_t *after = g_new0(uint32_t, mask + 1); /* a hash table of rows, each plus 1 */
    uint32_t *first_equal = g_new(uint32_t, matrix->n_rows);

    for (uint32_t row = 0; row < matrix->n_rows; row++) {
        const float *values = fc_matrix_row(matrix, row);
        size_t at = XXH3_64bits(values, size) & mask;
        while (after[at] && memcmp(values, fc_matrix_row(matrix, after[at] - 1), size) != 0)
            at = (at + 1) & mask;
        after[at] = after[at] ? after[at] : row + 1;
        first_equal[row] = after[at] - 1;
    }
    return first_equal;
}

void fc_ranks_index_rows(FcRanks *ranks)
{
    ranks->first_equal = find_equal_rows(ranks->matrix);
    transpose(ranks);
}

void fc_ranks_free(FcRanks *ranks)
{
    for (size_t i = 0; i < ranks->matrix->n_columns; i++) {
        g_free(ranks->columns[i].levels);
        g_free(ranks->columns[i].ranks);
    }
    g_free(ranks->columns);
    g_free(ranks->by_row);
    g_free(ranks->first_equal);
    g_free(ranks->n_log_n);
    g_free(ranks);
}

uint32_t fc_count_below(const float *values, uint32_t n, float value)
{
    uint32_t low = 0;
    while (low < n) {
        uint32_t middle = low + (n - low) / 2;
        if (values[middle] < value)
            low = middle + 1;
        else
            n = middle;
    }
    return low;
}
