#include "forest/learners/model.h"

#include "forest/learners/packing.h"

#define FORMAT "fixcast-model"

enum { MAX_MIB = 2047 /* that can be read back */ };

static cJSON *to_json(const FcModel *model)
{
    const FcMeaning *meaning = &model->meaning;
    guint n_features = g_strv_length(model->features);
    cJSON *json = cJSON_CreateObject();

    fc_json_add_text(json, "format", FORMAT);
    fc_json_add_number(json, "version", model->scaler.offsets ? 2 : 1); /* 2 adds `scaling` */
    fc_json_add_text(json, "learner", model->learner->name);
    fc_json_add_text(json, "options", model->options);
    fc_json_add_text(json, "forecasts", meaning->is_by_trial ? "trials" : "instances");
    fc_json_add_text(json, "counts", fc_counting_name(meaning->counting));
    fc_json_add_number(json, "budget", meaning->budget);
    fc_json_add_number(json, "first_generation", meaning->first_generation);
    fc_json_add_number(json, "last_generation", meaning->last_generation);
    fc_json_add_number(json, "rows", (double)model->n_rows);
    fc_json_add_number(json, "positives", (double)model->n_positive);
    cJSON_AddItemToObject(
        json, "features",
        cJSON_CreateStringArray((const char *const *)model->features, (int)n_features));
    fc_json_add_numbers(json, "medians", model->medians, n_features);
    if (model->scaler.offsets) {
        cJSON *scaling = cJSON_AddObjectToObject(json, "scaling");
        fc_json_add_numbers(scaling, "offsets", model->scaler.offsets, n_features);
        fc_json_add_numbers(scaling, "factors", model->scaler.factors, n_features);
    }
    if (model->ranges)
        cJSON_AddItemToObject(json, "ranges", cJSON_Duplicate(model->ranges, true));
    if (model->stop_rule) {
        cJSON *rule = cJSON_AddObjectToObject(json, "stop_rule");
        fc_json_add_exact(rule, "independence", model->stop_rule->independence);
        if (model->stop_rule->taper > 0)
            fc_json_add_number(rule, "taper", model->stop_rule->taper);
        fc_json_add_numbers(rule, "cutoffs", model->stop_rule->cutoffs, FC_N_CUTOFFS);
    }
    cJSON_AddItemToObject(json, "parameters", model->learner->save(model->fitted, n_features));
    return json;
}

bool fc_model_write(const FcModel *model, GString *out, GError **error)
{
    g_autoptr(cJSON) json = to_json(model);
    g_autofree char *text = cJSON_Print(json); /* NULL past 2048 MiB */

    if (!text || strlen(text) >= (size_t)MAX_MIB << 20)
        return fc_fail(error, NULL, 0,
                       "the model is larger than the limit of %d MiB\n"
                       "Use fewer rows or trees, or --balance none.",
                       MAX_MIB);
    g_string_append_c(g_string_append(out, text), '\n');
    return true;
}

static GStrv read_features(const cJSON *json)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const cJSON *name = NULL;

    cJSON_ArrayForEach (name, fc_json_member(json, "features")) {
        if (!cJSON_IsString(name))
            return NULL;
        g_strv_builder_add(names, name->valuestring);
    }
    return g_strv_builder_end(names);
}

static bool is_count(double number)
{
    return number >= 0 && number <= G_MAXINT;
}

/* Returns the first member that is damaged, or NULL. */
static const char *read_meaning(FcModel *model, const cJSON *json)
{
    const char *counts = fc_json_text(json, "counts"), *forecasts = fc_json_text(json, "forecasts");
    double n_rows = fc_json_number(json, "rows"), n_positive = fc_json_number(json, "positives");
    FcMeaning *meaning = &model->meaning;

    meaning->is_by_trial = g_strcmp0(forecasts, "trials") == 0;
    meaning->budget = fc_json_number(json, "budget");
    meaning->first_generation = fc_json_number(json, "first_generation");
    meaning->last_generation = fc_json_number(json, "last_generation");

    if (!meaning->is_by_trial && g_strcmp0(forecasts, "instances") != 0)
        return "forecasts";
    if (!counts || !fc_counting_named(counts, &meaning->counting))
        return "counts";
    if (!isnan(meaning->first_generation) && !is_count(meaning->first_generation))
        return "first_generation";
    if (!is_count(n_rows) || !is_count(n_positive))
        return "rows";
    model->n_rows = (size_t)n_rows;
    model->n_positive = (size_t)n_positive;
    return NULL;
}

