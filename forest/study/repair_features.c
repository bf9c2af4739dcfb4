/* Question 4: how well each feature alone parts the classes, by its Fisher score. */
#include "forest/study/repair.h"

typedef struct {
    const char *name;
    FcSummary classes[2]; /* by label */
    double score;         /* infinite if it parts them with no spread; NaN if it is constant */
} Feature;

static FcSummary summarise_class(const FcDataset *dataset, const FcColumn *column, bool label)
{
    g_autofree double *values = g_new(double, dataset->view.n);
    size_t n = 0;

    for (size_t i = 0; i < dataset->view.n; i++)
        if (fc_dataset_label(dataset, dataset->view.rows[i]) == label)
            values[n++] = column->numbers[dataset->view.rows[i]];
    return fc_summarise(values, n);
}

/* The class means lie n1 / n and n0 / n of their gap from the overall mean. */
static double fisher_score(FcSummary no, FcSummary yes)
{
    double gap = yes.mean - no.mean, share = (double)yes.n / (double)(yes.n + no.n);
    return pow(gap * hypot(share, 1 - share) / hypot(no.deviation, yes.deviation), 2);
}

static int by_falling_score(const void *first, const void *second)
{
    double a = fmax(((const Feature *)first)->score, -1),
           b = fmax(((const Feature *)second)->score, -1);
    return (a < b) - (a > b);
}

void fc_study_features(const FcRepairStudy *study)
{
    const GPtrArray *columns = study->dataset->columns;
    g_autoptr(GArray) features = g_array_new(false, false, sizeof(Feature));

    for (size_t i = 0; i < columns->len; i++) {
        const FcColumn *column = columns->pdata[i];
        FcSummary no = summarise_class(study->dataset, column, false),
                  yes = summarise_class(study->dataset, column, true);
        g_array_append_vals(features, (&(Feature){column->name, {no, yes}, fisher_score(no, yes)}),
                            1);
    }
    g_array_sort(features, by_falling_score);

    for (size_t i = 0; i < features->len; i++) {
        const Feature *feature = &g_array_index(features, Feature, i);
        cJSON *finding = fc_findings_add(study->findings, "feature");
        fc_json_add_text(finding, "feature", feature->name);
        fc_finding_set(finding, "rank", isnan(feature->score) ? NAN : (double)i + 1);
        fc_finding_set(finding, "fisher", feature->score);
        fc_finding_set(finding, "mean_positive", feature->classes[true].mean);
        fc_finding_set(finding, "mean_negative", feature->classes[false].mean);
        fc_finding_set(finding, "rows",
                       (double)(feature->classes[false].n + feature->classes[true].n));
    }
}
