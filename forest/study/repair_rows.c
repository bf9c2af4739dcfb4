/* Single bugs worth a look: the worst misses, and those whose labels would teach the most. */
#include "forest/study/repair.h"

#include "corpus/number.h"

enum { N_MISSES = 5, N_NEXT = 10 };

typedef struct {
    size_t row;
    double probability;
    double interest, second_interest;
} Candidate;

static int by_falling_interest(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    int order = fc_number_compare(&b->interest, &a->interest);
    return order != 0 ? order : fc_number_compare(&b->second_interest, &a->second_interest);
}

static double count_known(const FcDataset *dataset, size_t row)
{
    double n = 0;
    for (size_t i = 0; i < dataset->columns->len; i++)
        n += !isnan(fc_column_number(dataset->columns->pdata[i], row));
    return n;
}

static void add_candidate(const FcRepairStudy *study, const char *kind, const Candidate *candidate)
{
    const FcTable *table = study->dataset->table;
    cJSON *finding = fc_findings_add(study->findings, kind);
    size_t row = candidate->row;

    fc_json_add_text(finding, "id", fc_column_text(fc_table_field(table, "id"), row));
    fc_finding_set(finding, "line", table->lines[row]);
    fc_json_add_text(finding, "status", fc_column_text(fc_table_field(table, "status"), row));
    fc_finding_set(finding, "label", study->dataset->labels->numbers[row]);
    fc_finding_set(finding, "probability", candidate->probability);
    fc_finding_set(finding, "known_features", count_known(study->dataset, row));
}

/* Related bugs tell one story, so each group gives only its first. */
static void add_best(const FcRepairStudy *study, const char *kind, GArray *candidates, size_t limit)
{
    const FcColumn *groups = fc_table_field(study->dataset->table, "group");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    g_array_sort(candidates, by_falling_interest);
    for (size_t i = 0, n = 0; i < candidates->len && n < limit; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        const char *group = fc_column_text(groups, candidate->row);
        if (!group || g_hash_table_add(seen, (void *)group)) {
            add_candidate(study, kind, candidate);
            n++;
        }
    }
}

void fc_study_misses(const FcRepairStudy *study, const FcHeldOut *first, const FcHeldOut *second)
{
    FcView view = study->dataset->view;

    for (int label = 1; label >= 0; label--) {
        g_autoptr(GArray) misses = g_array_new(false, false, sizeof(Candidate));
        for (size_t i = 0; i < view.n; i++) {
            double probability = first->probabilities[i];
            Candidate miss = {view.rows[i], probability, fabs(probability - label),
                              fabs(second->probabilities[i] - label)};
            if (fc_dataset_label(study->dataset, miss.row) == label && (probability > 0.5) != label)
                g_array_append_val(misses, miss);
        }
        add_best(study, "miss", misses, N_MISSES);
    }
}

bool fc_study_next_runs(const FcRepairStudy *study, GError **error)
{
    const FcDataset *dataset = study->dataset;
    const FcColumn *early = fc_table_field(dataset->table, "early_repair");
    g_autofree size_t *rows = g_new(size_t, dataset->table->n_rows);
    g_autofree double *probabilities = g_new(double, dataset->table->n_rows);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    FcRecipe recipe = fc_repair_lone_forest(study);
    size_t n = 0;

    for (size_t row = 0; row < dataset->table->n_rows; row++)
        if (isnan(dataset->labels->numbers[row]) && fc_column_number(early, row) != 1 &&
            fc_any_is_known(dataset->columns, row))
            rows[n++] = row;
    if (n == 0) {
        fc_findings_excuse(study->findings, "next",
                           "no row has features but no label\n"
                           "Add the bugs that are still to be run, with `label` left empty.");
        return true;
    }
    if (!fc_pipeline_try(dataset, &recipe, (FcSplit){dataset->view, {rows, n}, FC_TODAY},
                         probabilities, error))
        return false;
    for (size_t i = 0; i < n; i++) {
        Candidate next = {rows[i], probabilities[i], -fabs(probabilities[i] - 0.5), 0};
        g_array_append_val(candidates, next);
    }
    add_best(study, "next", candidates, N_NEXT);
    return true;
}