static bool read_stop_rule(FcStopRule *rule, const cJSON *json)
{
    bool is_sound = fc_json_numbers(json, "cutoffs", rule->cutoffs, FC_N_CUTOFFS);

    for (size_t i = 0; is_sound && i < FC_N_CUTOFFS; i++)
        is_sound = rule->cutoffs[i] >= (i > 0 ? rule->cutoffs[i - 1] : 0) && rule->cutoffs[i] <= 1;
    rule->taper = fmax(fc_json_number(json, "taper"), 0);
    rule->independence = fc_json_number(json, "independence");
    return is_sound && rule->independence >= 0 && rule->independence <= 1;
}

static bool read_scaler(FcScaler *scaler, const cJSON *json, size_t n_features)
{
    if (!json)
        return true;
    *scaler = (FcScaler){g_new(double, n_features), g_new(double, n_features)};
    return fc_json_numbers(json, "offsets", scaler->offsets, n_features) &&
           fc_json_numbers(json, "factors", scaler->factors, n_features);
}

static const char *read_members(FcModel *model, const cJSON *json)
{
    const char *learner = fc_json_text(json, "learner");
    const cJSON *rule = fc_json_member(json, "stop_rule");

    model->learner = learner ? fc_learner_named(learner, NULL) : NULL;
    if (!model->learner)
        return "learner";
    model->features = read_features(json);
    if (!model->features || !model->features[0])
        return "features";
    guint n_features = g_strv_length(model->features);
    model->medians = g_new(double, n_features);
    if (!fc_json_numbers(json, "medians", model->medians, n_features))
        return "medians";
    if (!read_scaler(&model->scaler, fc_json_member(json, "scaling"), n_features))
        return "scaling";
    if (cJSON_IsObject(fc_json_member(json, "ranges")))
        model->ranges = cJSON_Duplicate(fc_json_member(json, "ranges"), true);
    if (rule) {
        model->stop_rule = g_new(FcStopRule, 1);
        if (!read_stop_rule(model->stop_rule, rule))
            return "stop_rule";
    }
    model->fitted = model->learner->load(fc_json_member(json, "parameters"), n_features);
    return model->fitted ? read_meaning(model, json) : "parameters";
}

static int line_at(const char *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static int line_of_member(const char *text, size_t length, const char *member)
{
    g_autofree char *key = g_strdup_printf("\"%s\"", member);
    const char *found = memmem(text, length, key, strlen(key));
    return line_at(text, found ? (size_t)(found - text) : 0);
}

FcModel *fc_model_parse(const char *name, const char *text, size_t length, GError **error)
{
    size_t stop = 0;
    g_autoptr(cJSON) json = fc_parse_packed(text, length, &stop);
    g_autoptr(FcModel) model = g_new0(FcModel, 1);
    double version = fc_json_number(json, "version");
    const char *damaged = "version";

    if (!json && memmem(text, length, FORMAT, strlen(FORMAT))) {
        fc_fail(error, name, line_at(text, MIN(stop, length)),
                "the model is damaged or cut off here\nRestore it, or make it again with `fixcast "
                "train`.");
    } else if (g_strcmp0(fc_json_text(json, "format"), FORMAT) != 0) {
        fc_fail(error, name, 1,
                "this is not a fixcast model\nMake one with `fixcast train TABLE -o MODEL`.");
    } else if (version > FC_MODEL_VERSION) {
        fc_fail(
            error, name, line_of_member(text, length, "version"),
            "the model has format version %g, and this fixcast reads up to %d\nUpgrade fixcast.",
            version, FC_MODEL_VERSION);
    } else {
        damaged = version >= 1 && version == floor(version) ? read_members(model, json) : damaged;
        if (!damaged)
            return g_steal_pointer(&model);
        fc_fail(error, name, line_of_member(text, length, damaged),
                "the model is damaged: `%s` is missing or wrong\nRestore it, or make it again with "
                "`fixcast train`.",
                damaged);
    }
    return NULL;
}
