#include "cli/options/family.h"

#include "corpus/number.h"

enum { MAX_BUDGETS = 100 };

static bool take_records(FcOptions *options, const char *value)
{
    return fc_option_text(&options->study.records, value);
}

static bool read_count(const char *text, double *count)
{
    int n = 0;
    bool is_valid = fc_option_int(text, 1, G_MAXINT, &n);
    *count = n;
    return is_valid;
}

static bool take_list(GArray **list, const char *value, bool (*read)(const char *, double *))
{
    g_auto(GStrv) words = g_strsplit(value, ",", -1);

    if (!*list)
        *list = g_array_new(false, false, sizeof(double));
    for (char **word = words; *word; word++) {
        double number = 0;
        if (!read(g_strstrip(*word), &number) || (*list)->len == MAX_BUDGETS)
            return false;
        if (!g_array_binary_search(*list, &number, fc_number_compare, NULL))
            g_array_sort(g_array_append_val(*list, number), fc_number_compare);
    }
    return (*list)->len > 0;
}

static bool take_budgets(FcOptions *options, const char *value)
{
    return take_list(&options->study.seconds, value, fc_option_duration);
}

static bool take_variants(FcOptions *options, const char *value)
{
    return take_list(&options->study.variants, value, read_count);
}

static bool take_folds(FcOptions *options, const char *value)
{
    options->study.has_protocol = true;
    return fc_protocol_named(value, &options->study.protocol) &&
           options->study.protocol != FC_FOLDS_WALK_FORWARD;
}

static bool take_test_releases(FcOptions *options, const char *value)
{
    options->study.max_releases = G_MAXINT;
    return fc_option_is(value, "all") ||
           fc_option_int(value, 1, G_MAXINT, &options->study.max_releases);
}

static const FcOption rows[] = {
    {"records", 0, "FILE", take_records, "Also write every number of the report as records",
     "a file"},
    {"budgets", 0, "TIMES", take_budgets,
     "repair: budgets in time (default: chosen from the table)",
     "up to 100 times with commas between, such as 30s,5m,2h"},
    {"variants", 0, "COUNTS", take_variants,
     "repair: budgets in variants tried (default: likewise)",
     "up to 100 whole numbers with commas between, such as 40,100,400"},
    {"folds:study", 0, "stratified|grouped|program", take_folds,
     "repair: what to hold out where only one way is shown (default: grouped, if there are groups)",
     NULL},
    {"test-releases", 0, "N|all", take_test_releases,
     "defects: releases to test in each project, evenly spaced (default 25)",
     "a whole number from 1, or all"},
    {0},
};

static void clear(FcOptions *options)
{
    g_clear_pointer(&options->study.seconds, g_array_unref);
    g_clear_pointer(&options->study.variants, g_array_unref);
}

const FcOptionFamily fc_study_options = {.rows = rows, .clear = clear};
