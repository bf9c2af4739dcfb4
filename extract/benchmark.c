#include "extract/benchmark.h"

#include "extract/genprog/scenarios.h"
#include "extract/genprog/search.h"
#include "extract/ordered.h"
#include "extract/run.h"
#include "extract/unstarted.h"

#include <math.h>

const FcLackNames fc_lacks[FC_N_LACKS] = {
    [FC_LACKS_SOURCES] = {"sources", "the preprocessed/ sources that GenProg read, and their list"},
    [FC_LACKS_LOG] = {"log", "a GenProg log (repair.debug.SEED) with a whole initial population"},
    [FC_LACKS_PATH] = {"path", "diagnosis.json, or coverage.path.neg with coverage/"},
};

typedef struct {
    const FcTable *manifest;
    FcScenario *scenarios;
    FcLabelSource source;
    const FcBatchOptions *options;
} Benchmark;

typedef struct {
    GPtrArray *trials; /* GenProg's usual search */
    GPtrArray *others; /* these say only what the program and its tests are */
} Logs;

/* What is known of one scenario. */
typedef struct {
    double features[FC_N_FEATURES];
    const FcLog *log; /* that gave them, or NULL */
    bool lacks[FC_N_LACKS];
} Description;

static bool option_holds(const FcLog *log, const char *option, const char *part)
{
    g_autofree char *value = fc_settings_text(log->settings, option, "");
    return value[0] && strstr(value, part);
}

/* A run under configuration-oracle is told where the developers' fix lies, and what it is. */
static bool knows_the_fix(const FcLog *log)
{
    return option_holds(log, "--fault-file", "fault.lines") ||
           option_holds(log, "--fix-file", "fix.lines") || option_holds(log, "--fix-oracle", "") ||
           option_holds(log, "--oracle-genome", "") || option_holds(log, "--program", "fixed-") ||
           option_holds(log, "--program", "fixed/");
}

/* Not AE, TrpAutoRepair, a check of the set-up, or a fork's own fitness function. */
static bool is_usual_search(const FcLog *log)
{
    const double most_in_a_check = 10; /* variants */
    g_autofree char *search = fc_settings_text(log->settings, "--search", "ga");
    double n_generations = fc_settings_number(log->settings, "--generations", 10);
    double size = fc_settings_number(log->settings, "--popsize", 40);

    return g_strv_contains((const char *const[]){"ga", "gp", "genetic", NULL}, search) &&
           n_generations >= 1 && size > 1 && size * (n_generations + 1) > most_in_a_check &&
           !fc_settings_flag(log->settings, "--checkpoints");
}

static Logs read_logs(const FcScenario *scenario, size_t max_trials, GPtrArray *failures)
{
    Logs logs = {g_ptr_array_new_with_free_func((GDestroyNotify)fc_log_free),
                 g_ptr_array_new_with_free_func((GDestroyNotify)fc_log_free)};

    for (size_t i = 0; i < scenario->logs->len && logs.trials->len < max_trials; i++) {
        GError *error = NULL;
        g_autoptr(FcLog) log =
            fc_log_read(g_array_index(scenario->logs, FcTrial, i).path, FC_WHOLE_LOG, &error);
        if (!log)
            g_ptr_array_add(failures, error);
        else if (knows_the_fix(log) || log->text->len == 0)
            continue;
        else if (is_usual_search(log))
            g_ptr_array_add(logs.trials, g_steal_pointer(&log));
        else if (logs.others->len < max_trials && !isnan(log->n_statements))
            g_ptr_array_add(logs.others, g_steal_pointer(&log));
    }
    return logs;
}

static void clear_logs(Logs *logs)
{
    g_ptr_array_unref(logs->trials);
    g_ptr_array_unref(logs->others);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Logs, clear_logs)

/* Of two copies of a scenario, only one may hold the sources that the log was made from. */
static const char *choose_home(const FcScenario *scenario, const FcLog *log, FcParser *parser)
{
    g_autoptr(FcDiagnostics) ignored = fc_diagnostics_new();
    const GPtrArray *homes = scenario->homes;

    for (size_t i = 0; homes->len > 0 && i <= homes->len; i++) {
        const char *home = i < homes->len ? homes->pdata[i] : NULL; /* lastly, beside the log */
        g_autoptr(GArray) files = fc_program_files(log, home, NULL);
        g_autoptr(FcIdMap) map = fc_idmap_of_run(log, files, parser, ignored);
        if (map)
            return home;
    }
    return homes->len > 0 ? homes->pdata[0] : NULL;
}

