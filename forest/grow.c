/* A node adds its rows to one counter per rank, marking each rank that it meets in a bitmap, and
 * then tries a cut after each marked rank. The split is exact, and its cost follows the size of
 * the node rather than the number of levels. */
#include "forest/grow.h"

#include "forest/lanes.h"
#include "forest/random.h"

/* Rows in the lower half, and the positive ones among them in the upper, added in one go. */
typedef uint64_t Tally;

/* A row drawn once or more: its number from bit 40 up, and below that its tally. */
typedef uint64_t Sample;

enum { ROW_SHIFT = 40, WORD_BITS = 64, BANKS = 4, MIN_BANKED_SAMPLES = 32 };

/* A sample has eight bits for its positive draws. The chance that this many rows overflow them is
 * below 1e-70. */
enum { MAX_ROWS_IN_SAMPLE = 64 };

typedef struct {
    uint32_t node, depth;
    uint32_t first, end; /* of the samples */
    Tally tally;
    uint64_t constant; /* which of the first 64 columns have one value here */
} Task;

typedef struct {
    double impurity; /* the entropy of each side times its rows, summed */
    uint32_t column, rank;
} Split;

struct FcGrower {
    const FcRanks *ranks;
    uint32_t n_columns, n_candidates, max_depth;
    size_t max_by_row; /* a node of up to this many samples reads its ranks row by row */
    uint32_t *columns; /* shuffled as candidates are drawn */
    uint32_t n_tickets, n_slots;
    uint32_t *tickets; /* for each row that can be drawn: its slot, and its label in the last bit */
    Sample *slots;     /* not drawn yet */
    Sample *samples, *spare;
    Tally *counters;     /* by rank; all zero between uses, as are the two bitmaps */
    uint64_t *met;       /* a bit for each rank */
    uint64_t *met_words; /* a bit for each word of `met` */
    Task *tasks;
    FcTreeNode *nodes;
};

FcGrower *fc_grower_new(const FcRanks *ranks, FcTreeLimits limits)
{
    size_t n_rows = ranks->matrix->n_rows, n_words = ranks->max_levels / WORD_BITS + 1;
    FcGrower *grower = g_new(FcGrower, 1);

    *grower = (FcGrower){
        .ranks = ranks,
        .n_columns = (uint32_t)ranks->matrix->n_columns,
        .n_candidates =
            limits.n_candidates > 0 ? limits.n_candidates : g_bit_storage(ranks->matrix->n_columns),
        .max_depth = limits.max_depth > 0 ? limits.max_depth : UINT32_MAX,
        .max_by_row = ranks->by_row ? FC_CACHE_BYTES / ranks->row_size : 0,
        .columns = g_new(uint32_t, ranks->matrix->n_columns),
        .tickets = g_new(uint32_t, n_rows),
        .slots = g_new(Sample, n_rows),
        .samples = g_new(Sample, n_rows + 1),
        .spare = g_new(Sample, n_rows + 1),
        .counters = g_new0(Tally, MAX(ranks->max_levels, BANKS * WORD_BITS)),
        .met = g_new0(uint64_t, n_words),
        .met_words = g_new0(uint64_t, n_words / WORD_BITS + 1),
        .tasks = g_new(Task, n_rows + 1),
        .nodes = g_new(FcTreeNode, 2 * n_rows),
    };
    return grower;
}

void fc_grower_free(FcGrower *grower)
{
    g_free(grower->columns);
    g_free(grower->tickets);
    g_free(grower->slots);
    g_free(grower->samples);
    g_free(grower->spare);
    g_free(grower->counters);
    g_free(grower->met);
    g_free(grower->met_words);
    g_free(grower->tasks);
    g_free(grower->nodes);
    g_free(grower);
}

static inline uint32_t rows_of(Tally tally)
{
    return (uint32_t)tally;
}

static inline uint32_t positives_of(Tally tally)
{
    return (uint32_t)(tally >> 32);
}

static inline Tally tally_of(Sample sample)
{
    return sample & (((Sample)1 << ROW_SHIFT) - 1);
}

