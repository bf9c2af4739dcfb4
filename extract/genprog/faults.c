#include "extract/genprog/faults.h"

#include "corpus/number.h"
#include "extract/genprog/diagnosis.h"
#include "extract/genprog/population.h"
#include "extract/genprog/program.h"
#include "extract/source/file.h"

#include <math.h>

typedef struct {
    const FcLog *log;
    const char *home;
    const FcIds *targets;
    const char *scheme;
    double failing_weight; /* of a statement that only failing tests run */
    double shared_weight;  /* of one that passing tests run too */
    FcDiagnostics *diagnostics;
} Localiser;

static bool scheme_is(const Localiser *localiser, const char *name)
{
    return g_str_equal(localiser->scheme, name);
}

static bool weighs_by_path(const Localiser *localiser)
{
    return scheme_is(localiser, "path") || scheme_is(localiser, "default");
}

static bool uses_fault_file(const Localiser *localiser)
{
    return scheme_is(localiser, "line") || scheme_is(localiser, "weight");
}

/* From 3.1 on, the logged path also holds statements that only passing tests run, at weight 0.
 * The total weight W and the number H of heavy statements then give the count. */
static double count_from_log(const Localiser *localiser)
{
    const FcLog *log = localiser->log;
    double failing = localiser->failing_weight, shared = localiser->shared_weight;
    bool has_zero_weights = log->is_gapped || failing == 0 || shared == 0;

    if (uses_fault_file(localiser) || scheme_is(localiser, "uniform") || !has_zero_weights)
        return log->n_weighted;
    /* W is printed to six digits, which must be enough to tell one statement from the next. */
    if (!weighs_by_path(localiser) || log->total_weight > 1e5 * (shared > 0 ? shared : failing))
        return NAN;
    if (failing > 0 && (shared == failing || shared == 0))
        return round(log->total_weight / failing);
    if (failing >= 1 && shared < 1)
        return log->n_heavy + round((log->total_weight - log->n_heavy * failing) / shared);
    return NAN;
}

static GString *read_named(const Localiser *localiser, const char *option, const char *fallback,
                           char **path)
{
    g_autofree char *name = fc_settings_text(localiser->log->settings, option, fallback);
    *path = fc_find_beside(localiser->log, localiser->home, name);
    return *path ? fc_read_file(*path, NULL) : NULL;
}

/* One id a line, in any order and any number of times. */
static FcIds *read_path(const Localiser *localiser, const char *option, const char *fallback,
                        char **path)
{
    g_autoptr(GString) text = read_named(localiser, option, fallback, path);
    if (!text)
        return NULL;

    g_autoptr(FcIds) ids = fc_ids_new();
    FcLines lines = {.rest = fc_span_of(text)};
    for (FcSpan line; fc_lines_next(&lines, &line);) {
        int id = 0;
        line = fc_span_trim(line);
        if (fc_span_take_int(&line, &id))
            fc_ids_add(ids, id);
        if (line.start < line.end) {
            fc_diagnose(localiser->diagnostics, *path, lines.number,
                        "this is not a statement id, so the path file is not used\n"
                        "Run GenProg again with --regen-paths.");
            return NULL;
        }
    }
    fc_ids_settle(ids);
    return g_steal_pointer(&ids);
}

static bool within_program(const FcLog *log, const FcIds *ids)
{
    if (ids->len == 0 || log->files->len == 0)
        return true;
    return fc_ids_at(ids, 0) >= g_array_index(log->files, FcLoggedFile, 0).first_id &&
           fc_ids_at(ids, ids->len - 1) <=
               g_array_index(log->files, FcLoggedFile, log->files->len - 1).last_id;
}

/* GenProg draws each edit's first operand from the suspicious statements. */
static bool holds_targets(const Localiser *localiser, const FcIds *ids)
{
    const FcLog *log = localiser->log;
    g_autofree char *incoming = fc_settings_text(log->settings, "--incoming-pop", NULL);

    if (incoming || fc_settings_flag(log->settings, "--nested"))
        return true;
    for (size_t i = 0; i < localiser->targets->len; i++)
        if (!fc_ids_contain(ids, fc_ids_at(localiser->targets, i)))
            return false;
    return true;
}

