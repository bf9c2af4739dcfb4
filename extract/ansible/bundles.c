#include "extract/ansible/bundles.h"

typedef struct {
    const FcGraph *graph;
    int *numbers; /* by node: the bundle that it is the head of, or FC_NIL */
    int *inputs;
    unsigned n_inputs;
} Bundler;

static bool is_value(const FcNode *node)
{
    return node->kind != FC_NODE_TASK && node->kind != FC_NODE_VARIABLE;
}

/* It goes no deeper than one YAML value nests, since a variable ends it. */
static void gather(Bundler *bundler, FcBundle *bundle, const FcNode *node)
{
    bundle->n_nodes++;
    fc_for_each_edge (edge, bundler->graph, node->last_input) {
        bundle->n_edges++;
        if (bundler->numbers[edge->from] == FC_NIL)
            gather(bundler, bundle, fc_graph_node(bundler->graph, edge->from));
        else
            bundler->inputs[bundler->n_inputs++] = bundler->numbers[edge->from];
    }
}

/* An input from which a node is as far as from any other. */
typedef struct {
    int bundle, depth;
} Parent;

/* By node. Edges are in the order in which they were made. A node keeps its parent once it has been
 * read, so that `until`, which reads its own task's result, makes no cycle. */
static void choose_parents(const Bundler *bundler, Parent *parents, bool *is_read)
{
    for (int i = 0; i < (int)bundler->graph->edges.len; i++) {
        const FcEdge *edge = fc_graph_edge(bundler->graph, i);
        if (edge->kind == FC_EDGE_NOTIFIES)
            continue;
        int number = bundler->numbers[edge->from];
        Parent parent = parents[edge->from];
        if (number != FC_NIL)
            parent = (Parent){number, parent.depth + 1};
        is_read[edge->from] = true;
        if (!is_read[edge->to] && parent.depth > parents[edge->to].depth)
            parents[edge->to] = parent;
    }
}

FcBundles fc_bundle_nodes(FcArena *arena, const FcGraph *graph)
{
    int n_nodes = (int)graph->nodes.len, n = 0;
    Bundler bundler = {graph, fc_arena_new(arena, int, graph->nodes.len),
                       .inputs = fc_arena_new(arena, int, graph->edges.len)};
    Parent *parents = fc_arena_new(arena, Parent, graph->nodes.len);

    for (int i = 0; i < n_nodes; i++) {
        const FcNode *node = fc_graph_node(graph, i);
        bundler.numbers[i] = is_value(node) && node->n_readers <= 1 ? FC_NIL : n++;
    }
    choose_parents(&bundler, parents, fc_arena_new(arena, bool, graph->nodes.len));

    FcBundle *items = fc_arena_new(arena, FcBundle, (size_t)n + 1), *bundle = items;
    for (int i = 0; i < n_nodes; i++) {
        if (bundler.numbers[i] == FC_NIL)
            continue;
        const FcNode *head = fc_graph_node(graph, i);
        *bundle = (FcBundle){head, bundler.n_inputs,
                             .parent = parents[i].depth > 0 ? parents[i].bundle : FC_NIL,
                             .depth = parents[i].depth, .is_value = is_value(head)};
        gather(&bundler, bundle++, head);
    }
    bundle->first_input = bundler.n_inputs;
    return (FcBundles){items, n, bundler.inputs};
}
