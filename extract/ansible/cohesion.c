#include "extract/ansible/cohesion.h"

enum { SHARED = -2 };

typedef struct {
    const FcSliceWalk *walk;
    int *holders; /* by bundle: the one unmarked slice that has it, SHARED or FC_NIL */
    GArray *held, *pending;
    unsigned n_shared; /* the start of the trail that is known to be shared */
} Sharing;

static bool is_in_shared_start(const Sharing *sharing, int bundle)
{
    unsigned place = sharing->walk->places[bundle];
    return place > 0 && place <= sharing->n_shared;
}

/* A bundle is walked at most twice, since all that a shared one depends on is shared already. */
static void reach(Sharing *sharing, int task, int bundle)
{
    int *holder = &sharing->holders[bundle];

    if (*holder == task || *holder == SHARED)
        return;
    sharing->n_shared = MAX(sharing->n_shared, sharing->walk->closures[bundle]);
    if (is_in_shared_start(sharing, bundle))
        return;
    if (*holder == FC_NIL)
        g_array_append_val(sharing->held, bundle);
    *holder = *holder == FC_NIL && sharing->walk->places[bundle] == 0 ? task : SHARED;
    g_array_append_val(sharing->pending, bundle);
}

static void add_slice(Sharing *sharing, int task)
{
    const FcSlices *slices = sharing->walk->slices;

    for (size_t i = slices->starts[task]; i < slices->starts[task + 1]; i++)
        reach(sharing, task, slices->roots[i]);
    for (size_t i = 0; i < sharing->pending->len; i++) {
        const FcBundle *bundle = &slices->bundles.items[g_array_index(sharing->pending, int, i)];
        for (size_t k = 0; k < bundle->n_inputs; k++)
            reach(sharing, task, bundle->inputs[k]);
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

    size_t n = walk->trail[sharing.n_shared].n_nodes;
    for (size_t i = 0; i < held->len; i++) {
        int bundle = g_array_index(held, int, i);
        if (holders[bundle] == SHARED && !is_in_shared_start(&sharing, bundle))
            n += walk->slices->bundles.items[bundle].n_nodes;
        holders[bundle] = FC_NIL;
    }
    return n;
}
