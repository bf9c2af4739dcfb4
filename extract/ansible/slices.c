#include "extract/ansible/slices.h"

/* Only the bundles above a task are linked. */
typedef struct {
    int *first_child, *next_sibling; /* by bundle; one more is the top */
    int *first_task, *next_task;     /* the written tasks that hang at a bundle */
    int *deepest_task;               /* by file */
} Forest;

/* A counting sort of the bundles by their owners. */
static void gather_roots(FcSlices *slices)
{
    const FcBundle *items = slices->bundles.items;

    for (int i = 0; i < slices->bundles.n; i++)
        if (!items[i].is_value && items[i].head->owner != FC_NIL)
            slices->starts[items[i].head->owner + 2]++;
    for (size_t i = 0; i < slices->graph->written->len; i++)
        slices->starts[i + 2] += slices->starts[i + 1];
    for (int i = 0; i < slices->bundles.n; i++)
        if (!items[i].is_value && items[i].head->owner != FC_NIL)
            slices->roots[slices->starts[items[i].head->owner + 1]++] = i;
}

static int deepest_root(const FcSlices *slices, int task)
{
    const FcBundle *items = slices->bundles.items;
    int deepest = FC_NIL;

    for (size_t i = slices->starts[task]; i < slices->starts[task + 1]; i++)
        if (deepest == FC_NIL || items[slices->roots[i]].depth > items[deepest].depth)
            deepest = slices->roots[i];
    return deepest;
}

static int above(const FcBundles *bundles, int bundle)
{
    return bundles->items[bundle].parent == FC_NIL ? bundles->n : bundles->items[bundle].parent;
}

/* Hangs each task at its deepest root, and links the bundles above it. */
static void plant(Forest *forest, const FcSlices *slices, FcArena *arena)
{
    const FcBundles *bundles = &slices->bundles;
    bool *is_linked = fc_arena_new(arena, bool, (size_t)bundles->n + 1);
    int *greatest_depth = fc_new_links(arena, slices->graph->layout->files->len);

    is_linked[bundles->n] = true;
    for (int task = 0; task < (int)slices->graph->written->len; task++) {
        const FcFile *file = fc_graph_written(slices->graph, task)->file;
        int bundle = deepest_root(slices, task);
        if (bundle == FC_NIL || file->is_cut)
            continue;
        if (bundles->items[bundle].depth > greatest_depth[file->index]) {
            greatest_depth[file->index] = bundles->items[bundle].depth;
            forest->deepest_task[file->index] = task;
        }
        forest->next_task[task] = forest->first_task[bundle];
        forest->first_task[bundle] = task;
        for (; !is_linked[bundle]; bundle = above(bundles, bundle)) {
            forest->next_sibling[bundle] = forest->first_child[above(bundles, bundle)];
            forest->first_child[above(bundles, bundle)] = bundle;
            is_linked[bundle] = true;
        }
    }
}

/* Without recursion, since a chain may be as long as the project. */
static void list_stops(Forest *forest, FcSlices *slices)
{
    int top = slices->bundles.n, bundle = top;

    while (bundle != top || forest->first_child[top] != FC_NIL) {
        int child = forest->first_child[bundle];
        if (child == FC_NIL) {
            bundle = above(&slices->bundles, bundle);
            continue;
        }
        forest->first_child[bundle] = forest->next_sibling[child];
        bundle = child;
        for (int task = forest->first_task[bundle]; task != FC_NIL;
             task = forest->next_task[task]) {
            const FcFile *file = fc_graph_written(slices->graph, task)->file;
            slices->stops[slices->n_stops++] =
                (FcStop){task, bundle, forest->deepest_task[file->index] == task};
        }
    }
}

