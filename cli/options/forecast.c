#include "cli/options/family.h"

#include "corpus/number.h"

#include <math.h>

static bool take_model(FcOptions *options, const char *value)
{
    return fc_option_text(&options->forecast.model, value);
}

static bool take_max_loss(FcOptions *options, const char *value)
{
    bool is_percent = g_str_has_suffix(value, "%");
    if (!fc_number_parse(value, strlen(value) - is_percent, &options->forecast.max_loss))
        return false;
    options->forecast.max_loss /= is_percent ? 100 : 1;
    return options->forecast.max_loss >= 0 && options->forecast.max_loss < 1;
}

static bool take_explain(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->forecast.explains = true;
}

static bool take_budget(FcOptions *options, const char *value)
{
    return fc_option_duration(value, &options->forecast.budget);
}

static bool take_elapsed(FcOptions *options, const char *value)
{
    return fc_option_duration(value, &options->forecast.elapsed);
}

static bool take_stop(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->forecast.stops = true;
}

static const FcOption rows[] = {
    {"model", 0, "MODEL", take_model, "A file from `fixcast train` (default: the built-in model)",
     "a file"},
    {"model:rival", 0, "MODEL", take_model,
     "Score this saved model too (default: the built-in model)", "a file"},
    {"max-loss", 0, "SHARE", take_max_loss,
     "The share of coming repairs that hand-over may cost (default 0.04)",
     "a share below 1, such as 0.04 or 4%"},
    {"budget:forecast", 0, "TIME", take_budget,
     "Forecast a repair within this time from the run's start", FC_A_DURATION},
    {"elapsed", 0, "TIME", take_elapsed, "How long the run has been going, for --budget",
     FC_A_DURATION},
    {"stop", 0, NULL, take_stop, "End the COMMAND once the verdict is hand-over", NULL},
    {"explain", 0, NULL, take_explain,
     "Give every reason and, with hand-over, where a developer could start", NULL},
    {0},
};

static void set_defaults(FcOptions *options)
{
    options->forecast = (FcForecastChoices){.max_loss = NAN, .budget = NAN, .elapsed = NAN};
}

const FcOptionFamily fc_forecast_options = {.rows = rows, .set_defaults = set_defaults};
