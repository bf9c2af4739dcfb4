#include "forest/study/held_out.h"

#include "corpus/number.h"
#include "forest/random.h"

enum { MIN_GROUPS = 5 };

void fc_score_view(const FcDataset *dataset, FcView view, const double *probabilities,
                   double scores[FC_N_SCORES])
{
    g_autofree FcGuess *guesses = g_new(FcGuess, view.n);

    for (size_t i = 0; i < view.n; i++)
        guesses[i] = (FcGuess){.value = fc_number_round(probabilities[i]),
                               .label = fc_dataset_label(dataset, view.rows[i])};
    fc_score(guesses, view.n, 0.5, scores);
}

FcPartition fc_bootstrap_units(const FcDataset *dataset)
{
    FcPartition groups = fc_partition_by(dataset, "group");

    if (groups.n_parts >= MIN_GROUPS)
        return groups;
    fc_partition_clear(&groups);
    return fc_partition_by(dataset, NULL);
}

static void resample(FcHeldOut *held_out, const FcDataset *dataset, FcGuesses guesses,
                     uint64_t seed)
{
    g_auto(FcPartition) units = fc_bootstrap_units(dataset);

#pragma omp parallel for schedule(dynamic, 20)
    for (size_t draw = 0; draw < FC_N_RESAMPLES; draw++) {
        g_autofree uint32_t *drawn = g_new0(uint32_t, units.n_parts),
                            *copies = g_new(uint32_t, guesses.n);
        FcRandom random = {fc_seed_for(~seed, draw)};
        double scores[FC_N_SCORES];

        for (size_t i = 0; i < units.n_parts; i++)
            drawn[fc_random_below(&random, units.n_parts)]++;
        for (size_t i = 0; i < guesses.n; i++)
            copies[i] = drawn[units.part_of[i]];
        fc_score_copies(guesses, copies, 0.5, scores);
        for (size_t score = 0; score < FC_N_SCORES; score++)
            held_out->resampled[score][draw] = scores[score];
    }
}

/* Takes the probabilities. */
static FcHeldOut *score_all(const FcDataset *dataset, double *probabilities, uint64_t seed)
{
    FcView view = dataset->view;
    g_auto(FcPartition) programs = fc_partition_by_program(dataset);
    g_autofree FcGuess *guesses = g_new(FcGuess, view.n);
    FcHeldOut *held_out = g_new(FcHeldOut, 1);

    held_out->probabilities = probabilities;
    for (size_t i = 0; i < view.n; i++) {
        probabilities[i] = fc_number_round(probabilities[i]); /* as records show them */
        guesses[i] = (FcGuess){.value = probabilities[i],
                               .label = fc_dataset_label(dataset, view.rows[i]),
                               .program = programs.n_parts > 0 ? programs.part_of[i] : 0};
    }
    g_auto(FcGuesses) ordered = fc_order_guesses(guesses, view.n);
    fc_score_copies(ordered, NULL, 0.5, held_out->scores);
    resample(held_out, dataset, ordered, seed);
    if (programs.n_parts == 0)
        held_out->scores[FC_PROGRAM_AUC] = NAN;
    return held_out;
}

FcHeldOut *fc_held_out_new(const FcDataset *dataset, const FcPartition *folds,
                           const FcRecipe *recipe, FcProgress progress, GError **error)
{
    double *probabilities = fc_cross_validate(dataset, folds, recipe, progress, error);
    return probabilities ? score_all(dataset, probabilities, recipe->seed) : NULL;
}

FcHeldOut *fc_held_out_always(const FcDataset *dataset, uint64_t seed)
{
    double *ones = g_new(double, dataset->view.n);

    for (size_t i = 0; i < dataset->view.n; i++)
        ones[i] = 1;
    return score_all(dataset, ones, seed);
}

void fc_held_out_free(FcHeldOut *held_out)
{
    g_free(held_out->probabilities);
    g_free(held_out);
}

static void set_estimate(cJSON *finding, const char *name, double value, const double *resampled)
{
    FcSummary spread = fc_summarise(resampled, isnan(value) ? 0 : FC_N_RESAMPLES);

    fc_finding_set(finding, name, value);
    fc_finding_set_interval(finding, name, (FcInterval){spread.low, spread.high});
}

void fc_held_out_describe(const FcHeldOut *held_out, cJSON *finding)
{
    for (size_t i = 0; i < FC_N_SCORES; i++)
        set_estimate(finding, fc_score_names[i], held_out->scores[i], held_out->resampled[i]);
}

void fc_held_out_compare(const FcHeldOut *held_out, const FcHeldOut *other, FcScore score,
                         cJSON *finding, const char *name)
{
    double gains[FC_N_RESAMPLES];

    for (size_t i = 0; i < FC_N_RESAMPLES; i++)
        gains[i] = held_out->resampled[score][i] - other->resampled[score][i];
    set_estimate(finding, name, held_out->scores[score] - other->scores[score], gains);
}
