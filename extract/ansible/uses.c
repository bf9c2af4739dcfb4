#include "extract/ansible/uses.h"

enum { MAX_DEPTH = 500 };

typedef struct {
    FcScope *scope;
    FcUse use;
    GArray *uses;
    GHashTable *seen; /* the values followed for this template */
    int depth;
} Follower;

static void follow_value(Follower *follower, const FcDefinition *definition, const FcYaml *value);

static bool is_defined(FcScope *scope, const char *name)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    if (name)
        fc_scope_find(scope, fc_name_of(name), NULL, found);
    return found->len > 0;
}

/* Of a mapping, `settings.port` takes one member, and `settings is defined` takes nothing. */
static void follow_mention(Follower *follower, const FcJinja *mention)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    if (!mention->is_only_tested && !is_defined(follower->scope, mention->unless))
        fc_scope_find(follower->scope, fc_name_of(mention->text), NULL, found);
    for (size_t i = 0; i < found->len; i++) {
        const FcDefinition *definition = found->pdata[i];
        const FcYaml *value = definition->value.at;
        if (!definition->memo || !definition->memo->result.is_volatile)
            continue;
        if (mention->member && value->type == FC_YAML_MAP)
            value = fc_yaml_get(value, mention->member);
        if (value)
            follow_value(follower, definition, value);
    }
}

static void follow_value(Follower *follower, const FcDefinition *definition, const FcYaml *value)
{
    if (!value->has_template || follower->depth > MAX_DEPTH ||
        !g_hash_table_add(follower->seen, (void *)value))
        return;
    follower->scope->graph->work++;
    follower->depth++;
    for (size_t i = 0; i < value->n; i++)
        follow_value(follower, definition, fc_yaml_child(value, i));
    if (fc_yaml_is_scalar(value) && value->template->volatility &&
        !is_defined(follower->scope, value->template->unless)) {
        const FcNode *variable = fc_graph_node(follower->scope->graph, definition->node);
        FcUse use = follower->use;
        use.name = variable->name;
        use.definition = variable->place;
        use.cause = fc_spot_of(value, definition->value);
        g_array_append_val(follower->uses, use);
    }
    for (size_t i = 0; fc_yaml_is_scalar(value) && i < value->template->n_mentions; i++)
        follow_mention(follower, value->template->mentions[i]);
    follower->depth--;
}

void fc_note_template_uses(FcScope *scope, FcUse use, const FcTemplate *template, GArray *uses)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Follower follower = {scope, use, uses, seen, 0};

    for (size_t i = 0; i < template->n_mentions; i++) {
        follower.use.through = template->mentions[i]->text;
        follow_mention(&follower, template->mentions[i]);
    }
}

void fc_note_uses(FcScope *scope, FcUse use, GArray *uses)
{
    const FcYaml *value = use.place.at;

    for (size_t i = 0; value->has_template && i < value->n; i++) {
        use.place.at = fc_yaml_child(value, i);
        fc_note_uses(scope, use, uses);
    }
    if (value->has_template && fc_yaml_is_scalar(value) && !fc_graph_is_spent(scope->graph))
        fc_note_template_uses(scope, use, value->template, uses);
}