/* Whatever is NaN on either side agrees. */
static bool agrees_with_log(const Localiser *localiser, const FcIds *ids, double count,
                            double weight)
{
    const FcLog *log = localiser->log;
    return !(fabs(count - ids->len) > 0) &&
           !(fabs(weight - log->total_weight) > 1e-5 * log->total_weight) &&
           within_program(log, ids) && holds_targets(localiser, ids);
}

static void report_stale(const Localiser *localiser, const char *path, const char *remedy)
{
    fc_diagnose(localiser->diagnostics, path, 1,
                "stale: its statements are not those that %s:%d counts, so it is not used\n%s",
                localiser->log->path, localiser->log->weights_line, remedy);
}

static GHashTable *new_weights(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static void weigh(GHashTable *weights, int id, double weight)
{
    g_hash_table_insert(weights, GINT_TO_POINTER(id), g_memdup2(&weight, sizeof weight));
}

/* Takes over `weights`, and keeps the statements whose weight is not 0. */
static FcFaults faults_from(GHashTable *weights)
{
    FcFaults faults = {.ids = fc_ids_new(), .weights = weights};
    GHashTableIter entries;
    void *id = NULL, *weight = NULL;

    for (g_hash_table_iter_init(&entries, weights); g_hash_table_iter_next(&entries, &id, &weight);)
        if (!(*(double *)weight <= 0))
            fc_ids_add(faults.ids, GPOINTER_TO_INT(id));
    fc_ids_settle(faults.ids);
    faults.count = faults.ids->len;
    return faults;
}

static FcFaults read_path_files(const Localiser *localiser, double count)
{
    g_autofree char *failing_path = NULL, *passing_path = NULL;
    g_autoptr(FcIds) failing =
        read_path(localiser, "--fault-path", "coverage.path.neg", &failing_path);
    if (!failing)
        return (FcFaults){0};
    g_autoptr(FcIds) passing =
        read_path(localiser, "--fix-path", "coverage.path.pos", &passing_path);
    GHashTable *weights = new_weights();
    double total = 0;

    for (size_t i = 0; i < failing->len; i++) {
        int id = fc_ids_at(failing, i);
        double weight = NAN;
        if (passing && weighs_by_path(localiser))
            weight =
                fc_ids_contain(passing, id) ? localiser->shared_weight : localiser->failing_weight;
        weigh(weights, id, weight);
        total += weight;
    }
    FcFaults faults = faults_from(weights);
    if (faults.count > localiser->log->n_weighted ||
        !agrees_with_log(localiser, faults.ids, count, total)) {
        bool is_failing_sound =
            agrees_with_log(localiser, faults.ids, count, NAN) && !isnan(total) && !isnan(count);
        report_stale(localiser, is_failing_sound ? passing_path : failing_path,
                     "Run GenProg again with --regen-paths.");
        fc_faults_clear(&faults);
    }
    return faults;
}

typedef struct {
    const char *file; /* NULL for any */
    double number;    /* a line, or an id */
    double weight;
} Fault;

static double field_number(const char *field)
{
    double number = NAN;
    return field && fc_number_parse(field, strlen(field), &number) ? number : NAN;
}

/* fault = [file] number [weight], separated by commas or blanks */
static bool parse_fault(char *line, double default_weight, Fault *fault)
{
    char *fields[4] = {0}, *state = NULL;
    size_t n = 0;

    for (char *field = strtok_r(line, ", \t", &state); field && n < 4;
         field = strtok_r(NULL, ", \t", &state))
        fields[n++] = field;
    size_t has_file = n == 3 || (n == 2 && isnan(field_number(fields[0])));

    fault->file = has_file ? fields[0] : NULL;
    fault->number = field_number(fields[has_file]);
    fault->weight = n > has_file + 1 ? field_number(fields[has_file + 1]) : default_weight;
    return n < 4 && fault->number >= 0 && fault->number < G_MAXINT && !isnan(fault->weight);
}

static bool file_matches(const char *own, const char *file)
{
    return !file || g_str_equal(fc_base_name(file), fc_base_name(own)) ||
           g_str_has_suffix(own, file);
}

/* The statements of one file, by line. */
typedef struct {
    const char *name;
    FcIds *lines;
    GHashTable *statements; /* line -> FcIds */
} LineIndex;

static void free_line_index(void *data)
{
    LineIndex *index = data;
    g_array_unref(index->lines);
    g_hash_table_unref(index->statements);
    g_free(index);
}

static GPtrArray *index_lines(const GArray *places)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(free_line_index);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < places->len; i++) {
        const FcPlace *place = &g_array_index(places, FcPlace, i);
        LineIndex *index = g_hash_table_lookup(by_name, place->file);
        if (place->line == 0)
            continue;
        if (!index) {
            index = g_new(LineIndex, 1);
            *index =
                (LineIndex){place->file, fc_ids_new(),
                            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
            g_hash_table_insert(by_name, (void *)place->file, index);
            g_ptr_array_add(files, index);
        }
        if (!g_hash_table_contains(index->statements, GINT_TO_POINTER(place->line))) {
            g_hash_table_insert(index->statements, GINT_TO_POINTER(place->line), fc_ids_new());
            fc_ids_add(index->lines, place->line);
        }
        fc_ids_add(g_hash_table_lookup(index->statements, GINT_TO_POINTER(place->line)), place->id);
    }
    for (size_t i = 0; i < files->len; i++)
        fc_ids_settle(((LineIndex *)files->pdata[i])->lines);
    return files;
}

