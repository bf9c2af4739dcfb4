#include "forest/study/stop_rule.h"

#include "corpus/number.h"
#include "forest/learners/folds.h"
#include "forest/learners/weights.h"
#include "forest/study/horizon.h"

enum { MIN_PROGRAMS = 3, MAX_FOLDS = 10, TAPER = 10 };

#define SLACK 2e-6

static double share_of_cutoff(const FcStopRule *rule, double generations_left)
{
    return generations_left < rule->taper ? sqrt(fmax(generations_left, 0) / rule->taper) : 1;
}

double fc_stop_rule_cutoff(const FcStopRule *rule, double max_loss, double generations_left)
{
    return fc_number_round(rule->cutoffs[(int)(max_loss * (FC_N_CUTOFFS - 1) + 1e-9)] *
                           share_of_cutoff(rule, generations_left));
}

double fc_chance_of_any(double independence, double n_seeds, double log_misses, double best)
{
    return fmax(best, -expm1(log_misses * pow(n_seeds, independence - 1)));
}

typedef struct {
    double lowest, weight;
} Repair;

static int by_lowest(const void *first, const void *second)
{
    return fc_number_compare(&((const Repair *)first)->lowest, &((const Repair *)second)->lowest);
}

/* A repair is lost if any forecast on the way to it falls below the cutoff. So the cutoffs are the
 * percentiles of each repaired trial's lowest forecast. */
FcStopRule fc_stop_rule_from(const FcDataset *dataset, const FcLearner *learner,
                             const double *probabilities, const double *weights)
{
    bool is_hazard = learner == &fc_hazard_learner || learner == &fc_hazard_linear_learner;
    FcStopRule rule = {.taper = is_hazard && fc_follows_trials(&dataset->meaning) ? TAPER : 0};
    FcPace pace = fc_pace_of(dataset->table);
    g_auto(FcPartition) trials = fc_partition_by(dataset, "id");
    g_autofree Repair *repairs = g_new0(Repair, trials.n_parts);
    double total = 0, lost = 0;

    for (size_t i = 0; i < trials.n_parts; i++)
        repairs[i] = (Repair){INFINITY, 0};
    for (size_t i = 0; i < dataset->view.n; i++) {
        Repair *own = &repairs[trials.part_of[i]];
        size_t row = dataset->view.rows[i];
        if (!fc_dataset_label(dataset, row))
            continue;
        double share = share_of_cutoff(&rule, fc_generations_left(&pace, row));
        *own = (Repair){fmin(own->lowest, fmin(probabilities[i] / share, 1)),
                        weights ? weights[i] : 1};
    }
    qsort(repairs, trials.n_parts, sizeof *repairs, by_lowest);
    for (size_t i = 0; i < trials.n_parts; i++)
        total += repairs[i].weight;

    for (size_t percent = 0, i = 0; percent < FC_N_CUTOFFS; percent++) {
        while (i + 1 < trials.n_parts && repairs[i + 1].weight > 0 &&
               100 * (lost + repairs[i].weight) <= total * (double)percent)
            lost += repairs[i++].weight;
        /* Rounding must not lift a cutoff above the forecast that it came from. */
        rule.cutoffs[percent] = fc_number_round(fmax(repairs[i].lowest - SLACK, 0));
    }
    return rule;
}

typedef struct {
    double n_seeds, log_misses, best;
    bool is_repaired;
} Seeds;

static double brier_of(const Seeds *bugs, size_t n_bugs, double independence)
{
    double sum = 0;
    for (size_t i = 0; i < n_bugs; i++)
        if (bugs[i].n_seeds > 1)
            sum += pow(
                fc_chance_of_any(independence, bugs[i].n_seeds, bugs[i].log_misses, bugs[i].best) -
                    bugs[i].is_repaired,
                2);
    return sum;
}

/* The exponent that best forecasts each bug from its trials' first forecasts. It is 0, the cautious
 * end, if no bug has two trials. */
static void find_independence(FcStopRule *rule, const FcDataset *dataset,
                              const double *probabilities)
{
    const FcColumn *generations = fc_table_field(dataset->table, "generation");
    g_auto(FcPartition) parts = fc_partition_by(dataset, "bug");
    g_autofree Seeds *bugs = g_new0(Seeds, parts.n_parts);

    for (size_t i = 0; i < dataset->view.n; i++) {
        size_t row = dataset->view.rows[i];
        Seeds *bug = &bugs[parts.part_of[i]];
        if (fc_column_number(generations, row) == dataset->meaning.first_generation)
            *bug = (Seeds){bug->n_seeds + 1, bug->log_misses + log1p(-probabilities[i]),
                           fmax(bug->best, probabilities[i]),
                           bug->is_repaired || fc_dataset_label(dataset, row)};
    }
    rule->independence = 0;
    for (int step = 1; step <= 20; step++)
        if (brier_of(bugs, parts.n_parts, step / 20.0) <
            brier_of(bugs, parts.n_parts, rule->independence))
            rule->independence = step / 20.0;
}

/* Trees serve the programs that they know, so they are tried on new bugs of those. A linear model
 * is for new programs, and is tried on them if there are a few. */
static bool hold_out_programs(const FcDataset *dataset, const FcRecipe *recipe, FcPartition *folds)
{
    if (recipe->learner == &fc_hazard_learner ||
        !fc_make_folds(dataset, FC_FOLDS_PROGRAM, recipe->seed, folds, NULL) ||
        folds->n_parts < MIN_PROGRAMS) {
        fc_partition_clear(folds);
        return false;
    }
    for (size_t i = 0; i < dataset->view.n; i++)
        folds->part_of[i] %= MAX_FOLDS;
    folds->n_parts = MIN(folds->n_parts, MAX_FOLDS);
    return true;
}

bool fc_stop_rule_fit(FcModel *model, const FcDataset *dataset, const FcRecipe *recipe,
                      FcProgress progress, GError **error)
{
    g_auto(FcPartition) folds = {0};
    g_autofree double *weights = NULL;

    if (!model->learner->is_calibrated || !dataset->meaning.is_by_trial)
        return true;
    if (hold_out_programs(dataset, recipe, &folds))
        weights = fc_weigh_programs(dataset);
    else if (!fc_make_folds(dataset, FC_FOLDS_GROUPED, recipe->seed, &folds, NULL) &&
             !fc_make_folds(dataset, FC_FOLDS_STRATIFIED, recipe->seed, &folds, error))
        return false;
    g_autofree double *probabilities = fc_cross_validate(dataset, &folds, recipe, progress, error);
    if (!probabilities)
        return false;

    model->stop_rule = g_new(FcStopRule, 1);
    *model->stop_rule = fc_stop_rule_from(dataset, model->learner, probabilities, weights);
    /* Held-out forecasts are off by their program's own rate, which the exponent would absorb. */
    g_autoptr(GPtrArray) columns =
        fc_bind_columns(dataset->table, (const char *const *)model->features, "", NULL);
    g_auto(FcMatrix) rows = fc_matrix_of(columns, dataset->view, model->medians);
    fc_model_predict(model, &rows, probabilities);
    find_independence(model->stop_rule, dataset, probabilities);
    return true;
}
