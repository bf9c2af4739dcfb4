#include "extract/ansible/scope.h"

#include "extract/ansible/vocabulary.h"

typedef struct Reader Reader;
struct Reader {
    FcMemo *memo;
    Reader *next;
};

struct FcSymbol {
    FcName name; /* first, so that a symbol is its own key */
    int number, n_versions, outsider;
    unsigned latest[FC_N_LEVELS]; /* places in the stacks, from 1; 0 for none */
    Reader *readers;
};

typedef struct {
    FcDefinition *definition;
    unsigned hidden;      /* the name's binding before, at this level */
    unsigned alternative; /* its last in an earlier branch of the same choice */
    const FcChoice *choice;
    int branch;
    bool is_certain;
} Binding;

static guint hash_name(const void *name)
{
    return ((const FcName *)name)->hash;
}

static gboolean is_same_name(const void *first, const void *second)
{
    return g_str_equal(((const FcName *)first)->text, ((const FcName *)second)->text);
}

FcScope fc_scope_new(FcGraph *graph)
{
    FcScope scope = {graph, g_hash_table_new(hash_name, is_same_name),
                     .pending = g_ptr_array_new()};

    for (size_t level = 0; level < FC_N_LEVELS; level++)
        scope.bindings[level] = g_array_new(false, false, sizeof(Binding));
    return scope;
}

void fc_scope_clear(FcScope *scope)
{
    for (size_t level = 0; level < FC_N_LEVELS; level++)
        g_array_unref(scope->bindings[level]);
    g_hash_table_unref(scope->symbols);
    g_ptr_array_unref(scope->pending);
}

static FcSymbol *symbol_of(FcScope *scope, FcName name)
{
    FcSymbol *symbol = g_hash_table_lookup(scope->symbols, &name);

    if (!symbol) {
        symbol = fc_arena_new(&scope->graph->arena, FcSymbol, 1);
        *symbol = (FcSymbol){name, scope->graph->n_names++, .outsider = FC_NIL};
        g_hash_table_add(scope->symbols, symbol);
    }
    return symbol;
}

static const Binding *binding_at(const FcScope *scope, int level, unsigned place)
{
    return place == 0 ? NULL : &g_array_index(scope->bindings[level], Binding, place - 1);
}

static int add_variable(FcScope *scope, FcSymbol *symbol, FcSpot place, FcLevel level)
{
    int number = fc_graph_add_node(scope->graph, FC_NODE_VARIABLE, place);
    FcNode *node = fc_graph_node(scope->graph, number);

    node->name = symbol->name.text;
    node->name_number = symbol->number;
    node->version = symbol->n_versions++;
    node->value_version = 0;
    node->level = level;
    return number;
}

FcDefinition *fc_scope_declare(FcScope *scope, const char *name, FcSpot place, FcLevel level)
{
    FcDefinition *definition = fc_arena_new(&scope->graph->arena, FcDefinition, 1);

    definition->symbol = symbol_of(scope, fc_name_of(name));
    definition->node = add_variable(scope, definition->symbol, place, level);
    return definition;
}

/* Whatever was worked out from the name, however indirectly, must be worked out again. */
static void outdate_readers(FcScope *scope, FcSymbol *symbol)
{
    while (symbol) {
        for (Reader *reader = g_steal_pointer(&symbol->readers); reader; reader = reader->next) {
            for (FcMemo *memo = reader->memo; memo && memo->is_current; memo = memo->whole) {
                memo->is_current = false;
                if (memo->symbol)
                    g_ptr_array_add(scope->pending, memo->symbol);
            }
        }
        size_t n = scope->pending->len;
        symbol = n > 0 ? g_ptr_array_remove_index_fast(scope->pending, (guint)n - 1) : NULL;
    }
}

