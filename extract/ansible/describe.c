#include "extract/ansible/describe.h"

#include <math.h>

enum { EXACT_DIGITS = 15 };

char *fc_without_vault(const char *text)
{
    const char *vault = strstr(text, FC_VAULT_HEADER);
    return vault ? g_strdup_printf("%.*s(vault)", (int)(vault - text), text) : g_strdup(text);
}

static void add_text(cJSON *object, const char *name, const char *text)
{
    g_autofree char *shown = text ? fc_without_vault(text) : NULL;
    fc_json_add_text(object, name, shown);
}

static void describe_scalar(cJSON *object, const FcYaml *scalar)
{
    static const char *const types[] = {
        [FC_YAML_NULL] = "NoneType", [FC_YAML_BOOL] = "bool",  [FC_YAML_INT] = "int",
        [FC_YAML_FLOAT] = "float",   [FC_YAML_STRING] = "str", [FC_YAML_VAULT] = "vault"};
    bool is_number = scalar->type == FC_YAML_FLOAT ||
                     (scalar->type == FC_YAML_INT && strlen(scalar->text) <= EXACT_DIGITS);
    double number = is_number ? g_ascii_strtod(scalar->text, NULL) : NAN;

    fc_json_add_text(object, "type", types[scalar->type]);
    if (scalar->type == FC_YAML_BOOL)
        cJSON_AddBoolToObject(object, "value", fc_yaml_is_true(scalar));
    else if (isfinite(number))
        fc_json_add_exact(object, "value", number);
    else
        add_text(object, "value",
                 scalar->type == FC_YAML_NULL || scalar->type == FC_YAML_VAULT ? NULL
                                                                               : scalar->text);
}

static void describe_expression(cJSON *object, const FcTemplate *template)
{
    add_text(object, "expr", template->text);
    cJSON_AddBoolToObject(object, "is_conditional", template->is_condition);
    cJSON *impurities = cJSON_AddArrayToObject(object, "impure_components");
    for (size_t i = 0; i < template->n_impurities; i++)
        cJSON_AddItemToArray(impurities, fc_json_new_text(template->impurities[i]));
}

static void describe_place(cJSON *object, FcSpot place)
{
    if (!place.at)
        return;
    fc_json_add_text(object, "file", place.file->path);
    fc_json_add_exact(object, "line", place.at->line);
    fc_json_add_exact(object, "column", place.at->column);
    if (place.origin) {
        g_autofree char *origin =
            g_strdup_printf("%s:%d", place.origin->file->path, place.origin->line);
        fc_json_add_text(object, "included_from", origin);
    }
}

cJSON *fc_describe_node(const FcSubgraph *subgraph, size_t id)
{
    static const char *const kinds[] = {
        "Task", "Variable", "Expression", "IntermediateValue", "ScalarLiteral", "CompositeLiteral"};
    const FcNode *node = fc_graph_node(subgraph->graph, fc_subgraph_node(subgraph, id));
    cJSON *object = cJSON_CreateObject();

    fc_json_add_exact(object, "id", (double)id);
    fc_json_add_text(object, "kind", kinds[node->kind]);
    if (node->kind == FC_NODE_TASK) {
        add_text(object, "action", node->task->action);
        add_text(object, "name", node->task->name);
    } else if (node->kind == FC_NODE_VARIABLE) {
        add_text(object, "name", node->name);
        fc_json_add_exact(object, "version", node->version);
        fc_json_add_exact(object, "value_version", node->value_version);
        fc_json_add_exact(object, "scope_level", node->level);
    } else if (node->kind == FC_NODE_EXPRESSION) {
        describe_expression(object, node->place.at->template);
    } else if (node->kind == FC_NODE_SCALAR) {
        describe_scalar(object, node->place.at);
    } else if (node->kind == FC_NODE_COMPOSITE) {
        fc_json_add_text(object, "type", node->place.at->type == FC_YAML_MAP ? "dict" : "list");
    }
    describe_place(object, node->place);
    return object;
}

cJSON *fc_describe_edge(const FcEdge *edge)
{
    static const char *const kinds[] = {"Input", "Def",  "Keyword",     "Keyword",  "Composition",
                                        "When",  "Loop", "DefLoopItem", "Notifies", "Order"};
    cJSON *object = cJSON_CreateObject();

    fc_json_add_text(object, "kind", kinds[edge->kind]);
    if (edge->label) {
        g_autofree char *label =
            g_strconcat(edge->kind == FC_EDGE_ARGUMENT ? "args." : "", edge->label, NULL);
        add_text(object,
                 edge->kind == FC_EDGE_COMPOSITION ? "index"
                 : edge->kind == FC_EDGE_LOOP_ITEM ? "loop_with"
                                                   : "keyword",
                 label);
    }
    if (edge->kind == FC_EDGE_ORDER && edge->from == edge->to)
        cJSON_AddTrueToObject(object, "back");
    return object;
}
