#include "extract/ansible/subgraph.h"

/* Marks the node and all that it depends on, and appends to `trail` those that were not marked. */
static void add_slice(const FcGraph *graph, int node, bool *is_marked, GArray *trail)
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

static bool is_included_by(const FcNode *node, const FcFile *file)
{
    for (const FcInclusion *origin = node->place.origin; origin; origin = origin->outer)
        if (origin->file == file)
            return true;
    return false;
}

static void add_slices(const FcGraph *graph, const FcFile *file, GArray *nodes)
{
    g_autofree bool *is_marked = g_new0(bool, graph->nodes.len + 1);

    for (int takes_included = false; takes_included <= true && nodes->len == 0; takes_included++) {
        for (int i = 0; i < (int)graph->nodes.len; i++) {
            const FcNode *node = fc_graph_node(graph, i);
            if (takes_included ? (node->owner != FC_NIL || node->kind == FC_NODE_TASK) &&
                                     (node->place.file == file || is_included_by(node, file))
                               : node->owner != FC_NIL && node->place.file == file)
                add_slice(graph, i, is_marked, nodes);
        }
    }
    g_array_sort(nodes, fc_compare_numbers);
}

FcSubgraph fc_subgraph_of(const FcGraph *graph, const FcFile *file)
{
    FcSubgraph subgraph = {graph, g_array_new(false, false, sizeof(int)),
                           g_array_new(false, false, sizeof(int)), .ids = NULL};

    subgraph.ids = fc_new_links(&subgraph.arena, graph->nodes.len);
    if (file)
        add_slices(graph, file, subgraph.nodes);
    for (int i = 0; !file && i < (int)graph->nodes.len; i++)
        g_array_append_val(subgraph.nodes, i);
    for (size_t id = 0; id < subgraph.nodes->len; id++) {
        const FcNode *node = fc_graph_node(graph, fc_subgraph_node(&subgraph, id));
        subgraph.ids[fc_subgraph_node(&subgraph, id)] = (int)id;
        if (node->kind == FC_NODE_TASK)
            g_array_append_val(subgraph.ranks, node->rank);
    }
    return subgraph;
}

void fc_subgraph_clear(FcSubgraph *subgraph)
{
    g_array_unref(subgraph->nodes);
    g_array_unref(subgraph->ranks);
    fc_arena_clear(&subgraph->arena);
}

static void add_order_edges(const FcSubgraph *subgraph, int number, GArray *edges)
{
    const FcNode *task = fc_graph_node(subgraph->graph, number);
    const GArray *ranks = subgraph->ranks;
    FcEdge edge = {FC_EDGE_ORDER, number, number, .previous = FC_NIL};

    if (task->task->loop)
        g_array_append_val(edges, edge);
    for (const FcRanges *run = task->predecessors; run; run = run->lower) {
        size_t first = fc_numbers_below(ranks, run->first);
        for (size_t i = fc_numbers_below(ranks, run->last + 1); i-- > first;) {
            edge.from = g_array_index(subgraph->graph->task_nodes, int,
                                      (size_t)g_array_index(ranks, int, i));
            g_array_append_val(edges, edge);
        }
    }
}

void fc_subgraph_edges(const FcSubgraph *subgraph, int node, GArray *edges)
{
    const FcGraph *graph = subgraph->graph;

    g_array_set_size(edges, 0);
    fc_for_each_edge (edge, graph, fc_graph_node(graph, node)->last_input)
        g_array_append_val(edges, *edge);
    /* A chain runs from the last edge to the first. */
    for (size_t i = 0, k = edges->len; i + 1 < k--; i++) {
        FcEdge first = g_array_index(edges, FcEdge, i);
        g_array_index(edges, FcEdge, i) = g_array_index(edges, FcEdge, k);
        g_array_index(edges, FcEdge, k) = first;
    }
    if (fc_graph_node(graph, node)->kind != FC_NODE_TASK)
        return;
    add_order_edges(subgraph, node, edges);
    fc_for_each_edge (edge, graph, fc_graph_node(graph, node)->last_notified)
        if (subgraph->ids[edge->to] != FC_NIL)
            g_array_append_val(edges, *edge);
}
