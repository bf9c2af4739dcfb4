#include "forest/study/repair.h"

#include "forest/study/published.h"
#include "forest/study/stage.h"

FcProtocol fc_repair_usual_protocol(const FcDataset *dataset)
{
    g_auto(FcPartition) folds = {0};
    return fc_make_folds(dataset, FC_FOLDS_GROUPED, 0, &folds, NULL) ? FC_FOLDS_GROUPED
                                                                     : FC_FOLDS_STRATIFIED;
}

static bool check_study(const FcRepairStudy *study, GError **error)
{
    const FcDataset *dataset = study->dataset;
    const char *name = dataset->table->name;
    size_t n_negative = dataset->view.n - dataset->n_positive;
    g_auto(FcPartition) folds = {0};

    if (dataset->releases)
        return fc_fail(error, name, 0,
                       "these rows are files at releases, not bugs\nUse `fixcast study defects`.");
    if (dataset->meaning.is_by_trial)
        return fc_fail(error, name, 0,
                       "these rows are trials, and the study is about bugs\n"
                       "Make the table without --at, or score this one with `fixcast evaluate`.");
    if (MIN(dataset->n_positive, n_negative) < FC_MIN_OF_EACH_LABEL)
        return fc_fail(error, name, 0,
                       "a study needs %d usable rows of each label, but %zu have 1 and %zu have 0\n"
                       "Add runs on more bugs.",
                       FC_MIN_OF_EACH_LABEL, dataset->n_positive, n_negative);
    return fc_make_folds(dataset, study->protocol, 0, &folds, error);
}

static void describe(const FcRepairStudy *study)
{
    const FcDataset *dataset = study->dataset;
    g_auto(FcPartition) units = fc_bootstrap_units(dataset);
    g_auto(FcPartition) programs = fc_partition_by_program(dataset);
    cJSON *about = fc_findings_describe(study->findings, "repair", dataset, &study->recipe);

    fc_json_add_text(about, "folds", fc_protocol_name(study->protocol));
    fc_json_add_text(
        about, "label_source",
        fc_column_text(fc_table_field(dataset->table, "label_source"), dataset->view.rows[0]));
    fc_finding_set(about, "repair_budget", dataset->meaning.budget);
    fc_finding_set(about, "programs", programs.n_parts > 0 ? (double)programs.n_parts : NAN);
    fc_finding_set(about, "resampled_units", units.n_parts);
    fc_finding_set(about, "resamples", FC_N_RESAMPLES);
}

bool fc_study_repair(const FcRepairStudy *study, FcProgress progress, GError **error)
{
    if (!check_study(study, error))
        return false;
    describe(study);
    fc_publish_repair(study->findings);
    fc_study_features(study);
    return fc_study_accuracy(study, fc_stage_progress(&(FcStage){progress, 0, 0.3}), error) &&
           fc_study_budgets(study, fc_stage_progress(&(FcStage){progress, 0.3, 0.8}), error) &&
           fc_study_training_size(study, fc_stage_progress(&(FcStage){progress, 0.8, 0.9}),
                                  error) &&
           fc_study_active_learning(study, fc_stage_progress(&(FcStage){progress, 0.9, 1}),
                                    error) &&
           fc_study_next_runs(study, error);
}