/* n H = n ln n - p ln p - (n - p) ln (n - p) */
static inline double impurity_of(const double *n_log_n, Tally tally)
{
    uint32_t n = rows_of(tally), p = positives_of(tally);
    return n_log_n[n] - n_log_n[p] - n_log_n[n - p];
}

/* Equal rows go the same way at every split, so one sample stands for several. */
void fc_grower_take(FcGrower *grower, const uint32_t *rows, uint32_t n_rows)
{
    const FcRanks *ranks = grower->ranks;
    g_autofree uint32_t *slot_after = g_new0(uint32_t, ranks->matrix->n_rows);
    g_autofree uint8_t *sizes = g_new0(uint8_t, n_rows);

    grower->n_tickets = n_rows;
    grower->n_slots = 0;
    for (uint32_t i = 0; i < n_rows; i++) {
        uint32_t *after = &slot_after[ranks->first_equal[rows[i]]];
        if (*after == 0 || sizes[*after - 1] == MAX_ROWS_IN_SAMPLE) {
            grower->slots[grower->n_slots] = (Sample)rows[i] << ROW_SHIFT;
            *after = ++grower->n_slots;
        }
        sizes[*after - 1]++;
        grower->tickets[i] = (*after - 1) << 1 | ranks->matrix->labels[rows[i]];
    }
}

FC_ALWAYS_INLINE void draw_ticket(const uint32_t *tickets, uint32_t n, uint32_t bits,
                                  Sample *samples)
{
    uint32_t ticket = tickets[fc_scale_below(bits, n)];
    samples[ticket >> 1] += (Tally)(ticket & 1) << 32 | 1;
}

/* The samples stay in row order, so that a column is read from front to back. */
static Task draw_bootstrap(const FcGrower *grower, FcRandom *random)
{
    const uint32_t *tickets = grower->tickets, n = grower->n_tickets;
    Sample *restrict drawn = grower->spare, *restrict samples = grower->samples;
    Task root = {0};

    memcpy(drawn, grower->slots, grower->n_slots * sizeof *drawn);
    for (uint32_t i = 0; i < n; i += 2) {
        uint64_t bits = fc_random_next(random);
        draw_ticket(tickets, n, (uint32_t)bits, drawn);
        if (i + 1 < n)
            draw_ticket(tickets, n, (uint32_t)(bits >> 32), drawn);
    }
    for (uint32_t i = 0; i < grower->n_slots; i++) {
        samples[root.end] = drawn[i];
        root.end += tally_of(drawn[i]) > 0;
        root.tally += tally_of(drawn[i]);
    }
    return root;
}

/* Where a node reads a column's ranks. */
typedef struct {
    const uint8_t *first;
    size_t stride;
} Source;

FC_ALWAYS_INLINE Source source_of(const FcGrower *grower, const FcRankedColumn *column,
                                  unsigned width, bool by_row)
{
    const FcRanks *ranks = grower->ranks;
    return by_row ? (Source){ranks->by_row + column->offset, ranks->row_size}
                  : (Source){column->ranks, width};
}

FC_ALWAYS_INLINE uint32_t rank_of(Source source, unsigned width, Sample sample)
{
    return fc_rank_at(source.first + (sample >> ROW_SHIFT) * source.stride, width, 0);
}

/* The cuts of one column, tried from left to right. */
typedef struct {
    const double *n_log_n;
    Tally *counters;
    Tally left, all;
    double impurity;
    uint32_t rank;
    uint32_t n_levels;
} Sweep;

/* The cut after the last rank leaves one side empty and so gains nothing. It needs no test. */
FC_ALWAYS_INLINE void sweep_word(Sweep *sweep, uint64_t word, uint32_t first_rank)
{
    for (; word; word &= word - 1) {
        uint32_t rank = first_rank + (uint32_t)__builtin_ctzll(word);
        sweep->left += sweep->counters[rank];
        sweep->counters[rank] = 0;
        sweep->n_levels++;

        double impurity = impurity_of(sweep->n_log_n, sweep->left) +
                          impurity_of(sweep->n_log_n, sweep->all - sweep->left);
        sweep->rank = impurity < sweep->impurity ? rank : sweep->rank;
        sweep->impurity = impurity < sweep->impurity ? impurity : sweep->impurity;
    }
}

