#include "cli/options/family.h"

static bool take_fixes(FcOptions *options, const char *value)
{
    return fc_option_text(&options->history.fixes, value);
}

static const FcOption rows[] = {
    {"fixes", 0, "FILE", take_fixes, "The fixing commits, instead of those that messages name",
     "a file"},
    {0},
};

const FcOptionFamily fc_history_options = {.rows = rows};