FcSlices fc_find_slices(FcArena *arena, const FcGraph *graph, int n_threads)
{
    FcBundles bundles = fc_bundle_nodes(arena, graph, n_threads);
    size_t n_bundles = (size_t)bundles.n + 1, n_tasks = graph->written->len;
    Forest forest = {
        .first_child = fc_new_links(arena, n_bundles),
        .next_sibling = fc_new_links(arena, n_bundles),
        .first_task = fc_new_links(arena, n_bundles),
        .next_task = fc_new_links(arena, n_tasks),
        .deepest_task = fc_new_links(arena, graph->layout->files->len),
    };
    FcSlices slices = {
        .graph = graph,
        .bundles = bundles,
        .roots = fc_arena_new(arena, int, n_bundles),
        .starts = fc_arena_new(arena, size_t, n_tasks + 2),
        .stops = fc_arena_new(arena, FcStop, n_tasks),
    };

    gather_roots(&slices);
    plant(&forest, &slices, arena);
    list_stops(&forest, &slices);
    return slices;
}

void fc_slices_append_roots(const FcSlices *slices, int task, GArray *bundles)
{
    g_array_append_vals(bundles, slices->roots + slices->starts[task],
                        (guint)(slices->starts[task + 1] - slices->starts[task]));
}

FcSliceWalk fc_walk_new(FcArena *arena, const FcSlices *slices, FcSliceVisitor visitor)
{
    size_t n = (size_t)slices->bundles.n;

    return (FcSliceWalk){
        .slices = slices,
        .visitor = visitor,
        .bundle = FC_NIL,
        .trail = fc_arena_new(arena, FcMark, n + 1),
        .places = fc_arena_new(arena, unsigned, n),
        .closures = fc_arena_new(arena, unsigned, n),
        .way = fc_arena_new(arena, int, n),
    };
}

static void add_to_trail(FcSliceWalk *walk, int bundle)
{
    if (walk->places[bundle] > 0)
        return;
    walk->places[bundle] = ++walk->length;
    walk->trail[walk->length].bundle = bundle;
    __builtin_prefetch(&walk->slices->bundles.items[bundle]);
}

/* The bundle, and all that it depends on. */
static void mark(FcSliceWalk *walk, int root)
{
    const FcBundles *bundles = &walk->slices->bundles;
    unsigned place = walk->length + 1;

    for (add_to_trail(walk, root); place <= walk->length; place++) {
        FcMark *next = &walk->trail[place];
        const FcBundle *bundle = &bundles->items[next->bundle];
        next->n_nodes = next[-1].n_nodes + bundle->n_nodes;
        next->n_edges = next[-1].n_edges + bundle->n_edges;
        for (size_t i = 0; i < bundle->n_inputs; i++)
            add_to_trail(walk, bundle->inputs[i]);
        if (!bundle->is_value)
            walk->visitor.count(walk->visitor.data, bundle->head, 1);
    }
}

static void unmark_to(FcSliceWalk *walk, unsigned length)
{
    for (; walk->length > length; walk->length--) {
        int number = walk->trail[walk->length].bundle;
        const FcBundle *bundle = &walk->slices->bundles.items[number];
        walk->places[number] = 0;
        if (!bundle->is_value)
            walk->visitor.count(walk->visitor.data, bundle->head, -1);
    }
}

void fc_walk_to(FcSliceWalk *walk, int bundle)
{
    const FcBundle *items = walk->slices->bundles.items;
    int fork = bundle;
    size_t n_steps = 0;

    for (; fork != FC_NIL && walk->closures[fork] == 0; fork = items[fork].parent)
        walk->way[n_steps++] = fork;
    for (; walk->bundle != fork; walk->bundle = items[walk->bundle].parent)
        walk->closures[walk->bundle] = 0;
    unmark_to(walk, fork == FC_NIL ? 0 : walk->closures[fork]);
    while (n_steps > 0) {
        walk->bundle = walk->way[--n_steps];
        mark(walk, walk->bundle);
        walk->closures[walk->bundle] = walk->length;
    }
}

void fc_walk_mark_slice(FcSliceWalk *walk, int task)
{
    for (size_t i = walk->slices->starts[task]; i < walk->slices->starts[task + 1]; i++)
        mark(walk, walk->slices->roots[i]);
}
