#include "extract/paper.h"

#include <math.h>

static GPtrArray *find_mutated(const FcEvidence *evidence, FcDiagnostics *diagnostics)
{
    const FcIds *ids = evidence->population.mutated;
    g_autoptr(GPtrArray) owners = g_ptr_array_new();

    if (evidence->population.has_templates) {
        fc_diagnose(
            diagnostics, evidence->log->path, 0,
            "a template edit does not say which function it changes, so S1 to S9 are unknown\n"
            "Use a model of the `search` features, such as the built-in one.");
        return NULL;
    }
    /* The ids are sorted, and those of two functions never interleave. */
    for (size_t i = 0; i < ids->len; i++) {
        const FcOwner *owner = fc_idmap_owner(evidence->map, fc_ids_at(ids, i));
        if (!owner) {
            fc_diagnose(
                diagnostics, evidence->log->path, evidence->log->statements_line,
                "statement %d is edited but is not in the program, so S1 to S9 are unknown\n"
                "Check that the files beside the log belong to this run.",
                fc_ids_at(ids, i));
            return NULL;
        }
        if (owners->len == 0 || owners->pdata[owners->len - 1] != owner)
            g_ptr_array_add(owners, (void *)owner);
    }
    return g_steal_pointer(&owners);
}

static void warn_of_cache(const FcLog *log, FcDiagnostics *diagnostics)
{
    if (log->cache_line > 0 && log->members->len > 0 &&
        !fc_settings_flag(log->settings, "--no-test-cache"))
        fc_diagnose(diagnostics, log->path, log->cache_line,
                    "GenProg reused an earlier run's cache, so a variant that failed to compile "
                    "there may pass for one that compiles\n"
                    "For exact E features, run it with --no-test-cache.");
}

FcEvidence fc_evidence_gather(const FcLog *log, FcParser *parser, FcDiagnostics *diagnostics)
{
    return fc_evidence_gather_in(log, (FcSurroundings){0}, parser, diagnostics);
}

FcEvidence fc_evidence_gather_in(const FcLog *log, FcSurroundings surroundings, FcParser *parser,
                                 FcDiagnostics *diagnostics)
{
    FcEvidence evidence = {.log = log, .population = fc_population_of(log), .faults.count = NAN};

    if (!parser)
        return evidence;
    warn_of_cache(log, diagnostics);
    evidence.files = fc_program_files(log, surroundings.home, surroundings.listing);
    if (!isnan(log->n_weighted))
        evidence.map = fc_idmap_of_run(log, evidence.files, parser, diagnostics);
    evidence.faults = fc_faults_of(log, surroundings.home, evidence.population.targets,
                                   evidence.map ? evidence.map->places : NULL, diagnostics);
    if (!evidence.faults.ids)
        evidence.faults = fc_faults_diagnosed(log, surroundings.home, surroundings.trials,
                                              evidence.faults.count, diagnostics);
    if (evidence.map && log->members->len > 0)
        evidence.mutated = find_mutated(&evidence, diagnostics);
    return evidence;
}

void fc_evidence_clear(FcEvidence *evidence)
{
    g_clear_pointer(&evidence->mutated, g_ptr_array_unref);
    fc_faults_clear(&evidence->faults);
    g_clear_pointer(&evidence->map, fc_idmap_free);
    g_clear_pointer(&evidence->files, g_array_unref);
    fc_population_clear(&evidence->population);
}

static void describe_inputs(const FcLog *log, double *features)
{
    double failing = fc_settings_number(log->settings, "--neg-tests", NAN);
    double passing = fc_settings_number(log->settings, "--pos-tests", NAN);

    features[FC_IP1] = log->n_statements;
    features[FC_IP2] = failing;
    features[FC_IP3] = passing;
    features[FC_IP4] = failing + passing;
    features[FC_IP5] = failing / (failing + passing);
    features[FC_IP6] = passing / (failing + passing);
}

/* A file or a function, as a possible home of suspicious statements. */
typedef struct {
    double capacity; /* the most that it can hold */
    bool is_known;   /* it holds one that is known */
} Home;

/* How many homes hold a suspicious statement. Without the full set of those, the edited
 * statements give a lower bound, and a home is certain too if the others could not hold them all.
 */
static double count_homes(const FcEvidence *evidence, const FcIds *known, const Home *homes,
                          size_t n_homes, FcFeatureId feature, FcDiagnostics *diagnostics)
{
    double n_suspicious = evidence->faults.count, capacity = 0;
    int at_least = 0, at_most = 0;

    for (size_t i = 0; i < n_homes; i++)
        capacity += homes[i].capacity;
    for (size_t i = 0; i < n_homes; i++) {
        bool is_needed = homes[i].capacity > 0 && capacity - homes[i].capacity < n_suspicious;
        at_least += homes[i].is_known || is_needed;
        at_most += homes[i].is_known || homes[i].capacity > 0;
    }
    if (known->len == n_suspicious || at_least == at_most)
        return at_least;
    fc_diagnose(diagnostics, evidence->log->path, evidence->log->weights_line,
                "%s has only bounds, at least %d and at most %d, so it is unknown\n"
                "Put the run's path files, or its fault file, beside the log.",
                fc_features[feature].name, at_least, at_most);
    return NAN;
}

