/* Question 3: the same bugs, counted as repaired only within a budget. */
#include "forest/study/repair.h"

#include "corpus/number.h"
#include "forest/study/stage.h"

#include <float.h>

#define HOUR 3600.0

enum { FIRST_HOUR = 2, LAST_HOUR = 11, N_CHOSEN = 4 };

typedef struct {
    const char *name, *field;
    const char *lacking; /* what the table does not say without the field */
    bool is_time;
} Unit;

static const Unit units[] = {
    {"seconds", "repair_seconds", "how long most repairs took", true},
    {"variants", "repair_variants", "how many variants most repairs took", false},
};

/* The dataset under one budget. Repairs of unknown cost have no label there. */
typedef struct {
    FcDataset dataset;
    FcColumn labels;
    size_t *rows;
} Relabelled;

static void clear_relabelled(Relabelled *relabelled)
{
    g_free(relabelled->labels.numbers);
    g_free(relabelled->rows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relabelled, clear_relabelled)

static void relabel(const FcDataset *dataset, const FcColumn *costs, double budget, Relabelled *out)
{
    size_t n = 0, n_positive = 0;

    out->labels.numbers = g_new0(double, dataset->table->n_rows);
    out->rows = g_new(size_t, dataset->view.n);
    for (size_t i = 0; i < dataset->view.n; i++) {
        size_t row = dataset->view.rows[i];
        bool is_repaired = fc_dataset_label(dataset, row);
        if (is_repaired && isnan(costs->numbers[row]))
            continue;
        bool is_in_time = is_repaired && costs->numbers[row] <= budget;
        out->labels.numbers[row] = is_in_time;
        out->rows[n++] = row;
        n_positive += is_in_time;
    }
    out->dataset = *dataset;
    out->dataset.labels = &out->labels;
    out->dataset.view = (FcView){out->rows, n};
    out->dataset.n_positive = n_positive;
}

/* What the repairs cost, where that is known, in rising order. */
static GArray *list_costs(const FcDataset *dataset, const FcColumn *column)
{
    GArray *costs = g_array_new(false, false, sizeof(double));

    for (size_t i = 0; i < dataset->view.n; i++) {
        double cost = fc_column_number(column, dataset->view.rows[i]);
        if (fc_dataset_label(dataset, dataset->view.rows[i]) && !isnan(cost))
            g_array_append_val(costs, cost);
    }
    g_array_sort(costs, fc_number_compare);
    return costs;
}

/* The least round number that is no less than the value. */
static double round_up(double value, bool is_time)
{
    if (is_time && value > 30) {
        double step = value > HOUR / 2 ? HOUR : value > 300 ? 600 : 60;
        return ceil(value / step) * step;
    }
    double power = pow(10, floor(log10(fmax(value, 1)))), lead = ceil(fmax(value, 1) / power);
    return power * (lead <= 3 ? lead : lead <= 5 ? 5 : 10);
}

/* The paper's hours if a fifth of the repairs came during them, and otherwise round numbers near
 * the quintiles of what the repairs cost. */
static GArray *choose_budgets(const GArray *costs, bool is_time, double ceiling)
{
    GArray *budgets = g_array_new(false, false, sizeof(double));
    const double *sorted = (const double *)costs->data;
    size_t n_within = 0;
    double last = 0;

    for (size_t i = 0; is_time && i < costs->len; i++)
        n_within += sorted[i] > (double)FIRST_HOUR * HOUR && sorted[i] <= (double)LAST_HOUR * HOUR;
    bool takes_hours = 5 * n_within >= costs->len;

    for (size_t i = 0; i < (takes_hours ? LAST_HOUR - FIRST_HOUR + 1 : N_CHOSEN); i++) {
        double budget = takes_hours
                            ? (double)(FIRST_HOUR + i) * HOUR
                            : round_up(sorted[(i + 1) * costs->len / (N_CHOSEN + 1)], is_time);
        if (budget > last && budget <= fmin(ceiling, FLT_MAX))
            g_array_append_val(budgets, budget);
        last = budget;
    }
    return budgets;
}

/* One forest and the balanced model, on the same folds. */
typedef struct {
    FcHeldOut *lone, *balanced;
    size_t n_positive;
} Pair;

static void clear_pair(Pair *pair)
{
    g_clear_pointer(&pair->lone, fc_held_out_free);
    g_clear_pointer(&pair->balanced, fc_held_out_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, clear_pair)

static bool fit_pair(const FcRepairStudy *study, const FcDataset *dataset, Pair *pair,
                     FcProgress progress, GError **error)
{
    FcRecipe lone = fc_repair_lone_forest(study);
    g_auto(FcPartition) folds = {0};

    if (pair->balanced && pair->n_positive == dataset->n_positive)
        return true; /* no repair came since the last budget */
    clear_pair(pair);
    pair->n_positive = dataset->n_positive;
    if (!fc_make_folds(dataset, study->protocol, lone.seed, &folds, error))
        return false;
    pair->lone = fc_held_out_new(dataset, &folds, &lone, (FcProgress){0}, error);
    if (pair->lone)
        pair->balanced = fc_held_out_new(dataset, &folds, &study->recipe, progress, error);
    return pair->balanced != NULL;
}

static cJSON *add_budget(const FcRepairStudy *study, const Unit *unit, double budget,
                         const FcDataset *dataset, const char *model)
{
    cJSON *finding = fc_findings_add(study->findings, "budget");

    fc_json_add_text(finding, "unit", unit->name);
    fc_finding_set(finding, "budget", budget);
    fc_json_add_text(finding, "balance", model);
    fc_finding_set(finding, "rows", (double)dataset->view.n);
    fc_finding_set(finding, "positives", (double)dataset->n_positive);
    return finding;
}

static void report_pair(const FcRepairStudy *study, const Unit *unit, double budget,
                        const FcDataset *dataset, const Pair *pair)
{
    double always[FC_N_SCORES], n_positive = (double)dataset->n_positive;

    fc_held_out_describe(pair->lone, add_budget(study, unit, budget, dataset, "none"));

    cJSON *finding = add_budget(study, unit, budget, dataset, "ensemble");
    fc_held_out_describe(pair->balanced, finding);
    fc_held_out_compare(pair->balanced, pair->lone, FC_F1, finding, "f1_gain");

    fc_score_counts(n_positive, (double)dataset->view.n - n_positive, 0, 0, always);
    finding = add_budget(study, unit, budget, dataset, NULL);
    fc_json_add_text(finding, "learner", "all-effective");
    fc_finding_set(finding, "f1", always[FC_F1]);
}

static bool can_ask(const FcRepairStudy *study, const Unit *unit, double budget,
                    const FcDataset *dataset)
{
    if (unit->is_time && budget > dataset->meaning.budget)
        fc_findings_excuse(study->findings, unit->name,
                           "a budget of %g seconds is above the %g that the table was labelled "
                           "with\nMake the table with a larger `--budget`.",
                           budget, dataset->meaning.budget);
    else if (dataset->n_positive < FC_MIN_OF_EACH_LABEL)
        fc_findings_excuse(study->findings, unit->name,
                           "within %g %s the table has only %zu of the %d repairs that a "
                           "score needs\nAdd bugs, or choose a larger budget.",
                           budget, unit->name, dataset->n_positive, FC_MIN_OF_EACH_LABEL);
    else
        return true;
    return false;
}

static bool study_unit(const FcRepairStudy *study, const Unit *unit, const GArray *given,
                       FcProgress progress, GError **error)
{
    const FcDataset *dataset = study->dataset;
    const FcColumn *column = fc_table_field(dataset->table, unit->field);
    g_autoptr(GArray) costs = list_costs(dataset, column);
    g_auto(Pair) pair = {0};

    if (2 * (size_t)costs->len <= dataset->n_positive) {
        fc_findings_excuse(study->findings, unit->name,
                           "the table does not say %s\n`fixcast batch` gives `%s` where the "
                           "labels come from logs.",
                           unit->lacking, unit->field);
        return true;
    }
    g_autoptr(GArray) chosen =
        choose_budgets(costs, unit->is_time, unit->is_time ? dataset->meaning.budget : NAN);
    const GArray *budgets = given ? given : chosen;

    if (budgets->len == 0)
        fc_findings_excuse(study->findings, unit->name,
                           "most repairs came just within the table's own budget\n"
                           "Choose smaller ones with `--budgets`.");
    for (size_t i = 0; i < budgets->len; i++) {
        double budget = g_array_index(budgets, double, i);
        g_auto(Relabelled) within = {0};
        relabel(dataset, column, budget, &within);
        if (!can_ask(study, unit, budget, &within.dataset))
            continue;
        if (!fit_pair(study, &within.dataset, &pair, FC_STEP(progress, i, budgets->len), error))
            return false;
        report_pair(study, unit, budget, &within.dataset, &pair);
    }
    return true;
}

bool fc_study_budgets(const FcRepairStudy *study, FcProgress progress, GError **error)
{
    const GArray *given[] = {study->seconds, study->variants};
    bool chooses = !study->seconds && !study->variants;

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if ((chooses || given[i]) &&
            !study_unit(study, &units[i], given[i], FC_STEP(progress, i, 2), error))
            return false;
    return true;
}
