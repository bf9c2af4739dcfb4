/* A node adds its rows to one counter per rank, marking each rank that it meets in a bitmap, and
 * then tries a cut after each marked rank. The cut is exact, and its cost follows the size of the
 * node rather than the number of levels. */
#include "forest/cut.h"

#include "forest/lanes.h"
#include "forest/tree.h"

enum { WORD_BITS = 64, BANKS = 4, MIN_BANKED_DRAWS = 32, MAX_ROWS_PER_BANDED_LEVEL = 8 };

struct FcCutter {
    const FcRanks *ranks;
    uint32_t n_columns, n_candidates;
    size_t max_by_row; /* a node of up to this many draws reads its ranks row by row */
    FcRandom random;
    uint32_t *columns; /* shuffled as candidates are drawn */
    FcDraw *spare;
    FcLabelTally *counters; /* by rank; all zero between uses, as are the two bitmaps */
    uint64_t *met;          /* a bit for each rank */
    uint64_t *met_words;    /* a bit for each word of `met` */
};

FcCutter *fc_cutter_new(const FcRanks *ranks, uint32_t n_candidates)
{
    size_t n_words = ranks->max_levels / WORD_BITS + 1;
    FcCutter *cutter = g_new(FcCutter, 1);

    *cutter = (FcCutter){
        .ranks = ranks,
        .n_columns = (uint32_t)ranks->matrix->n_columns,
        .n_candidates = n_candidates,
        .max_by_row = ranks->by_row ? FC_CACHE_BYTES / ranks->row_size : 0,
        .columns = g_new(uint32_t, ranks->matrix->n_columns),
        .spare = g_new(FcDraw, ranks->matrix->n_rows + 1),
        .counters = g_new0(FcLabelTally, MAX(ranks->max_levels, BANKS * WORD_BITS)),
        .met = g_new0(uint64_t, n_words),
        .met_words = g_new0(uint64_t, n_words / WORD_BITS + 1),
    };
    return cutter;
}

void fc_cutter_free(FcCutter *cutter)
{
    g_free(cutter->columns);
    g_free(cutter->spare);
    g_free(cutter->counters);
    g_free(cutter->met);
    g_free(cutter->met_words);
    g_free(cutter);
}

void fc_cutter_start(FcCutter *cutter, FcRandom random)
{
    cutter->random = random;
    for (uint32_t i = 0; i < cutter->n_columns; i++)
        cutter->columns[i] = i;
}

/* Where a node reads a column's ranks. Each width is compiled on its own. */
typedef struct {
    const uint8_t *first;
    size_t stride;
    unsigned width;
} Source;

FC_ALWAYS_INLINE Source source_of(const FcRanks *ranks, const FcRankedColumn *column,
                                  unsigned width, bool by_row)
{
    return by_row ? (Source){ranks->by_row + column->offset, ranks->row_size, width}
                  : (Source){column->ranks, width, width};
}

FC_ALWAYS_INLINE uint32_t rank_of(Source source, FcDraw draw)
{
    return fc_rank_at(source.first + (draw >> FC_ROW_SHIFT) * source.stride, source.width, 0);
}

static inline uint32_t lowest_bit(uint64_t word)
{
    return (uint32_t)__builtin_ctzll(word);
}

/* n H = n ln n - p ln p - (n - p) ln (n - p) */
static inline double impurity_of(const double *n_log_n, FcLabelTally tally)
{
    uint32_t n = fc_rows_of(tally), p = fc_positives_of(tally);
    return n_log_n[n] - n_log_n[p] - n_log_n[n - p];
}

/* More than the error in an impurity. */
static inline double rounding_of(FcLabelTally tally)
{
    return 1e-10 * fc_rows_of(tally);
}

/* The cuts of one column, tried from left to right. */
typedef struct {
    const double *n_log_n;
    FcLabelTally *counters;
    FcLabelTally left, all;
    double impurity; /* of the best cut so far, in any column */
    uint32_t rank;
    uint32_t n_levels; /* 1 only if the column has one value in the node */
} Sweep;

