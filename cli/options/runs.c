#include "cli/options/family.h"

#include <math.h>

static bool take_counts(FcOptions *options, const char *value)
{
    return fc_counting_named(value, &options->runs.counting);
}

static bool take_at(FcOptions *options, const char *value)
{
    return fc_option_int(value, 0, G_MAXINT - 1, &options->at);
}

static bool take_at_or_all(FcOptions *options, const char *value)
{
    options->at = FC_AT_ALL;
    return fc_option_is(value, "all") || take_at(options, value);
}

static bool take_numbering(FcOptions *options, const char *value)
{
    return fc_option_text(&options->runs.numbering, fc_option_is(value, "dense")    ? "dense"
                                                    : fc_option_is(value, "gapped") ? "gapped"
                                                                                    : "");
}

static bool take_budget(FcOptions *options, const char *value)
{
    return fc_option_duration(value, &options->runs.budget);
}

static bool take_killed_after(FcOptions *options, const char *value)
{
    return fc_option_duration(value, &options->runs.killed_after);
}

static bool take_trials(FcOptions *options, const char *value)
{
    return fc_option_int(value, 1, G_MAXINT, &options->runs.trials);
}

static bool take_benchmark(FcOptions *options, const char *value)
{
    return options->runs.is_benchmark = fc_option_is(value, "genprog105");
}

static bool take_labels(FcOptions *options, const char *value)
{
    return fc_option_text(&options->runs.labels, fc_option_is(value, "published") ? "published"
                                                 : fc_option_is(value, "logs")    ? "logs"
                                                                                  : "");
}

static const FcOption rows[] = {
    {"at:replay", 0, "GENERATION", take_at,
     "Replay the log as it stood after this generation; 0 is the initial population",
     "a generation, from 0"},
    {"at:rows", 0, "GENERATION|all", take_at_or_all,
     "Give a row for each trial that outlasts this generation", "a generation, from 0, or all"},
    {"at:scores", 0, "GENERATION", take_at, "Score only the forecasts made after this generation",
     "a generation, from 0"},
    {"counts", 0, "written|lowered", take_counts,
     "Count S1 to S9 in the source as written (default), or as CIL lowers it", NULL},
    {"numbering", 0, "gapped|dense", take_numbering,
     "Number C files as GenProg 3.1 and later do, or as 2.0 to 3.0 do", NULL},
    {"budget", 0, "TIME", take_budget,
     "Count a repair only if it came within this time (default: any)", FC_A_DURATION},
    {"killed-after", 0, "TIME", take_killed_after,
     "How long the runs whose logs have no ending ran", FC_A_DURATION},
    {"trials", 0, "N", take_trials, "Read the N lowest seeds of each bug (default 10)",
     "a whole number from 1"},
    {"benchmark", 0, "genprog105", take_benchmark,
     "Give a row for each of this benchmark's bugs, from whatever is under DIR", NULL},
    {"labels:source", 0, "published|logs", take_labels,
     "With --benchmark: label by the published outcomes (default), or by the logs", NULL},
    {0},
};

static void set_defaults(FcOptions *options)
{
    options->runs = (FcRunChoices){.budget = NAN, .killed_after = NAN, .trials = 10};
}

const FcOptionFamily fc_runs_options = {.rows = rows, .set_defaults = set_defaults};
