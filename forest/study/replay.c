#include "forest/study/replay.h"

#include "corpus/features.h"
#include "corpus/number.h"
#include "forest/learners/folds.h"
#include "forest/study/horizon.h"
#include "forest/study/stop_rule.h"

#include <math.h>

bool fc_can_replay(const FcDataset *dataset)
{
    return fc_follows_trials(&dataset->meaning) &&
           fc_table_field(dataset->table, "trials_variants_so_far") &&
           fc_table_field(dataset->table, "trials_variants");
}

typedef struct {
    double variants, spared;
    bool is_repaired, is_stopped;
} Trial;

typedef struct {
    const char *name;
    double max_loss, cutoff, generation; /* NaN where the rule has none */
} Rule;

static void replay(const FcDataset *dataset, const FcPartition *parts, Rule rule, const bool *stops,
                   FcSink sink)
{
    const FcColumn *so_far = fc_table_field(dataset->table, "trials_variants_so_far");
    const FcColumn *in_all = fc_table_field(dataset->table, "trials_variants");
    g_autofree Trial *trials = g_new0(Trial, parts->n_parts);
    g_autoptr(FcRecord) record = fc_record_new("stop");
    double variants = 0, spared = 0, repairs = 0, lost = 0;

    for (size_t i = 0; i < dataset->view.n; i++) {
        size_t row = dataset->view.rows[i];
        Trial *trial = &trials[parts->part_of[i]];
        trial->variants = fmax(trial->variants, in_all->numbers[row]);
        trial->is_repaired |= fc_dataset_label(dataset, row);
        trial->is_stopped |= stops[i];
        if (stops[i])
            trial->spared = fmax(trial->spared, in_all->numbers[row] - so_far->numbers[row]);
    }
    for (const Trial *trial = trials; trial < trials + parts->n_parts; trial++) {
        variants += trial->variants;
        spared += trial->spared;
        repairs += trial->is_repaired;
        lost += trial->is_repaired && trial->is_stopped;
    }
    fc_json_add_text(record->fields, "rule", rule.name);
    fc_json_add_number(record->fields, "max_loss", rule.max_loss);
    fc_json_add_number(record->fields, "cutoff", rule.cutoff);
    fc_json_add_number(record->fields, "generation", rule.generation);
    fc_json_add_number(record->fields, "work_saved", fc_number_round(spared / variants));
    fc_json_add_number(record->fields, "repairs_lost", fc_number_round(lost / repairs));
    fc_json_add_number(record->fields, "repairs", repairs);
    fc_json_add_number(record->fields, "variants", variants);
    sink.record(sink.data, record);
}

void fc_replay_forecasts(const FcDataset *dataset, const char *name, const double *probabilities,
                         const FcStopRule *rule, FcSink sink)
{
    static const int percents[] = {1, 2, 3, 4, 5, 6, 7, 8, 10, 15, 20, 30};
    g_auto(FcPartition) trials = fc_partition_by(dataset, "id");
    g_autofree bool *stops = g_new(bool, dataset->view.n);
    g_autofree double *left = g_new0(double, dataset->view.n);
    FcPace pace = fc_pace_of(dataset->table);

    for (size_t i = 0; i < dataset->view.n; i++)
        left[i] = fc_generations_left(&pace, dataset->view.rows[i]);
    for (size_t k = 0; k < G_N_ELEMENTS(percents); k++) {
        double max_loss = percents[k] / 100.0;
        for (size_t i = 0; i < dataset->view.n; i++)
            stops[i] = fc_is_hopeless(fc_number_round(probabilities[i]),
                                      fc_stop_rule_cutoff(rule, max_loss, left[i]));
        replay(dataset, &trials,
               (Rule){name, max_loss, fc_stop_rule_cutoff(rule, max_loss, NAN), NAN}, stops, sink);
    }
}

/* With `gains`, only a trial in which nothing has beaten the original is stopped. */
static void replay_deadlines(const FcDataset *dataset, const char *name, const FcColumn *gains,
                             FcSink sink)
{
    static const double deadlines[] = {0, 1, 2, 3, 4, 5, 7, 10, 15, 20, 50, 100};
    const FcColumn *generations = fc_table_field(dataset->table, "generation");
    g_auto(FcPartition) trials = fc_partition_by(dataset, "id");
    g_autofree bool *stops = g_new(bool, dataset->view.n);

    for (size_t k = 0;
         k < G_N_ELEMENTS(deadlines) && deadlines[k] <= dataset->meaning.last_generation; k++) {
        for (size_t i = 0; i < dataset->view.n; i++) {
            size_t row = dataset->view.rows[i];
            stops[i] =
                generations->numbers[row] >= deadlines[k] && (!gains || gains->numbers[row] <= 0);
        }
        replay(dataset, &trials, (Rule){name, NAN, NAN, deadlines[k]}, stops, sink);
    }
}

void fc_replay_simple_rules(const FcDataset *dataset, FcSink sink)
{
    const FcColumn *gains = fc_table_feature(dataset->table, fc_features[FC_BEST_GAIN].name);

    replay_deadlines(dataset, "always-stop", NULL, sink);
    if (gains)
        replay_deadlines(dataset, "stop-if-no-gain", gains, sink);
}
