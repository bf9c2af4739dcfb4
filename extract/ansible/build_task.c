/* Tasks and blocks. */
#include "extract/ansible/builder.h"
#include "extract/ansible/vocabulary.h"

#include <stdlib.h>

FcUse fc_frame_use(const FcGraphBuilder *builder, const FcFrame *frame, FcSpot place)
{
    return (FcUse){.place = place,
                   .task = frame->place,
                   .premises = frame->premises,
                   .entry_point = builder->graph->entry_points->len};
}

static int evaluate(FcGraphBuilder *builder, const FcFrame *frame, FcSpot value)
{
    FcResult result = fc_evaluate_value(&builder->evaluator, value);

    if (result.is_volatile && builder->uses)
        fc_note_uses(&builder->scope, fc_frame_use(builder, frame, value), builder->uses);
    return result.node;
}

void fc_frame_suppose(FcGraphBuilder *builder, FcFrame *frame, FcPremise premise)
{
    builder->graph->work += FC_WORK_TO_ADD;
    premise.outer = frame->premises;
    frame->premises = fc_arena_copy(&builder->graph->arena, &premise, sizeof premise);
}

FcFrame fc_frame_within(FcGraphBuilder *builder, const FcFrame *outer, const FcTask *task,
                        const FcKeywords *keywords)
{
    FcFrame frame = *outer;

    frame.task = task;
    frame.place.at = task->source;
    frame.notify = keywords->notify ? keywords->notify : frame.notify;
    for (size_t i = 0; i < fc_yaml_count(keywords->when); i++)
        fc_frame_suppose(
            builder, &frame,
            (FcPremise){fc_frame_spot(outer, fc_yaml_item(keywords->when, i)), .value = FC_NIL});
    for (size_t k = 0; k < FC_UNTIL; k++) {
        FcInherited keyword = {fc_frame_spot(outer, keywords->values[k]), FC_NIL};
        if (keyword.place.at)
            frame.keywords[k] = fc_arena_copy(&builder->graph->arena, &keyword, sizeof keyword);
    }
    return frame;
}

/* Two conditions may come to one value, which then has one edge. */
static FcGuards distinct_guards(int *nodes, size_t n)
{
    FcGuards guards = {nodes, 0};

    qsort(nodes, n, sizeof *nodes, fc_compare_numbers);
    for (size_t i = 0; i < n; i++)
        if (guards.n == 0 || nodes[guards.n - 1] != nodes[i])
            nodes[guards.n++] = nodes[i];
    return guards;
}

FcGuards fc_build_guards(FcGraphBuilder *builder, FcFrame *frame, bool are_fixed)
{
    const FcPremise *premises = frame->premises;
    size_t n = 0;

    for (const FcPremise *premise = premises; premise; premise = premise->outer)
        n++;
    if (n == 0)
        return (FcGuards){0};
    int *nodes = fc_arena_new(&builder->graph->arena, int, n);
    FcFrame before = *frame;

    builder->graph->work += n;
    frame->premises = are_fixed ? NULL : premises;
    n = 0;
    for (const FcPremise *premise = premises; premise; premise = premise->outer) {
        FcPremise fixed = *premise;
        /* A condition is evaluated whether or not it holds. */
        before.premises = premise->outer;
        if (fixed.condition.at && fixed.value == FC_NIL)
            fixed.value = evaluate(builder, &before, fixed.condition);
        if (fixed.condition.at)
            nodes[n++] = fixed.value;
        if (are_fixed)
            fc_frame_suppose(builder, frame, fixed);
    }
    return distinct_guards(nodes, n);
}

void fc_build_variables(FcGraphBuilder *builder, FcSpot map, FcLevel level, FcGuards guards,
                        GPtrArray *defined)
{
    for (size_t k = 0; k < fc_yaml_count(map.at); k++) {
        const FcYaml *pairs = fc_yaml_item(map.at, k);
        for (size_t i = 0;
             pairs->type == FC_YAML_MAP && i < pairs->n && !fc_graph_is_spent(builder->graph);
             i++) {
            const FcYaml *key = fc_yaml_key(pairs, i);
            FcDefinition *definition =
                fc_define(&builder->evaluator, key->text, key,
                          fc_spot_of(fc_yaml_value(pairs, i), map), level, guards);
            if (defined)
                g_ptr_array_add(defined, definition);
            else
                fc_scope_bind(&builder->scope, definition, true);
        }
    }
}

/* A definition that has its one value from the start. `value` may be FC_NIL. */
static FcDefinition *define_eagerly(FcGraphBuilder *builder, const char *name, FcSpot place,
                                    FcLevel level, FcEdge value)
{
    FcDefinition *definition = fc_scope_declare(&builder->scope, name, place, level);

    if (value.from != FC_NIL)
        fc_graph_add_edge(builder->graph, value.kind, value.from, definition->node, value.label);
    fc_scope_bind(&builder->scope, definition, true);
    return definition;
}

