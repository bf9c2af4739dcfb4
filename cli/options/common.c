#include "cli/options/family.h"

static bool take_format(FcOptions *options, const char *value)
{
    options->format = fc_option_is(value, "table")   ? FC_FORMAT_TABLE
                      : fc_option_is(value, "jsonl") ? FC_FORMAT_JSONL
                      : fc_option_is(value, "csv")   ? FC_FORMAT_CSV
                      : fc_option_is(value, "arff")  ? FC_FORMAT_ARFF
                                                     : FC_FORMAT_USUAL;
    return options->format != FC_FORMAT_USUAL;
}

static bool take_output(FcOptions *options, const char *value)
{
    return fc_option_text(&options->output, value);
}

static bool take_jobs(FcOptions *options, const char *value)
{
    return fc_option_int(value, 1, 1024, &options->jobs);
}

static bool take_seed(FcOptions *options, const char *value)
{
    return g_ascii_string_to_unsigned(value, 10, 0, G_MAXUINT32, &options->seed, NULL);
}

static bool take_shard(FcOptions *options, const char *value)
{
    g_auto(GStrv) parts = g_strsplit(value, "/", -1);
    int number = 0, count = 0;
    bool is_valid = g_strv_length(parts) == 2 && fc_option_int(parts[1], 1, G_MAXINT, &count) &&
                    fc_option_int(parts[0], 1, count, &number);

    options->shard = (FcShard){(unsigned)number, (unsigned)count};
    return is_valid;
}

static bool take_quiet(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->is_quiet = true;
}

static bool take_no_cache(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->skips_cache = true;
}

static const FcOption rows[] = {
    {"format", 0, "table|jsonl|csv|arff", take_format,
     "Default: a table on a terminal, what -o FILE.csv or .arff says, else JSON Lines", NULL},
    {"output", 'o', "FILE", take_output, "Write here, replacing the file only once all is written",
     "a file"},
    {"jobs", 0, "N", take_jobs, "Threads (default: one for each core); never changes a result",
     "a whole number from 1 to 1024"},
    {"shard", 0, "I/N", take_shard, "Do share I of N; join the shares' JSON Lines with cat",
     "I/N with I from 1 to N, such as 1/4"},
    {"seed", 0, "N", take_seed, "Seed for all that is random (default 1)",
     "a whole number from 0 to 4294967295"},
    {"quiet", 'q', NULL, take_quiet, "Show errors only", NULL},
    {"no-cache", 0, NULL, take_no_cache, "Neither read nor write the parse cache", NULL},
    {0},
};

const FcOptionFamily fc_common_options = {.rows = rows};