/* A fault line means every statement on the nearest line that has one, however far away. */
static void weigh_nearest(GHashTable *weights, const GPtrArray *files, const Fault *fault)
{
    g_autoptr(FcIds) nearest = fc_ids_new();
    double least = INFINITY;

    for (size_t i = 0; i < files->len; i++) {
        const LineIndex *index = files->pdata[i];
        size_t after = fc_ids_rank(index->lines, (int)fault->number);
        size_t end = file_matches(index->name, fault->file) ? MIN(after + 1, index->lines->len) : 0;

        for (size_t k = after > 0 ? after - 1 : 0; k < end; k++) {
            int line = fc_ids_at(index->lines, k);
            const FcIds *ids = g_hash_table_lookup(index->statements, GINT_TO_POINTER(line));
            double distance = fabs(line - fault->number);
            if (distance < least)
                g_array_set_size(nearest, 0);
            if (distance <= least)
                g_array_append_vals(nearest, ids->data, ids->len);
            least = fmin(least, distance);
        }
    }
    for (size_t i = 0; i < nearest->len; i++)
        weigh(weights, fc_ids_at(nearest, i), fault->weight);
}

static bool read_weights(const Localiser *localiser, const char *path, const GString *text,
                         const GArray *places, GHashTable *weights)
{
    g_autoptr(GPtrArray) files = scheme_is(localiser, "line") ? index_lines(places) : NULL;
    FcLines lines = {.rest = fc_span_of(text)};

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        g_autofree char *copy = fc_span_copy(fc_span_trim(line));
        Fault fault;
        if (!copy[0])
            continue;
        if (!parse_fault(copy, localiser->failing_weight, &fault)) {
            fc_diagnose(localiser->diagnostics, path, lines.number,
                        "this is not [FILE,]NUMBER[,WEIGHT], so the fault file is not used\n"
                        "Restore the file that the run read.");
            return false;
        }
        if (files)
            weigh_nearest(weights, files, &fault);
        else
            weigh(weights, (int)fault.number, fault.weight);
    }
    return true;
}

