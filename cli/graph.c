#include "cli/ansible.h"
#include "cli/report/graph_data.h"
#include "cli/report/graph_picture.h"
#include "cli/report/graphviz.h"
#include "extract/ansible/order.h"
#include "extract/ansible/vocabulary.h"

enum { MAX_ORDER_EDGES = 10000000, MAX_DOT_NODES = 20000, MAX_SVG_NODES = 3000 };

static bool choose_format(const FcOptions *options, FcGraphFormat *format, GError **error)
{
    const char *dot = options->output ? strrchr(options->output, '.') : NULL;
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);

    *format = options->graph.format != FC_GRAPH_USUAL ? options->graph.format
                                                      : fc_graph_format_named(extension);
    if (*format != FC_GRAPH_USUAL)
        return true;
    if (fc_is_among(extension, "png pdf jpg jpeg gif ps eps html"))
        return fc_fail(error, options->output, 0,
                       "graph does not write %s\nName a .svg file, or give --format dot to "
                       "Graphviz's `dot`.",
                       extension);
    return options->graph.detail == FC_DETAIL_USUAL ||
           fc_fail(error, NULL, 0, "--detail is for pictures\nAdd --format svg or --format dot.");
}

static bool write_picture(const FcContext *context, const FcSubgraph *subgraph, bool is_svg,
                          GError **error)
{
    g_autoptr(GString) dot = fc_draw_graph(subgraph, context->options->graph.detail,
                                           is_svg ? MAX_SVG_NODES : MAX_DOT_NODES, error);
    g_autoptr(GString) svg = dot && is_svg ? fc_render_svg(dot, error) : NULL;
    const GString *picture = is_svg ? svg : dot;

    if (picture)
        fc_destination_write(context->output->destination, picture);
    return picture;
}

static size_t count_order_edges(const FcSubgraph *subgraph)
{
    g_autoptr(FcOrderCounter) counter = fc_order_counter_new(subgraph->graph);

    for (size_t i = 0; i < subgraph->ranks->len; i++)
        fc_order_counter_set(counter, g_array_index(subgraph->ranks, int, i), true);
    return fc_order_counter_total(counter);
}

static bool run(const FcContext *context, GError **error)
{
    FcGraphFormat format = FC_GRAPH_USUAL;
    g_auto(FcAnalysis) analysis = {0};

    if (!choose_format(context->options, &format, error) ||
        !fc_analyse(context, &analysis, NULL, error))
        return false;
    const FcEntry *entry = fc_tree_find(analysis.tree, analysis.paths->pdata[0]);
    const FcFile *file = entry ? fc_layout_open(analysis.layout, entry, FC_FILE_TASKS) : NULL;
    g_auto(FcSubgraph) subgraph = fc_subgraph_of(analysis.graph, file);

    if (context->output->n_records == 0)
        return true;
    if (file && subgraph.nodes->len == 0)
        fc_console_note(
            context->console,
            "%s: has no tasks, so its slice is empty\nFor its variables, give the folder.",
            file->path);

    size_t n_order_edges = count_order_edges(&subgraph);
    if (n_order_edges > MAX_ORDER_EDGES)
        return fc_fail(error, NULL, 0,
                       "the graph has %zu Order edges, and the limit is %d\nName one role or file.",
                       n_order_edges, MAX_ORDER_EDGES);
    if (format == FC_GRAPH_DOT || format == FC_GRAPH_SVG)
        return write_picture(context, &subgraph, format == FC_GRAPH_SVG, error);
    if (format == FC_GRAPH_GRAPHML)
        fc_write_graphml(context->output->destination, &subgraph);
    else
        fc_write_graph_json(context->output->destination, &subgraph, analysis.diagnostics);
    return true;
}

const FcCommand fc_graph_command = {
    .name = "graph",
    .summary = "The dependence graph of an Ansible project, or of one file",
    .arguments = "PATH",
    .min_arguments = 1,
    .max_arguments = 1,
    .help = "  fixcast graph roles/web -o web.svg\n\n"
            "A folder gives its whole graph. A file gives its slice: its tasks, and all that they\n"
            "depend on in the project around it. json and graphml have every node and edge; dot\n"
            "and svg are pictures, and svg needs Graphviz.",
    .options = "format:graph detail exclude",
    .run = run,
};
