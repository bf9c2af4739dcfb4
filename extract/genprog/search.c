/* GenProg gives 1 for each passing test that a variant keeps, and shares `--negative-test-weight`
 * times their total among the failing tests. The features undo that scale, so that they mean the
 * same for any test suite and settings. */
#include "extract/genprog/search.h"

#include "extract/genprog/edit.h"
#include "extract/source/ids.h"

#include <math.h>

typedef struct {
    double n, better, neutral, zero;
} Tally;

struct FcSearch {
    const FcLog *log;
    double original; /* its fitness */
    double headroom; /* what all the failing tests are worth; NaN if fitness has no known scale */
    double repair;   /* a repair's fitness */

    Tally initial, recent;
    double n_uncompilable, n_distinct, n_improving_sites;

    int generation; /* the last one taken in */
    int last_gain;
    double best;
    GHashTable *levels; /* of pointers into the log's fitness */
    int n_improving_levels;
};

static double *fitness_at(const FcLog *log, size_t position)
{
    return &g_array_index(log->fitness, double, position);
}

static bool is_original(const FcLog *log, size_t position)
{
    return position < log->members->len &&
           fc_span_is(g_array_index(log->members, FcMember, position).name, "original");
}

static size_t generation_end(const FcLog *log, int generation)
{
    return generation < fc_log_last_generation(log)
               ? g_array_index(log->generation_starts, guint, generation + 1)
               : log->fitness->len;
}

static int count_members_at(const FcLog *log, double fitness)
{
    int n = 0;
    for (size_t i = 0; i < log->members->len; i++)
        n += *fitness_at(log, i) == fitness;
    return n;
}

/* The original should score `nominal`, one for each passing test that is run. Its own line can be
 * a fluke, even 0, so that is believed only if the population bears it out. */
static double find_original(const FcLog *log, double nominal)
{
    for (size_t i = 0; i < log->members->len; i++) {
        double logged = *fitness_at(log, i);
        if (is_original(log, i))
            return logged > 0 && count_members_at(log, logged) > count_members_at(log, nominal)
                       ? logged
                       : nominal;
    }
    return nominal;
}

static void find_scale(FcSearch *search)
{
    const FcLog *log = search->log;
    double passing = fc_settings_number(log->settings, "--pos-tests", NAN);
    double sample = fc_settings_number(log->settings, "--sample", 1);

    search->headroom = passing * fc_settings_number(log->settings, "--negative-test-weight", 2);
    if (search->headroom <= 0 || fc_settings_flag(log->settings, "--single-fitness"))
        search->headroom = NAN;
    search->repair = passing + search->headroom;

    search->original = find_original(log, fmax(floor(passing * fmin(sample, 1)), 1));
}

static void read_members(FcSearch *search)
{
    const FcLog *log = search->log;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(FcIds) sites = fc_ids_new();

    for (size_t i = 0; i < log->members->len; i++) {
        FcMember member = g_array_index(log->members, FcMember, i);
        if (is_original(log, i))
            continue;
        search->n_uncompilable += !member.compiles;
        g_hash_table_add(names, fc_span_copy(member.name));
        for (FcEdit edit;
             *fitness_at(log, i) > search->original && fc_edit_take(&member.name, &edit);)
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
        .generation = -1,
        .levels = g_hash_table_new(g_double_hash, g_double_equal),
    };
    find_scale(search);
    search->best = search->original;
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

    for (size_t i = start, end = generation_end(log, generation); i < end; i++) {
        double *fitness = fitness_at(log, i);
        if (g_hash_table_add(search->levels, fitness))
            search->n_improving_levels += *fitness > search->original;
        if (*fitness > search->best) {
            search->best = *fitness;
            search->last_gain = generation;
        }
        if (is_original(log, i))
            continue;
        tally.n++;
        tally.better += *fitness > search->original;
        tally.neutral += *fitness == search->original;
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
    double tried = (double)generation_end(search->log, search->generation);

    if (max_variants > 0)
        left = fmin(left, (max_variants - tried) / (tried / (search->generation + 1)));
    return left < 0 ? 0 : left;
}

void fc_search_describe(FcSearch *search, int generation, double features[FC_N_FEATURES])
{
    if (isnan(search->headroom))
        return;
    while (search->generation < generation)
        take_next_generation(search);

    /* Under --sample, a variant that passes its sample runs the other tests too, and can pass the
     * headroom without being a repair. It is then scored against a repair's whole fitness. */
    double gain = (search->best - search->original) / search->headroom;
    if (gain >= 1)
        gain = fmin(search->best / search->repair, 1);
    double failing = fc_settings_number(search->log->settings, "--neg-tests", NAN);
    Tally initial = search->initial, recent = search->recent;

    features[FC_BEST_GAIN] = gain;
    features[FC_IMPROVED] = search->best > search->original;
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
}