/* Gives the node of what the task loops over, or FC_NIL. */
static int build_loop(FcGraphBuilder *builder, const FcFrame *frame)
{
    const FcTask *task = frame->task;

    if (!task->loop)
        return FC_NIL;
    const FcYaml *control = fc_yaml_get(task->source, "loop_control");
    const FcYaml *item = fc_yaml_get(control, "loop_var"),
                 *index = fc_yaml_get(control, "index_var");
    FcSpot source = fc_frame_spot(frame, task->loop);
    FcEdge value = {FC_EDGE_LOOP_ITEM, evaluate(builder, frame, source), .label = task->loop_with};

    FcDefinition *definition = define_eagerly(builder, item ? item->text : "item",
                                              item ? fc_frame_spot(frame, item) : (FcSpot){0},
                                              FC_LEVEL_INCLUDE_PARAMETER, value);
    if (!task->loop_with ||
        fc_is_among(task->loop_with, "items list first_found flattened fileglob"))
        definition->value = source;
    if (index)
        define_eagerly(builder, index->text, fc_frame_spot(frame, index),
                       FC_LEVEL_INCLUDE_PARAMETER, value);
    return value.from;
}

/* `task` is FC_NIL for what has no Task node. */
static void build_register(FcGraphBuilder *builder, const FcFrame *frame, int task)
{
    const FcYaml *name = fc_yaml_get(frame->task->source, "register");

    if (!name || !*name->text)
        return;
    int node = define_eagerly(builder, name->text, fc_frame_spot(frame, name), FC_LEVEL_SET_FACT,
                              (FcEdge){FC_EDGE_DEF, .from = task})
                   ->node;
    if (task != FC_NIL || frame->task->kind == FC_TASK_SET_FACT)
        fc_graph_node(builder->graph, node)->owner = fc_frame_written(frame);
}

static void build_inherited(FcGraphBuilder *builder, const FcFrame *frame, int node)
{
    for (size_t k = 0; k < FC_UNTIL; k++) {
        FcInherited *keyword = frame->keywords[k];
        if (!keyword)
            continue;
        if (keyword->node == FC_NIL || keyword->place.at->has_template)
            keyword->node = evaluate(builder, frame, keyword->place);
        fc_graph_add_edge(builder->graph, FC_EDGE_KEYWORD, keyword->node, node,
                          fc_keyword_names[k]);
    }
}

/* These see the task's own result. */
static void build_verdicts(FcGraphBuilder *builder, const FcFrame *frame, int node)
{
    for (size_t k = FC_UNTIL; k < FC_N_KEYWORDS; k++) {
        const FcYaml *conditions = frame->task->keywords.values[k];
        for (size_t i = 0; i < fc_yaml_count(conditions); i++) {
            int value = evaluate(builder, frame, fc_frame_spot(frame, fc_yaml_item(conditions, i)));
            fc_graph_add_edge(builder->graph, FC_EDGE_KEYWORD, value, node, fc_keyword_names[k]);
        }
    }
}

static void build_arguments(FcGraphBuilder *builder, const FcFrame *frame, int node)
{
    const FcTask *task = frame->task;
    bool is_target_given = false;

    for (size_t i = 0; i < task->n_arguments; i++) {
        const FcArgument *argument = &task->arguments[i];
        bool is_file = task->kind != FC_TASK_MODULE && g_str_equal(argument->name, FC_RAW_PARAMS);
        fc_graph_add_edge(builder->graph, is_file ? FC_EDGE_KEYWORD : FC_EDGE_ARGUMENT,
                          evaluate(builder, frame, fc_frame_spot(frame, argument->value)), node,
                          argument->name);
        is_target_given |= argument->value == task->target;
    }
    if (task->target && !is_target_given)
        fc_graph_add_edge(builder->graph, FC_EDGE_KEYWORD,
                          evaluate(builder, frame, fc_frame_spot(frame, task->target)), node,
                          task->kind == FC_TASK_ROLE ? "role" : "action");
}

/* A module call, or an include that leads nowhere. */
static void build_call(FcGraphBuilder *builder, FcFrame *frame, int loop)
{
    FcGraph *graph = builder->graph;
    int number = fc_graph_add_node(graph, FC_NODE_TASK, frame->place);
    FcNode *node = fc_graph_node(graph, number);

    node->task = frame->task;
    node->owner = fc_frame_written(frame);
    node->predecessors = builder->frontier;
    builder->frontier = fc_ranges_add(&graph->ranges, NULL, node->rank, node->rank);

    if (loop != FC_NIL)
        fc_graph_add_edge(graph, FC_EDGE_LOOP, loop, number, NULL);
    fc_add_guards(graph, fc_build_guards(builder, frame, false), number);
    build_arguments(builder, frame, number);
    if (builder->uses)
        fc_note_rendered_uses(builder, frame);
    build_inherited(builder, frame, number);
    build_register(builder, frame, number);
    build_verdicts(builder, frame, number);
    if (frame->notify)
        g_array_append_vals(builder->notices, &(FcNotice){number, frame->notify}, 1);
    if (frame->is_handler)
        fc_note_handler(builder, frame, number);
}

