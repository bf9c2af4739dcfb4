/* Sums up a run's scores, and compares its contenders. */
#include "corpus/number.h"
#include "forest/learners/learner.h"
#include "forest/study/defects_run.h"
#include "forest/study/published.h"
#include "forest/study/stage.h"

/* The fewest pairs with which the hypothesis's tests can reach p < 0.05 after their correction. */
enum { MIN_PAIRED_PROJECTS = 8 };

/* The results under one labelling. */
typedef struct {
    const FcDefectPlan *plan;
    const FcDefectRun *run;
    FcLabelling labelling;
} Side;

static const FcProjectPlan *project_at(const FcDefectPlan *plan, size_t i)
{
    return &g_array_index(plan->projects, FcProjectPlan, i);
}

static size_t count_tested(const FcDefectPlan *plan)
{
    size_t n = 0;
    for (size_t i = 0; i < plan->projects->len; i++)
        n += project_at(plan, i)->n_tests > 0;
    return n;
}

static bool pairs_projects(const FcDefectPlan *plan)
{
    return count_tested(plan) >= MIN_PAIRED_PROJECTS;
}

static double project_mean(const Side *side, const FcProjectPlan *project, size_t contender,
                           FcMeasure measure)
{
    const double *values = fc_run_measures(side->run, side->labelling, contender, measure);
    return fc_number_round(fc_summarise(values + project->first_test, project->n_tests).mean);
}

/* What is summed up and paired: each project's mean or, if projects are few, each release. */
static GArray *sample_of(const Side *side, size_t contender, FcMeasure measure)
{
    GArray *sample = g_array_new(false, false, sizeof(double));

    if (!pairs_projects(side->plan))
        return g_array_append_vals(sample,
                                   fc_run_measures(side->run, side->labelling, contender, measure),
                                   side->plan->tests->len);
    for (size_t i = 0; i < side->plan->projects->len; i++) {
        double mean = project_mean(side, project_at(side->plan, i), contender, measure);
        g_array_append_val(sample, mean);
    }
    return sample;
}

static FcSummary summary_of(const Side *side, size_t contender, FcMeasure measure)
{
    g_autoptr(GArray) sample = sample_of(side, contender, measure);
    return fc_summarise((const double *)sample->data, sample->len);
}

static cJSON *add_finding(const Side *side, const char *kind, size_t position)
{
    const FcContender *contender = side->plan->contenders->pdata[position];
    cJSON *finding = fc_findings_add(side->plan->study->findings, kind);

    fc_json_add_text(finding, "labels", fc_labelling_names[side->labelling]);
    fc_json_add_text(finding, "learner", contender->name);
    fc_json_add_text(finding, "sets", contender->set_names);
    return finding;
}

static void report_summaries(const Side *side, size_t position)
{
    const FcContender *contender = side->plan->contenders->pdata[position];
    cJSON *score = add_finding(side, "score", position);

    cJSON_AddBoolToObject(score, "baseline", contender->method != FC_FITTED);
    for (FcMeasure measure = 0; measure < FC_N_MEASURES; measure++) {
        FcSummary summary = summary_of(side, position, measure);
        cJSON *spread = add_finding(side, "spread", position);
        fc_finding_set(score, fc_measure_names[measure], summary.mean);
        fc_json_add_text(spread, "score", fc_measure_names[measure]);
        fc_finding_set(spread, "n", (double)summary.n);
        fc_finding_set(spread, "mean", summary.mean);
        fc_finding_set(spread, "deviation", summary.deviation);
        fc_finding_set(spread, "minimum", summary.minimum);
        fc_finding_set(spread, "lower_quartile", summary.lower_quartile);
        fc_finding_set(spread, "median", summary.median);
        fc_finding_set(spread, "upper_quartile", summary.upper_quartile);
        fc_finding_set(spread, "maximum", summary.maximum);
    }
}

