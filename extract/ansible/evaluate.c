#include "extract/ansible/evaluate.h"

enum { MAX_DEPTH = 500, BYTES_FOR_A_STEP = 16 };

/* What a node was made from: a template or some other identity, and input nodes. */
typedef struct {
    const FcTemplate *template; /* of which only the text and the kind count */
    const void *identity;
    const int *inputs;
    size_t n_inputs;
    int node, value;
} Recipe;

static FcResult evaluate(FcEvaluator *evaluator, FcSpot value, FcMemo *memo);

static guint hash_recipe(const void *key)
{
    const Recipe *recipe = key;
    guint hash = recipe->template ? recipe->template->hash : g_direct_hash(recipe->identity);

    for (size_t i = 0; i < recipe->n_inputs; i++)
        hash = hash * 1000003U + (guint)recipe->inputs[i];
    return hash;
}

static bool are_alike(const FcTemplate *one, const FcTemplate *other)
{
    return one == other || (one && other && one->is_condition == other->is_condition &&
                            g_str_equal(one->text, other->text));
}

static gboolean is_same_recipe(const void *first, const void *second)
{
    const Recipe *one = first, *other = second;
    return one->identity == other->identity && one->n_inputs == other->n_inputs &&
           are_alike(one->template, other->template) &&
           memcmp(one->inputs, other->inputs, one->n_inputs * sizeof(int)) == 0;
}

FcEvaluator fc_evaluator_new(FcScope *scope)
{
    return (FcEvaluator){scope->graph, scope, g_hash_table_new(hash_recipe, is_same_recipe),
                         g_array_sized_new(false, false, sizeof(int), 1),
                         .found = g_ptr_array_new()};
}

void fc_evaluator_clear(FcEvaluator *evaluator)
{
    g_hash_table_unref(evaluator->made);
    g_array_unref(evaluator->inputs);
    g_ptr_array_unref(evaluator->found);
}

/* The recipe with the inputs above `base`, which it takes off the stack. A new one has no node. */
static Recipe *take_recipe(FcEvaluator *evaluator, const FcTemplate *template, const void *identity,
                           unsigned base)
{
    Recipe wanted = {template,
                     identity,
                     &g_array_index(evaluator->inputs, int, base),
                     evaluator->inputs->len - base,
                     FC_NIL,
                     FC_NIL};
    Recipe *recipe = g_hash_table_lookup(evaluator->made, &wanted);

    if (!recipe) {
        FcArena *arena = &evaluator->graph->arena;
        wanted.inputs = fc_arena_copy(arena, wanted.inputs, wanted.n_inputs * sizeof(int));
        recipe = fc_arena_copy(arena, &wanted, sizeof wanted);
        g_hash_table_add(evaluator->made, recipe);
    }
    g_array_set_size(evaluator->inputs, base);
    return recipe;
}

static void push_input(FcEvaluator *evaluator, FcResult input, FcResult *whole)
{
    g_array_append_val(evaluator->inputs, input.node);
    whole->is_impure |= input.is_impure;
    whole->is_volatile |= input.is_volatile;
    whole->is_partial |= input.is_partial;
    whole->work += input.work;
}

void fc_add_guards(FcGraph *graph, FcGuards guards, int node)
{
    for (size_t i = 0; i < guards.n; i++)
        fc_graph_add_edge(graph, FC_EDGE_WHEN, guards.nodes[i], node, NULL);
}

/* The first value takes the Variable that the definition made; each other gets one of its own. */
static int variable_with_value(FcEvaluator *evaluator, FcDefinition *definition, int value)
{
    FcGraph *graph = evaluator->graph;

    g_array_append_val(evaluator->inputs, value);
    Recipe *recipe = take_recipe(evaluator, NULL, definition, evaluator->inputs->len - 1);
    if (recipe->node != FC_NIL)
        return recipe->node;

    recipe->node = definition->node;
    if (definition->n_values > 0) {
        FcNode copy = *fc_graph_node(graph, definition->node);
        copy.last_input = FC_NIL;
        copy.n_readers = 0;
        copy.value_version = definition->n_values;
        recipe->node = fc_graph_add_node(graph, FC_NODE_VARIABLE, copy.place);
        *fc_graph_node(graph, recipe->node) = copy;
        fc_add_guards(graph, definition->guards, recipe->node);
    }
    definition->n_values++;
    fc_graph_add_edge(graph, FC_EDGE_DEF, value, recipe->node, NULL);
    return recipe->node;
}