FC_ALWAYS_INLINE void merge_banks(Tally *counters, uint64_t met)
{
    for (; met; met &= met - 1) {
        Tally *counter = &counters[__builtin_ctzll(met)];
        for (size_t bank = 1; bank < BANKS; bank++) {
            *counter += counter[bank * WORD_BITS];
            counter[bank * WORD_BITS] = 0;
        }
    }
}

/* Up to 64 levels: the bitmap is one register. Neighbouring rows often share a rank, and an
 * addition must wait for the last one to the same counter, so a large node takes turns among
 * several banks of counters. */
FC_ALWAYS_INLINE void sweep_few_levels(const FcGrower *grower, Source source, const Task *task,
                                       Sweep *sweep)
{
    const Sample *sample = grower->samples + task->first, *end = grower->samples + task->end;
    Tally *restrict counters = sweep->counters;
    uint64_t met = 0;

    if (end - sample >= MIN_BANKED_SAMPLES) {
        for (; end - sample >= BANKS; sample += BANKS) {
#pragma GCC unroll 4
            for (size_t bank = 0; bank < BANKS; bank++) {
                uint32_t rank = rank_of(source, 1, sample[bank]);
                counters[bank * WORD_BITS + rank] += tally_of(sample[bank]);
                met |= (uint64_t)1 << rank;
            }
        }
        merge_banks(counters, met);
    }
    for (; sample < end; sample++) {
        uint32_t rank = rank_of(source, 1, *sample);
        counters[rank] += tally_of(*sample);
        met |= (uint64_t)1 << rank;
    }
    sweep_word(sweep, met, 0);
}

FC_ALWAYS_INLINE void sweep_many_levels(const FcGrower *grower, const FcRankedColumn *column,
                                        unsigned width, bool by_row, const Task *task, Sweep *sweep)
{
    const Sample *samples = grower->samples;
    Source source = source_of(grower, column, width, by_row);
    Tally *restrict counters = sweep->counters;
    uint64_t *restrict met = grower->met, *restrict met_words = grower->met_words;
    uint32_t n_groups = (column->n_levels - 1) / WORD_BITS / WORD_BITS + 1;
    uint64_t first_group = 0; /* in a register, since most columns need no other */

    for (uint32_t i = task->first, end = task->end; i < end; i++) {
        uint32_t rank = rank_of(source, width, samples[i]), word = rank / WORD_BITS;
        counters[rank] += tally_of(samples[i]);
        met[word] |= (uint64_t)1 << rank % WORD_BITS;
        if (n_groups == 1)
            first_group |= (uint64_t)1 << word;
        else
            met_words[word / WORD_BITS] |= (uint64_t)1 << word % WORD_BITS;
    }
    met_words[0] |= first_group;

    for (uint32_t group = 0; group < n_groups; group++) {
        for (uint64_t words = met_words[group]; words; words &= words - 1) {
            uint32_t word = group * WORD_BITS + (uint32_t)__builtin_ctzll(words);
            sweep_word(sweep, met[word], word * WORD_BITS);
            met[word] = 0;
        }
        met_words[group] = 0;
    }
}

/* Improves `best` if the column can. Returns how many values it has in the node. */
FC_ALWAYS_INLINE uint32_t try_column(const FcGrower *grower, const Task *task, uint32_t position,
                                     bool by_row, Split *best)
{
    const FcRankedColumn *column = &grower->ranks->columns[position];
    Sweep sweep = {grower->ranks->n_log_n, grower->counters, 0, task->tally,
                   best->impurity,         best->rank,       0};

    if (column->n_levels <= WORD_BITS)
        sweep_few_levels(grower, source_of(grower, column, 1, by_row), task, &sweep);
    else if (column->width == 1)
        sweep_many_levels(grower, column, 1, by_row, task, &sweep);
    else if (column->width == 2)
        sweep_many_levels(grower, column, 2, by_row, task, &sweep);
    else
        sweep_many_levels(grower, column, 4, by_row, task, &sweep);

    uint32_t winner = sweep.impurity < best->impurity ? position : best->column;
    *best = (Split){sweep.impurity, winner, sweep.rank};
    return sweep.n_levels;
}