static void report_project(const Side *side, const FcProjectPlan *project, size_t position)
{
    const FcColumn *releases = fc_table_field(side->plan->study->dataset->table, "release");
    cJSON *score = add_finding(side, "project-score", position);

    fc_json_add_text(score, "program", project->name);
    for (FcMeasure measure = 0; measure < FC_N_MEASURES; measure++)
        fc_finding_set(score, fc_measure_names[measure],
                       project_mean(side, project, position, measure));

    for (size_t i = 0; i < project->n_tests; i++) {
        size_t test = project->first_test + i;
        FcSplit split = g_array_index(side->plan->tests, FcSplit, test);
        score = add_finding(side, "release-score", position);
        fc_json_add_text(score, "program", project->name);
        fc_json_add_text(score, "release", fc_column_text(releases, split.held_out.rows[0]));
        fc_finding_set(score, "test", (double)i + 1);
        for (FcMeasure measure = 0; measure < FC_N_MEASURES; measure++)
            fc_finding_set(score, fc_measure_names[measure],
                           fc_run_measures(side->run, side->labelling, position, measure)[test]);
    }
}

typedef struct {
    int first, second;
} Match;

/* A family of tests on MCC, with Bonferroni's correction for those that can be made. */
static void compare(const Side *side, const char *question, const Match *matches, size_t n)
{
    g_autoptr(GPtrArray) family = g_ptr_array_new();
    g_autofree double *p_values = g_new(double, n);

    for (const Match *match = matches; match < matches + n; match++) {
        if (match->first < 0 || match->second < 0 || match->first == match->second)
            continue;
        g_autoptr(GArray) first = sample_of(side, (size_t)match->first, FC_MEASURE_MCC);
        g_autoptr(GArray) second = sample_of(side, (size_t)match->second, FC_MEASURE_MCC);
        FcComparison result =
            fc_compare_pairs((const double *)first->data, (const double *)second->data, first->len);
        if (result.n == 0)
            continue;

        const FcContender *other = side->plan->contenders->pdata[match->second];
        cJSON *finding = add_finding(side, "comparison", (size_t)match->first);
        fc_json_add_text(finding, "other_learner", other->name);
        fc_json_add_text(finding, "other_sets", other->set_names);
        fc_json_add_text(finding, "question", question);
        fc_finding_set(finding, "n", (double)result.n);
        fc_finding_set(finding, "difference", result.difference);
        fc_finding_set(finding, "cohens_d", result.cohens_d);
        fc_finding_set(finding, "cliffs_delta", result.cliffs_delta);
        fc_finding_set(finding, "statistic", result.statistic);
        fc_finding_set(finding, "rank_biserial", result.rank_biserial);
        fc_json_add_number(finding, "p", result.p);
        p_values[family->len] = result.p;
        g_ptr_array_add(family, finding);
    }
    for (size_t i = 0; i < family->len; i++) {
        fc_json_add_number(family->pdata[i], "p_adjusted", fmin(1, p_values[i] * family->len));
        fc_finding_set(family->pdata[i], "tests", family->len);
    }
}

/* Every pair of the contenders of these sets, or of this learner. `reference` is always second. */
static void compare_all(const Side *side, const char *question, unsigned sets,
                        const FcLearner *learner, int reference)
{
    const GPtrArray *contenders = side->plan->contenders;
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) matches = g_array_new(false, false, sizeof(Match));

    for (int i = 0; i < (int)contenders->len; i++) {
        const FcContender *contender = contenders->pdata[i];
        if (learner ? contender->learner != learner : contender->sets != sets)
            continue;
        for (size_t j = 0; j < chosen->len; j++) {
            int earlier = g_array_index(chosen, int, j);
            Match match = earlier == reference ? (Match){i, earlier} : (Match){earlier, i};
            g_array_append_val(matches, match);
        }
        g_array_append_val(chosen, i);
    }
    compare(side, question, (const Match *)matches->data, matches->len);
}

