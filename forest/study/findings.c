#include "forest/study/findings.h"

#include "corpus/number.h"

#include <math.h>

cJSON *fc_findings_add(FcFindings *findings, const char *kind)
{
    FcRecord *record = fc_record_new(kind);
    g_ptr_array_add(findings, record);
    return record->fields;
}

cJSON *fc_findings_describe(FcFindings *findings, const char *study, const FcDataset *dataset,
                            const FcRecipe *recipe)
{
    cJSON *about = fc_findings_add(findings, "study");
    g_autofree char *table = g_path_get_basename(dataset->table->name);

    fc_json_add_text(about, "study", study);
    fc_json_add_text(about, "table", g_str_equal(table, "-") ? "standard input" : table);
    fc_finding_set(about, "rows", (double)dataset->view.n);
    fc_finding_set(about, "positives", (double)dataset->n_positive);
    fc_finding_set(about, "features", dataset->columns->len);
    fc_finding_set(about, "early_rows", (double)dataset->n_early);
    fc_finding_set(about, "unlabelled_rows", (double)dataset->n_unlabelled);
    fc_finding_set(about, "short_rows", (double)dataset->n_short);
    fc_finding_set(about, "featureless_rows", (double)dataset->n_featureless);
    fc_finding_set(about, "trees", FC_OR(recipe->n_trees, FC_USUAL_TREES));
    fc_finding_set(about, "seed", (double)recipe->seed);
    return about;
}

void fc_findings_excuse(FcFindings *findings, const char *question, const char *format, ...)
{
    cJSON *finding = fc_findings_add(findings, "unanswered");
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fc_json_add_text(finding, "question", question);
    fc_json_add_text(finding, "message", message);
}

void fc_finding_set(cJSON *finding, const char *name, double value)
{
    fc_json_add_number(finding, name, fc_number_round(value));
}

void fc_finding_set_interval(cJSON *finding, const char *name, FcInterval interval)
{
    g_autofree char *low = g_strconcat(name, "_low", NULL),
                    *high = g_strconcat(name, "_high", NULL);
    fc_finding_set(finding, low, interval.low);
    fc_finding_set(finding, high, interval.high);
}

FcInterval fc_finding_interval(const cJSON *finding, const char *name)
{
    g_autofree char *low = g_strconcat(name, "_low", NULL),
                    *high = g_strconcat(name, "_high", NULL);
    return (FcInterval){fc_json_number(finding, low), fc_json_number(finding, high)};
}

static const cJSON *fields_if(const FcRecord *record, const char *const *conditions)
{
    for (; *conditions; conditions += 2)
        if (g_strcmp0(fc_json_text(record->fields, conditions[0]), conditions[1]) != 0)
            return NULL;
    return record->fields;
}

GPtrArray *fc_findings_select(const FcFindings *findings, const char *const *conditions)
{
    GPtrArray *selection = g_ptr_array_new();

    for (size_t i = 0; i < findings->len; i++) {
        const cJSON *fields = fields_if(findings->pdata[i], conditions);
        if (fields)
            g_ptr_array_add(selection, (void *)fields);
    }
    return selection;
}

const cJSON *fc_findings_first(const FcFindings *findings, const char *const *conditions)
{
    const cJSON *fields = NULL;
    for (size_t i = 0; !fields && i < findings->len; i++)
        fields = fields_if(findings->pdata[i], conditions);
    return fields;
}

const cJSON *fc_findings_best(const GPtrArray *selection, const char *name)
{
    const cJSON *best = NULL;
    double highest = -INFINITY;

    for (size_t i = 0; i < selection->len; i++) {
        double value = fc_json_number(selection->pdata[i], name);
        if (value > highest) {
            best = selection->pdata[i];
            highest = value;
        }
    }
    return best;
}