static bool can_expand(FcEvaluator *evaluator, const FcDefinition *definition)
{
    FcGraph *graph = evaluator->graph;
    const char *name = fc_graph_node(graph, definition->node)->name;
    FcSpot value = definition->value;

    if (definition->is_being_evaluated)
        fc_layout_diagnose(graph->layout, value.file, value.at->line,
                           "'%s' is defined in terms of itself, which Ansible refuses\n"
                           "Give one of the two another name.",
                           name);
    else if (evaluator->depth > MAX_DEPTH)
        fc_layout_diagnose(graph->layout, value.file, value.at->line,
                           "'%s' is more than %d definitions and values away from its use, and is "
                           "not expanded\nShorten the chain with set_fact.",
                           name, MAX_DEPTH);
    else
        return !fc_graph_is_spent(graph);
    return false;
}

/* An impure value is kept for one use, since a lattice of them would double at every step. */
static FcResult read_definition(FcEvaluator *evaluator, FcDefinition *definition)
{
    if (!definition->is_lazy)
        return (FcResult){.node = definition->node};
    FcMemo *memo = definition->memo;
    if (!memo || !memo->is_current ||
        (memo->result.is_impure && definition->evaluation != evaluator->evaluation)) {
        if (!can_expand(evaluator, definition))
            return (FcResult){definition->node, .is_partial = true};
        if (!memo)
            definition->memo = memo = fc_arena_copy(
                &evaluator->graph->arena, &(FcMemo){.symbol = definition->symbol}, sizeof *memo);
        definition->is_being_evaluated = true;
        int value = evaluate(evaluator, definition->value, memo).node;
        definition->is_being_evaluated = false;
        definition->current = variable_with_value(evaluator, definition, value);
        definition->evaluation = evaluator->evaluation;
    }
    return (FcResult){definition->current, memo->result.is_impure,
                      .is_volatile = memo->result.is_volatile};
}

static void read_name(FcEvaluator *evaluator, FcName name, FcMemo *memo, FcResult *whole)
{
    unsigned base = evaluator->found->len;
    size_t work = evaluator->graph->work;

    fc_scope_find(evaluator->scope, name, memo, evaluator->found);
    whole->work += evaluator->graph->work - work;
    unsigned end = evaluator->found->len;
    if (end == base)
        push_input(evaluator, (FcResult){.node = fc_scope_outsider(evaluator->scope, name)}, whole);
    for (unsigned i = base; i < end; i++)
        push_input(evaluator, read_definition(evaluator, evaluator->found->pdata[i]), whole);
    g_ptr_array_set_size(evaluator->found, (int)base);
}

static FcResult evaluate_template(FcEvaluator *evaluator, FcSpot value, FcMemo *memo)
{
    FcGraph *graph = evaluator->graph;
    const FcTemplate *template = value.at->template;
    FcResult result = {FC_NIL, template->n_impurities > 0, template->volatility != NULL,
                       .work = template->n_names + template->length / BYTES_FOR_A_STEP};
    unsigned base = evaluator->inputs->len;

    graph->work += result.work;
    if (template->error)
        fc_layout_diagnose(graph->layout, value.file, value.at->line, "this is not Jinja: %s\n%s",
                           template->error,
                           template->is_condition ? "Check the expression."
                                                  : "Mend it, or mark the text as !unsafe.");
    for (size_t i = 0; i < template->n_names; i++)
        read_name(evaluator, template->names[i], memo, &result);

    Recipe *recipe = take_recipe(evaluator, template, NULL, base);
    if (recipe->node == FC_NIL) {
        recipe->node = fc_graph_add_node(graph, FC_NODE_EXPRESSION, value);
        for (size_t i = 0; i < recipe->n_inputs; i++)
            fc_graph_add_edge(graph, FC_EDGE_INPUT, recipe->inputs[i], recipe->node, NULL);
    }
    if (recipe->value == FC_NIL || template->n_impurities > 0) {
        recipe->value = fc_graph_add_node(graph, FC_NODE_VALUE, (FcSpot){0});
        fc_graph_add_edge(graph, FC_EDGE_DEF, recipe->node, recipe->value, NULL);
    }
    result.node = recipe->value;
    return result;
}

