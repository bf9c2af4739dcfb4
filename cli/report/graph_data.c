#include "cli/report/graph_data.h"

#include "cli/report/graph_fields.h"
#include "corpus/json.h"
#include "corpus/number.h"

#include <math.h>

enum { NODES_AT_ONCE = 512, FULL_BUFFER = 1 << 20 };

typedef struct {
    const char *before_id, *before_from, *before_to; /* a JSON item begins with a comma */
    const char *before_fields, *after_node, *after_edge;
    FcNotation of_nodes, of_edges;
} Format;

/* Appends what belongs to one node. `edges` is room to work in. */
typedef void (*Append)(GString *out, const Format *format, const FcSubgraph *subgraph, size_t id,
                       GArray *edges);

static void append_node(GString *out, const Format *format, const FcSubgraph *subgraph, size_t id,
                        G_GNUC_UNUSED GArray *edges)
{
    fc_number_append(g_string_append(out, format->before_id), (double)id);
    fc_append_node_fields(g_string_append(out, format->before_fields), &format->of_nodes,
                          fc_graph_node(subgraph->graph, fc_subgraph_node(subgraph, id)));
    g_string_append(out, format->after_node);
}

static void append_edges(GString *out, const Format *format, const FcSubgraph *subgraph, size_t id,
                         GArray *edges)
{
    enum { ROOM = 64 + 2 * FC_NUMBER_SIZE };

    fc_subgraph_edges(subgraph, fc_subgraph_node(subgraph, id), edges);
    for (size_t i = 0; i < edges->len; i++) {
        const FcEdge *edge = &g_array_index(edges, FcEdge, i);
        char *end = fc_string_reserve(out, ROOM);
        end = fc_number_write(stpcpy(end, format->before_from), subgraph->ids[edge->from]);
        end = fc_number_write(stpcpy(end, format->before_to), subgraph->ids[edge->to]);
        fc_string_end_at(out, stpcpy(end, format->before_fields));
        fc_append_edge_fields(out, &format->of_edges, edge);
        fc_string_end_at(out, stpcpy(fc_string_reserve(out, ROOM), format->after_edge));
    }
}

static void flush(FcDestination *destination, GString *text, bool *is_begun)
{
    if (!*is_begun && *text->str == ',')
        g_string_erase(text, 0, 1);
    *is_begun |= text->len > 0;
    fc_destination_write(destination, text);
    g_string_truncate(text, 0);
}

/* A thread that fills its buffer waits for its turn before it goes on. */
static void write_list(FcDestination *destination, const Format *format, const FcSubgraph *subgraph,
                       Append append)
{
    size_t n = subgraph->nodes->len;
    bool is_begun = false;

#pragma omp parallel if (n > NODES_AT_ONCE)
    {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GArray) edges = g_array_new(false, false, sizeof(FcEdge));
#pragma omp for ordered schedule(dynamic)
        for (size_t first = 0; first < n; first += NODES_AT_ONCE) {
            size_t id = first, end = MIN(first + NODES_AT_ONCE, n);
            while (id < end && text->len < FULL_BUFFER)
                append(text, format, subgraph, id++, edges);
#pragma omp ordered
            for (flush(destination, text, &is_begun); id < end; flush(destination, text, &is_begun))
                append(text, format, subgraph, id++, edges);
        }
    }
}

static void write_text(FcDestination *destination, const char *text)
{
    g_autoptr(GString) string = g_string_new(text);
    fc_destination_write(destination, string);
}

static void append_object(GString *list, cJSON *object)
{
    fc_json_append(g_string_append(list, list->str[list->len - 1] == '[' ? "\n  " : ",\n  "),
                   object);
    cJSON_Delete(object);
}

static void append_entry_points(GString *out, const GArray *all)
{
    static const char *const kinds[] = {"playbook", "role", "tasks"};

    for (size_t i = 0; i < all->len; i++) {
        const FcEntryPoint *entry = &g_array_index(all, FcEntryPoint, i);
        cJSON *object = cJSON_CreateObject();
        fc_json_add_text(object, "kind", kinds[entry->kind]);
        fc_json_add_text(object, "path", *entry->path ? entry->path : "./");
        append_object(out, object);
    }
}

static void append_diagnostics(GString *out, const FcDiagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->len; i++) {
        const FcDiagnostic *diagnostic = &g_array_index(diagnostics, FcDiagnostic, i);
        cJSON *object = cJSON_CreateObject();
        fc_json_add_text(object, "file", diagnostic->file);
        fc_json_add_number(object, "line", diagnostic->line > 0 ? (double)diagnostic->line : NAN);
        fc_json_add_text(object, "message", diagnostic->message);
        append_object(out, object);
    }
}

void fc_write_graph_json(FcDestination *destination, const FcSubgraph *subgraph,
                         const FcDiagnostics *diagnostics)
{
    const FcNotation notation = {",\"", "\":", "", "\"", "null", fc_json_append_text, true};
    const Format json = {",\n  {\"id\":", ",\n  {\"from\":", ",\"to\":", "", "}", "}",
                         notation,        notation};
    g_autoptr(GString) rest = g_string_new("\n],\n\"entry_points\": [");

    write_text(destination, "{\n\"nodes\": [");
    write_list(destination, &json, subgraph, append_node);
    write_text(destination, "\n],\n\"edges\": [");
    write_list(destination, &json, subgraph, append_edges);
    append_entry_points(rest, subgraph->graph->entry_points);
    append_diagnostics(g_string_append(rest, "\n],\n\"diagnostics\": ["), diagnostics);
    fc_destination_write(destination, g_string_append(rest, "\n]\n}\n"));
}

void fc_append_xml(GString *out, const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character < 0x80 && strchr("&<>\"'\t\n\r", (int)character))
            g_string_append_printf(out, "&#%u;", character);
        else if (g_unichar_iscntrl(character) || character == 0xFFFE || character == 0xFFFF)
            g_string_append_unichar(out, 0xFFFD); /* XML cannot hold these at all */
        else
            g_string_append_unichar(out, character);
    }
}

static void declare_keys(GString *text, const char *owner, const char *type, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);

    for (char **name = each; *name; name++)
        g_string_append_printf(
            text, "<key id=\"%s%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n",
            g_str_equal(owner, "edge") ? "edge_" : "", *name, owner, *name, type);
}

void fc_write_graphml(FcDestination *destination, const FcSubgraph *subgraph)
{
    static const Format graphml = {
        .before_id = "<node id=\"n",
        .before_from = "<edge source=\"n",
        .before_to = "\" target=\"n",
        .before_fields = "\">",
        .after_node = "</node>\n",
        .after_edge = "</edge>\n",
        .of_nodes = {"<data key=\"", "\">", "</data>", "", .append_text = fc_append_xml},
        .of_edges = {"<data key=\"edge_", "\">", "</data>", "", .append_text = fc_append_xml},
    };
    g_autoptr(GString) text =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");

    declare_keys(text, "node", "string",
                 "kind action name expr impure_components type value file included_from");
    declare_keys(text, "node", "int", "version value_version scope_level line column");
    declare_keys(text, "node", "boolean", "is_conditional");
    declare_keys(text, "edge", "string", "kind keyword index loop_with");
    declare_keys(text, "edge", "boolean", "back");
    fc_destination_write(destination, g_string_append(text, "<graph edgedefault=\"directed\">\n"));
    write_list(destination, &graphml, subgraph, append_node);
    write_list(destination, &graphml, subgraph, append_edges);
    write_text(destination, "</graph>\n</graphml>\n");
}
