#include "cli/options/family.h"

static bool take_format(FcOptions *options, const char *value)
{
    return fc_option_text(&options->graph.format, value);
}

static const FcOption rows[] = {
    {"format:graph", 0, "json|dot|graphml|svg", take_format, "How to write the graph", NULL},
    {0},
};

const FcOptionFamily fc_graph_options = {.rows = rows};
