#include "extract/batch.h"

#include "extract/genprog/instances.h"
#include "extract/genprog/search.h"
#include "extract/kinship.h"
#include "extract/ordered.h"
#include "extract/run.h"

#include <math.h>

/* The trials of one bug. A plain folder may hold those of several. */
typedef struct {
    const FcInstance *instance;
    char *id;
    GPtrArray *logs;
    const FcLog *reference;   /* the first to say what it is a trial of */
    const FcListing *listing; /* of the one folder that holds the logs, or NULL */
} Bug;

/* Instances are found and described this many at a time, so that memory does not grow with them. */
enum { FIRST_ROUND = 128, ROUND = 512 };

/* What a round's first job finds out. */
typedef struct {
    GArray *instances;  /* of the next round */
    FcKinship *kinship; /* NULL until IntroClass is met, or the progress needs a total */
    size_t n_in_all;    /* likewise 0 */
} Ahead;

typedef struct {
    const char *root;
    const FcBatchOptions *options;
    FcInstanceWalk *walk;
    GArray *instances;
    Ahead *ahead;
    FcSink sink;
    FcProgress progress;
    size_t n_done;
} Batch;

static void free_bug(void *data)
{
    Bug *bug = data;
    g_ptr_array_unref(bug->logs);
    g_free(bug->id);
    g_free(bug);
}

static bool may_join(const Bug *bug, const FcLog *log)
{
    if (!bug->reference)
        return true;
    g_autofree char *signature = fc_log_signature(log), *own = fc_log_signature(bug->reference);
    return !signature || g_str_equal(signature, own);
}

/* Takes over `log`. */
static void file_log(GPtrArray *bugs, const FcInstance *instance, FcLog *log, size_t max_trials)
{
    size_t position = 0;

    while (position < bugs->len && !may_join(bugs->pdata[position], log))
        position++;
    if (position == bugs->len) {
        Bug bug = {.instance = instance,
                   .logs = g_ptr_array_new_with_free_func((GDestroyNotify)fc_log_free)};
        g_ptr_array_add(bugs, g_memdup2(&bug, sizeof bug));
    }
    Bug *bug = bugs->pdata[position];
    if (bug->logs->len == max_trials) {
        fc_log_free(log);
        return;
    }
    g_ptr_array_add(bug->logs, log);
    if (!bug->reference && !isnan(log->n_statements))
        bug->reference = log;
}

static char *id_below(const char *id, const FcLog *log)
{
    return g_strconcat(id, "/", fc_base_name(log->path), NULL);
}

static GPtrArray *read_bugs(const FcInstance *instance, size_t max_trials, GPtrArray *failures)
{
    const GArray *trials = instance->trials->trials;
    GPtrArray *bugs = g_ptr_array_new_with_free_func(free_bug);

    for (size_t i = 0; i < trials->len; i++) {
        const FcTrial *trial = &g_array_index(trials, FcTrial, i);
        if (i >= max_trials && bugs->len <= 1 && !isnan(trial->number))
            break; /* further seeds of the one bug */
        GError *error = NULL;
        FcLog *log = fc_log_read(trial->path, FC_WHOLE_LOG, &error);
        if (log)
            file_log(bugs, instance, log, max_trials);
        else
            g_ptr_array_add(failures, error);
    }
    for (size_t i = 0; i < bugs->len; i++) {
        Bug *bug = bugs->pdata[i];
        bug->id =
            bugs->len > 1 ? id_below(instance->id, bug->logs->pdata[0]) : g_strdup(instance->id);
    }
    return bugs;
}

/* Where the folders do not name the program, a lone source file does. */
static char *find_program(const Bug *bug)
{
    if (bug->instance->program || !bug->reference)
        return g_strdup(bug->instance->program ? bug->instance->program : bug->id);
    g_autofree char *name = fc_log_program_name(bug->reference);
    return fc_is_c_name(name) ? g_strndup(name, strlen(name) - 2) : g_strdup(bug->id);
}

