#include "forest/study/defects_run.h"

#include "corpus/number.h"
#include "forest/learners/tasks.h"
#include "forest/random.h"
#include "forest/study/held_out.h"
#include "forest/study/stage.h"

enum { SELECTIONS_PER_PROJECT = 5 };

const char *const fc_measure_names[FC_N_MEASURES] = {
    "mcc", "average_precision", "auc", "precision", "recall", "f1", "f1_micro", "f1_macro",
};

double *fc_run_measures(const FcDefectRun *run, FcLabelling labelling, size_t contender,
                        FcMeasure measure)
{
    size_t model = (size_t)labelling * run->plan->contenders->len + contender;
    return run->measures + (model * FC_N_MEASURES + measure) * run->plan->tests->len;
}

/* One fit: a contender's columns, recipe and rows at one release. */
typedef struct {
    FcDataset dataset;
    FcRecipe recipe;
    FcSplit split;
} Fit;

/* The seed comes from the release's place in its own project, which others then cannot change. */
static Fit fit_of(const FcDefectPlan *plan, const FcContender *contender, FcLabelling labelling,
                  size_t test)
{
    Fit fit = {*plan->study->dataset, plan->recipe, g_array_index(plan->tests, FcSplit, test)};
    FcView *training = &fit.split.training;

    fit.dataset.columns = contender->columns;
    fit.recipe.learner = contender->learner;
    fit.recipe.labelling = labelling;
    fit.recipe.seed = fc_seed_for(plan->recipe.seed, training->n);
    if (g_str_equal(contender->name, "svm") && training->n > FC_MAX_KERNEL_ROWS)
        *training = (FcView){training->rows + training->n - FC_MAX_KERNEL_ROWS, FC_MAX_KERNEL_ROWS};
    return fit;
}

/* A model that gives every file one answer has no correlation to measure. It counts as 0, since
 * leaving such releases out would flatter it. */
static void measure(const FcDataset *dataset, FcView view, const double *probabilities,
                    double measures[FC_N_MEASURES])
{
    double scores[FC_N_SCORES], n_right[2] = {0}, n = (double)view.n;

    fc_score_view(dataset, view, probabilities, scores);
    for (size_t i = 0; i < view.n; i++) {
        bool label = fc_dataset_label(dataset, view.rows[i]);
        n_right[label] += (probabilities[i] > 0.5) == label;
    }
    double n_wrong = n - n_right[false] - n_right[true];
    double negatives_f1 = 2 * n_right[false] / (2 * n_right[false] + n_wrong);

    measures[FC_MEASURE_MCC] = isnan(scores[FC_MCC]) ? 0 : scores[FC_MCC];
    measures[FC_MEASURE_AVERAGE_PRECISION] = scores[FC_AVERAGE_PRECISION];
    measures[FC_MEASURE_AUC] = scores[FC_AUC];
    measures[FC_MEASURE_PRECISION] = scores[FC_PRECISION];
    measures[FC_MEASURE_RECALL] = scores[FC_RECALL];
    measures[FC_MEASURE_F1] = scores[FC_F1];
    measures[FC_MEASURE_F1_MICRO] = 1 - n_wrong / n;
    measures[FC_MEASURE_F1_MACRO] = (scores[FC_F1] + negatives_f1) / 2;
}

static void keep(const FcDefectRun *run, size_t position, const Fit *fit, size_t test,
                 double *probabilities)
{
    const FcDefectPlan *plan = run->plan;
    const FcContender *contender = plan->contenders->pdata[position];
    FcView view = fit->split.held_out;
    double measures[FC_N_MEASURES];
    bool is_compared = contender->learner == plan->recipe.learner &&
                       (contender->sets == plan->subject || contender->sets == plan->rival);

    for (size_t i = 0; i < view.n; i++) {
        probabilities[i] = fc_number_round(probabilities[i]);
        if (is_compared)
            run->flags[fit->recipe.labelling][contender->sets == plan->rival][view.rows[i]] =
                probabilities[i] > 0.5;
    }
    measure(&fit->dataset, view, probabilities, measures);
    for (FcMeasure i = 0; i < FC_N_MEASURES; i++)
        fc_run_measures(run, fit->recipe.labelling, position, i)[test] =
            fc_number_round(measures[i]);
}

static bool test_contender(const void *data, size_t index, GError **error)
{
    const FcDefectRun *run = data;
    const FcDefectPlan *plan = run->plan;
    size_t test = index % plan->tests->len, model = index / plan->tests->len;
    size_t position = model % plan->contenders->len;
    FcLabelling labelling = plan->first_labelling + (FcLabelling)(model / plan->contenders->len);
    const FcContender *contender = plan->contenders->pdata[position];
    Fit fit = fit_of(plan, contender, labelling, test);
    g_autofree double *probabilities = g_new(double, fit.split.held_out.n);
    bool applies = false;

    if (contender->method == FC_COPY_LAST_LABEL) {
        applies = fc_copy_last_label(plan->study->dataset, labelling, fit.split, probabilities);
    } else if (contender->method == FC_FILE_LENGTH) {
        applies = fc_rank_by_length(plan->study->dataset, fit.split, probabilities);
    } else {
        applies = fc_contender_applies(contender, fit.split.held_out);
        if (applies && !fc_pipeline_try(&fit.dataset, &fit.recipe, fit.split, probabilities, error))
            return false;
    }
    if (applies)
        keep(run, position, &fit, test, probabilities);
    return true;
}