static bool holds_any(const FcIds *ids, int first, int last)
{
    return fc_ids_rank(ids, first) < fc_ids_rank(ids, last + 1);
}

static double count_files(const FcEvidence *evidence, const FcIds *known,
                          FcDiagnostics *diagnostics)
{
    const GArray *files = evidence->log->files;
    g_autofree Home *homes = g_new(Home, files->len);

    for (size_t i = 0; i < files->len; i++) {
        const FcLoggedFile *file = &g_array_index(files, FcLoggedFile, i);
        homes[i] = (Home){file->last_id - file->first_id + 1,
                          holds_any(known, file->first_id, file->last_id)};
    }
    return files->len > 0 ? count_homes(evidence, known, homes, files->len, FC_L2, diagnostics)
                          : NAN;
}

static double count_functions(const FcEvidence *evidence, const FcIds *known,
                              FcDiagnostics *diagnostics)
{
    const FcIdMap *map = evidence->map;
    g_autofree Home *homes = g_new0(Home, map->owners->len);
    g_autofree char *scheme = fc_settings_text(evidence->log->settings, "--fault-scheme", "path");
    bool must_have_run = g_str_equal(scheme, "path");

    for (size_t i = 0; i < map->owners->len; i++) {
        const FcOwner *owner = fc_idmap_at(map, i);
        bool cannot_run = owner->written && owner->written->is_unused;
        if (owner->ids->len > 0)
            homes[i] = (Home){must_have_run && cannot_run ? 0 : owner->ids->len,
                              holds_any(known, fc_ids_at(owner->ids, 0),
                                        fc_ids_at(owner->ids, owner->ids->len - 1))};
    }
    return count_homes(evidence, known, homes, map->owners->len, FC_L3, diagnostics);
}

static void describe_faults(const FcEvidence *evidence, double *features,
                            FcDiagnostics *diagnostics)
{
    const FcIds *known = evidence->faults.ids ? evidence->faults.ids : evidence->population.targets;

    features[FC_L1] = evidence->faults.count;
    if (!evidence->files || isnan(evidence->log->n_weighted))
        return;
    if (isnan(evidence->faults.count))
        fc_diagnose(
            diagnostics, evidence->log->path, evidence->log->weights_line,
            "with these weights the log does not give L1\nPut the run's path files beside it.");
    features[FC_L2] = count_files(evidence, known, diagnostics);
    if (evidence->map)
        features[FC_L3] = count_functions(evidence, known, diagnostics);
}

static void describe_edits(const FcPopulation *population, double *features)
{
    const int *n = population->n_edits;
    double total = n[0] + n[1] + n[2] + n[3];

    features[FC_E5] = total;
    for (int kind = 0; kind < 4; kind++) {
        features[FC_E1 + kind] = n[kind];
        features[FC_E6 + kind] = total > 0 ? n[kind] / total : 0;
    }
}

static bool count_owner(const FcOwner *owner, FcCounting counting, int counts[FC_N_COUNTS])
{
    const FcFunction *counted =
        counting == FC_COUNTS_LOWERED ? owner->instrumented : owner->written;

    if (counted && !counted->problem)
        memcpy(counts, counted->counts, sizeof counted->counts);
    else if (owner->written)
        fc_shape_count(owner->shape, counts);
    else
        return false;
    return true;
}

static void describe_functions(const GPtrArray *mutated, FcCounting counting, double *features)
{
    double sums[FC_N_COUNTS] = {0};

    for (size_t i = 0; i < mutated->len; i++) {
        int counts[FC_N_COUNTS];
        if (!count_owner(mutated->pdata[i], counting, counts))
            return;
        for (int k = 0; k < FC_N_COUNTS; k++)
            sums[k] += counts[k];
    }
    memcpy(&features[FC_S1], sums, sizeof sums);
}

void fc_paper_describe(const FcEvidence *evidence, FcCounting counting,
                       double features[FC_N_FEATURES], FcDiagnostics *diagnostics)
{
    for (size_t i = 0; i < FC_N_FEATURES; i++)
        features[i] = NAN;
    describe_inputs(evidence->log, features);
    describe_faults(evidence, features, diagnostics);
    if (evidence->log->members->len > 0)
        describe_edits(&evidence->population, features);
    if (evidence->mutated)
        describe_functions(evidence->mutated, counting, features);
}
