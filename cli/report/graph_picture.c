/* A real role has thousands of nodes, so a picture draws some and folds the rest into the arrows
 * between them. Of the Order edges, it leaves out those that others imply. In a picture of tasks,
 * what would be a long arrow is a name in the task's box. */
#include "cli/report/graph_picture.h"

#include "cli/report/graph_labels.h"
#include "extract/ansible/vocabulary.h"

#include <stdlib.h>

enum { FEW_NODES = 40, LONGEST_ARROW = 5 };

static const char OPENING[] =
    "digraph ansible {\n"
    "  graph [fontname=Helvetica fontsize=13 labeljust=l style=\"filled,rounded\"\n"
    "         color=\"#c9ced6\" fillcolor=\"#f4f5f7\" nodesep=0.25 ranksep=0.3 pad=0.2 "
    "nslimit=4];\n"
    "  node [fontname=Helvetica fontsize=12 shape=box color=\"#30363d\" margin=\"0.12,0.06\"];\n"
    "  edge [fontname=Helvetica fontsize=10 color=\"#30363d\" arrowsize=0.7];\n";

typedef struct {
    const FcSubgraph *subgraph;
    const FcGraph *graph;
    FcDetail detail;
    GPtrArray *parts;        /* the nodes of each entry point */
    GString *nodes, *arrows; /* the first is the last of those */
    bool *is_used;
    int *seen_by;     /* by node: the last drawn node whose inputs led to it, from 1 */
    int *preceded;    /* by node: the last task that it is known to come before, from 1 */
    GArray **earlier; /* by node: the tasks from which an Order arrow is drawn to it */
    int *steps;       /* by node: its place among the tasks and facts drawn, from 1 */
    int n_steps, n_frames;
    int last_step; /* the latest of those in this entry point, or FC_NIL */
} Picture;

static bool is_registered(const Picture *picture, const FcNode *variable)
{
    const FcEdge *edge = fc_graph_edge(picture->graph, variable->last_input);
    return edge && fc_graph_node(picture->graph, edge->from)->kind == FC_NODE_TASK;
}

static bool is_loop_variable(const Picture *picture, const FcNode *variable)
{
    const FcEdge *edge = fc_graph_edge(picture->graph, variable->last_input);
    return edge && edge->kind == FC_EDGE_LOOP_ITEM;
}

/* A registered variable is the label of an arrow. Ansible's own are named where they are read. */
static bool is_drawn(const Picture *picture, int number)
{
    const FcNode *node = fc_graph_node(picture->graph, number);

    if (node->kind == FC_NODE_TASK || picture->detail == FC_DETAIL_ALL)
        return true;
    if (node->kind != FC_NODE_VARIABLE || is_registered(picture, node))
        return false;
    return node->owner != FC_NIL ||
           (picture->detail == FC_DETAIL_VARIABLES && picture->is_used[number] && node->place.at &&
            !is_loop_variable(picture, node));
}

static size_t count_drawn(const Picture *picture)
{
    size_t n = 0;

    for (size_t id = 0; id < picture->subgraph->nodes->len; id++)
        n += is_drawn(picture, fc_subgraph_node(picture->subgraph, id));
    return n;
}

static bool is_near(const Picture *picture, int from, int to)
{
    return picture->detail != FC_DETAIL_TASKS ||
           abs(picture->steps[to] - picture->steps[from]) <= LONGEST_ARROW;
}

static void draw_arrow(Picture *picture, int from, int to, const char *look, const char *label)
{
    g_string_append_printf(picture->arrows, "  n%d -> n%d [%s", picture->subgraph->ids[from],
                           picture->subgraph->ids[to], look);
    if (label) {
        g_string_append(picture->arrows, " label=<");
        fc_append_label(picture->arrows, label, 1);
        g_string_append_c(picture->arrows, '>');
    }
    g_string_append(picture->arrows, "];\n");
}

#define DATA_LOOK "color=\"" FC_DATA_COLOUR "\" fontcolor=\"" FC_DATA_COLOUR "\""

typedef struct {
    int node;
    const char *nearest; /* the last variable on the way to it, or NULL */
} Way;

/* Draws an arrow from each drawn node that this one reads, and lists the variables that have none.
 */
