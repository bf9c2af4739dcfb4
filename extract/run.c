#include "extract/run.h"

#include "corpus/number.h"
#include "extract/genprog/search.h"

#include <math.h>

void fc_record_add_run_features(FcRecord *record, const double features[FC_N_FEATURES])
{
    for (size_t i = 0; i < FC_N_FEATURES; i++)
        fc_record_add_feature(record, fc_features[i].name,
                              isfinite(features[i]) ? fc_number_round(features[i]) : NAN);
}

/* -1 if the run has not got that far. */
static int choose_moment(const FcLog *log, int wanted)
{
    int n_moments = fc_log_count_moments(log);

    if (wanted == FC_USUAL_MOMENT)
        wanted = log->status == FC_INCOMPLETE ? n_moments - 1 : 0;
    return wanted < n_moments ? wanted : -1;
}

static double generation_or_null(int generation)
{
    return generation >= 0 ? (double)generation : NAN;
}

static void add_outcome(cJSON *fields, const FcLog *log)
{
    g_autofree char *search = fc_settings_text(log->settings, "--search", NULL);
    g_autofree char *seed = fc_settings_text(log->settings, "--seed", NULL);
    g_autofree char *repair = log->repair.start ? fc_span_copy(log->repair) : NULL;
    double last = generation_or_null(fc_log_last_generation(log));

    fc_json_add_text(fields, "search", search);
    fc_json_add_text(fields, "seed", seed); /* as text: seeds have up to 19 digits */
    fc_json_add_text(fields, "numbering",
                     log->files->len == 0 ? NULL : fc_numbering_name(fc_numbering_of(log)));
    fc_json_add_number(fields, "last_generation", last);
    fc_json_add_number(fields, "seconds", log->seconds);
    fc_json_add_text(fields, "repair", repair);
    fc_json_add_number(fields, "repair_generation", repair ? last : NAN);
    cJSON_AddBoolToObject(fields, "early_repair", fc_log_is_early_repair(log));
}

static void add_population(cJSON *fields, const FcEvidence *evidence)
{
    const FcLog *log = evidence->log;
    if (fc_log_last_generation(log) < 0)
        return;

    cJSON *population = cJSON_AddObjectToObject(fields, "initial_population");
    fc_json_add_number(population, "popsize", fc_settings_number(log->settings, "--popsize", NAN));
    fc_json_add_number(population, "variants_logged", log->members->len);
    cJSON_AddBoolToObject(population, "complete", log->n_generations_done > 0);
    fc_json_add_number(population, "failed_to_compile", evidence->population.n_uncompilable);
    fc_json_add_number(population, "other_edits", evidence->population.n_other_edits);
}

static void add_localisation(cJSON *fields, const FcEvidence *evidence)
{
    const FcIds *ids = evidence->faults.ids;
    cJSON *localisation = cJSON_AddObjectToObject(fields, "localisation");

    fc_json_add_number(localisation, "weighted_path", evidence->log->n_weighted);
    fc_json_add_number(localisation, "heavy", evidence->log->n_heavy);
    cJSON *weights = ids ? cJSON_AddObjectToObject(localisation, "weights")
                         : cJSON_AddNullToObject(localisation, "weights");
    for (size_t i = 0; ids && i < ids->len; i++) {
        char id[16];
        g_snprintf(id, sizeof id, "%d", fc_ids_at(ids, i));
        fc_json_add_number(weights, id, fc_faults_weight(&evidence->faults, fc_ids_at(ids, i)));
    }
}

static void add_mutated(cJSON *fields, const GPtrArray *mutated)
{
    cJSON *list = cJSON_AddArrayToObject(fields, "mutated_functions");

    for (size_t i = 0; i < mutated->len; i++) {
        const FcOwner *owner = mutated->pdata[i];
        cJSON *item = fc_json_push_object(list);
        fc_json_add_text(item, "file", owner->file->name);
        fc_json_add_text(item, "function", owner->name);
        fc_json_add_number(item, "statements", owner->ids->len);
        fc_json_add_number(
            item, "lines",
            owner->written && owner->written->n_lines > 0 ? (double)owner->written->n_lines : NAN);
    }
}

