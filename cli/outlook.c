#include "cli/outlook.h"

#include "extract/genprog/scale.h"

#include <math.h>

enum { HISTORY_LENGTH = 10 };

#define STEADY_RATIO 1.1

static FcRecord *describe_run(const FcAdviser *adviser, const FcFollowed *followed)
{
    FcRecord *run = fc_run_record(followed->log, followed->bug, &adviser->reading);

    if (followed->log->status == FC_INCOMPLETE && followed->began > 0) {
        cJSON_DeleteItemFromObjectCaseSensitive(run->fields, "seconds");
        fc_json_add_number(run->fields, "seconds",
                           (double)(g_get_real_time() - followed->began) / G_USEC_PER_SEC);
    }
    return run;
}

static void add_chance(void *history, const FcRecord *forecast)
{
    double probability = fc_json_number(forecast->fields, "probability");
    if (fc_is_run_forecast(forecast) && !isnan(probability))
        cJSON_AddItemToArray(history, cJSON_CreateNumber(probability));
}

static const char *trend_of(const cJSON *history)
{
    int n = cJSON_GetArraySize(history);
    if (n < 2)
        return NULL;

    double before = cJSON_GetArrayItem(history, n - 2)->valuedouble;
    double now = cJSON_GetArrayItem(history, n - 1)->valuedouble;
    if (now > before * STEADY_RATIO)
        return "rising";
    return now * STEADY_RATIO < before ? "falling" : "steady";
}

/* The earlier forecasts are replayed, so it does not matter when the watching began. */
static cJSON *replay_history(const FcAdviser *adviser, const FcLog *log, const FcRecord *run)
{
    cJSON *history = cJSON_CreateArray();

    if (log->status == FC_INCOMPLETE && adviser->reading.moment == FC_USUAL_MOMENT) {
        g_autoptr(GPtrArray) moments = fc_run_moments(log, run, HISTORY_LENGTH);
        fc_advise(adviser, moments, NULL, (FcSink){.record = add_chance, .data = history}, NULL);
    }
    return history;
}

static void add_progress(cJSON *fields, const FcLog *log, cJSON *history)
{
    double best = NAN, last = fc_log_last_generation(log);

    for (size_t i = 0; i < log->fitness->len; i++)
        best = fmax(best, fc_log_fitness(log, i));
    fc_json_add_number(fields, "last_generation", last < 0 ? NAN : last);
    fc_json_add_number(fields, "generations",
                       fc_settings_number(log->settings, "--generations", NAN));
    fc_json_add_number(fields, "best_fitness", best);
    fc_json_add_number(fields, "repair_fitness", fc_fitness_scale(log).repair);
    fc_json_add_text(fields, "trend", trend_of(history));
    cJSON_AddItemToObject(fields, "history", history);
}

GPtrArray *fc_outlook(const FcAdviser *adviser, const GPtrArray *followed, GError **error)
{
    g_autoptr(GPtrArray) runs = fc_records_new(), forecasts = fc_records_new();
    g_autoptr(GPtrArray) logs = g_ptr_array_new();

    for (size_t i = 0; i < followed->len; i++) {
        const FcFollowed *one = followed->pdata[i];
        g_ptr_array_add(runs, describe_run(adviser, one));
        g_ptr_array_add(logs, one->log);
    }
    if (!fc_advise(adviser, runs, logs, (FcSink){.record = fc_records_keep, .data = forecasts},
                   error))
        return NULL;

    for (size_t i = 0, run = 0; i < forecasts->len; i++) {
        FcRecord *forecast = forecasts->pdata[i];
        if (!fc_is_run_forecast(forecast))
            continue;
        add_progress(forecast->fields, logs->pdata[run],
                     replay_history(adviser, logs->pdata[run], runs->pdata[run]));
        run++;
    }
    return g_steal_pointer(&forecasts);
}
