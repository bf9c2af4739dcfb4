#include "extract/ansible/pdg.h"

#include "extract/ansible/cohesion.h"
#include "extract/ansible/order.h"

#include <math.h>
#include <omp.h>

/* Each thread keeps its own marks for the whole graph, so a few are enough. */
enum { NODES_FOR_A_THREAD = 10000, MAX_THREADS = 8, STOPS_AT_ONCE = 16 };

typedef struct {
    int first, last;
} Lines;

typedef struct {
    Lines lines;   /* of its marked tasks and variables */
    int n_sources; /* its tasks that have an output marked */
    int n_slices;  /* visited so far */
} FileCounts;

/* One thread's running counts of the marked nodes, and its part of the metrics. */
typedef struct {
    const FcGraph *graph;
    FcSliceWalk walk;
    FcGraphMetrics *metrics;
    FileCounts *files;
    int n_names, n_globals, n_sources, n_slices;
    gint64 n_notifications;
    FcOrderCounter *order;
    int *n_named, *n_outputs; /* by name, and by written task */
    int *n_notifiers;         /* by rank */
    bool *is_counted;         /* by rank */
    Lines *old_lines;         /* the top of a stack */

    int *holders;
    int *read_by;   /* by bundle: the last task that reached it directly */
    int *paired_by; /* by written task: the last that read its output directly */
    GArray *pending;
} Meter;

static double *values_of(const Meter *meter, const FcFile *file)
{
    return meter->metrics[file->index].values;
}

/* Moves a count, and gives 1 if it leaves 0, -1 if it comes to 0, or else 0. */
static int move_count(int *count, int step)
{
    *count += step;
    return (*count > 0) - (*count - step > 0);
}

/* A task's readers are the slices of other files that are visited while its output is marked. */
static void count_variable(Meter *meter, const FcNode *variable, int step)
{
    meter->n_names += move_count(&meter->n_named[variable->name_number], step);
    if (variable->level != FC_LEVEL_BLOCK && variable->level != FC_LEVEL_TASK &&
        variable->level != FC_LEVEL_INCLUDE_PARAMETER)
        meter->n_globals += step;
    if (variable->owner == FC_NIL)
        return;
    FileCounts *file = &meter->files[variable->place.file->index];
    int change = move_count(&meter->n_outputs[variable->owner], step);

    meter->n_sources += change;
    file->n_sources += change;
    values_of(meter, variable->place.file)[FC_INDIRECT_FAN_IN] -=
        change * (meter->n_slices - file->n_slices);
}

static void count_task(Meter *meter, const FcNode *task, int step)
{
    fc_order_counter_set(meter->order, task->rank, step > 0);
    meter->is_counted[task->rank] = step > 0;
    meter->n_notifications += (gint64)step * meter->n_notifiers[task->rank];
    fc_for_each_edge (edge, meter->graph, task->last_notified) {
        int handler = fc_graph_node(meter->graph, edge->to)->rank;
        meter->n_notifiers[handler] += step;
        meter->n_notifications += meter->is_counted[handler] ? step : 0;
    }
}

static void count_line(Meter *meter, FcSpot place, int step)
{
    Lines *lines = &meter->files[place.file->index].lines;

    if (step < 0) {
        *lines = *--meter->old_lines;
        return;
    }
    int line = place.at->line;
    *meter->old_lines++ = *lines;
    *lines = (Lines){lines->first > 0 ? MIN(lines->first, line) : line, MAX(lines->last, line)};
}

static void count_node(void *data, const FcNode *node, int step)
{
    Meter *meter = data;

    (node->kind == FC_NODE_TASK ? count_task : count_variable)(meter, node, step);
    if (node->place.at)
        count_line(meter, node->place, step);
}