/* `templated` has the nodes of the children that hold templates. */
static int add_composite(FcEvaluator *evaluator, FcSpot value, const int *templated)
{
    FcGraph *graph = evaluator->graph;
    int node = fc_graph_add_node(graph, FC_NODE_COMPOSITE, value);

    for (size_t i = 0; i < value.at->n; i++) {
        const FcYaml *child = fc_yaml_child(value.at, i);
        int element = templated && child->has_template
                          ? *templated++
                          : evaluate(evaluator, fc_spot_of(child, value), NULL).node;
        fc_graph_add_edge(graph, FC_EDGE_COMPOSITION, element, node,
                          value.at->type == FC_YAML_MAP ? fc_yaml_key(value.at, i)->text
                                                        : fc_graph_index_text(graph, i));
    }
    return node;
}

static FcMemo *parts_of(FcArena *arena, FcMemo *whole, const FcYaml *value)
{
    size_t n = 0;

    if (whole->parts)
        return whole->parts;
    for (size_t i = 0; i < value->n; i++)
        n += fc_yaml_child(value, i)->has_template;
    whole->parts = fc_arena_new(arena, FcMemo, n);
    for (size_t i = 0; i < n; i++)
        whole->parts[i].whole = whole;
    return whole->parts;
}

static FcResult evaluate_composite(FcEvaluator *evaluator, FcSpot value, FcMemo *memo)
{
    FcResult result = {.node = FC_NIL};
    unsigned base = evaluator->inputs->len;
    FcMemo *part = memo ? parts_of(&evaluator->graph->arena, memo, value.at) : NULL;

    for (size_t i = 0; i < value.at->n; i++) {
        const FcYaml *child = fc_yaml_child(value.at, i);
        if (child->has_template)
            push_input(evaluator,
                       evaluate(evaluator, fc_spot_of(child, value), part ? part++ : NULL),
                       &result);
    }
    /* Two files with the same content share their YAML, and must not share their nodes. */
    Recipe *recipe = take_recipe(evaluator, NULL, value.at, base);
    if (recipe->node == FC_NIL ||
        fc_graph_node(evaluator->graph, recipe->node)->place.file != value.file)
        recipe->node = add_composite(evaluator, value, recipe->inputs);
    result.node = recipe->node;
    return result;
}

/* A large mapping is often impure in one member, or reads `item` in one, and the rest need no
 * second look. They are charged for all the same, so that the limits on a graph stand for its size.
 */
static FcResult evaluate(FcEvaluator *evaluator, FcSpot value, FcMemo *memo)
{
    if (memo && memo->is_current && !memo->result.is_impure && !memo->result.is_partial) {
        evaluator->graph->work += memo->result.work;
        return memo->result;
    }
    bool is_scalar = fc_yaml_is_scalar(value.at);
    FcResult result = {0};

    evaluator->graph->work++;
    evaluator->depth++;
    if (!value.at->has_template && is_scalar)
        result.node = fc_graph_add_node(evaluator->graph, FC_NODE_SCALAR, value);
    else if (is_scalar)
        result = evaluate_template(evaluator, value, memo);
    else if (fc_graph_is_spent(evaluator->graph))
        result.node = fc_graph_add_node(evaluator->graph, FC_NODE_COMPOSITE, value);
    else if (!value.at->has_template)
        result.node = add_composite(evaluator, value, NULL);
    else
        result = evaluate_composite(evaluator, value, memo);
    evaluator->depth--;
    result.work++;
    if (memo) {
        memo->result = result;
        memo->is_current = true;
    }
    return result;
}

FcResult fc_evaluate_value(FcEvaluator *evaluator, FcSpot value)
{
    evaluator->evaluation++;
    return evaluate(evaluator, value, NULL);
}

FcDefinition *fc_define(FcEvaluator *evaluator, const char *name, const FcYaml *name_at,
                        FcSpot value, FcLevel level, FcGuards guards)
{
    FcDefinition *definition =
        fc_scope_declare(evaluator->scope, name, fc_spot_of(name_at, value), level);

    definition->value = value;
    definition->guards = guards;
    definition->is_lazy = value.at->has_template;
    fc_add_guards(evaluator->graph, guards, definition->node);
    if (!definition->is_lazy)
        fc_graph_add_edge(evaluator->graph, FC_EDGE_DEF, evaluate(evaluator, value, NULL).node,
                          definition->node, NULL);
    return definition;
}
