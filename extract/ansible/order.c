/* An Order edge comes from a lower rank. So the set is a stack in the order of ranks, with running
 * totals, and only the part above the lowest change is counted again. */
#include "extract/ansible/order.h"

/* The stack up to one of its tasks. */
typedef struct {
    size_t serial; /* never used for another */
    size_t n_edges;
} Prefix;

struct FcOrderCounter {
    const FcGraph *graph;
    bool *is_in, *is_stacked; /* by rank */
    GArray *changed, *ranks, *prefixes;
    size_t n_serials;
};

FcOrderCounter *fc_order_counter_new(const FcGraph *graph)
{
    size_t n = graph->task_nodes->len;
    FcOrderCounter counter = {graph,
                              g_new0(bool, n + 1),
                              g_new0(bool, n + 1),
                              g_array_new(false, false, sizeof(int)),
                              g_array_new(false, false, sizeof(int)),
                              g_array_new(false, false, sizeof(Prefix)),
                              0};
    return g_memdup2(&counter, sizeof counter);
}

void fc_order_counter_free(FcOrderCounter *counter)
{
    g_free(counter->is_in);
    g_free(counter->is_stacked);
    g_array_unref(counter->changed);
    g_array_unref(counter->ranks);
    g_array_unref(counter->prefixes);
    g_free(counter);
}

void fc_order_counter_set(FcOrderCounter *counter, int rank, bool is_in)
{
    counter->is_in[rank] = is_in;
    if (is_in != counter->is_stacked[rank])
        g_array_append_val(counter->changed, rank);
}

static Prefix prefix_of(const FcOrderCounter *counter, size_t length)
{
    return length > 0 ? g_array_index(counter->prefixes, Prefix, length - 1) : (Prefix){0};
}

/* How many of the stacked tasks are in the set. Each run remembers the count from itself down, and
 * the prefix of the stack for which that holds. */
static size_t count_in(const FcOrderCounter *counter, FcRanges *set)
{
    FcRanges *end = set;
    size_t total = 0;

    for (; end; end = end->lower) {
        size_t length = fc_ranks_below(counter->ranks, end->last + 1);
        size_t serial = prefix_of(counter, length).serial;
        if (length == 0 || end->counted_for == serial) {
            total += length > 0 ? end->count : 0;
            break;
        }
        end->counted_for = serial;
        end->count = length - fc_ranks_below(counter->ranks, end->first);
        total += end->count;
    }
    for (size_t rest = total; set != end; set = set->lower) {
        size_t own = set->count;
        set->count = rest;
        rest -= own;
    }
    return total;
}

static void push(FcOrderCounter *counter, int rank)
{
    const FcNode *node = fc_graph_task(counter->graph, rank);
    size_t n_own = count_in(counter, node->predecessors) + (node->task->loop != NULL);
    Prefix prefix = {++counter->n_serials, prefix_of(counter, counter->ranks->len).n_edges + n_own};

    g_array_append_val(counter->ranks, rank);
    g_array_append_val(counter->prefixes, prefix);
    counter->is_stacked[rank] = true;
}

size_t fc_order_counter_total(FcOrderCounter *counter)
{
    GArray *changed = counter->changed;
    int lowest = G_MAXINT;

    for (size_t i = 0; i < changed->len; i++) {
        int rank = g_array_index(changed, int, i);
        lowest = counter->is_in[rank] != counter->is_stacked[rank] ? MIN(lowest, rank) : lowest;
    }
    guint n_kept = (guint)fc_ranks_below(counter->ranks, lowest);
    for (size_t i = n_kept; i < counter->ranks->len; i++) {
        int rank = g_array_index(counter->ranks, int, i);
        counter->is_stacked[rank] = false;
        g_array_append_val(changed, rank);
    }
    g_array_set_size(counter->ranks, n_kept);
    g_array_set_size(counter->prefixes, n_kept);

    g_array_sort(changed, fc_compare_numbers);
    for (size_t i = 0; i < changed->len; i++) {
        int rank = g_array_index(changed, int, i);
        if (counter->is_in[rank] && !counter->is_stacked[rank])
            push(counter, rank);
    }
    g_array_set_size(changed, 0);
    return prefix_of(counter, counter->ranks->len).n_edges;
}