/* `pending` has the task's roots. */
static void count_inputs_and_outputs(const Meter *meter, const FcWritten *written)
{
    double *values = values_of(meter, written->file);

    for (size_t i = 0; i < meter->pending->len; i++) {
        const FcNode *root =
            meter->walk.slices->bundles.items[g_array_index(meter->pending, int, i)].head;
        bool is_set = written->task->kind == FC_TASK_SET_FACT && root->last_input != FC_NIL;
        values[FC_GLOBAL_OUTPUT] += root->kind == FC_NODE_VARIABLE;
        /* An output is among the slice's globals, but only a name of set_fact is an input too. */
        values[FC_GLOBAL_INPUT] -= root->kind == FC_NODE_VARIABLE && !is_set;
        fc_for_each_edge (edge, meter->graph, root->last_input)
            values[FC_GLOBAL_INPUT] +=
                edge->kind == FC_EDGE_KEYWORD || edge->kind == FC_EDGE_ARGUMENT;
    }
}

/* Goes back from the roots in `pending` as far as the first variables. */
static void count_direct_reads(Meter *meter, int task, const FcFile *file)
{
    const FcBundles *bundles = &meter->walk.slices->bundles;

    for (size_t i = 0; i < meter->pending->len; i++) {
        const FcBundle *bundle = &bundles->items[g_array_index(meter->pending, int, i)];
        const FcNode *node = bundle->head;
        if (bundle->is_value || node->owner == task) {
            for (size_t k = 0; k < bundle->n_inputs; k++) {
                if (meter->read_by[bundle->inputs[k]] != task)
                    g_array_append_val(meter->pending, bundle->inputs[k]);
                meter->read_by[bundle->inputs[k]] = task;
            }
        } else if (node->owner != FC_NIL && node->place.file != file &&
                   meter->paired_by[node->owner] != task) {
            meter->paired_by[node->owner] = task;
            values_of(meter, file)[FC_DIRECT_FAN_OUT]++;
            values_of(meter, node->place.file)[FC_DIRECT_FAN_IN]++;
        }
    }
}

/* The union is reached from the deepest slice, to which the others add least. */
static void measure_union(Meter *meter, int deepest, const FcFile *file)
{
    FcSliceWalk *walk = &meter->walk;
    double *values = values_of(meter, file);
    int n_tasks = (int)file->document->script.written->len;

    values[FC_LACK_OF_COHESION] =
        (double)fc_count_shared_nodes(walk, deepest, file->first_written, n_tasks, meter->holders);
    for (int task = file->first_written; task < file->first_written + n_tasks; task++)
        fc_walk_mark_slice(walk, task);
    values[FC_VERTICES_COUNT] = walk->trail[walk->length].n_nodes;
    values[FC_EDGES_COUNT] = walk->trail[walk->length].n_edges + (double)meter->n_notifications +
                             (double)fc_order_counter_total(meter->order);
}

/* The means are sums for now, the tasks are just those with a slice, and the indirect fans count
 * the direct pairs too. */
static void measure_slice(Meter *meter, FcStop stop)
{
    const FcWritten *written = fc_graph_written(meter->graph, stop.task);
    FileCounts *file = &meter->files[written->file->index];
    double *values = values_of(meter, written->file);

    fc_walk_to(&meter->walk, stop.bundle);
    fc_walk_mark_slice(&meter->walk, stop.task);
    unsigned n_nodes = meter->walk.trail[meter->walk.length].n_nodes;

    values[FC_TASK_COUNT]++;
    values[FC_TASK_IDENTIFIER] += meter->n_names;
    values[FC_TASK_SPATIAL] += file->lines.last - file->lines.first;
    values[FC_PDG_VERTICES_SUM] += n_nodes;
    values[FC_MAX_PDG_VERTICES] = MAX(values[FC_MAX_PDG_VERTICES], n_nodes);
    values[FC_GLOBAL_INPUT] += meter->n_globals;
    values[FC_INDIRECT_FAN_OUT] += meter->n_sources - file->n_sources;
    meter->n_slices++;
    file->n_slices++;

    fc_slices_append_roots(meter->walk.slices, stop.task, g_array_set_size(meter->pending, 0));
    count_inputs_and_outputs(meter, written);
    count_direct_reads(meter, stop.task, written->file);
    if (stop.is_deepest)
        measure_union(meter, stop.task, written->file);
}

/* They are whole numbers, so the order of the parts does not matter. */
static void add_part(double *totals, const double *part)
{
    for (size_t i = 0; i < FC_N_GRAPH_METRICS; i++)
        totals[i] = i == FC_MAX_PDG_VERTICES ? MAX(totals[i], part[i]) : totals[i] + part[i];
}