FC_ALWAYS_INLINE double impurity_at(const Sweep *sweep, FcLabelTally left)
{
    return impurity_of(sweep->n_log_n, left) + impurity_of(sweep->n_log_n, sweep->all - left);
}

/* The cut after the last rank leaves one side empty and so gains nothing. It needs no test. */
FC_ALWAYS_INLINE void sweep_word(Sweep *sweep, uint64_t word, uint32_t first_rank)
{
    for (; word; word &= word - 1) {
        uint32_t rank = first_rank + lowest_bit(word);
        sweep->left += sweep->counters[rank];
        sweep->counters[rank] = 0;
        sweep->n_levels++;

        double impurity = impurity_at(sweep, sweep->left);
        sweep->rank = impurity < sweep->impurity ? rank : sweep->rank;
        sweep->impurity = impurity < sweep->impurity ? impurity : sweep->impurity;
    }
}

/* Counts the rows in 64 bands of 2^shift ranks. Returns a bit for each band that it met. */
FC_ALWAYS_INLINE uint64_t count_bands(const FcDraw *draw, const FcDraw *end, Source source,
                                      unsigned shift, FcLabelTally *restrict counters)
{
    uint64_t met = 0;

    for (; draw < end; draw++) {
        uint32_t band = rank_of(source, *draw) >> shift;
        counters[band] += fc_tally_of(*draw);
        met |= (uint64_t)1 << band;
    }
    return met;
}

FC_ALWAYS_INLINE void merge_banks(FcLabelTally *counters, uint64_t met)
{
    for (; met; met &= met - 1) {
        FcLabelTally *counter = &counters[lowest_bit(met)];
        for (size_t bank = 1; bank < BANKS; bank++) {
            *counter += counter[bank * WORD_BITS];
            counter[bank * WORD_BITS] = 0;
        }
    }
}

/* Up to 64 levels: the bitmap is one register. Neighbouring rows often share a rank, and an
 * addition must wait for the last one to the same counter, so a large node takes turns among
 * several banks of counters. */
FC_ALWAYS_INLINE void sweep_few_levels(FcBag bag, Source source, Sweep *sweep)
{
    const FcDraw *draw = bag.first;
    uint64_t met = 0;

    if (bag.end - draw >= MIN_BANKED_DRAWS) {
        for (; bag.end - draw >= BANKS; draw += BANKS) {
#pragma GCC unroll 4
            for (size_t bank = 0; bank < BANKS; bank++)
                met |= count_bands(draw + bank, draw + bank + 1, source, 0,
                                   sweep->counters + bank * WORD_BITS);
        }
        merge_banks(sweep->counters, met);
    }
    sweep_word(sweep, met | count_bands(draw, bag.end, source, 0, sweep->counters), 0);
}

/* For rows whose ranks are from `low` to `high`. */
FC_ALWAYS_INLINE void sweep_ranks(const FcCutter *cutter, FcBag bag, Source source, uint32_t low,
                                  uint32_t high, Sweep *sweep)
{
    FcLabelTally *restrict counters = sweep->counters;
    uint64_t *restrict met = cutter->met, *restrict met_words = cutter->met_words;
    uint32_t first = low / WORD_BITS / WORD_BITS, last = high / WORD_BITS / WORD_BITS;
    uint64_t first_group = 0; /* in a register, since most sweeps need no other */

    for (const FcDraw *draw = bag.first; draw < bag.end; draw++) {
        uint32_t rank = rank_of(source, *draw), word = rank / WORD_BITS;
        counters[rank] += fc_tally_of(*draw);
        met[word] |= (uint64_t)1 << rank % WORD_BITS;
        if (first == last)
            first_group |= (uint64_t)1 << word % WORD_BITS;
        else
            met_words[word / WORD_BITS] |= (uint64_t)1 << word % WORD_BITS;
    }
    met_words[first] |= first_group;

    for (uint32_t group = first; group <= last; group++) {
        for (uint64_t words = met_words[group]; words; words &= words - 1) {
            uint32_t word = group * WORD_BITS + lowest_bit(words);
            sweep_word(sweep, met[word], word * WORD_BITS);
            met[word] = 0;
        }
        met_words[group] = 0;
    }
}