bool fc_run_defects(const FcDefectPlan *plan, FcDefectRun *run, FcProgress progress, GError **error)
{
    size_t n_fits = (size_t)plan->contenders->len * plan->tests->len;
    size_t n_measures = n_fits * FC_N_LABELLINGS * FC_N_MEASURES;

    *run = (FcDefectRun){.plan = plan, .measures = g_new(double, n_measures)};
    for (size_t i = 0; i < n_measures; i++)
        run->measures[i] = NAN;
    for (FcLabelling labelling = 0; labelling < FC_N_LABELLINGS; labelling++)
        for (size_t side = 0; side < 2; side++)
            run->flags[labelling][side] = g_new0(bool, plan->study->dataset->table->n_rows);
    return fc_run_tasks(test_contender, run, n_fits * (FC_N_LABELLINGS - plan->first_labelling),
                        plan->recipe.learner, progress, error);
}

void fc_defect_run_clear(FcDefectRun *run)
{
    g_free(run->measures);
    for (FcLabelling labelling = 0; labelling < FC_N_LABELLINGS; labelling++)
        for (size_t side = 0; side < 2; side++)
            g_free(run->flags[labelling][side]);
}

typedef struct {
    const FcDefectPlan *plan;
    const FcContender *subject;
    GArray *tests; /* of size_t */
    GPtrArray *
        *kept; /* the columns, by labelling and test; NULL if there was nothing to learn from */
} Selections;

static bool select_at(const void *data, size_t index, GError **error)
{
    const Selections *selections = data;
    size_t n_tests = selections->tests->len;
    Fit fit = fit_of(selections->plan, selections->subject,
                     selections->plan->first_labelling + (FcLabelling)(index / n_tests),
                     g_array_index(selections->tests, size_t, index % n_tests));

    fit.recipe.selects = true;
    return !fc_has_both_labels(&fit.dataset, fit.split.training, fit.recipe.labelling,
                               fit.split.release) ||
           fc_pipeline_settle(&fit.dataset, fit.split, &fit.recipe, &selections->kept[index],
                              (FcProgress){0}, error);
}

static void report_selections(const Selections *selections, FcLabelling labelling)
{
    size_t first = (size_t)(labelling - selections->plan->first_labelling) * selections->tests->len;
    const GPtrArray *columns = selections->subject->columns;

    for (size_t i = 0; i < columns->len; i++) {
        cJSON *finding = fc_findings_add(selections->plan->study->findings, "selection");
        double n_runs = 0, n_kept = 0, sizes = 0;
        for (size_t run = 0; run < selections->tests->len; run++) {
            GPtrArray *kept = selections->kept[first + run];
            n_runs += kept != NULL;
            n_kept += kept && g_ptr_array_find(kept, columns->pdata[i], NULL);
            sizes += kept ? kept->len : 0;
        }
        fc_json_add_text(finding, "labels", fc_labelling_names[labelling]);
        fc_json_add_text(finding, "feature", ((const FcColumn *)columns->pdata[i])->name);
        fc_finding_set(finding, "kept", n_kept);
        fc_finding_set(finding, "runs", n_runs);
        fc_finding_set(finding, "share", n_kept / n_runs);
        fc_finding_set(finding, "mean_size", sizes / n_runs);
    }
}

/* The last release of each of a few equal stretches of every project's tests. */
static GArray *choose_selection_tests(const FcDefectPlan *plan)
{
    GArray *tests = g_array_new(false, false, sizeof(size_t));

    for (size_t i = 0; i < plan->projects->len; i++) {
        const FcProjectPlan *project = &g_array_index(plan->projects, FcProjectPlan, i);
        size_t n = MIN(project->n_tests, SELECTIONS_PER_PROJECT);
        for (size_t part = 1; part <= n; part++)
            g_array_append_vals(
                tests, &(size_t){project->first_test + part * project->n_tests / n - 1}, 1);
    }
    return tests;
}

bool fc_study_selection(const FcDefectPlan *plan, FcProgress progress, GError **error)
{
    g_autoptr(GArray) tests = choose_selection_tests(plan);
    size_t n = (size_t)tests->len * (FC_N_LABELLINGS - plan->first_labelling);
    g_autofree GPtrArray **kept = g_new0(GPtrArray *, n);
    int subject = fc_plan_find(plan, plan->subject, plan->recipe.learner);
    Selections selections = {plan, plan->contenders->pdata[subject], tests, kept};
    bool is_done = fc_run_tasks(select_at, &selections, n, plan->recipe.learner, progress, error);

    for (FcLabelling labelling = plan->first_labelling; labelling < FC_N_LABELLINGS; labelling++)
        report_selections(&selections, labelling);
    for (size_t i = 0; i < n; i++)
        g_clear_pointer(&kept[i], g_ptr_array_unref);
    return is_done;
}