/* Of the failure-prone files in the releases that both models forecast, which each flagged. */
static void report_overlap(const Side *side, size_t subject, size_t rival)
{
    const FcDefectPlan *plan = side->plan;
    bool *const *flags = side->run->flags[side->labelling];
    double counts[2][2] = {{0}}, n = 0;

    for (size_t test = 0; test < plan->tests->len; test++) {
        FcView view = g_array_index(plan->tests, FcSplit, test).held_out;
        if (isnan(fc_run_measures(side->run, side->labelling, subject, FC_MEASURE_MCC)[test] +
                  fc_run_measures(side->run, side->labelling, rival, FC_MEASURE_MCC)[test]))
            continue;
        for (const size_t *row = view.rows; row < view.rows + view.n; row++) {
            bool label = fc_dataset_label(plan->study->dataset, *row);
            counts[flags[0][*row]][flags[1][*row]] += label;
            n += label;
        }
    }
    cJSON *finding = add_finding(side, "overlap", subject);
    fc_json_add_text(finding, "other_sets",
                     ((FcContender *)plan->contenders->pdata[rival])->set_names);
    fc_finding_set(finding, "positives", n);
    fc_finding_set(finding, "both", counts[true][true]);
    fc_finding_set(finding, "only_first", counts[true][false]);
    fc_finding_set(finding, "only_other", counts[false][true]);
    fc_finding_set(finding, "neither", counts[false][false]);
}

static void report_side(const Side *side)
{
    enum { COPY, LENGTH };
    const FcDefectPlan *plan = side->plan;
    const FcLearner *learner = plan->recipe.learner;
    int subject = fc_plan_find(plan, plan->subject, learner),
        rival = fc_plan_find(plan, plan->rival, learner),
        both = fc_plan_find(plan, plan->subject | plan->rival, learner);
    Match hypothesis[] = {{both, rival}, {subject, rival}, {subject, LENGTH}, {subject, COPY}};

    for (size_t i = 0; i < plan->contenders->len; i++)
        report_summaries(side, i);
    compare(side, "hypothesis", hypothesis, G_N_ELEMENTS(hypothesis));
    compare_all(side, "learners", plan->subject, NULL, -1);
    if (rival >= 0) {
        compare_all(side, "hybrids", 0, learner, rival);
        report_overlap(side, (size_t)subject, (size_t)rival);
    }
    for (size_t i = 0; i < plan->projects->len; i++)
        for (size_t j = 0; project_at(plan, i)->n_tests > 0 && j < plan->contenders->len; j++)
            report_project(side, project_at(plan, i), j);
}

/* Of the tests' rows, the share that are positive. And of the positives in the release before each,
 * the share whose fix was still to come. */
static void describe_tests(const FcDefectPlan *plan, size_t first, size_t n_tests, cJSON *finding)
{
    const FcDataset *dataset = plan->study->dataset;
    const uint32_t *release_of = dataset->releases->release_of;
    double n_rows = 0, n_positive = 0, n_before = 0, n_known = 0;

    for (size_t test = first; test < first + n_tests; test++) {
        FcSplit split = g_array_index(plan->tests, FcSplit, test);
        const size_t *rows = split.training.rows, last = split.training.n - 1;
        n_rows += (double)split.held_out.n;
        for (size_t i = 0; i < split.held_out.n; i++)
            n_positive += fc_dataset_label(dataset, split.held_out.rows[i]);
        for (size_t i = 0; i <= last; i++) {
            if (release_of[rows[i]] != release_of[rows[last]])
                continue;
            n_before += fc_dataset_label(dataset, rows[i]);
            n_known += fc_dataset_label_at(dataset, rows[i], FC_LABELS_KNOWN, split.release);
        }
    }
    fc_finding_set(finding, "tested_releases", (double)n_tests);
    fc_finding_set(finding, "tested_positive_share", n_positive / n_rows);
    fc_finding_set(finding, "future_share",
                   plan->first_labelling == FC_LABELS_KNOWN ? 1 - n_known / n_before : NAN);
}

static const char *names_of(const FcDefectPlan *plan, unsigned sets)
{
    int position = fc_plan_find(plan, sets, plan->recipe.learner);
    return position < 0 ? NULL : ((FcContender *)plan->contenders->pdata[position])->set_names;
}