/* All the values are evaluated before any name is set. */
static void build_set_fact(FcGraphBuilder *builder, FcFrame *frame, int loop)
{
    const FcTask *task = frame->task;
    FcGuards guards = fc_build_guards(builder, frame, false);
    g_autofree int *values = g_new(int, task->n_arguments + 1);

    for (size_t i = 0; i < task->n_arguments; i++)
        values[i] = g_str_equal(task->arguments[i].name, "cacheable")
                        ? FC_NIL
                        : evaluate(builder, frame, fc_frame_spot(frame, task->arguments[i].value));
    for (size_t i = 0; i < task->n_arguments; i++) {
        const FcArgument *argument = &task->arguments[i];
        if (values[i] == FC_NIL)
            continue;
        FcDefinition *definition =
            define_eagerly(builder, argument->name, fc_frame_spot(frame, argument->place),
                           FC_LEVEL_SET_FACT, (FcEdge){FC_EDGE_DEF, .from = values[i]});
        definition->value = fc_frame_spot(frame, argument->value);
        definition->is_optional = task->keywords.when;
        fc_graph_node(builder->graph, definition->node)->owner = fc_frame_written(frame);
        fc_add_guards(builder->graph, guards, definition->node);
        if (loop != FC_NIL)
            fc_graph_add_edge(builder->graph, FC_EDGE_LOOP, loop, definition->node, NULL);
    }
    build_register(builder, frame, FC_NIL);
}

/* `rescue` starts from every task of the block, and `always` from the ends of both. */
static void build_block(FcGraphBuilder *builder, const FcFrame *frame)
{
    FcGraph *graph = builder->graph;
    const FcTasks *sections = frame->task->sections;
    int first = (int)graph->task_nodes->len;

    fc_build_tasks(builder, frame, sections[FC_BODY]);
    if (sections[FC_RESCUE].n > 0) {
        FcRanges *ends = builder->frontier;
        int last = (int)graph->task_nodes->len - 1;
        if (last >= first)
            builder->frontier = fc_ranges_add(&graph->ranges, NULL, first, last);
        fc_build_tasks(builder, frame, sections[FC_RESCUE]);
        builder->frontier = fc_ranges_unite(&graph->ranges, builder->frontier, ends);
    }
    fc_build_tasks(builder, frame, sections[FC_ALWAYS]);
}

static FcLevel level_of_vars(FcTaskKind kind)
{
    switch (kind) {
    case FC_TASK_BLOCK:
        return FC_LEVEL_BLOCK;
    case FC_TASK_ROLE:
        return FC_LEVEL_ROLE_PARAMETER;
    case FC_TASK_INCLUDE_TASKS:
    case FC_TASK_INCLUDE_ROLE:
    case FC_TASK_IMPORT_PLAYBOOK:
        return FC_LEVEL_INCLUDE_PARAMETER;
    default:
        return FC_LEVEL_TASK;
    }
}

static void build_task(FcGraphBuilder *builder, const FcFrame *outer, const FcTask *task)
{
    FcScopeMark mark = fc_scope_mark(&builder->scope);
    FcRanges *before = builder->frontier;
    FcFrame frame = fc_frame_within(builder, outer, task, &task->keywords);

    fc_build_variables(builder, fc_frame_spot(outer, task->keywords.vars),
                       level_of_vars(task->kind), (FcGuards){0}, NULL);
    int loop = build_loop(builder, &frame);
    if (task->kind == FC_TASK_BLOCK)
        build_block(builder, &frame);
    else if (task->kind == FC_TASK_SET_FACT)
        build_set_fact(builder, &frame, loop);
    else if (task->kind != FC_TASK_MODULE && fc_follow_include(builder, &frame))
        build_register(builder, &frame, FC_NIL);
    else
        build_call(builder, &frame, loop);

    if (fc_yaml_count(task->keywords.when) > 0 || frame.is_handler)
        builder->frontier = fc_ranges_unite(&builder->graph->ranges, builder->frontier, before);
    fc_scope_leave(&builder->scope, &mark, FC_LEVEL_BLOCK, FC_LEVEL_TASK);
    fc_scope_leave(&builder->scope, &mark, FC_LEVEL_ROLE_PARAMETER, FC_LEVEL_INCLUDE_PARAMETER);
}

void fc_build_tasks(FcGraphBuilder *builder, const FcFrame *frame, FcTasks tasks)
{
    for (size_t i = 0; i < tasks.n && !fc_graph_is_spent(builder->graph); i++) {
        builder->graph->work += FC_WORK_TO_ADD;
        if (tasks.items[i].kind == FC_TASK_PLAY)
            fc_build_play(builder, frame, &tasks.items[i]);
        else
            build_task(builder, frame, &tasks.items[i]);
    }
}