/* A repair cuts the initial population short, so the counts of a short one tell the outcome. */
static void describe_logged(const FcScenario *scenario, const Logs *logs,
                            const FcBatchOptions *options, Description *description,
                            FcDiagnostics *diagnostics)
{
    const FcLog *log = description->log;
    FcSurroundings surroundings = {choose_home(scenario, log, options->parser),
                                   .trials = logs->trials};
    g_auto(FcEvidence) evidence =
        fc_evidence_gather_in(log, surroundings, options->parser, diagnostics);
    double *features = description->features;

    fc_paper_describe(&evidence, options->counting, features, diagnostics);
    description->lacks[FC_LACKS_LOG] = !is_usual_search(log) || !fc_has_whole_population(log);
    description->lacks[FC_LACKS_SOURCES] =
        !evidence.map || (!description->lacks[FC_LACKS_LOG] && isnan(features[FC_S1]));
    description->lacks[FC_LACKS_PATH] = !evidence.faults.ids && isnan(features[FC_L3]);
    if (description->lacks[FC_LACKS_LOG]) {
        for (int feature = FC_E1; feature <= FC_S9; feature++)
            features[feature] = NAN;
    } else {
        g_autoptr(FcSearch) search = fc_search_new(log);
        fc_search_describe(search, 0, features);
    }
}

static const FcLog *choose_log(const Logs *logs)
{
    const FcLog *trial = logs->trials->len > 0 ? fc_choose_trial(logs->trials) : NULL;

    if (trial && !isnan(trial->n_weighted))
        return trial;
    for (size_t i = 0; i < logs->others->len; i++)
        if (!isnan(((const FcLog *)logs->others->pdata[i])->n_weighted))
            return logs->others->pdata[i];
    return NULL;
}

static Description describe(const Benchmark *benchmark, size_t row, const Logs *logs,
                            FcDiagnostics *diagnostics)
{
    const FcScenario *scenario = &benchmark->scenarios[row];
    Description description = {.log = choose_log(logs)};

    if (description.log) {
        describe_logged(scenario, logs, benchmark->options, &description, diagnostics);
        return description;
    }
    description.lacks[FC_LACKS_SOURCES] =
        !fc_describe_unstarted(scenario->homes->len > 0 ? scenario->homes->pdata[0] : NULL,
                               fc_column_number(fc_table_feature(benchmark->manifest, "IP2"), row),
                               fc_column_number(fc_table_feature(benchmark->manifest, "IP3"), row),
                               benchmark->options->parser, description.features, diagnostics);
    description.lacks[FC_LACKS_LOG] = true;
    description.lacks[FC_LACKS_PATH] = isnan(description.features[FC_L3]);
    return description;
}

static bool depends_on(int feature, FcLack lack)
{
    bool is_located = feature == FC_L2 || feature == FC_L3;

    if (lack == FC_LACKS_SOURCES)
        return feature == FC_IP1 || is_located || (feature >= FC_S1 && feature <= FC_S9);
    return lack == FC_LACKS_PATH ? feature == FC_L1 || is_located : feature >= FC_E1;
}

/* As in "IP1, L3, S1 to S9". */
static char *name_unknown(const double *features, FcLack lack)
{
    GString *names = g_string_new(NULL);

    for (int feature = 0; feature <= FC_S9 + 1; feature++) {
        const char *name = feature == FC_E1   ? "E1 to E9"
                           : feature == FC_S1 ? "S1 to S9"
                           : feature > FC_S9  ? "the features of the search"
                           : feature < FC_E1  ? fc_features[feature].name
                                              : NULL;
        if (name && isnan(features[feature]) && depends_on(feature, lack))
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", name);
    }
    return g_string_free(names, false);
}

static const char *find_cause(FcLack lack, const FcScenario *scenario, const Logs *logs)
{
    if (lack == FC_LACKS_PATH)
        return "nothing places the statements that the failing tests run";
    if (lack == FC_LACKS_SOURCES)
        return scenario->homes->len > 0 ? "its sources are missing, or cannot be used"
               : scenario->archive      ? "its archive has not been unpacked"
                                        : "its folder was not found";
    if (logs->trials->len > 0)
        return "each of its logs ends inside the initial population, or before it";
    return scenario->logs->len > 0
               ? "no log is of GenProg's usual search, run blind to the developers' fix"
               : "it has no log";
}

static void explain_lacks(FcRecord *record, const FcScenario *scenario, const Logs *logs,
                          const Description *description)
{
    g_autoptr(GString) words = g_string_new(NULL);

    for (FcLack lack = 0; lack < FC_N_LACKS; lack++) {
        g_autofree char *names = name_unknown(description->features, lack);
        if (!description->lacks[lack] || !names[0])
            continue;
        g_string_append_printf(words, "%s%s", words->len > 0 ? " " : "", fc_lacks[lack].word);
        fc_diagnose(record->diagnostics, scenario->name, 0, "%s: unknown, since %s\nAdd %s.", names,
                    find_cause(lack, scenario, logs), fc_lacks[lack].files);
    }
    fc_json_add_text(record->fields, "lacks", words->len > 0 ? words->str : NULL);
}