static FcRecord *new_row(const Bug *bug, const char *id, FcStatus status, const FcOutcome *outcome,
                         const FcBatchOptions *options)
{
    FcRecord *record = fc_record_new("run");
    g_autofree char *program = find_program(bug);

    fc_json_add_text(record->fields, "id", id);
    fc_json_add_text(record->fields, "status", fc_status_name(status));
    fc_json_add_number(record->fields, "label", outcome->label);
    fc_json_add_text(record->fields, "program", program);
    fc_json_add_text(record->fields, "group", bug->instance->group);
    fc_json_add_text(record->fields, "counts", fc_counting_name(options->counting));
    fc_add_repair_fields(record->fields, outcome, options->limits);
    return record;
}

static void describe(const Bug *bug, const FcLog *log, const FcBatchOptions *options,
                     double features[FC_N_FEATURES], FcDiagnostics *diagnostics)
{
    g_auto(FcEvidence) evidence = fc_evidence_gather_in(
        log, (FcSurroundings){.listing = bug->listing}, options->parser, diagnostics);
    fc_paper_describe(&evidence, options->counting, features, diagnostics);
}

static FcRecord *instance_row(const Bug *bug, bool has_all_trials, const FcBatchOptions *options)
{
    g_autoptr(FcDiagnostics) doubts = fc_diagnostics_new();
    FcOutcome outcome = fc_outcome_of_bug(bug->logs, has_all_trials, options->limits, doubts);
    FcRecord *record = new_row(bug, bug->id, outcome.status, &outcome, options);
    const FcLog *log = fc_choose_trial(bug->logs);
    double features[FC_N_FEATURES];

    fc_add_trial_fields(record->fields, &outcome, bug->logs);
    fc_json_add_number(record->fields, "generation", fc_has_whole_population(log) ? 0 : NAN);
    fc_json_add_text(record->fields, "log", log->path);

    fc_diagnostics_extend(record->diagnostics, log->diagnostics);
    fc_diagnostics_extend(record->diagnostics, doubts);
    describe(bug, log, options, features, record->diagnostics);
    if (fc_has_whole_population(log)) {
        g_autoptr(FcSearch) search = fc_search_new(log);
        fc_search_describe(search, 0, features);
    }
    fc_record_add_run_features(record, features);
    return record;
}

static void add_trial_rows(const Bug *bug, size_t position, const FcBatchOptions *options,
                           GPtrArray *records)
{
    FcLog *log = bug->logs->pdata[position];
    int first = MAX(options->at, 0), end = fc_log_count_moments(log);

    if (first >= end)
        return;
    if (options->at != FC_AT_ALL)
        end = first + 1;

    FcOutcome outcome = fc_outcome_of(&log, 1, options->limits);
    g_autoptr(FcDiagnostics) diagnostics = fc_diagnostics_new();
    g_autoptr(FcSearch) search = fc_search_new(log);
    g_autofree char *id = id_below(bug->id, log);
    double number = fc_trial_number(log->path), features[FC_N_FEATURES];

    fc_diagnostics_extend(diagnostics, log->diagnostics);
    describe(bug, log, options, features, diagnostics);
    for (int generation = first; generation < end; generation++) {
        FcRecord *record = new_row(bug, id, FC_INCOMPLETE, &outcome, options);
        fc_json_add_text(record->fields, "bug", bug->id);
        fc_json_add_number(record->fields, "trial", isnan(number) ? (double)position + 1 : number);
        fc_json_add_number(record->fields, "generation", generation);
        fc_json_add_number(record->fields, "trials_variants_so_far",
                           (double)fc_log_count_variants(log, generation));
        fc_json_add_number(record->fields, "trials_variants", log->fitness->len);
        if (generation == first)
            fc_diagnostics_extend(record->diagnostics, diagnostics);
        fc_search_describe(search, generation, features);
        fc_record_add_run_features(record, features);
        g_ptr_array_add(records, record);
    }
}

