#include "extract/ansible/pdg.h"

#include "extract/ansible/slices.h"

#include <math.h>

enum { SHARED = -2 };

typedef struct {
    const FcGraph *graph;
    const FcRoots *roots;
    const FcSliceSize *sizes;
    FcGraphMetrics *metrics;
    int *holder;    /* by node: the one task of this file whose slice has it, SHARED or FC_NIL */
    int *read_by;   /* by node: the last task that reached it directly, from 1 */
    int *paired_by; /* by written task: the last that read its output directly, from 1 */
    GArray *members, *pending, *ranks;
} Meter;

static int pop(GArray *stack)
{
    int top = g_array_index(stack, int, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
    return top;
}

static void push_roots(Meter *meter, int task)
{
    const size_t *starts = meter->roots->starts;
    g_array_append_vals(meter->pending, meter->roots->nodes + starts[task],
                        (guint)(starts[task + 1] - starts[task]));
}

/* Adds a slice to the union. A node is walked at most twice for a file: all that a shared node
 * depends on is shared already. */
static void join_slice(Meter *meter, int task)
{
    push_roots(meter, task);
    while (meter->pending->len > 0) {
        int node = pop(meter->pending), *holder = &meter->holder[node];
        if (*holder == task || *holder == SHARED)
            continue;
        if (*holder == FC_NIL)
            g_array_append_val(meter->members, node);
        *holder = *holder == FC_NIL ? task : SHARED;
        fc_for_each_edge (edge, meter->graph, fc_graph_node(meter->graph, node)->last_input)
            g_array_append_val(meter->pending, edge->from);
    }
}

/* Finds the tasks of other files whose outputs this one reads with no variable between. */
static void count_direct_reads(Meter *meter, int task, const FcFile *file)
{
    push_roots(meter, task);
    while (meter->pending->len > 0) {
        int number = pop(meter->pending);
        const FcNode *node = fc_graph_node(meter->graph, number);
        if (meter->read_by[number] == task + 1)
            continue;
        meter->read_by[number] = task + 1;
        if (node->kind != FC_NODE_VARIABLE || node->owner == task) {
            fc_for_each_edge (edge, meter->graph, node->last_input)
                g_array_append_val(meter->pending, edge->from);
        } else if (node->owner != FC_NIL && node->place.file != file &&
                   meter->paired_by[node->owner] != task + 1) {
            meter->paired_by[node->owner] = task + 1;
            meter->metrics[file->index].values[FC_DIRECT_FAN_OUT]++;
            meter->metrics[node->place.file->index].values[FC_DIRECT_FAN_IN]++;
        }
    }
}

static void count_inputs_and_outputs(const Meter *meter, int task, double *values)
{
    const FcTask *written = g_array_index(meter->graph->written, FcWritten, (size_t)task).task;

    for (size_t i = meter->roots->starts[task]; i < meter->roots->starts[task + 1]; i++) {
        const FcNode *root = fc_graph_node(meter->graph, meter->roots->nodes[i]);
        values[FC_GLOBAL_OUTPUT] += root->kind == FC_NODE_VARIABLE;
        /* An output is among the slice's globals, and only a name of set_fact is an input too. */
        values[FC_GLOBAL_INPUT] -=
            root->kind == FC_NODE_VARIABLE &&
            (written->kind != FC_TASK_SET_FACT || root->last_input == FC_NIL);
        fc_for_each_edge (edge, meter->graph, root->last_input)
            values[FC_GLOBAL_INPUT] +=
                edge->kind == FC_EDGE_KEYWORD || edge->kind == FC_EDGE_ARGUMENT;
    }
}

/* The union is closed under data edges, so only Order and Notifies edges can lead out of it. */
static size_t count_edges(Meter *meter, int key)
{
    const FcGraph *graph = meter->graph;
    size_t n = 0;

    g_array_set_size(meter->ranks, 0);
    for (size_t i = 0; i < meter->members->len; i++) {
        const FcNode *node = fc_graph_node(graph, g_array_index(meter->members, int, i));
        fc_for_each_edge (edge, graph, node->last_input)
            n++;
        if (node->kind != FC_NODE_TASK)
            continue;
        g_array_append_val(meter->ranks, node->rank);
        fc_for_each_edge (edge, graph, node->last_notified)
            n += meter->holder[edge->to] != FC_NIL;
    }
    g_array_sort(meter->ranks, fc_compare_numbers);
    return n + fc_graph_count_order_edges(graph, meter->ranks, key);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void measure_union(Meter *meter, const FcFile *file, double *values)
{
    values[FC_VERTICES_COUNT] = meter->members->len;
    values[FC_EDGES_COUNT] = (double)count_edges(meter, (int)file->index + 1);
    values[FC_EDGES_TO_VERTICES_RATIO] = ratio(values[FC_EDGES_COUNT], values[FC_VERTICES_COUNT]);
    for (size_t i = 0; i < meter->members->len; i++) {
        int *holder = &meter->holder[g_array_index(meter->members, int, i)];
        values[FC_LACK_OF_COHESION] += *holder == SHARED;
        *holder = FC_NIL;
    }
    g_array_set_size(meter->members, 0);
}

/* The indirect fans count all pairs here; the direct ones are taken off once all are known. */
static void measure_file(Meter *meter, const FcFile *file)
{
    double *values = meter->metrics[file->index].values, n_slices = 0;
    int n_tasks = file->is_reached ? (int)file->document->script.written->len : 0;

    for (int task = file->first_written; task < file->first_written + n_tasks; task++) {
        const FcSliceSize *size = &meter->sizes[task];
        n_slices += size->n_nodes > 0;
        values[FC_TASK_IDENTIFIER] += (double)size->n_names;
        values[FC_TASK_SPATIAL] += ratio(size->span, file->document->n_lines);
        values[FC_PDG_VERTICES_SUM] += (double)size->n_nodes;
        values[FC_MAX_PDG_VERTICES] = MAX(values[FC_MAX_PDG_VERTICES], (double)size->n_nodes);
        values[FC_GLOBAL_INPUT] += (double)size->n_globals;
        values[FC_INDIRECT_FAN_IN] += (double)size->n_readers;
        values[FC_INDIRECT_FAN_OUT] += (double)size->n_sources;
        count_inputs_and_outputs(meter, task, values);
        count_direct_reads(meter, task, file);
        join_slice(meter, task);
    }
    measure_union(meter, file, values);
    values[FC_TASK_COVERAGE] =
        ratio(values[FC_PDG_VERTICES_SUM], n_slices * values[FC_VERTICES_COUNT]);
    values[FC_TASK_IDENTIFIER] = ratio(values[FC_TASK_IDENTIFIER], n_slices);
    values[FC_TASK_SPATIAL] = ratio(values[FC_TASK_SPATIAL], n_slices);
}

static bool is_loaded(const FcFile *file)
{
    return file->document && file->document->yaml.root;
}

static void finish_file(const FcFile *file, double *values)
{
    values[FC_INDIRECT_FAN_IN] -= values[FC_DIRECT_FAN_IN];
    values[FC_INDIRECT_FAN_OUT] -= values[FC_DIRECT_FAN_OUT];
    for (size_t i = 0; (!is_loaded(file) || file->is_cut) && i < FC_N_GRAPH_METRICS; i++)
        values[i] = NAN;
    if (is_loaded(file)) {
        values[FC_TASK_COUNT] = file->document->metrics[FC_NUM_TASKS];
        values[FC_TASK_SIZE] = ratio(file->document->metrics[FC_LINES_CODE], values[FC_TASK_COUNT]);
    }
}

FcGraphMetrics *fc_measure_graph(const FcGraph *graph)
{
    const GPtrArray *files = graph->layout->files;
    g_auto(FcRoots) roots = fc_roots_of(graph);
    g_autofree FcSliceSize *sizes = fc_measure_slices(graph, &roots);
    g_autofree int *holder = fc_new_links(graph->nodes->len);
    g_autofree int *read_by = g_new0(int, graph->nodes->len + 1);
    g_autofree int *paired_by = g_new0(int, graph->written->len + 1);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(int));
    Meter meter = {graph,   &roots,  sizes,     g_new0(FcGraphMetrics, files->len + 1),
                   holder,  read_by, paired_by, members,
                   pending, ranks};

    for (size_t i = 0; i < files->len; i++)
        if (is_loaded(files->pdata[i]) && !((const FcFile *)files->pdata[i])->is_cut)
            measure_file(&meter, files->pdata[i]);
    for (size_t i = 0; i < files->len; i++)
        finish_file(files->pdata[i], meter.metrics[i].values);
    return meter.metrics;
}