/* Whether repairs left the bug with no whole population, so that its nulls tell its label. */
static bool is_cut_short_by_repairs(const GPtrArray *trials)
{
    return !fc_has_whole_population(fc_choose_trial(trials)) && fc_is_repaired_at_once(trials);
}

/* With the published labels, no other outcome of a log is shown: it is another experiment's. */
static void add_outcome(FcRecord *record, const Benchmark *benchmark, size_t row, const Logs *logs,
                        bool has_all_trials)
{
    double label = fc_column_number(fc_table_field(benchmark->manifest, "label"), row);
    FcLimits limits = benchmark->options->limits;

    fc_json_add_text(record->fields, "label_source",
                     benchmark->source == FC_LABELS_LOGS ? "logs" : "published");
    if (benchmark->source == FC_LABELS_PUBLISHED) {
        fc_json_add_text(record->fields, "status",
                         fc_status_name(label == 1 ? FC_REPAIRED : FC_NOT_REPAIRED));
        fc_json_add_number(record->fields, "label", label);
        cJSON_AddItemToObject(record->fields, "early_repair",
                              logs->trials->len > 0
                                  ? cJSON_CreateBool(is_cut_short_by_repairs(logs->trials))
                                  : cJSON_CreateNull());
        return;
    }
    FcOutcome outcome =
        fc_outcome_of_bug(logs->trials, has_all_trials, limits, record->diagnostics);
    fc_json_add_text(record->fields, "status",
                     logs->trials->len > 0 ? fc_status_name(outcome.status) : NULL);
    fc_json_add_number(record->fields, "label", outcome.label);
    fc_add_repair_fields(record->fields, &outcome, limits);
    fc_add_trial_fields(record->fields, &outcome, logs->trials);
}

static void copy_field(FcRecord *record, const FcTable *manifest, size_t row, const char *name)
{
    fc_json_add_text(record->fields, name, fc_column_text(fc_table_field(manifest, name), row));
}

static void run_scenario(size_t row, const void *data, FcResults *results)
{
    const Benchmark *benchmark = data;
    const FcScenario *scenario = &benchmark->scenarios[row];

    if (!fc_shard_takes(benchmark->options->shard, scenario->name))
        return;
    g_auto(Logs) logs = read_logs(scenario, benchmark->options->max_trials, results->failures);
    FcRecord *record = fc_record_new("run");
    Description description = describe(benchmark, row, &logs, record->diagnostics);

    copy_field(record, benchmark->manifest, row, "id");
    copy_field(record, benchmark->manifest, row, "id_2012");
    copy_field(record, benchmark->manifest, row, "program");
    copy_field(record, benchmark->manifest, row, "group");
    add_outcome(record, benchmark, row, &logs, results->failures->len == 0);
    fc_json_add_text(record->fields, "counts", fc_counting_name(benchmark->options->counting));
    fc_json_add_text(record->fields, "log", description.log ? description.log->path : NULL);
    explain_lacks(record, scenario, &logs, &description);
    fc_record_add_run_features(record, description.features);
    g_ptr_array_add(results->records, record);
}

bool fc_benchmark(const char *const *roots, const FcTable *manifest, FcLabelSource source,
                  const FcBatchOptions *options, FcSink sink, FcProgress progress, GError **error)
{
    g_autoptr(GArray) scenarios = g_array_new(false, false, sizeof(FcScenario));

    for (const char *const *root = roots; *root; root++)
        if (!fc_is_folder(*root))
            return fc_fail(error, *root, 0,
                           "this is not a folder\nGive the folder that holds the scenarios.");
    g_array_set_clear_func(scenarios, (GDestroyNotify)fc_scenario_clear);
    for (size_t row = 0; row < manifest->n_rows; row++) {
        FcScenario scenario =
            fc_scenario_new(fc_column_text(fc_table_field(manifest, "id"), row),
                            fc_column_text(fc_table_field(manifest, "id_2012"), row));
        g_array_append_val(scenarios, scenario);
    }
    Benchmark benchmark = {manifest, &g_array_index(scenarios, FcScenario, 0), source, options};
    fc_find_scenarios(roots, benchmark.scenarios, scenarios->len, sink);
    fc_run_in_order(scenarios->len, run_scenario, &benchmark, sink, progress);
    return true;
}
