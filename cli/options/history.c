#include "cli/options/family.h"

#define A_SPACING "a number of days or commits, such as 90d or 200commits"

static bool take_fixes(FcOptions *options, const char *value)
{
    return fc_option_text(&options->history.fixes, value);
}

static bool take_fix_pattern(FcOptions *options, const char *value)
{
    return fc_option_text(&options->history.fix_pattern, value);
}

/* A bare number could be either, and "6m" might be meant as months, so both are refused. */
static bool take_spacing(const char *value, FcSpacing *spacing)
{
    size_t n_digits = strspn(value, "0123456789");
    g_autofree char *number = g_strndup(value, n_digits);
    const char *unit = value + n_digits + strspn(value + n_digits, " -");

    *spacing = (FcSpacing){0};
    if (fc_option_is(unit, "commits") || fc_option_is(unit, "commit") || fc_option_is(unit, "c"))
        return fc_option_int(number, 1, G_MAXINT, &spacing->n_commits);
    return g_ascii_tolower(*unit) == 'd' && fc_option_duration(value, &spacing->seconds);
}

static bool take_releases(FcOptions *options, const char *value)
{
    return take_spacing(value, &options->history.releases) || fc_option_is(value, "tags");
}

static bool take_period(FcOptions *options, const char *value)
{
    return take_spacing(value, &options->history.period);
}

static bool take_top(FcOptions *options, const char *value)
{
    options->history.top = G_MAXINT;
    return fc_option_is(value, "all") || fc_option_int(value, 1, G_MAXINT, &options->history.top);
}

static bool take_past(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->history.gives_past = true;
}

static bool take_backtest(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->history.gives_backtest = true;
}

static const FcOption rows[] = {
    {"fixes", 0, "FILE", take_fixes, "The fixing commits, instead of those that messages name",
     "a file"},
    {"fix-pattern", 0, "REGEX", take_fix_pattern,
     "What a fix's message holds (default: a word such as fix, bug or error)",
     "a regular expression"},
    {"releases", 0, "tags|Nd|Ncommits", take_releases,
     "Cut the history at its tags (default), or every N days or commits", "tags, or " A_SPACING},
    {"period", 0, "Nd|Ncommits", take_period, "How far ahead to look (default 180d)", A_SPACING},
    {"top", 0, "N|all", take_top, "Give the N riskiest files (default: 15 in a table, else all)",
     "a whole number from 1, or all"},
    {"backtest", 0, NULL, take_backtest, "Give the backtest's scores, period by period", NULL},
    {"past", 0, NULL, take_past, "Give the labelled rows of the earlier periods", NULL},
    {0},
};

const FcOptionFamily fc_history_options = {.rows = rows};
