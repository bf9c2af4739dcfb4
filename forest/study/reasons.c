#include "forest/study/reasons.h"

#include "corpus/features.h"
#include "corpus/number.h"

typedef struct {
    const char *name;
    double value, effect;
} Reason;

const char *fc_name_in_words(const char *name)
{
    const FcFeature *feature = fc_feature_named(name);
    return feature ? feature->words : name;
}

char *fc_value_in_words(const char *name, double value)
{
    const FcFeature *feature = fc_feature_named(name);

    switch (feature ? feature->scale : FC_SCALE_NUMBER) {
    case FC_SCALE_SHARE:
        return g_strdup_printf("%.0f%%", 100 * value);
    case FC_SCALE_LOG_COUNT:
        return g_strdup_printf("%g", round(10 * expm1(value)) / 10);
    case FC_SCALE_FLAG:
        return g_strdup(value > 0 ? "yes" : "no");
    default:
        return g_strdup_printf("%g", value);
    }
}

static int by_strength(const void *first, const void *second)
{
    double a = fabs(((const Reason *)first)->effect), b = fabs(((const Reason *)second)->effect);
    return (a < b) - (a > b);
}

void fc_add_reason(cJSON *reasons, const char *feature, double value, double effect,
                   const char *text)
{
    cJSON *item = fc_json_push_object(reasons);

    fc_json_add_text(item, "feature", feature);
    fc_json_add_number(item, "value", value);
    fc_json_add_number(item, "effect", fc_number_round(effect));
    fc_json_add_text(item, "text", text);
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
        g_autofree char *value = fc_value_in_words(reason->name, reason->value);
        g_autofree char *text = g_strdup_printf("%s: %s", fc_name_in_words(reason->name), value);
        fc_add_reason(list, reason->name, reason->value, reason->effect, text);
    }
    return list;
}
