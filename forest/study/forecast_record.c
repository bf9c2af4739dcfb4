#include "forest/study/forecast_record.h"

#include "forest/study/stop_rule.h"

double fc_cutoff_for(const FcForecaster *forecaster, FcHorizon horizon)
{
    const FcStopRule *rule = forecaster->model->stop_rule;
    return rule ? fc_stop_rule_cutoff(rule, forecaster->max_loss, horizon.generations) : 0.5;
}

static char *describe_horizon(const FcMeaning *meaning, FcHorizon horizon)
{
    if (!isnan(meaning->budget) && !horizon.is_cut_short) {
        g_autofree char *budget = fc_duration_words(meaning->budget);
        return g_strdup_printf("within %s of the start", budget);
    }
    char *words = fc_horizon_words(horizon);
    return words ? words : g_strdup("before the search ends");
}

/* A table may have millions of rows, so a record's fields are not allocated. */
void fc_send_forecast(const FcForecaster *forecaster, const FcForecast *forecast, FcSink sink)
{
    FcHorizon horizon = forecast->horizon;
    g_autofree char *words = isnan(forecast->probability)
                                 ? NULL
                                 : describe_horizon(&forecaster->model->meaning, horizon);
    g_autofree char *valid_id = fc_mend_text(forecast->id);
    cJSON members[] = {
        fc_json_lend_text("kind", "forecast"),
        fc_json_lend_text("id", valid_id ? valid_id : forecast->id),
        fc_json_lend_number("probability", forecast->probability),
        fc_json_lend_text("verdict", forecast->verdict),
        fc_json_lend_text("status", fc_status_name(forecast->status)),
        fc_json_lend_number("generation", forecast->generation),
        fc_json_lend_text("horizon", words),
        fc_json_lend_number("generations_left", horizon.generations),
        fc_json_lend_number("variants_left", horizon.variants),
        fc_json_lend_number("seconds_left", horizon.seconds),
        fc_json_lend_text("first_verdict", forecast->first_verdict),
        fc_json_lend_flag("early_repair", forecast->early_repair),
        fc_json_lend_number("cutoff", fc_cutoff_for(forecaster, horizon)),
        fc_json_lend_number("max_loss", forecaster->max_loss),
        fc_json_lend_text("unfamiliar", forecast->unfamiliar),
        fc_json_lend_text("scope", forecast->scope),
        fc_json_lend_number("seeds", (double)forecast->n_seeds),
        {.type = cJSON_Array,
         .child = forecast->reasons ? forecast->reasons->child : NULL,
         .string = (char *)"reasons"},
    };
    cJSON fields = fc_json_lend_object(members, G_N_ELEMENTS(members) - !forecast->reasons);
    g_autoptr(GArray) no_features = g_array_new(false, false, sizeof(FcValue));

    sink.record(sink.data, &(FcRecord){&fields, no_features, forecast->diagnostics});
}

bool fc_is_run_forecast(const FcRecord *forecast)
{
    return g_strcmp0(fc_json_text(forecast->fields, "scope"), "run") == 0;
}