static void fold_inputs(Picture *picture, int reader, GPtrArray *reads)
{
    g_autoptr(GArray) ways = g_array_new(false, false, sizeof(Way));
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);

    g_array_append_vals(ways, &(Way){.node = reader}, 1);
    picture->seen_by[reader] = reader + 1;
    for (size_t i = 0; i < ways->len; i++) {
        Way way = g_array_index(ways, Way, i);
        fc_for_each_edge (edge, picture->graph,
                          fc_graph_node(picture->graph, way.node)->last_input) {
            const FcNode *input = fc_graph_node(picture->graph, edge->from);
            const char *name = input->kind == FC_NODE_VARIABLE && !is_loop_variable(picture, input)
                                   ? input->name
                                   : NULL;
            bool is_end = is_drawn(picture, edge->from);
            if (picture->seen_by[edge->from] == reader + 1)
                continue;
            picture->seen_by[edge->from] = reader + 1;
            if (is_end && is_near(picture, edge->from, reader))
                draw_arrow(picture, edge->from, reader, DATA_LOOK, way.nearest);
            else if (name && !way.nearest && g_hash_table_add(named, (void *)name))
                g_ptr_array_add(reads, (void *)name);
            if (!is_end)
                g_array_append_vals(ways, &(Way){edge->from, name ? name : way.nearest}, 1);
        }
    }
    g_ptr_array_sort(reads, fc_compare_words);
}

/* Marks the task, and all that the arrows show to come before it, as preceding `later`. */
static void mark_preceding(Picture *picture, int task, int later)
{
    picture->preceded[task] = later + 1;
    for (size_t i = 0; i < picture->earlier[task]->len; i++)
        if (picture->preceded[g_array_index(picture->earlier[task], int, i)] != later + 1)
            mark_preceding(picture, g_array_index(picture->earlier[task], int, i), later);
}

static void draw_edge(Picture *picture, const FcEdge *edge)
{
    bool draws_all = picture->detail == FC_DETAIL_ALL;

    if (edge->kind == FC_EDGE_NOTIFIES) {
        if (is_near(picture, edge->from, edge->to))
            draw_arrow(picture, edge->from, edge->to, "color=\"" FC_NOTICE_COLOUR "\" style=dashed",
                       NULL);
    } else if (edge->kind != FC_EDGE_ORDER && draws_all) {
        draw_arrow(picture, edge->from, edge->to, DATA_LOOK,
                   edge->kind == FC_EDGE_WHEN   ? "when"
                   : edge->kind == FC_EDGE_LOOP ? "loop"
                                                : edge->label);
    } else if (edge->kind == FC_EDGE_ORDER &&
               (draws_all ||
                (edge->from != edge->to && picture->preceded[edge->from] != edge->to + 1))) {
        draw_arrow(picture, edge->from, edge->to, "weight=50 penwidth=1.6", NULL);
        if (draws_all)
            return;
        g_array_append_val(picture->earlier[edge->to], edge->from);
        mark_preceding(picture, edge->from, edge->to);
    }
}

/* A task, or a variable that stands for a set_fact. */
static bool is_step(const FcNode *node)
{
    return node->kind == FC_NODE_TASK || node->owner != FC_NIL;
}

/* Steps that follow each other in one inclusion of a file share a frame. */
static void open_frame(Picture *picture, int number)
{
    const FcNode *node = fc_graph_node(picture->graph, number);
    const char *path = node->place.file->path;
    const FcNode *last =
        picture->last_step == FC_NIL ? NULL : fc_graph_node(picture->graph, picture->last_step);
    bool is_new =
        !last || last->place.file != node->place.file || last->place.origin != node->place.origin;

    picture->n_frames += is_new;
    g_string_append_printf(picture->nodes, "subgraph cluster%d { ", picture->n_frames);
    if (is_new) {
        g_string_append(picture->nodes, "label=<");
        fc_append_label(picture->nodes, path, 2);
        g_string_append(picture->nodes, ">; ");
    }
    /* No Order edge holds a set_fact in its place, nor a task whose neighbour is not in a slice. */
    if (last && picture->detail != FC_DETAIL_ALL &&
        (!is_new || last->kind != FC_NODE_TASK || node->kind != FC_NODE_TASK))
        draw_arrow(picture, picture->last_step, number, "style=invis weight=100", NULL);
    picture->last_step = number;
}