static void describe(const FcDefectPlan *plan)
{
    const FcDefectStudy *study = plan->study;
    cJSON *about = fc_findings_describe(study->findings, "defects", study->dataset, &plan->recipe);

    fc_json_add_text(about, "learner", plan->recipe.learner->name);
    fc_json_add_text(about, "scaling", fc_scaling_names[plan->recipe.scaling]);
    fc_json_add_text(about, "balance", fc_balance_names[plan->recipe.balance]);
    fc_json_add_text(about, "kernel", fc_kernel_names[plan->recipe.kernel]);
    fc_finding_set(about, "kernel_rows", FC_MAX_KERNEL_ROWS);
    fc_finding_set(about, "draws", plan->recipe.n_draws);
    cJSON_AddBoolToObject(about, "selects", plan->recipe.selects);
    fc_json_add_text(about, "subject", names_of(plan, plan->subject));
    fc_json_add_text(about, "rival", names_of(plan, plan->rival));
    fc_json_add_text(about, "hybrid",
                     plan->rival ? names_of(plan, plan->subject | plan->rival) : NULL);
    fc_json_add_text(about, "unit", pairs_projects(plan) ? "project" : "release");
    fc_finding_set(about, "projects", (double)count_tested(plan));
    describe_tests(plan, 0, plan->tests->len, about);

    for (size_t i = 0; i < plan->projects->len; i++) {
        const FcProjectPlan *project = project_at(plan, i);
        cJSON *finding = fc_findings_add(study->findings, "project");
        fc_json_add_text(finding, "program", project->name);
        fc_finding_set(finding, "rows", (double)project->n_rows);
        fc_finding_set(finding, "positives", (double)project->n_positive);
        fc_finding_set(finding, "releases", (double)project->n_releases);
        describe_tests(plan, project->first_test, project->n_tests, finding);
    }
}

static void excuse(const FcDefectPlan *plan)
{
    static const char *const paired[] = {"overlap", "hybrids"};
    FcFindings *findings = plan->study->findings;

    if (plan->first_labelling != FC_LABELS_KNOWN)
        fc_findings_excuse(findings, "known",
                           "the table has no `known_release`, so it does not say what could have "
                           "been known at each release\nMake it with `fixcast mine`.");
    if (plan->subject != 1U << FC_SET_GRAPH)
        fc_findings_excuse(findings, "graph",
                           "there are no graph metrics here, so the paper's own hypothesis is not "
                           "tested\n`fixcast mine` gives them for Ansible. The `%s` metrics take "
                           "their place below.",
                           names_of(plan, plan->subject));
    if (count_tested(plan) < plan->projects->len)
        fc_findings_excuse(
            findings, "untested",
            "no release could be tested in %zu of the %u projects\nThat takes files of both "
            "labels, and `%s` metrics. Study C and Ansible in tables of their own.",
            plan->projects->len - count_tested(plan), plan->projects->len,
            names_of(plan, plan->subject));
    for (size_t i = 0; !plan->rival && i < G_N_ELEMENTS(paired); i++)
        fc_findings_excuse(findings, paired[i],
                           "this takes two sets of metrics, and there is one\n"
                           "`fixcast mine` gives them all.");
}

bool fc_study_defects(const FcDefectStudy *study, FcProgress progress, GError **error)
{
    g_auto(FcDefectPlan) plan = {0};
    g_auto(FcDefectRun) run = {0};

    if (!fc_plan_defects(study, &plan, error))
        return false;
    describe(&plan);
    excuse(&plan);
    fc_publish_defects(study->findings);
    if (!fc_study_selection(&plan, fc_stage_progress(&(FcStage){progress, 0, 0.3}), error) ||
        !fc_run_defects(&plan, &run, fc_stage_progress(&(FcStage){progress, 0.3, 1}), error))
        return false;
    for (FcLabelling labelling = plan.first_labelling; labelling < FC_N_LABELLINGS; labelling++)
        report_side(&(Side){&plan, &run, labelling});
    return true;
}