static void run_instance(const FcInstance *instance, const FcBatchOptions *options,
                         FcResults *results)
{
    if (!fc_shard_takes(options->shard, instance->id))
        return;
    guint n_failures = results->failures->len;
    g_autoptr(GPtrArray) bugs = read_bugs(instance, options->max_trials, results->failures);
    /* IntroClass has renamed its sources, so each trial must look through its folder. */
    g_auto(FcListing) listing = {0};
    bool is_listed =
        instance->trials->suite && fc_list_folder(instance->trials->folder, &listing, NULL);

    for (size_t i = 0; i < bugs->len; i++) {
        Bug *bug = bugs->pdata[i];
        bug->listing = is_listed ? &listing : NULL;
        if (options->at == FC_AT_UNSET)
            g_ptr_array_add(results->records,
                            instance_row(bug, results->failures->len == n_failures, options));
        for (size_t k = 0; options->at != FC_AT_UNSET && k < bug->logs->len; k++)
            add_trial_rows(bug, k, options, results->records);
    }
}

static bool shares_group(const GArray *instances, size_t position)
{
    const FcInstance *instance = &g_array_index(instances, FcInstance, position);
    return position > 0 && g_str_equal(instance[-1].group, instance->group);
}

/* A round's first job, which has ended before any of its rows is passed on. */
static void look_ahead(const Batch *batch, GPtrArray *failures)
{
    const GArray *instances = batch->instances;
    Ahead *ahead = batch->ahead;
    bool needs_survey = batch->progress.report;

    for (size_t i = 0; i < instances->len; i++)
        needs_survey |= g_array_index(instances, FcInstance, i).trials->suite != NULL;
    if (needs_survey && !ahead->kinship)
        ahead->kinship = fc_kinship_survey(batch->root, &ahead->n_in_all);
    ahead->instances =
        fc_instance_walk_next(batch->walk, instances->len > 0 ? ROUND : FIRST_ROUND, failures);
}

/* Groups are joined only here, so that no job waits for the survey. */
static void pass_row(void *data, const FcRecord *record)
{
    const Batch *batch = data;
    const FcKinship *kinship = batch->ahead->kinship;
    const char *own = fc_json_text(record->fields, "group");
    const char *group = kinship ? fc_kinship_group(kinship, own) : own;

    if (group != own)
        cJSON_ReplaceItemInObjectCaseSensitive(record->fields, "group", fc_json_new_text(group));
    batch->sink.record(batch->sink.data, record);
}

static void pass_failure(void *data, const GError *error)
{
    const Batch *batch = data;
    batch->sink.failure(batch->sink.data, error);
}

/* A student's instances often have one source, so they go to one thread: a second would only wait
 * for the parse. */
static void run_job(size_t index, const void *data, FcResults *results)
{
    const Batch *batch = data;
    const GArray *instances = batch->instances;

    if (index == 0) {
        look_ahead(batch, results->failures);
        return;
    }
    /* The job of a group's first instance does them all. */
    for (size_t i = index - 1; i < instances->len && shares_group(instances, i) == (i >= index);
         i++)
        run_instance(&g_array_index(instances, FcInstance, i), batch->options, results);
}

static void report_round(void *data, size_t done, G_GNUC_UNUSED size_t total)
{
    const Batch *batch = data;
    size_t n_done = batch->n_done + done - 1, n_in_all = batch->ahead->n_in_all;

    fc_progress_report(batch->progress, MIN(n_done, n_in_all), n_in_all);
}

bool fc_batch(const char *root, const FcBatchOptions *options, FcSink sink, FcProgress progress,
              GError **error)
{
    if (!fc_is_folder(root))
        return fc_fail(error, root, 0,
                       "this is not a folder\nGive the folder that holds the runs.");

    g_autoptr(FcInstanceWalk) walk = fc_instance_walk_new(root);
    Ahead ahead = {.instances = g_array_new(false, false, sizeof(FcInstance))};
    Batch batch = {root, options, walk, .ahead = &ahead, .sink = sink, .progress = progress};

    do { /* the first round is empty, and only looks ahead */
        g_autoptr(GArray) instances = ahead.instances;
        batch.instances = instances;
        fc_run_in_order(instances->len + 1, run_job, &batch,
                        (FcSink){pass_row, pass_failure, &batch},
                        (FcProgress){progress.report ? report_round : NULL, &batch});
        batch.n_done += instances->len;
    } while (ahead.instances->len > 0);
    g_array_unref(ahead.instances);
    g_clear_pointer(&ahead.kinship, fc_kinship_free);
    return batch.n_done > 0 ||
           fc_fail(error, root, 0, "there is no GenProg log under this folder\n" FC_HOW_TO_START);
}