void fc_scope_bind(FcScope *scope, FcDefinition *definition, bool is_certain)
{
    FcLevel level = fc_graph_node(scope->graph, definition->node)->level;
    unsigned *latest = &definition->symbol->latest[level];
    const Binding *before = binding_at(scope, level, *latest);
    Binding binding = {
        definition, *latest, 0, scope->choice, scope->choice ? scope->choice->branch : 0,
        is_certain};

    scope->graph->work++;
    /* A role that is included again and again would otherwise outdate all that reads its defaults.
     */
    if (before && before->definition == definition && before->is_certain == is_certain &&
        !before->choice)
        return;
    if (before && before->choice && before->choice == binding.choice)
        binding.alternative = before->branch == binding.branch ? before->alternative : *latest;
    g_array_append_val(scope->bindings[level], binding);
    *latest = scope->bindings[level]->len;
    outdate_readers(scope, definition->symbol);
}

void fc_scope_bind_all(FcScope *scope, FcDefinitions definitions, bool are_certain)
{
    for (size_t i = 0; i < definitions.n; i++)
        fc_scope_bind(scope, definitions.items[i], are_certain);
}

FcScopeMark fc_scope_mark(const FcScope *scope)
{
    FcScopeMark mark;

    for (size_t level = 0; level < FC_N_LEVELS; level++)
        mark.heights[level] = scope->bindings[level]->len;
    return mark;
}

void fc_scope_leave(FcScope *scope, const FcScopeMark *mark, FcLevel lowest, FcLevel highest)
{
    for (int level = lowest; level <= (int)highest; level++) {
        GArray *stack = scope->bindings[level];
        if (stack->len <= mark->heights[level])
            continue;
        for (unsigned place = stack->len; place > mark->heights[level]; place--) {
            const Binding *binding = binding_at(scope, level, place);
            binding->definition->symbol->latest[level] = binding->hidden;
            outdate_readers(scope, binding->definition->symbol);
        }
        g_array_set_size(stack, mark->heights[level]);
    }
}

void fc_scope_turn(FcScope *scope, FcChoice *choice, int branch, const FcScopeMark *mark)
{
    choice->branch = branch;
    for (int level = 0; level < FC_N_LEVELS; level++) {
        for (unsigned place = scope->bindings[level]->len; place > mark->heights[level]; place--) {
            outdate_readers(scope, binding_at(scope, level, place)->definition->symbol);
            scope->graph->work++;
        }
    }
}

/* Whether the search ends at this level. */
static bool find_at_level(FcScope *scope, const FcSymbol *symbol, int level, GPtrArray *found)
{
    for (const Binding *binding = binding_at(scope, level, symbol->latest[level]); binding;
         binding = binding_at(scope, level, binding->hidden)) {
        bool is_chosen = !binding->choice || binding->choice->branch == binding->branch;
        scope->graph->work++;
        if (!is_chosen && binding->choice->branch != FC_NIL)
            continue; /* a branch does not see the ones before it */
        g_ptr_array_add(found, binding->definition);
        for (const Binding *other = binding;
             !is_chosen && (other = binding_at(scope, level, other->alternative));)
            if (other->definition != binding->definition)
                g_ptr_array_add(found, other->definition);
        if (binding->is_certain)
            return true;
    }
    return false;
}

void fc_scope_find(FcScope *scope, FcName name, FcMemo *reader, GPtrArray *found)
{
    FcSymbol *symbol = symbol_of(scope, name);

    if (reader && !reader->is_current && !(symbol->readers && symbol->readers->memo == reader))
        symbol->readers =
            fc_arena_copy(&scope->graph->arena, &(Reader){reader, symbol->readers}, sizeof(Reader));
    for (int level = FC_N_LEVELS - 1; level > 0; level--)
        if (symbol->latest[level] && find_at_level(scope, symbol, level, found))
            break;
}

int fc_scope_outsider(FcScope *scope, FcName name)
{
    FcSymbol *symbol = symbol_of(scope, name);

    if (symbol->outsider == FC_NIL)
        symbol->outsider =
            add_variable(scope, symbol, (FcSpot){0},
                         fc_is_magic_variable(name.text)           ? FC_LEVEL_MAGIC
                         : g_str_has_prefix(name.text, "ansible_") ? FC_LEVEL_FACT
                                                                   : FC_LEVEL_UNDEFINED);
    return symbol->outsider;
}