/* Which of the counted bands may hold the best cut. Impurity is concave in the positives and the
 * negatives on the left. So no cut within a band beats its two ends, the cut that takes only its
 * positives, and the one that takes only its negatives. Sets the tally `before` each band. */
FC_ALWAYS_INLINE uint64_t find_hopeful_bands(const Sweep *sweep, uint64_t met, FcLabelTally *before)
{
    double at_end[WORD_BITS], least = INFINITY;
    uint64_t mixed = 0, hopeful = 0;
    FcLabelTally left = 0;

    for (uint64_t bands = met; bands; bands &= bands - 1) {
        uint32_t band = lowest_bit(bands);
        FcLabelTally tally = sweep->counters[band];
        sweep->counters[band] = 0;
        before[band] = left;
        before[band + 1] = left += tally;
        at_end[band] = impurity_at(sweep, left);
        least = MIN(least, at_end[band]);
        mixed |= (uint64_t)fc_is_mixed(tally) << band;
    }
    double bar = MIN(sweep->impurity, least) + rounding_of(sweep->all);

    for (; mixed; mixed &= mixed - 1) {
        uint32_t band = lowest_bit(mixed);
        FcLabelTally n = fc_positives_of(before[band + 1] - before[band]), positives = n << 32 | n;
        double one = impurity_at(sweep, before[band] + positives),
               other = impurity_at(sweep, before[band + 1] - positives);
        hopeful |= (uint64_t)(MIN(one, other) <= bar) << band;
    }
    for (uint64_t bands = least <= bar ? met : 0; bands; bands &= bands - 1)
        hopeful |= (uint64_t)(at_end[lowest_bit(bands)] <= bar) << lowest_bit(bands);
    return hopeful;
}

/* Where most values differ, bands rule out nearly every cut, and often the whole column. */
FC_ALWAYS_INLINE void sweep_many_levels(const FcCutter *cutter, FcBag bag, Source source,
                                        uint32_t n_levels, Sweep *sweep)
{
    if (source.width == 1 || n_levels < cutter->ranks->matrix->n_rows / MAX_ROWS_PER_BANDED_LEVEL) {
        sweep_ranks(cutter, bag, source, 0, n_levels - 1, sweep);
        return;
    }
    unsigned shift = g_bit_storage((n_levels - 1) / WORD_BITS);
    FcLabelTally before[WORD_BITS + 1];
    uint64_t hopeful = find_hopeful_bands(
        sweep, count_bands(bag.first, bag.end, source, shift, sweep->counters), before);
    if (!hopeful)
        return;

    uint32_t low = lowest_bit(hopeful) << shift,
             high = MIN((WORD_BITS - (uint32_t)__builtin_clzll(hopeful)) << shift, n_levels) - 1;
    FcBag kept = {.first = cutter->spare, .end = cutter->spare};
    for (const FcDraw *draw = bag.first; draw < bag.end; draw++) {
        *kept.end = *draw;
        kept.end += rank_of(source, *draw) - low <= high - low;
    }
    sweep->left = before[lowest_bit(hopeful)];
    sweep->n_levels = kept.end - kept.first < bag.end - bag.first;
    sweep_ranks(cutter, kept, source, low, high, sweep);
}

typedef struct {
    double impurity; /* the entropy of each side times its rows, summed */
    uint32_t column, rank;
} Cut;

