#include "corpus/record.h"

#include "corpus/catalogue.h"

FcRecord *fc_record_new(const char *kind)
{
    FcRecord *record = g_new(FcRecord, 1);
    record->fields = cJSON_CreateObject();
    record->features = g_array_new(false, false, sizeof(FcValue));
    record->diagnostics = fc_diagnostics_new();
    fc_json_add_text(record->fields, "kind", kind);
    return record;
}

FcRecord *fc_record_copy(const FcRecord *record)
{
    FcRecord copy = {cJSON_Duplicate(record->fields, true), g_array_copy(record->features),
                     fc_diagnostics_new()};
    fc_diagnostics_extend(copy.diagnostics, record->diagnostics);
    return g_memdup2(&copy, sizeof copy);
}

void fc_record_free(FcRecord *record)
{
    cJSON_Delete(record->fields);
    g_array_unref(record->features);
    g_array_unref(record->diagnostics);
    g_free(record);
}

GPtrArray *fc_records_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)fc_record_free);
}

void fc_records_keep(void *records, const FcRecord *record)
{
    g_ptr_array_add(records, fc_record_copy(record));
}

void fc_record_add_feature(FcRecord *record, const char *name, double value)
{
    FcValue feature = {name, value};
    g_array_append_val(record->features, feature);
}

bool fc_field_is_flat(const cJSON *field)
{
    return !cJSON_IsArray(field) && !cJSON_IsObject(field);
}

bool fc_field_is_spread(const char *name)
{
    return g_str_equal(name, "initial_features") || g_str_equal(name, "before") ||
           g_str_equal(name, "after");
}

bool fc_field_is_name(const char *name)
{
    static const char *const names[] = {
        "id",      "file",          "function", "program", "group", "bug",           "log",
        "release", "known_release", "commit",   "tag",     "fix",   "previous_file", NULL};
    return g_strv_contains(names, name);
}

/* Only before a feature's name, since users have columns such as `after_hours`. */
static bool is_spread_feature(const char *name, const char *prefix)
{
    return g_str_has_prefix(name, prefix) && fc_feature_named(name + strlen(prefix));
}

bool fc_field_is_reserved(const char *name)
{
    /* Stored tables and models rely on this list, so it never grows. */
    /* clang-format off */
    static const char *const names[] = {
        "kind", "id", "status", "file", "function", "line", "first_id", "last_id",
        "change", "before", "after", "diagnostics", "message",
        "bug", "signature", "log", "search", "seed", "numbering", "counts", "repair", "seconds", "last_generation",
        "label", "group", "program", "trial", "generation", "early_repair",
        "release", "commit", "known_release",
        "probability", "verdict", "learner",
        "precision", "recall", "f1", "auc", "mcc", "average_precision", "brier",
        NULL,
    };
    /* clang-format on */
    return g_strv_contains(names, name) || g_str_has_prefix(name, "repair_") ||
           g_str_has_prefix(name, "trials_") || g_str_has_prefix(name, "fold_") ||
           g_str_has_prefix(name, FC_INITIAL_PREFIX);
}

bool fc_field_is_shared(const char *name)
{
    /* clang-format off */
    static const char *const names[] = {
        "id_2012", "label_source", "last_line", "skipped_lines",
        "tag", "date", "fix", "previous_file", "period", "rank",
        NULL,
    };
    /* clang-format on */
    return g_strv_contains(names, name) || is_spread_feature(name, FC_BEFORE_PREFIX) ||
           is_spread_feature(name, FC_AFTER_PREFIX);
}

bool fc_kind_is_code(const char *kind)
{
    static const char *const kinds[] = {"function", "file", "ansible", "change", "risk", NULL};
    return kind && g_strv_contains(kinds, kind);
}
