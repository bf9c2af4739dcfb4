#include "extract/genprog/search.h"

#include "extract/genprog/edit.h"
#include "extract/genprog/scale.h"
#include "extract/source/ids.h"

#include <math.h>

typedef struct {
    double n, better, neutral, zero, at_best;
} Tally;

struct FcSearch {
    const FcLog *log;
    FcFitnessScale scale;

    Tally initial, recent;
    double n_uncompilable, n_distinct, n_improving_sites;

    int generation; /* the last one taken in */
    int last_gain;
    double best;
    double most_fixed;  /* failing tests that one variant passed */
    GHashTable *levels; /* of pointers into the log's fitness */
    int n_improving_levels;
};

static double *fitness_at(const FcLog *log, size_t position)
{
    return &g_array_index(log->fitness, double, position);
}

static void read_members(FcSearch *search)
{
    const FcLog *log = search->log;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(FcIds) sites = fc_ids_new();

    for (size_t i = 0; i < log->members->len; i++) {
        FcMember member = g_array_index(log->members, FcMember, i);
        if (fc_log_is_original(log, i))
            continue;
        search->n_uncompilable += !member.compiles;
        g_hash_table_add(names, fc_span_copy(member.name));
        for (FcEdit edit;
             *fitness_at(log, i) > search->scale.original && fc_edit_take(&member.name, &edit);)
            if (edit.n_mutated > 0)
                fc_ids_add(sites, edit.ids[0]);
    }
    fc_ids_settle(sites);
    search->n_distinct = g_hash_table_size(names);
    search->n_improving_sites = sites->len;
}

FcSearch *fc_search_new(const FcLog *log)
{
    FcSearch *search = g_new(FcSearch, 1);
    *search = (FcSearch){
        .log = log,
        .scale = fc_fitness_scale(log),
        .generation = -1,
        .levels = g_hash_table_new(g_double_hash, g_double_equal),
    };
    search->best = search->scale.original;
    read_members(search);
    return search;
}

void fc_search_free(FcSearch *search)
{
    g_hash_table_unref(search->levels);
    g_free(search);
}

static void take_next_generation(FcSearch *search)
{
    const FcLog *log = search->log;
    int generation = ++search->generation;
    size_t start = g_array_index(log->generation_starts, guint, generation);
    Tally tally = {0};

    for (size_t i = start, end = fc_log_count_variants(log, generation); i < end; i++) {
        double *fitness = fitness_at(log, i);
        if ((i == start || *fitness != fitness[-1]) && g_hash_table_add(search->levels, fitness)) {
            search->n_improving_levels += *fitness > search->scale.original;
            search->most_fixed =
                fmax(search->most_fixed, fc_fitness_fixed_tests(&search->scale, *fitness));
        }
        if (*fitness > search->best) {
            search->best = *fitness;
            search->last_gain = generation;
            tally.at_best = 0;
        }
        if (fc_log_is_original(log, i))
            continue;
        tally.n++;
        tally.better += *fitness > search->scale.original;
        tally.neutral += *fitness == search->scale.original;
        tally.at_best += *fitness == search->best && *fitness > search->scale.original;
        tally.zero += *fitness == 0;
    }
    search->recent = tally;
    if (generation == 0)
        search->initial = tally;
}

static double count_generations_left(const FcSearch *search)
{
    const FcSettings *settings = search->log->settings;
    double left = fc_settings_number(settings, "--generations", NAN) - search->generation;
    double max_variants = fc_settings_number(settings, "--max-evals", 0);
    double tried = (double)fc_log_count_variants(search->log, search->generation);

    if (max_variants > 0)
        left = fmin(left, (max_variants - tried) / (tried / (search->generation + 1)));
    return left < 0 ? 0 : left;
}

void fc_search_describe(FcSearch *search, int generation, double features[FC_N_FEATURES])
{
    if (isnan(search->scale.headroom))
        return;
    while (search->generation < generation)
        take_next_generation(search);

    double gain = fc_fitness_gain(&search->scale, search->best);
    double failing = search->scale.n_failing;
    Tally initial = search->initial, recent = search->recent;

    features[FC_BEST_GAIN] = gain;
    features[FC_IMPROVED] = search->best > search->scale.original;
    features[FC_LOG_TESTS_LEFT] = log1p(failing * (1 - gain));
    features[FC_LOG_IMPROVING_LEVELS] = log1p(search->n_improving_levels);
    features[FC_LOG_FITNESS_LEVELS] = log1p(g_hash_table_size(search->levels));
    features[FC_BETTER_SHARE] = initial.better / initial.n;
    features[FC_NEUTRAL_SHARE] = initial.neutral / initial.n;
    features[FC_ZERO_SHARE] = initial.zero / initial.n;
    features[FC_UNCOMPILABLE_SHARE] = search->n_uncompilable / initial.n;
    features[FC_RECENT_BETTER_SHARE] = recent.better / recent.n;
    features[FC_RECENT_NEUTRAL_SHARE] = recent.neutral / recent.n;
    features[FC_RECENT_ZERO_SHARE] = recent.zero / recent.n;
    features[FC_LOG_GENERATIONS_DONE] = log1p(generation);
    features[FC_LOG_GENERATIONS_LEFT] = log1p(count_generations_left(search));
    features[FC_LOG_GENERATIONS_STALLED] = log1p(generation - search->last_gain);
    features[FC_DISTINCT_EDIT_SHARE] = search->n_distinct / initial.n;
    features[FC_LOG_IMPROVING_SITES] = log1p(search->n_improving_sites);
    features[FC_LOG_FEWEST_FAILING] = log1p(failing - search->most_fixed);
    features[FC_LOG_RECENT_NEUTRAL] = log1p(20 * recent.neutral / recent.n);
    features[FC_AT_BEST_SHARE] = recent.at_best / recent.n;
}
