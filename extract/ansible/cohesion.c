#include "extract/ansible/cohesion.h"

enum { SHARED = -2 };

typedef struct {
    const FcSliceWalk *walk;
    int *holders; /* by node: the one unmarked slice that has it, SHARED or FC_NIL */
    GArray *held, *pending;
    unsigned n_shared; /* the start of the trail that is known to be shared */
} Sharing;

static bool is_in_shared_start(const Sharing *sharing, int node)
{
    return sharing->walk->is_marked[node] && sharing->walk->places[node] < sharing->n_shared;
}

/* A node is walked at most twice, since all that a shared node depends on is shared already. */
static void add_slice(Sharing *sharing, int task)
{
    const FcSliceWalk *walk = sharing->walk;

    fc_walk_append_roots(walk, task, sharing->pending);
    for (size_t i = 0; i < sharing->pending->len; i++) {
        int node = g_array_index(sharing->pending, int, i), *holder = &sharing->holders[node];
        sharing->n_shared = MAX(sharing->n_shared, walk->closures[node]);
        if (*holder == task || *holder == SHARED || is_in_shared_start(sharing, node))
            continue;
        if (*holder == FC_NIL)
            g_array_append_val(sharing->held, node);
        *holder = *holder == FC_NIL && !walk->is_marked[node] ? task : SHARED;
        fc_for_each_edge (edge, walk->graph, fc_graph_node(walk->graph, node)->last_input)
            g_array_append_val(sharing->pending, edge->from);
    }
    g_array_set_size(sharing->pending, 0);
}

size_t fc_count_shared_nodes(const FcSliceWalk *walk, int marked_task, int first_task, int n_tasks,
                             int *holders)
{
    g_autoptr(GArray) held = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(int));
    Sharing sharing = {walk, holders, held, pending, 0};

    for (int task = first_task; task < first_task + n_tasks; task++)
        if (task != marked_task)
            add_slice(&sharing, task);

    size_t n = sharing.n_shared;
    for (size_t i = 0; i < held->len; i++) {
        int node = g_array_index(held, int, i);
        n += holders[node] == SHARED && !is_in_shared_start(&sharing, node);
        holders[node] = FC_NIL;
    }
    return n;
}