/* Improves `best` if the column can. Returns whether it was found to have one value. */
FC_ALWAYS_INLINE bool try_column(const FcCutter *cutter, FcBag bag, uint32_t position, bool by_row,
                                 Cut *best)
{
    const FcRanks *ranks = cutter->ranks;
    const FcRankedColumn *column = &ranks->columns[position];
    uint32_t n_levels = column->n_levels;
    Sweep sweep = {ranks->n_log_n, cutter->counters, 0, bag.tally, best->impurity, best->rank, 0};

    if (n_levels <= WORD_BITS)
        sweep_few_levels(bag, source_of(ranks, column, 1, by_row), &sweep);
    else if (column->width == 1)
        sweep_many_levels(cutter, bag, source_of(ranks, column, 1, by_row), n_levels, &sweep);
    else if (column->width == 2)
        sweep_many_levels(cutter, bag, source_of(ranks, column, 2, by_row), n_levels, &sweep);
    else
        sweep_many_levels(cutter, bag, source_of(ranks, column, 4, by_row), n_levels, &sweep);

    uint32_t winner = sweep.impurity < best->impurity ? position : best->column;
    *best = (Cut){sweep.impurity, winner, sweep.rank};
    return sweep.n_levels == 1;
}

/* As in Weka, candidates are drawn past their number until one of them gains something. */
FC_ALWAYS_INLINE bool find_cut(FcCutter *cutter, FcBag *bag, bool by_row, Cut *best)
{
    double uncut = impurity_of(cutter->ranks->n_log_n, bag->tally) - rounding_of(bag->tally);
    FcRandom random = cutter->random;

    *best = (Cut){.impurity = uncut};
    bag->constant |= -(uint64_t)(bag->end - bag->first == 1); /* equal rows with both labels */
    for (uint32_t i = 0;
         i < cutter->n_columns && (i < cutter->n_candidates || best->impurity >= uncut); i++) {
        uint32_t column = fc_random_draw(&random, cutter->columns, i, cutter->n_columns);
        uint64_t bit = column < WORD_BITS ? (uint64_t)1 << column : 0;
        if (!(bag->constant & bit))
            bag->constant |= try_column(cutter, *bag, column, by_row, best) ? bit : 0;
    }
    cutter->random = random;
    return best->impurity < uncut;
}

/* Keeps the rows in order, without a branch. Returns the lowest rank on the right. */
FC_ALWAYS_INLINE uint32_t part_rows(FcDraw *restrict spare, Source source, uint32_t cut,
                                    FcBag *left, FcBag *right)
{
    FcBag all = *left;
    size_t n_left = 0, n_right = 0;
    uint32_t nearest = UINT32_MAX;
    FcLabelTally tally = 0;

    for (const FcDraw *at = all.first; at < all.end; at++) {
        FcDraw draw = *at;
        uint32_t rank = rank_of(source, draw), goes_left = rank <= cut;
        all.first[n_left] = spare[n_right] = draw;
        n_left += goes_left;
        n_right += !goes_left;
        tally += fc_tally_of(draw) & -(FcLabelTally)goes_left;
        nearest = MIN(nearest, rank - cut - 1); /* wraps far out of reach on the left */
    }
    memcpy(all.first + n_left, spare, n_right * sizeof *spare);
    *left = (FcBag){all.first, all.first + n_left, tally, all.constant};
    *right = (FcBag){left->end, all.end, all.tally - tally, all.constant};
    return cut + 1 + nearest;
}

bool fc_cut_bag(FcCutter *cutter, FcBag *left, FcBag *right, uint32_t *column, float *threshold)
{
    const FcRanks *ranks = cutter->ranks;
    bool by_row = (size_t)(left->end - left->first) <= cutter->max_by_row;
    Cut cut;

    if (by_row ? !find_cut(cutter, left, true, &cut) : !find_cut(cutter, left, false, &cut))
        return false;

    const FcRankedColumn *best = &ranks->columns[cut.column];
    FcDraw *spare = cutter->spare;
    uint32_t next =
        best->width == 1
            ? part_rows(spare, source_of(ranks, best, 1, by_row), cut.rank, left, right)
        : best->width == 2
            ? part_rows(spare, source_of(ranks, best, 2, by_row), cut.rank, left, right)
            : part_rows(spare, source_of(ranks, best, 4, by_row), cut.rank, left, right);
    *column = cut.column;
    *threshold = fc_threshold_between(best->levels[cut.rank], best->levels[next]);
    return true;
}
