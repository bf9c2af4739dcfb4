#include "cli/report/graph_labels.h"

#include "cli/report/graph_data.h"
#include "cli/report/graph_fields.h"

enum { LINE_WIDTH = 52 };

#define GREY "#5c6470"
#define WARNING "#b3261e"
#define BREAK "<br align=\"left\"/>"

/* The longest start of the text that fits on a line, ending at a space if one is near. */
static const char *end_of_line(const char *text)
{
    const char *end = text, *space = NULL;

    for (int n = 0; *end && n < LINE_WIDTH; n++, end = g_utf8_next_char(end))
        space = *end == ' ' && n > LINE_WIDTH / 3 ? end : space;
    return *end && *end != ' ' && space ? space : end;
}

static char *on_one_line(const char *text)
{
    g_autofree char *shown = fc_without_vault(text);
    char *line = g_strstrip(g_utf8_make_valid(shown, -1)), *end = line;

    for (const char *at = line; *at; at++)
        if (!g_ascii_isspace(*at) || !g_ascii_isspace(at[1]))
            *end++ = (char)(g_ascii_isspace(*at) ? ' ' : *at);
    *end = '\0';
    return line;
}

void fc_append_label(GString *out, const char *text, int n_lines)
{
    g_autofree char *whole = on_one_line(text);
    const char *at = whole;

    /* Graphviz refuses a font with nothing in it. */
    g_string_append(out, *at ? "" : " ");
    for (int line = 1; *at && line <= n_lines; line++) {
        const char *end = end_of_line(at);
        g_autoptr(GString) part = g_string_new_len(at, end - at);
        g_string_replace(part, "\\", "\\\\", 0); /* or \N would be the node's name */
        fc_append_xml(out, part->str);
        at = end + (*end == ' ');
        g_string_append(out, !*at ? "" : line < n_lines ? BREAK : " …");
    }
}

static void append_line(GString *out, const char *colour, const char *prefix, const char *text,
                        int n_lines)
{
    g_autofree char *whole = g_strconcat(prefix, text, NULL);

    g_string_append_printf(out, "<font point-size=\"10\" color=\"%s\">", colour);
    fc_append_label(out, whole, n_lines);
    g_string_append(out, "</font>" BREAK);
}

static void append_title(GString *out, const char *text)
{
    g_string_append(out, "label=<<b>");
    fc_append_label(out, text, 2);
    g_string_append(out, "</b>" BREAK);
}

static char *text_of_value(const FcYaml *value)
{
    if (!fc_yaml_is_scalar(value) && value->n == 0)
        return g_strdup(value->type == FC_YAML_MAP ? "{}" : "[]");
    if (!fc_yaml_is_scalar(value))
        return g_strdup_printf("%s of %u", value->type == FC_YAML_MAP ? "a mapping" : "a list",
                               value->n);
    return g_strdup(value->type == FC_YAML_NULL ? "null" : *value->text ? value->text : "\"\"");
}

/* What is written for a value: its literal, or the expression that gave it. */
static const FcYaml *source_of(const FcGraph *graph, int value)
{
    const FcNode *node = fc_graph_node(graph, value);
    return node->kind == FC_NODE_VALUE
               ? fc_graph_node(graph, fc_graph_edge(graph, node->last_input)->from)->place.at
           : node->kind == FC_NODE_TASK ? NULL
                                        : node->place.at;
}

static void append_reads(GString *out, const GPtrArray *reads)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; reads && i < reads->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", (const char *)reads->pdata[i]);
    if (names->len > 0)
        append_line(out, FC_DATA_COLOUR, "reads ", names->str, 3);
}

static bool is_conditional(const FcGraph *graph, const FcNode *node)
{
    fc_for_each_edge (edge, graph, node->last_input)
        if (edge->kind == FC_EDGE_WHEN)
            return true;
    return false;
}

static void append_task(GString *out, const FcGraph *graph, const FcNode *node,
                        const GPtrArray *reads)
{
    const FcTask *task = node->task;
    const FcYaml *when = task->keywords.when;
    g_autofree char *summary =
        g_strdup_printf("%s%s%s, line %d", task->action, task->loop ? " in a loop" : "",
                        task->kind == FC_TASK_MODULE ? "" : ", not followed", task->source->line);
    g_string_append_printf(out, "style=\"filled%s\" fillcolor=\"%s\" ",
                           is_conditional(graph, node) ? ",dashed" : "",
                           task->kind == FC_TASK_MODULE ? "white" : "#fff3d6");
    append_title(out, task->name ? task->name : task->target ? task->target->text : task->action);
    append_line(out, GREY, "", summary, 2);
    for (size_t i = 0; i < MIN(fc_yaml_count(when), 3); i++)
        append_line(out, GREY, "when ", fc_yaml_item(when, i)->text, 1);
    if (fc_yaml_count(when) > 3)
        append_line(out, GREY, "when ", "…", 1);
    for (size_t i = 0; i < MIN(fc_yaml_count(task->keywords.notify), 3); i++)
        append_line(out, FC_NOTICE_COLOUR, "notifies ",
                    fc_yaml_item(task->keywords.notify, i)->text, 1);
    append_reads(out, reads);
}

