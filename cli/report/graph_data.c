#include "cli/report/graph_data.h"

#include "extract/ansible/describe.h"
#include "extract/ansible/vocabulary.h"

#include <math.h>

enum { BUFFER_SIZE = 64 << 10 };

typedef struct Writer Writer;
struct Writer {
    FcDestination *destination;
    const FcSubgraph *subgraph;
    GString *text;
    void (*append)(Writer *writer, const cJSON *object);
    size_t n_items; /* in the JSON array that is open */
};

static void write_object(Writer *writer, cJSON *object)
{
    writer->append(writer, object);
    cJSON_Delete(object);
    if (writer->text->len >= BUFFER_SIZE) {
        fc_destination_write(writer->destination, writer->text);
        g_string_truncate(writer->text, 0);
    }
}

static void write_nodes(Writer *writer)
{
    for (size_t id = 0; id < writer->subgraph->nodes->len; id++)
        write_object(writer, fc_describe_node(writer->subgraph, id));
}

static void write_edges(Writer *writer)
{
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(FcEdge));

    for (size_t id = 0; id < writer->subgraph->nodes->len; id++) {
        fc_subgraph_edges(writer->subgraph, fc_subgraph_node(writer->subgraph, id), edges);
        for (size_t i = 0; i < edges->len; i++)
            write_object(writer,
                         fc_describe_edge(writer->subgraph, &g_array_index(edges, FcEdge, i)));
    }
}

static void append_json(Writer *writer, const cJSON *object)
{
    g_string_append(writer->text, writer->n_items++ > 0 ? ",\n  " : "\n  ");
    fc_json_append(writer->text, object);
}

static void open_array(Writer *writer, const char *name)
{
    g_string_append_printf(writer->text, "\n],\n\"%s\": [", name);
    writer->n_items = 0;
}

static void write_entry_points(Writer *writer)
{
    static const char *const kinds[] = {"playbook", "role", "tasks"};
    const GArray *all = writer->subgraph->graph->entry_points;

    for (size_t i = 0; i < all->len; i++) {
        const FcEntryPoint *entry = &g_array_index(all, FcEntryPoint, i);
        cJSON *object = cJSON_CreateObject();
        fc_json_add_text(object, "kind", kinds[entry->kind]);
        fc_json_add_text(object, "path", *entry->path ? entry->path : "./");
        write_object(writer, object);
    }
}

static void write_diagnostics(Writer *writer, const FcDiagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->len; i++) {
        const FcDiagnostic *diagnostic = &g_array_index(diagnostics, FcDiagnostic, i);
        cJSON *object = cJSON_CreateObject();
        fc_json_add_text(object, "file", diagnostic->file);
        fc_json_add_number(object, "line", diagnostic->line > 0 ? (double)diagnostic->line : NAN);
        fc_json_add_text(object, "message", diagnostic->message);
        write_object(writer, object);
    }
}

void fc_write_graph_json(FcDestination *destination, const FcSubgraph *subgraph,
                         const FcDiagnostics *diagnostics)
{
    g_autoptr(GString) text = g_string_new("{\n\"nodes\": [");
    Writer writer = {destination, subgraph, text, append_json, 0};

    write_nodes(&writer);
    open_array(&writer, "edges");
    write_edges(&writer);
    open_array(&writer, "entry_points");
    write_entry_points(&writer);
    open_array(&writer, "diagnostics");
    write_diagnostics(&writer, diagnostics);
    fc_destination_write(destination, g_string_append(text, "\n]\n}\n"));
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

/* A whole number is already held as its digits. */
static void append_value(GString *out, const cJSON *value)
{
    g_autofree char *json = value->valuestring ? NULL : cJSON_PrintUnformatted(value);
    const char *text = json ? json : value->valuestring;

    fc_append_xml(out, text ? text : "");
}

static void append_graphml(Writer *writer, const cJSON *object)
{
    const cJSON *id = fc_json_member(object, "id"), *member;
    GString *out = writer->text;

    append_value(g_string_append(out, id ? "<node id=\"n" : "<edge source=\"n"),
                 id ? id : fc_json_member(object, "from"));
    if (!id)
        append_value(g_string_append(out, "\" target=\"n"), fc_json_member(object, "to"));
    g_string_append(out, "\">");
    cJSON_ArrayForEach (member, object) {
        if (fc_is_among(member->string, "id from to") || cJSON_IsNull(member))
            continue;
        g_string_append(g_string_append(out, id ? "<data key=\"" : "<data key=\"edge_"),
                        member->string);
        append_value(g_string_append(out, "\">"), member);
        g_string_append(out, "</data>");
    }
    g_string_append(out, id ? "</node>\n" : "</edge>\n");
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
    g_autoptr(GString) text =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    Writer writer = {destination, subgraph, text, append_graphml, 0};

    declare_keys(text, "node", "string",
                 "kind action name expr impure_components type value file included_from");
    declare_keys(text, "node", "int", "version value_version scope_level line column");
    declare_keys(text, "node", "boolean", "is_conditional");
    declare_keys(text, "edge", "string", "kind keyword index loop_with");
    declare_keys(text, "edge", "boolean", "back");
    g_string_append(text, "<graph edgedefault=\"directed\">\n");
    write_nodes(&writer);
    write_edges(&writer);
    fc_destination_write(destination, g_string_append(text, "</graph>\n</graphml>\n"));
}