static FcFaults read_fault_file(const Localiser *localiser, const GArray *places)
{
    g_autofree char *path = NULL;
    g_autoptr(GString) text = read_named(localiser, "--fault-file", "", &path);
    g_autoptr(GHashTable) weights = new_weights();

    if (!text || (scheme_is(localiser, "line") && !places) ||
        !read_weights(localiser, path, text, places, weights))
        return (FcFaults){0};

    FcFaults faults = faults_from(g_steal_pointer(&weights));
    double n_weightless = g_hash_table_size(faults.weights) - faults.count;
    if (!agrees_with_log(localiser, faults.ids, localiser->log->n_weighted - n_weightless, NAN)) {
        report_stale(localiser, path, "Restore the file that the run read.");
        fc_faults_clear(&faults);
    }
    return faults;
}

static FcFaults suspect_all(const GArray *places)
{
    GHashTable *weights = new_weights();
    for (size_t i = 0; i < places->len; i++)
        weigh(weights, g_array_index(places, FcPlace, i).id, 1);
    return faults_from(weights);
}

FcFaults fc_faults_of(const FcLog *log, const char *home, const FcIds *targets,
                      const GArray *places, FcDiagnostics *diagnostics)
{
    g_autofree char *scheme = fc_settings_text(log->settings, "--fault-scheme", "path");
    Localiser localiser = {log,
                           home,
                           targets,
                           scheme,
                           fc_settings_number(log->settings, "--neg-weight", 1),
                           fc_settings_number(log->settings, "--pos-weight", 0.1),
                           diagnostics};
    double count = count_from_log(&localiser);
    FcFaults faults = {0};

    /* A log that stops before localising leaves nothing to check the files against. */
    if (isnan(log->n_weighted) && !log->is_configuration)
        return (FcFaults){.count = NAN};
    if (uses_fault_file(&localiser))
        faults = read_fault_file(&localiser, places);
    else if (!scheme_is(&localiser, "uniform"))
        faults = read_path_files(&localiser, count);
    else if (places)
        faults = suspect_all(places);
    return faults.ids ? faults : (FcFaults){.count = count};
}

FcFaults fc_faults_diagnosed(const FcLog *log, const char *home, const GPtrArray *trials,
                             double count, FcDiagnostics *diagnostics)
{
    g_autofree char *scheme = fc_settings_text(log->settings, "--fault-scheme", "path");
    g_autofree char *signature = fc_log_signature(log);
    bool applies = g_str_equal(scheme, "path") && !isnan(count) && log->files->len > 0;
    g_autofree char *path = applies ? fc_find_beside(log, home, FC_DIAGNOSIS_NAME) : NULL;
    g_auto(FcDiagnosis) diagnosis = fc_diagnosis_read(path, diagnostics);

    if (!diagnosis.ids)
        return (FcFaults){.count = count};
    fc_add_all_targets(log, diagnosis.ids);
    for (size_t i = 0; trials && i < trials->len; i++) {
        g_autofree char *other = fc_log_signature(trials->pdata[i]);
        if (g_strcmp0(other, signature) == 0)
            fc_add_all_targets(trials->pdata[i], diagnosis.ids);
    }
    fc_ids_settle(diagnosis.ids);
    if (diagnosis.ids->len != count ||
        diagnosis.last_id != g_array_index(log->files, FcLoggedFile, log->files->len - 1).last_id) {
        report_stale(&(Localiser){.log = log, .diagnostics = diagnostics}, path,
                     "Put the run's own coverage.path.neg beside the log.");
        return (FcFaults){.count = count};
    }
    GHashTable *weights = new_weights();
    for (size_t i = 0; i < diagnosis.ids->len; i++)
        weigh(weights, fc_ids_at(diagnosis.ids, i), NAN);
    return faults_from(weights);
}

void fc_faults_clear(FcFaults *faults)
{
    g_clear_pointer(&faults->ids, g_array_unref);
    g_clear_pointer(&faults->weights, g_hash_table_unref);
}

double fc_faults_weight(const FcFaults *faults, int id)
{
    return *(double *)g_hash_table_lookup(faults->weights, GINT_TO_POINTER(id));
}
