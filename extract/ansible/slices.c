/* Where each task reads the one before, the slices together are as large as the square of the
 * tasks, so they are not walked one by one. Each node hangs from its deepest input, whose slice is
 * part of its own. A walk down that forest marks only what each node adds, and undoes it on the way
 * back up, keeping the counts as it goes. */
#include "extract/ansible/slices.h"

typedef struct {
    int first, last;
} Lines;

typedef struct {
    Lines lines;
    size_t n_sources, n_measured;
} FileState;

typedef struct {
    const FcGraph *graph;
    const FcRoots *roots;
    FcSliceSize *sizes;

    /* The forest, by node, and the written tasks that are measured at each node. */
    int *parent, *depth, *first_child, *next_sibling, *first_task, *next_task;

    bool *is_marked;
    GArray *trail, *old_lines; /* the marked nodes, and their files' lines before each */
    int *name_counts, *output_counts;
    FileState *files;
    size_t n_names, n_globals, n_sources, n_measured;
} Walk;

FcRoots fc_roots_of(const FcGraph *graph)
{
    size_t n = graph->written->len;
    FcRoots roots = {NULL, g_new0(size_t, n + 2)};

    for (int node = 0; node < (int)graph->nodes->len; node++)
        if (fc_graph_node(graph, node)->owner != FC_NIL)
            roots.starts[fc_graph_node(graph, node)->owner + 2]++;
    for (size_t i = 2; i < n + 2; i++)
        roots.starts[i] += roots.starts[i - 1];
    roots.nodes = g_new(int, roots.starts[n + 1] + 1);
    for (int node = 0; node < (int)graph->nodes->len; node++)
        if (fc_graph_node(graph, node)->owner != FC_NIL)
            roots.nodes[roots.starts[fc_graph_node(graph, node)->owner + 1]++] = node;
    return roots;
}

void fc_roots_clear(FcRoots *roots)
{
    g_free(roots->nodes);
    g_free(roots->starts);
}

void fc_slice_from(const FcGraph *graph, int node, bool *is_marked, GArray *trail)
{
    size_t next = trail->len;

    if (is_marked[node])
        return;
    is_marked[node] = true;
    g_array_append_val(trail, node);
    for (; next < trail->len; next++) {
        fc_for_each_edge (edge, graph,
                          fc_graph_node(graph, g_array_index(trail, int, next))->last_input) {
            if (!is_marked[edge->from])
                g_array_append_val(trail, edge->from);
            is_marked[edge->from] = true;
        }
    }
}

static const FcFile *file_of(const Walk *walk, int task)
{
    return g_array_index(walk->graph->written, FcWritten, (size_t)task).file;
}

/* Edges are in the order in which they were made. A node keeps its parent once it has been read,
 * so that `until`, which reads its own task's result, makes no cycle. */
static void choose_parents(Walk *walk)
{
    g_autofree bool *is_read = g_new0(bool, walk->graph->nodes->len + 1);

    for (int i = 0; i < (int)walk->graph->edges->len; i++) {
        const FcEdge *edge = fc_graph_edge(walk->graph, i);
        if (edge->kind == FC_EDGE_NOTIFIES)
            continue;
        is_read[edge->from] = true;
        if (!is_read[edge->to] && walk->depth[edge->from] >= walk->depth[edge->to]) {
            walk->depth[edge->to] = walk->depth[edge->from] + 1;
            walk->parent[edge->to] = edge->from;
        }
    }
}

/* Hangs each task at its deepest root, and links the nodes above it. One more node is the top. */
static void plant(Walk *walk)
{
    int top = (int)walk->graph->nodes->len;
    g_autofree bool *is_linked = g_new0(bool, (size_t)top + 1);

    is_linked[top] = true;
    for (int task = 0; task < (int)walk->graph->written->len; task++) {
        int node = FC_NIL;
        for (size_t i = walk->roots->starts[task]; i < walk->roots->starts[task + 1]; i++)
            if (node == FC_NIL || walk->depth[walk->roots->nodes[i]] > walk->depth[node])
                node = walk->roots->nodes[i];
        if (node == FC_NIL || file_of(walk, task)->is_cut)
            continue;
        walk->next_task[task] = walk->first_task[node];
        walk->first_task[node] = task;
        for (; !is_linked[node]; node = walk->parent[node]) {
            walk->parent[node] = walk->parent[node] == FC_NIL ? top : walk->parent[node];
            walk->next_sibling[node] = walk->first_child[walk->parent[node]];
            walk->first_child[walk->parent[node]] = node;
            is_linked[node] = true;
        }
    }
}

static bool is_global(const FcNode *variable)
{
    return variable->level != FC_LEVEL_BLOCK && variable->level != FC_LEVEL_TASK &&
           variable->level != FC_LEVEL_INCLUDE_PARAMETER;
}

/* `step` is 1 as the node is marked, and -1 as it is unmarked. A task's readers are the slices of
 * other files that are measured between the two. */
