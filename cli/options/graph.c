#include "cli/options/family.h"

FcGraphFormat fc_graph_format_named(const char *name)
{
    return fc_option_is(name, "json")                              ? FC_GRAPH_JSON
           : fc_option_is(name, "dot") || fc_option_is(name, "gv") ? FC_GRAPH_DOT
           : fc_option_is(name, "graphml")                         ? FC_GRAPH_GRAPHML
           : fc_option_is(name, "svg")                             ? FC_GRAPH_SVG
                                                                   : FC_GRAPH_USUAL;
}

static bool take_format(FcOptions *options, const char *value)
{
    options->graph.format = fc_graph_format_named(value);
    return options->graph.format != FC_GRAPH_USUAL;
}

static bool take_detail(FcOptions *options, const char *value)
{
    options->graph.detail = fc_option_is(value, "tasks")       ? FC_DETAIL_TASKS
                            : fc_option_is(value, "variables") ? FC_DETAIL_VARIABLES
                            : fc_option_is(value, "all")       ? FC_DETAIL_ALL
                                                               : FC_DETAIL_USUAL;
    return options->graph.detail != FC_DETAIL_USUAL;
}

static const FcOption rows[] = {
    {"format:graph", 0, "json|dot|graphml|svg", take_format,
     "Default: the extension of the output file, else json", NULL},
    {"detail", 0, "tasks|variables|all", take_detail,
     "What dot and svg draw (default: variables where they are few, else tasks)", NULL},
    {0},
};

const FcOptionFamily fc_graph_options = {.rows = rows};
