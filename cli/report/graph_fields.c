#include "cli/report/graph_fields.h"

#include "corpus/json.h"
#include "corpus/number.h"

#include <math.h>

enum { EXACT_DIGITS = 15, ROOM_FOR_NOTATION = 64, SHORT_TEXT = 256 };

typedef struct {
    GString *out;
    const FcNotation *notation;
} Pen;

char *fc_without_vault(const char *text)
{
    const char *vault = strstr(text, FC_VAULT_HEADER);
    return vault ? g_strdup_printf("%.*s(vault)", (int)(vault - text), text) : g_strdup(text);
}

/* For a few characters, this is quicker than a call. */
static char *put(char *end, const char *text)
{
    while (*text)
        *end++ = *text++;
    return end;
}

/* Gives where the value goes, which has room for `size` bytes. */
static char *begin_field(Pen pen, const char *name, size_t size)
{
    char *end = fc_string_reserve(pen.out, size + ROOM_FOR_NOTATION);
    return put(put(put(end, pen.notation->before_name), name), pen.notation->after_name);
}

static void end_field(Pen pen, char *end)
{
    fc_string_end_at(pen.out, put(end, pen.notation->after_value));
}

static void add_number(Pen pen, const char *name, double number)
{
    end_field(pen, fc_number_write(begin_field(pen, name, FC_NUMBER_SIZE), number));
}

static void add_literal(Pen pen, const char *name, const char *literal)
{
    end_field(pen, stpcpy(begin_field(pen, name, strlen(literal)), literal));
}

/* How much of its start needs no escape in any notation, and cannot begin a vault. */
static size_t plain_length(const char *text)
{
    static const bool is_special[0x80] = {['"'] = true, ['\\'] = true, ['&'] = true, ['\''] = true,
                                          ['<'] = true, ['>'] = true,  ['$'] = true};
    const unsigned char *at = (const unsigned char *)text;

    while (*at >= ' ' && *at <= '~' && !is_special[*at])
        at++;
    return (size_t)((const char *)at - text);
}

static void add_text(Pen pen, const char *name, const char *text)
{
    if (!text) {
        if (pen.notation->null)
            add_literal(pen, name, pen.notation->null);
        return;
    }
    size_t length = plain_length(text);
    char *end = begin_field(pen, name, length);

    if (!text[length]) {
        end = mempcpy(put(end, pen.notation->quote), text, length);
        end_field(pen, put(end, pen.notation->quote));
        return;
    }
    g_autofree char *shown = fc_without_vault(text), *valid = fc_valid_text(shown);
    fc_string_end_at(pen.out, end);
    pen.notation->append_text(pen.out, valid);
    end_field(pen, fc_string_reserve(pen.out, ROOM_FOR_NOTATION));
}

/* printf would take as long as all the other fields. */
static void add_joined(Pen pen, const char *name, const char *head, const char *tail)
{
    char near[SHORT_TEXT];
    g_autofree char *far =
        strlen(head) + strlen(tail) < sizeof near ? NULL : g_strconcat(head, tail, NULL);

    if (!far)
        stpcpy(stpcpy(near, head), tail);
    add_text(pen, name, far ? far : near);
}

static void add_scalar(Pen pen, const FcYaml *scalar)
{
    static const char *const types[] = {
        [FC_YAML_NULL] = "NoneType", [FC_YAML_BOOL] = "bool",  [FC_YAML_INT] = "int",
        [FC_YAML_FLOAT] = "float",   [FC_YAML_STRING] = "str", [FC_YAML_VAULT] = "vault"};
    bool is_number = scalar->type == FC_YAML_FLOAT ||
                     (scalar->type == FC_YAML_INT && strlen(scalar->text) <= EXACT_DIGITS);
    double number = is_number ? g_ascii_strtod(scalar->text, NULL) : NAN;

    add_text(pen, "type", types[scalar->type]);
    if (scalar->type == FC_YAML_BOOL)
        add_literal(pen, "value", fc_yaml_is_true(scalar) ? "true" : "false");
    else if (isfinite(number))
        add_number(pen, "value", number);
    else
        add_text(pen, "value",
                 scalar->type == FC_YAML_NULL || scalar->type == FC_YAML_VAULT ? NULL
                                                                               : scalar->text);
}

static void add_expression(Pen pen, const FcTemplate *template)
{
    g_autoptr(GString) list = g_string_new("[");

    add_text(pen, "expr", template->text);
    add_literal(pen, "is_conditional", template->is_condition ? "true" : "false");
    for (size_t i = 0; i < template->n_impurities; i++) {
        g_autofree char *valid = fc_valid_text(template->impurities[i]);
        fc_json_append_text(g_string_append(list, i > 0 ? "," : ""), valid);
    }
    (pen.notation->holds_json ? add_literal : add_text)(pen, "impure_components",
                                                        g_string_append_c(list, ']')->str);
}

static void add_place(Pen pen, FcSpot place)
{
    char line[1 + FC_NUMBER_SIZE] = ":";

    add_text(pen, "file", place.file->path);
    add_number(pen, "line", place.at->line);
    add_number(pen, "column", place.at->column);
    if (place.origin) {
        *fc_number_write(line + 1, place.origin->line) = '\0';
        add_joined(pen, "included_from", place.origin->file->path, line);
    }
}

void fc_append_node_fields(GString *out, const FcNotation *notation, const FcNode *node)
{
    static const char *const kinds[] = {
        "Task", "Variable", "Expression", "IntermediateValue", "ScalarLiteral", "CompositeLiteral"};
    Pen pen = {out, notation};

    add_text(pen, "kind", kinds[node->kind]);
    if (node->kind == FC_NODE_TASK) {
        add_text(pen, "action", node->task->action);
        add_text(pen, "name", node->task->name);
    } else if (node->kind == FC_NODE_VARIABLE) {
        add_text(pen, "name", node->name);
        add_number(pen, "version", node->version);
        add_number(pen, "value_version", node->value_version);
        add_number(pen, "scope_level", node->level);
    } else if (node->kind == FC_NODE_EXPRESSION) {
        add_expression(pen, node->place.at->template);
    } else if (node->kind == FC_NODE_SCALAR) {
        add_scalar(pen, node->place.at);
    } else if (node->kind == FC_NODE_COMPOSITE) {
        add_text(pen, "type", node->place.at->type == FC_YAML_MAP ? "dict" : "list");
    }
    if (node->place.at)
        add_place(pen, node->place);
}

void fc_append_edge_fields(GString *out, const FcNotation *notation, const FcEdge *edge)
{
    static const char *const kinds[] = {"Input", "Def",  "Keyword",     "Keyword",  "Composition",
                                        "When",  "Loop", "DefLoopItem", "Notifies", "Order"};
    Pen pen = {out, notation};

    add_text(pen, "kind", kinds[edge->kind]);
    if (edge->kind == FC_EDGE_ARGUMENT)
        add_joined(pen, "keyword", "args.", edge->label);
    else if (edge->label)
        add_text(pen,
                 edge->kind == FC_EDGE_COMPOSITION ? "index"
                 : edge->kind == FC_EDGE_LOOP_ITEM ? "loop_with"
                                                   : "keyword",
                 edge->label);
    if (edge->kind == FC_EDGE_ORDER && edge->from == edge->to)
        add_literal(pen, "back", "true");
}
