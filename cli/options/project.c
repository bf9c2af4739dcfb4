#include "cli/options/family.h"

static bool take_kind(G_GNUC_UNUSED FcOptions *options, const char *value)
{
    return fc_option_is(value, "run");
}

static bool take_parse_timeout(FcOptions *options, const char *value)
{
    return fc_option_duration(value, &options->project.parse_timeout);
}

static const FcOption rows[] = {
    {"kind", 0, "run", take_kind, "What the paths hold", NULL},
    {"parse-timeout", 0, "TIME", take_parse_timeout,
     "Give up on a C file after this long (default 60s)", FC_A_DURATION},
    {0},
};

static void set_defaults(FcOptions *options)
{
    options->project = (FcProjectChoices){.parse_timeout = 60};
}

const FcOptionFamily fc_project_options = {.rows = rows, .set_defaults = set_defaults};
