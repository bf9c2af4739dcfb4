#include "extract/ansible/graph.h"

FcGraph *fc_graph_new(FcLayout *layout, bool has_edges)
{
    FcGraph *graph = g_new(FcGraph, 1);

    *graph = (FcGraph){
        .layout = layout,
        .has_edges = has_edges,
        .nodes.arena = &graph->arena,
        .edges.arena = &graph->arena,
        .ranges.arena = &graph->arena,
        .written = g_array_new(false, false, sizeof(FcWritten)),
        .entry_points = g_array_new(false, false, sizeof(FcEntryPoint)),
        .task_nodes = g_array_new(false, false, sizeof(int)),
        .indexes = g_ptr_array_new(),
        .missing_roles = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return graph;
}

void fc_graph_free(FcGraph *graph)
{
    g_array_unref(graph->written);
    g_array_unref(graph->entry_points);
    g_array_unref(graph->task_nodes);
    g_hash_table_unref(graph->missing_roles);
    g_ptr_array_unref(graph->indexes);
    fc_arena_clear(&graph->arena);
    g_free(graph);
}

int *fc_new_links(FcArena *arena, size_t n)
{
    return memset(fc_arena_new(arena, int, n), 0xFF, n * sizeof(int));
}

int fc_compare_numbers(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

const char *fc_graph_index_text(FcGraph *graph, size_t index)
{
    while (graph->indexes->len <= index)
        g_ptr_array_add(graph->indexes,
                        (void *)fc_arena_printf(&graph->arena, "%u", graph->indexes->len));
    return graph->indexes->pdata[index];
}

int fc_graph_add_node(FcGraph *graph, FcNodeKind kind, FcSpot place)
{
    int number = (int)graph->nodes.len;
    FcNode *node = fc_pool_new(&graph->nodes, FcNode);

    *node = (FcNode){kind, FC_NIL, FC_NIL, .place = place};
    if (kind == FC_NODE_TASK) {
        node->rank = (int)graph->task_nodes->len;
        node->last_notified = FC_NIL;
        g_array_append_val(graph->task_nodes, number);
    }
    graph->work += FC_WORK_TO_ADD;
    return number;
}

void fc_graph_add_edge(FcGraph *graph, FcEdgeKind kind, int from, int to, const char *label)
{
    graph->work += FC_WORK_TO_ADD;
    if (!graph->has_edges)
        return;
    int *last = kind == FC_EDGE_NOTIFIES ? &fc_graph_node(graph, from)->last_notified
                                         : &fc_graph_node(graph, to)->last_input;

    *fc_pool_new(&graph->edges, FcEdge) = (FcEdge){kind, from, to, *last, label};
    *last = (int)graph->edges.len - 1;
    fc_graph_node(graph, from)->n_readers += kind != FC_EDGE_NOTIFIES;
}
