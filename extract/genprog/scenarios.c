#include "extract/genprog/scenarios.h"

#include "extract/genprog/diagnosis.h"
#include "extract/genprog/log.h"

#include <stdint.h>
#include <sys/stat.h>

/* Enough for FITNESS/SEED/result/, and little enough to stay out of a test suite's depths. */
enum { MAX_LOG_DEPTH = 3 };

typedef struct {
    FcScenario *scenarios;
    size_t n;
    GHashTable *visited; /* "device:inode" */
    FcSink sink;
} Finder;

FcScenario fc_scenario_new(const char *name, const char *old_name)
{
    return (FcScenario){name, old_name, g_ptr_array_new_with_free_func(g_free), fc_trial_list_new(),
                        NULL};
}

void fc_scenario_clear(FcScenario *scenario)
{
    g_ptr_array_unref(scenario->homes);
    g_array_unref(scenario->logs);
    g_free(scenario->archive);
}

/* Results are often named after the scenario and more, as in gmp-bug-14166-14167-seed3. */
static bool bears(const char *text, const char *name)
{
    const char *match = strcasestr(text, name);
    return match && !g_ascii_isalnum(match[strlen(name)]);
}

static FcScenario *scenario_of(const Finder *finder, const char *text)
{
    if (!strcasestr(text, "-bug-"))
        return NULL;
    for (FcScenario *scenario = finder->scenarios; scenario < finder->scenarios + finder->n;
         scenario++)
        if (bears(text, scenario->name) || bears(text, scenario->old_name))
            return scenario;
    return NULL;
}

static bool is_first_visit(const Finder *finder, const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 ||
           g_hash_table_add(finder->visited, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                             (uintmax_t)status.st_ino));
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = fc_path_in(folder, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Most telling first. BugZoo preprocessed some scenarios again, on another system, when it gave
 * them their new names, so of two copies that say the same, the one with the old name is truer. */
static int rank_home(const char *folder, const FcScenario *scenario)
{
    return 8 * holds(folder, "preprocessed") +
           4 * (holds(folder, FC_DIAGNOSIS_NAME) || holds(folder, "coverage.path.neg")) +
           2 * holds(folder, "configuration-default") + bears(folder, scenario->old_name);
}

static int compare_homes(const void *first, const void *second, void *scenario)
{
    return rank_home(*(char *const *)second, scenario) - rank_home(*(char *const *)first, scenario);
}

static void add_log(FcScenario *scenario, const char *path)
{
    FcTrial trial = {g_strdup(path), fc_trial_number(path)};
    g_array_append_val(scenario->logs, trial);
}

static void add_logs_in(FcScenario *scenario, const char *folder, const FcListing *listing)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)fc_trials_free);

    fc_trials_in(folder, listing, found);
    for (size_t i = 0; i < found->len; i++) {
        const GArray *trials = ((const FcTrials *)found->pdata[i])->trials;
        for (size_t k = 0; k < trials->len; k++)
            add_log(scenario, g_array_index(trials, FcTrial, k).path);
    }
}

/* A file that bears a scenario's name outside its folders. */
static void add_file(FcScenario *scenario, const char *path)
{
    char head[FC_LOG_HEAD_SIZE];

    if (fc_log_is_recognised(fc_read_head(path, head, sizeof head)))
        add_log(scenario, path);
    else if (!scenario->archive && (strstr(path, ".tar") || g_str_has_suffix(path, ".tgz")))
        scenario->archive = g_strdup(path);
}

/* Parts of a scenario that hold no log, such as the program's own tree. */
static bool is_logless(const FcScenario *scenario, const char *name)
{
    static const char *const names[] = {"preprocessed", "fixed", "diffs", "coverage", "sanity",
                                        "bug-info",     "tests", "src",   NULL};
    return g_strv_contains(names, name) || strstr(name, "-root") ||
           (g_str_has_prefix(scenario->name, name) &&
            g_str_has_prefix(scenario->name + strlen(name), "-bug-"));
}

static void walk(const Finder *finder, const char *folder, FcScenario *scenario, int depth);

/* `scenario` is the one whose folder lies `depth` levels above the entry's, if any. */
static void visit(const Finder *finder, const char *folder, const char *name, FcScenario *scenario,
                  int depth)
{
    g_autofree char *path = fc_path_in(folder, name);
    FcScenario *named = scenario_of(finder, name);

    if (!fc_is_folder(path)) {
        if (named && !scenario)
            add_file(named, path);
    } else if (named || !scenario) {
        walk(finder, path, named, 0);
    } else if (depth < MAX_LOG_DEPTH && !is_logless(scenario, name)) {
        walk(finder, path, scenario, depth + 1);
    }
}

static void walk(const Finder *finder, const char *folder, FcScenario *scenario, int depth)
{
    g_autoptr(GError) error = NULL;
    g_auto(FcListing) listing = {0};

    if (!is_first_visit(finder, folder))
        return;
    if (!fc_list_folder(folder, &listing, &error)) {
        finder->sink.failure(finder->sink.data, error);
        return;
    }
    if (scenario)
        add_logs_in(scenario, folder, &listing);
    if (scenario && (rank_home(folder, scenario) > 1 || holds(folder, "problem.json")))
        g_ptr_array_add(scenario->homes, g_strdup(folder));
    for (size_t i = 0; i < listing.folders->len; i++)
        visit(finder, folder, listing.folders->pdata[i], scenario, depth);
    for (size_t i = 0; i < listing.files->len; i++) /* links are among these */
        if (((const char *)listing.files->pdata[i])[0] != '.')
            visit(finder, folder, listing.files->pdata[i], scenario, depth);
}

void fc_find_scenarios(const char *const *roots, FcScenario *scenarios, size_t n, FcSink sink)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Finder finder = {scenarios, n, visited, sink};

    for (; *roots; roots++) {
        g_autofree char *whole = g_canonicalize_filename(*roots, NULL);
        walk(&finder, *roots, scenario_of(&finder, whole), 0);
    }
    for (size_t i = 0; i < n; i++) {
        g_ptr_array_sort_with_data(scenarios[i].homes, compare_homes, &scenarios[i]);
        fc_trial_list_sort(scenarios[i].logs);
    }
}