/* What a run that has not started would read. */
static void add_configuration(cJSON *fields, const FcEvidence *evidence)
{
    cJSON_AddItemToObject(fields, "options", fc_settings_to_json(evidence->log->settings));
    cJSON *files = cJSON_AddArrayToObject(fields, "files");

    for (size_t i = 0; i < evidence->files->len; i++)
        cJSON_AddItemToArray(
            files, fc_json_new_text(g_array_index(evidence->files, FcProgramFile, i).expected));
}

static void add_details(cJSON *fields, const FcEvidence *evidence)
{
    add_population(fields, evidence);
    if (!evidence->files)
        return;
    add_localisation(fields, evidence);
    if (evidence->mutated)
        add_mutated(fields, evidence->mutated);
    if (evidence->log->is_configuration)
        add_configuration(fields, evidence);
}

/* With the time that a run has taken, these give its pace. */
static void add_variants(cJSON *fields, const FcLog *log, int moment)
{
    fc_json_add_number(fields, "generation", generation_or_null(moment));
    fc_json_add_number(fields, "trials_variants_so_far",
                       moment >= 0 ? (double)fc_log_count_variants(log, moment) : NAN);
    fc_json_add_number(fields, "trials_variants_logged", log->fitness->len);
}

/* A later row carries generation 0's values too, for a model that knows only that moment. */
static void describe_search(const FcLog *log, int moment, double features[FC_N_FEATURES],
                            FcRecord *record)
{
    g_autoptr(FcSearch) search = fc_search_new(log);

    if (moment > 0) {
        cJSON *initial = cJSON_AddObjectToObject(record->fields, "initial_features");
        fc_search_describe(search, 0, features);
        for (size_t i = FC_BEST_GAIN; i < FC_N_FEATURES; i++)
            fc_json_add_number(initial, fc_features[i].name, fc_number_round(features[i]));
    }
    fc_search_describe(search, moment, features);
    if (isnan(features[FC_BEST_GAIN]))
        fc_diagnose(record->diagnostics, log->path, 1,
                    "the fitness has no known scale, so the `search` features are unknown\n"
                    "They need a log with --pos-tests above 0, and without --single-fitness.");
}

FcRecord *fc_run_record(const FcLog *log, const char *bug, const FcRunOptions *options)
{
    FcRecord *record = fc_record_new("run");
    int moment = choose_moment(log, options->moment);
    g_autofree char *signature = fc_log_signature(log);
    double features[FC_N_FEATURES];

    fc_diagnostics_extend(record->diagnostics, log->diagnostics);
    g_auto(FcEvidence) evidence = fc_evidence_gather(log, options->parser, record->diagnostics);
    fc_paper_describe(&evidence, options->counting, features, record->diagnostics);

    fc_json_add_text(record->fields, "id", log->path);
    fc_json_add_text(record->fields, "status", fc_status_name(log->status));
    fc_json_add_text(record->fields, "bug", bug);
    fc_json_add_text(record->fields, "signature", signature);
    add_variants(record->fields, log, moment);
    fc_json_add_text(record->fields, "counts", fc_counting_name(options->counting));
    add_outcome(record->fields, log);
    add_details(record->fields, &evidence);
    if (moment >= 0)
        describe_search(log, moment, features, record);
    fc_record_add_run_features(record, features);
    return record;
}

GPtrArray *fc_run_moments(const FcLog *log, const FcRecord *run, int n_most)
{
    GPtrArray *records = fc_records_new();
    int end = fc_log_count_moments(log);
    g_autoptr(FcSearch) search = end > 0 ? fc_search_new(log) : NULL;
    double features[FC_N_FEATURES];

    for (size_t i = 0; i < FC_N_FEATURES; i++)
        features[i] = g_array_index(run->features, FcValue, i).value;
    for (int moment = MAX(end - n_most, 0); moment < end; moment++) {
        FcRecord *record = fc_record_new("run");
        fc_json_add_text(record->fields, "id", log->path);
        fc_json_add_number(record->fields, "seconds", fc_json_number(run->fields, "seconds"));
        add_variants(record->fields, log, moment);
        fc_search_describe(search, moment, features);
        fc_record_add_run_features(record, features);
        g_ptr_array_add(records, record);
    }
    return records;
}
