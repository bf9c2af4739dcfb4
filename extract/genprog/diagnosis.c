#include "extract/genprog/diagnosis.h"

#include "corpus/json.h"
#include "extract/source/file.h"

/* {"localisation": {"345": 0.1, ...}, "num_statements": 1858, ...} */
static FcDiagnosis read_localisation(const cJSON *json)
{
    const cJSON *weights = fc_json_member(json, "localisation"), *weight = NULL;
    double last_id = fc_json_number(json, "num_statements");
    g_autoptr(FcIds) ids = fc_ids_new();

    if (!cJSON_IsObject(weights) || !(last_id >= 1 && last_id < G_MAXINT))
        return (FcDiagnosis){0};
    cJSON_ArrayForEach (weight, weights) {
        gint64 id = 0;
        if (!cJSON_IsNumber(weight) ||
            !g_ascii_string_to_signed(weight->string, 10, 1, (gint64)last_id, &id, NULL))
            return (FcDiagnosis){0};
        if (weight->valuedouble > 0)
            fc_ids_add(ids, (int)id);
    }
    fc_ids_settle(ids);
    return (FcDiagnosis){g_steal_pointer(&ids), (int)last_id};
}

FcDiagnosis fc_diagnosis_read(const char *path, FcDiagnostics *diagnostics)
{
    g_autoptr(GString) text = path ? fc_read_file(path, NULL) : NULL;
    g_autoptr(cJSON) json = text ? fc_json_parse(text->str, text->len, NULL) : NULL;
    FcDiagnosis diagnosis = read_localisation(json);

    if (path && !diagnosis.ids)
        fc_diagnose(diagnostics, path, 0,
                    "this is not JSON with `localisation` and `num_statements`, so it is not used\n"
                    "Restore it from BugZoo.");
    return diagnosis;
}

void fc_diagnosis_clear(FcDiagnosis *diagnosis)
{
    g_clear_pointer(&diagnosis->ids, g_array_unref);
}
