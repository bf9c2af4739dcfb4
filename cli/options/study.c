#include "cli/options/family.h"

static bool take_records(FcOptions *options, const char *value)
{
    return fc_option_text(&options->study.records, value);
}

static const FcOption rows[] = {
    {"records", 0, "FILE", take_records, "Also write every number of the report as records",
     "a file"},
    {0},
};

const FcOptionFamily fc_study_options = {.rows = rows};
