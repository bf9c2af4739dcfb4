#include "extract/ansible/slices.h"

typedef struct {
    int *parent, *depth, *first_child, *next_sibling; /* by node; one more node is the top */
    int *first_task, *next_task;                      /* the written tasks that hang at a node */
    int *deepest_task, *greatest_depth;               /* by file */
} Forest;

void fc_slice_from(const FcGraph *graph, int node, bool *is_marked, GArray *trail)
{
    size_t next = trail->len;

    if (is_marked[node])
        return;
    is_marked[node] = true;
    g_array_append_val(trail, node);
    for (; next < trail->len; next++) {
        const FcNode *reader = fc_graph_node(graph, g_array_index(trail, int, next));
        fc_for_each_edge (edge, graph, reader->last_input) {
            if (!is_marked[edge->from])
                g_array_append_val(trail, edge->from);
            is_marked[edge->from] = true;
        }
    }
}

/* A counting sort of the nodes by their owners. */
static void gather_roots(FcSliceWalk *walk)
{
    const FcGraph *graph = walk->graph;

    for (int node = 0; node < (int)graph->nodes->len; node++)
        if (fc_graph_node(graph, node)->owner != FC_NIL)
            walk->starts[fc_graph_node(graph, node)->owner + 2]++;
    for (size_t i = 0; i < graph->written->len; i++)
        walk->starts[i + 2] += walk->starts[i + 1];
    for (int node = 0; node < (int)graph->nodes->len; node++)
        if (fc_graph_node(graph, node)->owner != FC_NIL)
            walk->roots[walk->starts[fc_graph_node(graph, node)->owner + 1]++] = node;
}

/* Edges are in the order in which they were made. A node keeps its parent once it has been read,
 * so that `until`, which reads its own task's result, makes no cycle. */
static void choose_parents(Forest *forest, const FcGraph *graph)
{
    g_autofree bool *is_read = g_new0(bool, graph->nodes->len + 1);

    for (int i = 0; i < (int)graph->edges->len; i++) {
        const FcEdge *edge = fc_graph_edge(graph, i);
        if (edge->kind == FC_EDGE_NOTIFIES)
            continue;
        is_read[edge->from] = true;
        if (!is_read[edge->to] && forest->depth[edge->from] >= forest->depth[edge->to]) {
            forest->depth[edge->to] = forest->depth[edge->from] + 1;
            forest->parent[edge->to] = edge->from;
        }
    }
}

static int deepest_root(const Forest *forest, const FcSliceWalk *walk, int task)
{
    int node = FC_NIL;

    for (size_t i = walk->starts[task]; i < walk->starts[task + 1]; i++)
        if (node == FC_NIL || forest->depth[walk->roots[i]] > forest->depth[node])
            node = walk->roots[i];
    return node;
}

/* Hangs each task at its deepest root, and links the nodes above it. */
static void plant(Forest *forest, const FcSliceWalk *walk)
{
    int top = (int)walk->graph->nodes->len;
    g_autofree bool *is_linked = g_new0(bool, (size_t)top + 1);

    is_linked[top] = true;
    for (int task = 0; task < (int)walk->graph->written->len; task++) {
        const FcFile *file = fc_graph_written(walk->graph, task)->file;
        int node = deepest_root(forest, walk, task);
        if (node == FC_NIL || file->is_cut)
            continue;
        if (forest->depth[node] > forest->greatest_depth[file->index]) {
            forest->greatest_depth[file->index] = forest->depth[node];
            forest->deepest_task[file->index] = task;
        }
        forest->next_task[task] = forest->first_task[node];
        forest->first_task[node] = task;
        for (; !is_linked[node]; node = forest->parent[node]) {
            forest->parent[node] = forest->parent[node] == FC_NIL ? top : forest->parent[node];
            forest->next_sibling[node] = forest->first_child[forest->parent[node]];
            forest->first_child[forest->parent[node]] = node;
            is_linked[node] = true;
        }
    }
}

static void mark(FcSliceWalk *walk, int root)
{
    unsigned place = walk->trail->len;

    fc_slice_from(walk->graph, root, walk->is_marked, walk->trail);
    for (; place < walk->trail->len; place++) {
        int node = g_array_index(walk->trail, int, place);
        walk->places[node] = place;
        walk->visitor.count(walk->visitor.data, node, 1);
    }
}

static void unmark_to(FcSliceWalk *walk, unsigned length)
{
    for (size_t place = walk->trail->len; place-- > length;) {
        int node = g_array_index(walk->trail, int, place);
        walk->is_marked[node] = false;
        walk->visitor.count(walk->visitor.data, node, -1);
    }
    g_array_set_size(walk->trail, length);
}

void fc_walk_mark_slice(FcSliceWalk *walk, int task)
{
    for (size_t i = walk->starts[task]; i < walk->starts[task + 1]; i++)
        mark(walk, walk->roots[i]);
}

void fc_walk_append_roots(const FcSliceWalk *walk, int task, GArray *nodes)
{
    g_array_append_vals(nodes, walk->roots + walk->starts[task],
                        (guint)(walk->starts[task + 1] - walk->starts[task]));
}

static void enter(const Forest *forest, FcSliceWalk *walk, int node)
{
    mark(walk, node);
    walk->closures[node] = walk->trail->len;
    for (int task = forest->first_task[node]; task != FC_NIL; task = forest->next_task[task]) {
        const FcFile *file = fc_graph_written(walk->graph, task)->file;
        fc_walk_mark_slice(walk, task);
        walk->visitor.visit(walk->visitor.data, walk, task,
                            forest->deepest_task[file->index] == task);
        unmark_to(walk, walk->closures[node]);
    }
}

/* Without recursion, since a chain may be as long as the project. */
static void walk_forest(Forest *forest, FcSliceWalk *walk)
{
    int top = (int)walk->graph->nodes->len, node = top;

    while (node != top || forest->first_child[top] != FC_NIL) {
        int child = forest->first_child[node];
        if (child == FC_NIL) {
            walk->closures[node] = 0;
            node = forest->parent[node];
            unmark_to(walk, walk->closures[node]);
        } else {
            forest->first_child[node] = forest->next_sibling[child];
            node = child;
            enter(forest, walk, node);
        }
    }
}

void fc_walk_slices(const FcGraph *graph, FcSliceVisitor visitor)
{
    size_t n_nodes = graph->nodes->len + 1, n_tasks = graph->written->len,
           n_files = graph->layout->files->len;
    g_auto(FcArena) arena = {0};
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(int));
    Forest forest = {
        .parent = fc_new_links(&arena, n_nodes),
        .depth = fc_arena_new(&arena, int, n_nodes),
        .first_child = fc_new_links(&arena, n_nodes),
        .next_sibling = fc_new_links(&arena, n_nodes),
        .first_task = fc_new_links(&arena, n_nodes),
        .next_task = fc_new_links(&arena, n_tasks),
        .deepest_task = fc_new_links(&arena, n_files),
        .greatest_depth = fc_new_links(&arena, n_files),
    };
    FcSliceWalk walk = {
        .graph = graph,
        .visitor = visitor,
        .roots = fc_arena_new(&arena, int, n_nodes),
        .starts = fc_arena_new(&arena, size_t, n_tasks + 2),
        .is_marked = fc_arena_new(&arena, bool, n_nodes),
        .trail = trail,
        .places = fc_arena_new(&arena, unsigned, n_nodes),
        .closures = fc_arena_new(&arena, unsigned, n_nodes),
    };

    gather_roots(&walk);
    choose_parents(&forest, graph);
    plant(&forest, &walk);
    walk_forest(&forest, &walk);
}