/* Each thread of a team calls this. */
static void measure_share(const FcSlices *slices, FcGraphMetrics *totals)
{
    const FcGraph *graph = slices->graph;
    size_t n_files = graph->layout->files->len;
    g_auto(FcArena) arena = {0};
    g_autoptr(FcOrderCounter) order = fc_order_counter_new(graph);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(int));
    Meter meter = {
        .graph = graph,
        .walk = fc_walk_new(&arena, slices, (FcSliceVisitor){count_node, &meter}),
        .metrics = fc_arena_new(&arena, FcGraphMetrics, n_files),
        .files = fc_arena_new(&arena, FileCounts, n_files),
        .order = order,
        .n_named = fc_arena_new(&arena, int, (size_t)graph->n_names),
        .n_outputs = fc_arena_new(&arena, int, graph->written->len),
        .n_notifiers = fc_arena_new(&arena, int, graph->task_nodes->len),
        .is_counted = fc_arena_new(&arena, bool, graph->task_nodes->len),
        .old_lines = fc_arena_new(&arena, Lines, (size_t)slices->bundles.n),
        .holders = fc_new_links(&arena, (size_t)slices->bundles.n),
        .read_by = fc_new_links(&arena, (size_t)slices->bundles.n),
        .paired_by = fc_new_links(&arena, graph->written->len),
        .pending = pending,
    };

#pragma omp for schedule(monotonic : dynamic, STOPS_AT_ONCE) nowait
    for (size_t i = 0; i < slices->n_stops; i++)
        measure_slice(&meter, slices->stops[i]);
    fc_walk_to(&meter.walk, FC_NIL);
#pragma omp critical(fc_graph_metrics)
    for (size_t i = 0; i < n_files; i++)
        add_part(totals[i].values, meter.metrics[i].values);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void finish_file(const FcFile *file, double *values)
{
    const FcDocument *document =
        file->document && file->document->yaml.root ? file->document : NULL;
    double n_slices = values[FC_TASK_COUNT];

    values[FC_TASK_COVERAGE] =
        ratio(values[FC_PDG_VERTICES_SUM], n_slices * values[FC_VERTICES_COUNT]);
    values[FC_TASK_IDENTIFIER] = ratio(values[FC_TASK_IDENTIFIER], n_slices);
    values[FC_TASK_SPATIAL] =
        ratio(values[FC_TASK_SPATIAL], document ? n_slices * document->lines.n : 0);
    values[FC_EDGES_TO_VERTICES_RATIO] = ratio(values[FC_EDGES_COUNT], values[FC_VERTICES_COUNT]);
    values[FC_INDIRECT_FAN_IN] -= values[FC_DIRECT_FAN_IN];
    values[FC_INDIRECT_FAN_OUT] -= values[FC_DIRECT_FAN_OUT];
    for (size_t i = 0; (!document || file->is_cut) && i < FC_N_GRAPH_METRICS; i++)
        values[i] = NAN;
    if (document) {
        values[FC_TASK_COUNT] = fc_document_metrics(document)[FC_NUM_TASKS];
        values[FC_TASK_SIZE] =
            ratio(fc_document_metrics(document)[FC_LINES_CODE], values[FC_TASK_COUNT]);
    }
}

FcGraphMetrics *fc_measure_graph(const FcGraph *graph)
{
    const GPtrArray *files = graph->layout->files;
    FcGraphMetrics *metrics = g_new0(FcGraphMetrics, files->len + 1);
    g_auto(FcArena) arena = {0};
    int most = MIN(omp_get_max_threads(), MAX_THREADS);
    int n_threads =
        omp_in_parallel() ? 1 : MIN(1 + (int)graph->nodes.len / NODES_FOR_A_THREAD, most);
    FcSlices slices = fc_find_slices(&arena, graph, n_threads);

#pragma omp parallel num_threads(n_threads)
    measure_share(&slices, metrics);
    for (size_t i = 0; i < files->len; i++)
        finish_file(files->pdata[i], metrics[i].values);
    return metrics;
}
