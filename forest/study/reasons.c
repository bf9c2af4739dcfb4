#include "forest/study/reasons.h"

#include "corpus/features.h"
#include "corpus/number.h"

typedef struct {
    const char *name;
    double value, effect;
} Reason;

static char *put_in_words(const Reason *reason)
{
    const FcFeature *feature = fc_feature_named(reason->name);
    const char *words = feature ? feature->words : reason->name;

    switch (feature ? feature->scale : FC_SCALE_NUMBER) {
    case FC_SCALE_SHARE:
        return g_strdup_printf("%s: %.0f%%", words, 100 * reason->value);
    case FC_SCALE_LOG_COUNT:
        return g_strdup_printf("%s: %g", words, round(10 * expm1(reason->value)) / 10);
    case FC_SCALE_FLAG:
        return g_strdup_printf("%s: %s", words, reason->value > 0 ? "yes" : "no");
    default:
        return g_strdup_printf("%s: %g", words, reason->value);
    }
}

static int by_strength(const void *first, const void *second)
{
    double a = fabs(((const Reason *)first)->effect), b = fabs(((const Reason *)second)->effect);
    return (a < b) - (a > b);
}

cJSON *fc_reasons(const FcModel *model, const GPtrArray *columns, size_t row, const float *values)
{
    g_autofree double *effects = g_new0(double, columns->len);
    g_autoptr(GArray) reasons = g_array_new(false, false, sizeof(Reason));
    cJSON *list = cJSON_CreateArray();

    fc_model_explain(model, values, effects);
    for (size_t i = 0; i < columns->len; i++) {
        Reason reason = {model->features[i], fc_column_number(columns->pdata[i], row),
                         fc_number_round(effects[i])};
        if (!isnan(reason.value) && (float)reason.value != values[i]) /* a budget has changed it */
            reason.value = fc_number_round((double)values[i]);
        if (!isnan(reason.value) && reason.effect != 0)
            g_array_append_val(reasons, reason);
    }
    g_array_sort(reasons, by_strength);

    for (size_t i = 0; i < reasons->len; i++) {
        const Reason *reason = &g_array_index(reasons, Reason, i);
        g_autofree char *text = put_in_words(reason);
        cJSON *item = fc_json_push_object(list);
        fc_json_add_text(item, "feature", reason->name);
        fc_json_add_number(item, "value", reason->value);
        fc_json_add_number(item, "effect", reason->effect);
        fc_json_add_text(item, "text", text);
    }
    return list;
}