static void count_variable(Walk *walk, const FcNode *variable, int step)
{
    int *n_named = &walk->name_counts[variable->name_number];

    walk->n_names += (size_t)((*n_named + step > 0) - (*n_named > 0));
    *n_named += step;
    walk->n_globals += (size_t)(is_global(variable) * step);
    if (variable->owner == FC_NIL)
        return;
    int *n_outputs = &walk->output_counts[variable->owner];
    size_t change = (size_t)((*n_outputs + step > 0) - (*n_outputs > 0));
    FileState *file = &walk->files[file_of(walk, variable->owner)->index];

    *n_outputs += step;
    walk->n_sources += change;
    file->n_sources += change;
    walk->sizes[variable->owner].n_readers -= change * (walk->n_measured - file->n_measured);
}

static Lines *lines_around(const Walk *walk, const FcNode *node)
{
    bool counts = (node->kind == FC_NODE_TASK || node->kind == FC_NODE_VARIABLE) && node->place.at;
    return counts ? &walk->files[node->place.file->index].lines : NULL;
}

static void mark(Walk *walk, int root)
{
    size_t first = walk->trail->len;

    fc_slice_from(walk->graph, root, walk->is_marked, walk->trail);
    for (size_t i = first; i < walk->trail->len; i++) {
        const FcNode *node = fc_graph_node(walk->graph, g_array_index(walk->trail, int, i));
        Lines *lines = lines_around(walk, node);
        if (node->kind == FC_NODE_VARIABLE)
            count_variable(walk, node, 1);
        if (lines) {
            int line = node->place.at->line;
            g_array_append_val(walk->old_lines, *lines);
            *lines =
                (Lines){lines->first > 0 ? MIN(lines->first, line) : line, MAX(lines->last, line)};
        }
    }
}

static void unmark_to(Walk *walk, unsigned length)
{
    unsigned n_lines = walk->old_lines->len;

    for (size_t i = walk->trail->len; i-- > length;) {
        int number = g_array_index(walk->trail, int, i);
        const FcNode *node = fc_graph_node(walk->graph, number);
        Lines *lines = lines_around(walk, node);
        walk->is_marked[number] = false;
        if (node->kind == FC_NODE_VARIABLE)
            count_variable(walk, node, -1);
        if (lines)
            *lines = g_array_index(walk->old_lines, Lines, --n_lines);
    }
    g_array_set_size(walk->trail, length);
    g_array_set_size(walk->old_lines, n_lines);
}

static void measure(Walk *walk, int task)
{
    FileState *file = &walk->files[file_of(walk, task)->index];
    FcSliceSize *size = &walk->sizes[task];
    unsigned length = walk->trail->len;

    for (size_t i = walk->roots->starts[task]; i < walk->roots->starts[task + 1]; i++)
        mark(walk, walk->roots->nodes[i]);
    size->n_nodes = walk->trail->len;
    size->n_names = walk->n_names;
    size->n_globals = walk->n_globals;
    size->span = file->lines.last - file->lines.first;
    size->n_sources = walk->n_sources - file->n_sources;
    walk->n_measured++;
    file->n_measured++;
    unmark_to(walk, length);
}

/* Without recursion, since a chain may be as long as the project. */
static void walk_forest(Walk *walk)
{
    int top = (int)walk->graph->nodes->len, node = top;
    g_autofree unsigned *lengths = g_new0(unsigned, (size_t)top + 1);

    while (node != top || walk->first_child[top] != FC_NIL) {
        int child = walk->first_child[node];
        if (child == FC_NIL) {
            unmark_to(walk, lengths[node]);
            node = walk->parent[node];
            continue;
        }
        walk->first_child[node] = walk->next_sibling[child];
        node = child;
        lengths[node] = walk->trail->len;
        mark(walk, node);
        for (int task = walk->first_task[node]; task != FC_NIL; task = walk->next_task[task])
            measure(walk, task);
    }
}

FcSliceSize *fc_measure_slices(const FcGraph *graph, const FcRoots *roots)
{
    size_t n_nodes = graph->nodes->len, n_tasks = graph->written->len;
    g_autofree int *parent = fc_new_links(n_nodes), *depth = g_new0(int, n_nodes + 1);
    g_autofree int *first_child = fc_new_links(n_nodes), *next_sibling = fc_new_links(n_nodes);
    g_autofree int *first_task = fc_new_links(n_nodes), *next_task = fc_new_links(n_tasks);
    g_autofree bool *is_marked = g_new0(bool, n_nodes + 1);
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) old_lines = g_array_new(false, false, sizeof(Lines));
    g_autofree int *name_counts = g_new0(int, (size_t)graph->n_names + 1);
    g_autofree int *output_counts = g_new0(int, n_tasks + 1);
    g_autofree FileState *files = g_new0(FileState, graph->layout->files->len + 1);
    Walk walk = {graph,        roots,         g_new0(FcSliceSize, n_tasks + 1),
                 parent,       depth,         first_child,
                 next_sibling, first_task,    next_task,
                 is_marked,    trail,         old_lines,
                 name_counts,  output_counts, .files = files};

    choose_parents(&walk);
    plant(&walk);
    walk_forest(&walk);
    return walk.sizes;
}