static const char *level_name(FcLevel level)
{
    static const char *const names[] = {[FC_LEVEL_ROLE_DEFAULTS] = "role default",
                                        [FC_LEVEL_ALL_GROUPS] = "group_vars/all",
                                        [FC_LEVEL_GROUP] = "group_vars",
                                        [FC_LEVEL_HOST] = "host_vars",
                                        [FC_LEVEL_FACT] = "fact",
                                        [FC_LEVEL_PLAY] = "play variable",
                                        [FC_LEVEL_PROMPT] = "vars_prompt",
                                        [FC_LEVEL_VARS_FILE] = "vars_files",
                                        [FC_LEVEL_ROLE_VARS] = "role variable",
                                        [FC_LEVEL_BLOCK] = "block variable",
                                        [FC_LEVEL_TASK] = "task variable",
                                        [FC_LEVEL_INCLUDE_VARS] = "include_vars",
                                        [FC_LEVEL_SET_FACT] = "set_fact",
                                        [FC_LEVEL_ROLE_PARAMETER] = "role parameter",
                                        [FC_LEVEL_INCLUDE_PARAMETER] = "include parameter",
                                        [FC_LEVEL_MAGIC] = "magic variable"};
    return level == FC_LEVEL_UNDEFINED ? "not defined in the project" : names[level];
}

static void append_variable(GString *out, const FcGraph *graph, const FcNode *node,
                            const GPtrArray *reads)
{
    g_autoptr(GString) summary = g_string_new(level_name(node->level));
    const FcYaml *source = NULL;

    fc_for_each_edge (edge, graph, node->last_input) {
        source = edge->kind == FC_EDGE_DEF ? source_of(graph, edge->from) : source;
        if (edge->kind == FC_EDGE_LOOP_ITEM ||
            fc_graph_node(graph, edge->from)->kind == FC_NODE_TASK)
            g_string_assign(summary,
                            edge->kind == FC_EDGE_LOOP_ITEM ? "loop variable" : "register");
    }
    if (node->place.at && node->level != FC_LEVEL_SET_FACT)
        g_string_append_printf(summary, ", %s:%d", node->place.file->path, node->place.at->line);
    else if (node->place.at)
        g_string_append_printf(summary, ", line %d", node->place.at->line);
    g_string_append_printf(
        out, "style=\"filled,rounded%s\" fillcolor=\"#e6f1fb\" color=\"" FC_DATA_COLOUR "\" ",
        is_conditional(graph, node) ? ",dashed" : "");
    append_title(out, node->name);
    append_line(out, GREY, "", summary->str, 2);
    if (source) {
        g_autofree char *value = text_of_value(source);
        append_line(out, "black", "= ", value, 2);
    }
    if (node->value_version > 0) {
        g_string_printf(summary, "evaluated again: value %d", node->value_version + 1);
        append_line(out, WARNING, "", summary->str, 1);
    }
    append_reads(out, reads);
}

void fc_append_look(GString *out, const FcGraph *graph, int node, const GPtrArray *reads)
{
    const FcNode *drawn = fc_graph_node(graph, node);

    if (drawn->kind == FC_NODE_VALUE) {
        g_string_append(out, "shape=point width=0.1");
        return;
    }
    if (drawn->kind == FC_NODE_TASK) {
        append_task(out, graph, drawn, reads);
    } else if (drawn->kind == FC_NODE_VARIABLE) {
        append_variable(out, graph, drawn, reads);
    } else {
        const FcTemplate *template =
            drawn->kind == FC_NODE_EXPRESSION ? drawn->place.at->template : NULL;
        g_autofree char *text = text_of_value(drawn->place.at);
        g_string_append(out, template ? "shape=note label=<" : "shape=plain label=<");
        append_line(out, "black", "", text, 3);
        for (size_t i = 0; template && i < template->n_impurities; i++)
            append_line(out, WARNING, "impure: ", template->impurities[i], 1);
    }
    g_string_append_c(out, '>');
}
