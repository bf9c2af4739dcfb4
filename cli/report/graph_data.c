#include "cli/report/graph_data.h"

#include "corpus/number.h"
#include "extract/ansible/describe.h"

#include <math.h>

enum { BUFFER_SIZE = 64 << 10, NODES_PER_TASK = 1024 };

typedef struct {
    const char *first, *between; /* before the first item of a list, and before each other */
    void (*append)(GString *out, const cJSON *object);
    const char *before_from, *before_to;
    void (*end_edge)(GString *out, const cJSON *edge);
} Format;

typedef struct {
    FcDestination *destination;
    const FcSubgraph *subgraph;
    GString *text;
    const Format *format;
    size_t n_items; /* in the list that is open */
} Writer;

static GString *start_item(Writer *writer)
{
    if (writer->text->len >= BUFFER_SIZE) {
        fc_destination_write(writer->destination, writer->text);
        g_string_truncate(writer->text, 0);
    }
    return g_string_append(writer->text,
                           writer->n_items++ > 0 ? writer->format->between : writer->format->first);
}

static void write_object(Writer *writer, cJSON *object)
{
    writer->format->append(start_item(writer), object);
    cJSON_Delete(object);
}

static void write_nodes(Writer *writer)
{
    const Format *format = writer->format;
    size_t n = writer->subgraph->nodes->len;

#pragma omp parallel for ordered schedule(dynamic) if (n > NODES_PER_TASK)
    for (size_t first = 0; first < n; first += NODES_PER_TASK) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (size_t id = first; id < MIN(first + NODES_PER_TASK, n); id++) {
            g_autoptr(cJSON) node = fc_describe_node(writer->subgraph, id);
            format->append(g_string_append(text, id > first ? format->between : ""), node);
        }
#pragma omp ordered
        g_string_append_len(start_item(writer), text->str, (gssize)text->len);
    }
}

/* There may be millions of edges, and most differ from an earlier one only in their ends. So the
 * rest of their text is kept in `endings`, by the address of the label. */
static void write_edge(Writer *writer, const FcEdge *edge, GHashTable *endings)
{
    const Format *format = writer->format;
    GString *out = start_item(writer);
    bool is_loop = edge->from == edge->to;
    const char *ending = is_loop ? NULL : g_hash_table_lookup(endings, edge->label);

    fc_number_append(g_string_append(out, format->before_from), writer->subgraph->ids[edge->from]);
    fc_number_append(g_string_append(out, format->before_to), writer->subgraph->ids[edge->to]);
    if (ending) {
        g_string_append(out, ending);
        return;
    }
    g_autoptr(cJSON) object = fc_describe_edge(edge);
    size_t start = out->len;
    format->end_edge(out, object);
    if (!is_loop)
        g_hash_table_insert(endings, (void *)edge->label, g_strdup(out->str + start));
}

static void write_edges(Writer *writer)
{
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(FcEdge));
    g_autoptr(GPtrArray) endings =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);

    for (size_t kind = 0; kind <= FC_EDGE_ORDER; kind++)
        g_ptr_array_add(endings, g_hash_table_new_full(NULL, NULL, NULL, g_free));
    for (size_t id = 0; id < writer->subgraph->nodes->len; id++) {
        fc_subgraph_edges(writer->subgraph, fc_subgraph_node(writer->subgraph, id), edges);
        for (size_t i = 0; i < edges->len; i++) {
            const FcEdge *edge = &g_array_index(edges, FcEdge, i);
            write_edge(writer, edge, endings->pdata[edge->kind]);
        }
    }
}

static void end_json_edge(GString *out, const cJSON *edge)
{
    size_t brace = out->len;

    fc_json_append(out, edge);
    out->str[brace] = ',';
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
    static const Format json = {"\n  ",       ",\n  ",    fc_json_append,
                                "{\"from\":", ",\"to\":", end_json_edge};
    g_autoptr(GString) text = g_string_new("{\n\"nodes\": [");
    Writer writer = {destination, subgraph, text, &json, 0};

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

static void append_data(GString *out, const cJSON *object, const char *before_key)
{
    const cJSON *member = NULL;

    g_string_append(out, "\">");
    cJSON_ArrayForEach (member, object) {
        if (g_str_equal(member->string, "id") || cJSON_IsNull(member))
            continue;
        g_string_append(g_string_append(out, before_key), member->string);
        append_value(g_string_append(out, "\">"), member);
        g_string_append(out, "</data>");
    }
}

static void append_graphml_node(GString *out, const cJSON *node)
{
    append_value(g_string_append(out, "<node id=\"n"), fc_json_member(node, "id"));
    append_data(out, node, "<data key=\"");
    g_string_append(out, "</node>\n");
}

static void end_graphml_edge(GString *out, const cJSON *edge)
{
    append_data(out, edge, "<data key=\"edge_");
    g_string_append(out, "</edge>\n");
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
        "", "", append_graphml_node, "<edge source=\"n", "\" target=\"n", end_graphml_edge};
    g_autoptr(GString) text =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                     "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    Writer writer = {destination, subgraph, text, &graphml, 0};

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
