#include "forest/grow.h"

#include "forest/cut.h"

/* A draw has eight bits for its positives. The chance that this many rows overflow them is below
 * 1e-70. */
enum { MAX_ROWS_IN_SLOT = 64 };

typedef struct {
    FcBag bag;
    uint32_t node, depth;
} Task;

struct FcGrower {
    const FcRanks *ranks;
    FcCutter *cutter;
    uint32_t max_depth;
    uint32_t n_tickets, n_slots;
    uint32_t *tickets; /* for each row that can be drawn: its slot, and its label in the last bit */
    FcDraw *slots;     /* not drawn yet */
    FcDraw *draws;
    Task *tasks;
    FcTreeNode *nodes;
};

FcGrower *fc_grower_new(const FcRanks *ranks, FcTreeLimits limits)
{
    size_t n_rows = ranks->matrix->n_rows;
    uint32_t usual_candidates = g_bit_storage(ranks->matrix->n_columns);
    FcGrower *grower = g_new(FcGrower, 1);

    *grower = (FcGrower){
        .ranks = ranks,
        .cutter =
            fc_cutter_new(ranks, limits.n_candidates > 0 ? limits.n_candidates : usual_candidates),
        .max_depth = limits.max_depth > 0 ? limits.max_depth : UINT32_MAX,
        .tickets = g_new(uint32_t, n_rows),
        .slots = g_new(FcDraw, n_rows),
        .draws = g_new(FcDraw, n_rows),
        .tasks = g_new(Task, n_rows + 1),
        .nodes = g_new(FcTreeNode, 2 * n_rows),
    };
    return grower;
}

void fc_grower_free(FcGrower *grower)
{
    fc_cutter_free(grower->cutter);
    g_free(grower->tickets);
    g_free(grower->slots);
    g_free(grower->draws);
    g_free(grower->tasks);
    g_free(grower->nodes);
    g_free(grower);
}

/* Equal rows go the same way at every split, so one slot stands for several. */
void fc_grower_take(FcGrower *grower, const uint32_t *rows, uint32_t n_rows)
{
    const FcRanks *ranks = grower->ranks;
    g_autofree uint32_t *slot_after = g_new0(uint32_t, ranks->matrix->n_rows);
    g_autofree uint8_t *sizes = g_new0(uint8_t, n_rows);

    grower->n_tickets = n_rows;
    grower->n_slots = 0;
    for (uint32_t i = 0; i < n_rows; i++) {
        uint32_t *after = &slot_after[ranks->first_equal[rows[i]]];
        if (*after == 0 || sizes[*after - 1] == MAX_ROWS_IN_SLOT) {
            grower->slots[grower->n_slots] = (FcDraw)rows[i] << FC_ROW_SHIFT;
            *after = ++grower->n_slots;
        }
        sizes[*after - 1]++;
        grower->tickets[i] = (*after - 1) << 1 | ranks->matrix->labels[rows[i]];
    }
}

static inline void draw_ticket(const uint32_t *tickets, uint32_t n, uint32_t bits, FcDraw *draws)
{
    uint32_t ticket = tickets[fc_scale_below(bits, n)];
    draws[ticket >> 1] += (FcLabelTally)(ticket & 1) << 32 | 1;
}

/* The draws stay in row order, so that a column is read from front to back. */
static FcBag draw_bootstrap(const FcGrower *grower, FcRandom *random)
{
    const uint32_t *tickets = grower->tickets, n = grower->n_tickets;
    FcDraw *restrict draws = grower->draws;
    FcBag bag = {.first = draws, .end = draws};

    memcpy(draws, grower->slots, grower->n_slots * sizeof *draws);
    for (uint32_t i = 0; i < n; i += 2) {
        uint64_t bits = fc_random_next(random);
        draw_ticket(tickets, n, (uint32_t)bits, draws);
        if (i + 1 < n)
            draw_ticket(tickets, n, (uint32_t)(bits >> 32), draws);
    }
    for (uint32_t i = 0; i < grower->n_slots; i++) {
        FcDraw draw = *bag.end = draws[i];
        bag.end += fc_tally_of(draw) > 0;
        bag.tally += fc_tally_of(draw);
    }
    return bag;
}

/* Makes the task's node a leaf. Returns whether it may be cut. */
static bool plant(const FcGrower *grower, const Task *task)
{
    FcLabelTally tally = task->bag.tally;
    grower->nodes[task->node] =
        fc_leaf(task->node, (float)fc_positives_of(tally) / (float)fc_rows_of(tally));
    return fc_is_mixed(tally) & (task->depth < grower->max_depth);
}

FcTree fc_grow(FcGrower *grower, uint64_t seed)
{
    FcRandom random = {seed};
    Task *tasks = grower->tasks;
    uint32_t n_nodes = 1;

    tasks[0] = (Task){.bag = draw_bootstrap(grower, &random)};
    fc_cutter_start(grower->cutter, random);

    for (uint32_t n_tasks = plant(grower, tasks); n_tasks > 0;) {
        Task left = tasks[--n_tasks], right;
        FcTreeNode *node = &grower->nodes[left.node];
        if (!fc_cut_bag(grower->cutter, &left.bag, &right.bag, &node->column, &node->threshold))
            continue;

        right.depth = ++left.depth;
        node->left = left.node = n_nodes++;
        right.node = n_nodes++;
        tasks[n_tasks] = right;
        n_tasks += plant(grower, &right);
        tasks[n_tasks] = left;
        n_tasks += plant(grower, &left);
    }
    return (FcTree){n_nodes, grower->nodes};
}
