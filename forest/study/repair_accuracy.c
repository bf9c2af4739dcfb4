/* Questions 1, 2 and 5: the paper's model, the baselines and the other learners, under every
 * protocol that the table allows. */
#include "forest/study/curves.h"
#include "forest/study/evaluate.h"
#include "forest/study/repair.h"
#include "forest/study/stage.h"

static const char *const rivals[] = {"kstar", "j48", "logistic", "svm"};

typedef struct {
    const FcRepairStudy *study;
    FcProtocol protocol;
    FcPartition folds;
} Round;

static void name_model(cJSON *finding, const Round *round, const FcRecipe *recipe)
{
    fc_json_add_text(finding, "learner", recipe->learner->name);
    fc_json_add_text(finding, "balance", fc_balance_names[recipe->balance]);
    fc_json_add_text(finding, "folds", fc_protocol_name(round->protocol));
}

static cJSON *add_score(const Round *round, const FcRecipe *recipe, const FcHeldOut *held_out)
{
    cJSON *score = fc_findings_add(round->study->findings, "score");

    name_model(score, round, recipe);
    cJSON_AddFalseToObject(score, "baseline");
    fc_held_out_describe(held_out, score);
    return score;
}

static void add_curves(const Round *round, const FcRecipe *recipe, const FcHeldOut *held_out)
{
    const FcDataset *dataset = round->study->dataset;
    const FcColumn *ids = fc_table_field(dataset->table, "id");
    FcFindings *findings = round->study->findings;
    g_autofree FcGuess *guesses = g_new0(FcGuess, dataset->view.n);
    size_t first = findings->len;

    for (size_t i = 0; i < dataset->view.n; i++) {
        cJSON *forecast = fc_findings_add(findings, "forecast");
        guesses[i].value = held_out->probabilities[i];
        guesses[i].label = fc_dataset_label(dataset, dataset->view.rows[i]);
        fc_json_add_text(forecast, "id", fc_column_text(ids, dataset->view.rows[i]));
        fc_finding_set(forecast, "probability", guesses[i].value);
        fc_finding_set(forecast, "label", guesses[i].label);
    }
    fc_add_curves(findings, guesses, dataset->view.n);
    for (size_t i = first; i < findings->len; i++)
        name_model(((FcRecord *)findings->pdata[i])->fields, round, recipe);
}

static bool add_baselines(const Round *round, GError **error)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    FcEvaluation evaluation = {.learners = none,
                               .recipe = round->study->recipe,
                               .protocol = round->protocol,
                               .generation = NAN};

    return fc_evaluate(round->study->dataset, &evaluation,
                       (FcSink){.record = fc_records_keep, .data = round->study->findings},
                       (FcSink){0}, (FcProgress){0}, error);
}

static bool add_rivals(const Round *round, const FcHeldOut *forest, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++) {
        FcRecipe recipe = fc_repair_lone_forest(round->study);
        recipe.learner = fc_learner_named(rivals[i], error);
        if (!recipe.learner)
            return false;
        g_autoptr(FcHeldOut) rival =
            fc_held_out_new(round->study->dataset, &round->folds, &recipe, (FcProgress){0}, error);
        if (!rival)
            return false;
        fc_held_out_compare(rival, forest, FC_F1, add_score(round, &recipe, rival), "f1_gain");
    }
    return true;
}

static bool run_round(const Round *round, const FcHeldOut *always, FcProgress progress,
                      GError **error)
{
    const FcRepairStudy *study = round->study;
    FcRecipe lone_recipe = fc_repair_lone_forest(study);
    g_autoptr(FcHeldOut) model =
        fc_held_out_new(study->dataset, &round->folds, &study->recipe, progress, error);
    g_autoptr(FcHeldOut) lone =
        model ? fc_held_out_new(study->dataset, &round->folds, &lone_recipe, (FcProgress){0}, error)
              : NULL;

    if (!lone)
        return false;
    fc_held_out_compare(model, always, FC_F1, add_score(round, &study->recipe, model), "f1_gain");
    fc_held_out_compare(lone, model, FC_F1, add_score(round, &lone_recipe, lone), "f1_gain");
    add_curves(round, &study->recipe, model);
    if (round->protocol == study->protocol) {
        add_curves(round, &lone_recipe, lone);
        fc_study_misses(study, model, lone);
    }
    return add_rivals(round, model, error) && add_baselines(round, error);
}

bool fc_study_accuracy(const FcRepairStudy *study, FcProgress progress, GError **error)
{
    g_autoptr(FcHeldOut) always = fc_held_out_always(study->dataset, study->recipe.seed);

    for (FcProtocol protocol = FC_FOLDS_STRATIFIED; protocol <= FC_FOLDS_PROGRAM; protocol++) {
        Round round = {study, protocol, {0}};
        if (!fc_make_folds(study->dataset, protocol, study->recipe.seed, &round.folds, NULL)) {
            fc_findings_excuse(
                study->findings, fc_protocol_name(protocol),
                protocol == FC_FOLDS_PROGRAM
                    ? "the table does not name two programs, so none can be held out\n"
                      "Give every row a `program`, as `fixcast batch` does."
                    : "the table does not say which bugs are related, so they may lie on both "
                      "sides of a fold\nGive every row a `group`, as `fixcast batch` does.");
            continue;
        }
        bool is_done =
            run_round(&round, always, FC_STEP(progress, protocol, FC_FOLDS_PROGRAM + 1), error);
        fc_partition_clear(&round.folds);
        if (!is_done)
            return false;
    }
    return true;
}
