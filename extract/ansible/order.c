/* An Order edge comes from a lower rank. So the set is a stack in the order of ranks, with running
 * totals, and only the part above the lowest change is counted again. */
#include "extract/ansible/order.h"

/* The stack up to one of its tasks. */
typedef struct {
    size_t serial; /* never used for another */
    size_t n_edges;
} Prefix;

/* How many stacked tasks are in a run and those below it, and the prefix for which that holds. */
typedef struct {
    size_t serial, n;
} Count;

struct FcOrderCounter {
    const FcGraph *graph;
    bool *is_in, *is_stacked; /* by rank */
    Count *counts;            /* by the number of a run */
    GArray *changed, *ranks, *prefixes;
    size_t n_serials;
};

FcOrderCounter *fc_order_counter_new(const FcGraph *graph)
{
    size_t n = graph->task_nodes->len;
    FcOrderCounter counter = {graph,
                              g_new0(bool, n + 1),
                              g_new0(bool, n + 1),
                              g_new0(Count, graph->ranges.len + 1),
                              g_array_new(false, false, sizeof(int)),
                              g_array_new(false, false, sizeof(int)),
                              g_array_new(false, false, sizeof(Prefix)),
                              0};
    return g_memdup2(&counter, sizeof counter);
}

void fc_order_counter_free(FcOrderCounter *counter)
{
    g_free(counter->is_in);
    g_free(counter->counts);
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

/* How many of the stacked tasks are in the set. */
static size_t count_in(const FcOrderCounter *counter, const FcRanges *set)
{
    const FcRanges *end = set;
    size_t total = 0;

    for (; end; end = end->lower) {
        size_t length = fc_numbers_below(counter->ranks, end->last + 1);
        size_t serial = prefix_of(counter, length).serial;
        Count *count = &counter->counts[end->number];
        if (length == 0 || count->serial == serial) {
            total += length > 0 ? count->n : 0;
            break;
        }
        count->serial = serial;
        count->n = length - fc_numbers_below(counter->ranks, end->first);
        total += count->n;
    }
    for (size_t rest = total; set != end; set = set->lower) {
        size_t own = counter->counts[set->number].n;
        counter->counts[set->number].n = rest;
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
    guint n_kept = (guint)fc_numbers_below(counter->ranks, lowest);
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