static void draw_node(Picture *picture, int number)
{
    bool is_framed = is_step(fc_graph_node(picture->graph, number));
    g_autoptr(GPtrArray) reads = g_ptr_array_new();

    if (picture->detail != FC_DETAIL_ALL)
        fold_inputs(picture, number, reads);
    g_string_append(picture->nodes, "  ");
    if (is_framed)
        open_frame(picture, number);
    g_string_append_printf(picture->nodes, "n%d [", picture->subgraph->ids[number]);
    fc_append_look(picture->nodes, picture->graph, number, reads);
    g_string_append(picture->nodes, is_framed ? "]; }\n" : "];\n");
}

static void begin_part(Picture *picture)
{
    g_ptr_array_add(picture->parts, picture->nodes = g_string_new(NULL));
    picture->last_step = FC_NIL;
}

static void draw_all(Picture *picture)
{
    const GArray *entry_points = picture->graph->entry_points;
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(FcEdge));
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    size_t entry = 0;

    begin_part(picture);

    for (size_t id = 0; id < picture->subgraph->nodes->len; id++) {
        int node = fc_subgraph_node(picture->subgraph, id);
        if (is_drawn(picture, node) && is_step(fc_graph_node(picture->graph, node)))
            picture->steps[node] = ++picture->n_steps;
    }
    for (size_t id = 0; id < picture->subgraph->nodes->len; id++) {
        int node = fc_subgraph_node(picture->subgraph, id);
        for (; entry < entry_points->len &&
               g_array_index(entry_points, FcEntryPoint, entry).first_node <= node;
             entry++)
            begin_part(picture);
        if (!is_drawn(picture, node))
            continue;
        g_ptr_array_add(lists, picture->earlier[node] = g_array_new(false, false, sizeof(int)));
        draw_node(picture, node);
        fc_subgraph_edges(picture->subgraph, node, edges);
        for (size_t i = 0; i < edges->len; i++)
            draw_edge(picture, &g_array_index(edges, FcEdge, i));
    }
}

static int compare_sizes(const void *first, const void *second)
{
    size_t one = (*(GString *const *)first)->len, other = (*(GString *const *)second)->len;
    return (one < other) - (one > other);
}

/* Graphviz lays the parts out from the left, where a browser opens, so the largest goes first. */
static GString *join_parts(const Picture *picture)
{
    GString *dot = g_string_new(OPENING);

    g_ptr_array_sort(picture->parts, compare_sizes);
    for (size_t i = 0; i < picture->parts->len; i++) {
        g_autoptr(GString) part = picture->parts->pdata[i];
        g_string_append(dot, part->str);
    }
    return g_string_append(g_string_append(dot, picture->arrows->str), "}\n");
}

GString *fc_draw_graph(const FcSubgraph *subgraph, FcDetail detail, size_t most_nodes,
                       GError **error)
{
    const FcGraph *graph = subgraph->graph;
    size_t n = graph->nodes.len + 1;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autoptr(GString) arrows = g_string_new(NULL);
    g_autofree bool *is_used = g_new0(bool, n);
    g_autofree int *seen_by = g_new0(int, n), *preceded = g_new0(int, n), *steps = g_new0(int, n);
    g_autofree GArray **earlier = g_new0(GArray *, n);
    Picture picture = {subgraph, graph,   detail,   parts,   NULL,  arrows,
                       is_used,  seen_by, preceded, earlier, steps, .last_step = FC_NIL};

    for (int i = 0; i < (int)graph->edges.len; i++)
        is_used[fc_graph_edge(graph, i)->from] |=
            subgraph->ids[fc_graph_edge(graph, i)->to] != FC_NIL;
    if (detail == FC_DETAIL_USUAL) {
        picture.detail = FC_DETAIL_VARIABLES;
        picture.detail = count_drawn(&picture) <= FEW_NODES ? FC_DETAIL_VARIABLES : FC_DETAIL_TASKS;
    }
    if (count_drawn(&picture) > most_nodes) {
        fc_fail(error, NULL, 0,
                "the picture would have %zu nodes, and the limit is %zu\n"
                "Name one role or file, ask for less --detail, or use --format graphml.",
                count_drawn(&picture), most_nodes);
        return NULL;
    }
    draw_all(&picture);
    return join_parts(&picture);
}