/* As in Weka, candidates are drawn past their number until one of them gains something. */
FC_ALWAYS_INLINE bool find_split(FcGrower *grower, Task *task, FcRandom *random, bool by_row,
                                 Split *best)
{
    double rounding = 1e-10 * rows_of(task->tally);
    double unsplit = impurity_of(grower->ranks->n_log_n, task->tally) - rounding;

    *best = (Split){.impurity = unsplit};
    for (uint32_t i = 0;
         i < grower->n_columns && (i < grower->n_candidates || best->impurity == unsplit); i++) {
        uint32_t column = fc_random_draw(random, grower->columns, i, grower->n_columns);
        uint64_t bit = column < WORD_BITS ? (uint64_t)1 << column : 0;
        if (!(task->constant & bit))
            task->constant |= try_column(grower, task, column, by_row, best) == 1 ? bit : 0;
    }
    return best->impurity < unsplit;
}

/* Parts the samples, keeping their order, without a branch. Returns the lowest rank on the right.
 */
FC_ALWAYS_INLINE uint32_t part_samples(const FcGrower *grower, Source source, unsigned width,
                                       uint32_t cut, Task *left, Task *right)
{
    Sample *restrict samples = grower->samples, *restrict spare = grower->spare;
    uint32_t n_left = left->first, n_right = 0, nearest = UINT32_MAX;
    Tally tally = 0;

    for (uint32_t i = left->first, end = right->end; i < end; i++) {
        Sample sample = samples[i];
        uint32_t rank = rank_of(source, width, sample), goes_left = rank <= cut;
        samples[n_left] = spare[n_right] = sample;
        n_left += goes_left;
        n_right += !goes_left;
        tally += tally_of(sample) & -(Tally)goes_left;
        nearest = MIN(nearest, rank - cut - 1); /* wraps far out of reach on the left */
    }
    memcpy(samples + n_left, spare, n_right * sizeof *spare);
    left->end = right->first = n_left;
    left->tally = tally;
    right->tally -= tally;
    return cut + 1 + nearest;
}

/* Returns the threshold: midway between the values on either side of the cut. */
static float apply_split(const FcGrower *grower, Split split, bool by_row, Task *left, Task *right)
{
    const FcRankedColumn *column = &grower->ranks->columns[split.column];
    Source source = source_of(grower, column, column->width, by_row);
    uint32_t next = column->width == 1   ? part_samples(grower, source, 1, split.rank, left, right)
                    : column->width == 2 ? part_samples(grower, source, 2, split.rank, left, right)
                                         : part_samples(grower, source, 4, split.rank, left, right);
    return fc_threshold_between(column->levels[split.rank], column->levels[next]);
}

/* Makes the task's node a leaf. Returns whether it may be split. */
static bool plant(const FcGrower *grower, const Task *task)
{
    uint32_t n = rows_of(task->tally), p = positives_of(task->tally);
    grower->nodes[task->node] = fc_leaf(task->node, (float)p / (float)n);
    return (p > 0) & (p < n) & (task->depth < grower->max_depth);
}

FcTree fc_grow(FcGrower *grower, uint64_t seed)
{
    FcRandom random = {seed};
    Task *tasks = grower->tasks;
    uint32_t n_nodes = 1;

    for (uint32_t i = 0; i < grower->n_columns; i++)
        grower->columns[i] = i;
    tasks[0] = draw_bootstrap(grower, &random);

    for (uint32_t n_tasks = plant(grower, tasks); n_tasks > 0;) {
        Task left = tasks[--n_tasks];
        FcTreeNode *node = &grower->nodes[left.node];
        Split split;
        bool by_row = left.end - left.first <= grower->max_by_row;
        if (by_row ? !find_split(grower, &left, &random, true, &split)
                   : !find_split(grower, &left, &random, false, &split))
            continue;

        left.depth++;
        Task right = left;
        node->threshold = apply_split(grower, split, by_row, &left, &right);
        node->column = split.column;
        node->left = left.node = n_nodes++;
        right.node = n_nodes++;

        tasks[n_tasks] = right;
        n_tasks += plant(grower, &right);
        tasks[n_tasks] = left;
        n_tasks += plant(grower, &left);
    }
    return (FcTree){n_nodes, grower->nodes};
}
