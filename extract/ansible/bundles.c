#include "extract/ansible/bundles.h"

#include <omp.h>

enum { BUNDLES_AT_ONCE = 1024 };

typedef struct {
    const FcGraph *graph;
    int *numbers; /* by node: the bundle that it is the head of, or FC_NIL */
} Bundler;

static bool is_value(const FcNode *node)
{
    return node->kind != FC_NODE_TASK && node->kind != FC_NODE_VARIABLE;
}

/* It goes no deeper than one YAML value nests, since a variable ends it. */
static void gather(const Bundler *bundler, FcBundle *bundle, int *inputs, const FcNode *node)
{
    bundle->n_nodes++;
    fc_for_each_edge (edge, bundler->graph, node->last_input) {
        bundle->n_edges++;
        if (bundler->numbers[edge->from] == FC_NIL)
            gather(bundler, bundle, inputs, fc_graph_node(bundler->graph, edge->from));
        else
            inputs[bundle->n_inputs++] = bundler->numbers[edge->from];
    }
}

/* A node's deepest input. */
typedef struct {
    int bundle;
    unsigned depth : 31, is_settled : 1;
} Parent;

/* By node. Edges are in the order in which they were made. A node keeps its parent once it has been
 * read, so that `until`, which reads its own task's result, makes no cycle. */
static void choose_parents(const Bundler *bundler, Parent *parents)
{
    for (size_t i = 0; i < bundler->graph->nodes.len; i++)
        parents[i] = (Parent){.bundle = FC_NIL};
    for (int i = 0; i < (int)bundler->graph->edges.len; i++) {
        const FcEdge *edge = fc_graph_edge(bundler->graph, i);
        if (edge->kind == FC_EDGE_NOTIFIES)
            continue;
        Parent *from = &parents[edge->from], *to = &parents[edge->to];
        int head = bundler->numbers[edge->from];
        Parent parent = {head == FC_NIL ? from->bundle : head, from->depth, false};
        if (head != FC_NIL)
            parent.depth++;
        from->is_settled = true;
        if (!to->is_settled && parent.depth > to->depth)
            *to = parent;
    }
}

/* Each thread of a team calls this, with room for the inputs of all the bundles. */
static void gather_share(const Bundler *bundler, FcBundles bundles, int *inputs)
{
#pragma omp for schedule(dynamic, BUNDLES_AT_ONCE)
    for (int i = 0; i < bundles.n; i++) {
        FcBundle *bundle = &bundles.items[i];
        bundle->inputs = inputs;
        bundle->is_value = is_value(bundle->head);
        gather(bundler, bundle, inputs, bundle->head);
        inputs += bundle->n_inputs;
    }
}

FcBundles fc_bundle_nodes(FcArena *arena, const FcGraph *graph, int n_threads)
{
    size_t n_nodes = graph->nodes.len, n_edges = graph->edges.len;
    Bundler bundler = {graph, fc_arena_new(arena, int, n_nodes)};
    g_autofree Parent *parents = g_new(Parent, n_nodes);
    int *inputs = fc_arena_new(arena, int, (size_t)n_threads *n_edges);
    FcBundles bundles = {0};

    for (size_t i = 0; i < n_nodes; i++) {
        const FcNode *node = fc_graph_node(graph, (int)i);
        bundler.numbers[i] = is_value(node) && node->n_readers <= 1 ? FC_NIL : bundles.n++;
    }
    bundles.items = fc_arena_new(arena, FcBundle, (size_t)bundles.n);
    for (size_t i = 0; i < n_nodes; i++)
        if (bundler.numbers[i] != FC_NIL)
            bundles.items[bundler.numbers[i]].head = fc_graph_node(graph, (int)i);

#pragma omp parallel num_threads(n_threads)
    {
#pragma omp single nowait
        choose_parents(&bundler, parents);
        gather_share(&bundler, bundles, inputs + (size_t)omp_get_thread_num() * n_edges);
    }
    for (size_t i = 0; i < n_nodes; i++) {
        if (bundler.numbers[i] == FC_NIL)
            continue;
        FcBundle *bundle = &bundles.items[bundler.numbers[i]];
        bundle->depth = parents[i].depth;
        bundle->parent = parents[i].bundle;
    }
    return bundles;
}
