#include "extract/genprog/trials.h"

#include "corpus/number.h"
#include "extract/genprog/log.h"

#include <math.h>

static void clear_trial(void *trial)
{
    g_free(((FcTrial *)trial)->path);
}

GArray *fc_trial_list_new(void)
{
    GArray *list = g_array_new(false, false, sizeof(FcTrial));
    g_array_set_clear_func(list, clear_trial);
    return list;
}

static int compare_trials(const void *first, const void *second)
{
    double a = ((const FcTrial *)first)->number, b = ((const FcTrial *)second)->number;
    return isnan(a) || isnan(b) ? (isnan(a) != 0) - (isnan(b) != 0) : fc_number_compare(&a, &b);
}

void fc_trial_list_sort(GArray *list)
{
    g_array_sort(list, compare_trials);
}

static FcTrials *new_trials(const char *folder, const char *suite)
{
    FcTrials trials = {g_strdup(folder), g_strdup(suite), fc_trial_list_new()};
    return g_memdup2(&trials, sizeof trials);
}

void fc_trials_free(FcTrials *trials)
{
    g_array_unref(trials->trials);
    g_free(trials->suite);
    g_free(trials->folder);
    g_free(trials);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcTrials, fc_trials_free)

static double leading_number(const char *text)
{
    return g_ascii_isdigit(*text) ? (double)g_ascii_strtoull(text, NULL, 10) : NAN;
}

/* "repair.debug." seed [ending]. A compressed log is found so that it can be reported. */
static double genprog_seed(const char *name)
{
    FcSpan rest = fc_span_of_string(name);
    if (!fc_span_skip(&rest, "repair.debug."))
        return NAN;
    const char *ending = rest.start + strspn(rest.start, "0123456789");
    bool is_log = !*ending || g_str_equal(ending, ".txt") || fc_is_compressed_ending(ending);
    return is_log ? leading_number(rest.start) : NAN;
}

/* ("gp" | "trp" | "ae") "-" ("bb" | "wb") "-" trial ".log". Sets the span before the trial. */
static double introclass_trial(const char *name, FcSpan *suite)
{
    FcSpan rest = fc_span_of_string(name);
    bool is_genprog = fc_span_skip(&rest, "gp-");
    int trial = 0;

    suite->start = rest.start;
    if (!is_genprog && !fc_span_skip(&rest, "trp-") && !fc_span_skip(&rest, "ae-"))
        return NAN;
    if (!fc_span_skip(&rest, "bb-") && !fc_span_skip(&rest, "wb-"))
        return NAN;
    suite->end = rest.start - 1;
    return fc_span_take_int(&rest, &trial) && fc_span_is(rest, ".log") ? (double)trial : NAN;
}

double fc_trial_number(const char *path)
{
    const char *name = fc_base_name(path);
    FcSpan suite;
    return fmax(genprog_seed(name), introclass_trial(name, &suite)); /* fmax skips a NaN */
}

static void add_trial(FcTrials *trials, const char *folder, const char *name, double number)
{
    FcTrial trial = {fc_path_in(folder, name), number};
    g_array_append_val(trials->trials, trial);
}

static void add_genprog_logs(FcTrials *trials, const char *folder, const FcListing *listing)
{
    for (size_t i = 0; i < listing->files->len; i++) {
        double seed = genprog_seed(listing->files->pdata[i]);
        if (!isnan(seed))
            add_trial(trials, folder, listing->files->pdata[i], seed);
    }
}

/* The listing is sorted, so the logs of a suite are neighbours. */
static bool add_introclass_logs(const char *folder, const FcListing *listing, GPtrArray *found)
{
    FcTrials *trials = NULL;

    for (size_t i = 0; i < listing->files->len; i++) {
        FcSpan suite = {0};
        double number = introclass_trial(listing->files->pdata[i], &suite);
        if (isnan(number))
            continue;
        if (!trials || !fc_span_is(suite, trials->suite)) {
            g_autofree char *name = fc_span_copy(suite);
            trials = new_trials(folder, name);
            g_ptr_array_add(found, trials);
        }
        add_trial(trials, folder, listing->files->pdata[i], number);
    }
    return trials != NULL;
}

static bool starts_like(const char *folder, const char *name, bool (*is_recognised)(FcSpan))
{
    char head[FC_LOG_HEAD_SIZE];
    g_autofree char *path = fc_path_in(folder, name);
    return is_recognised(fc_read_head(path, head, sizeof head));
}

static void add_other_logs(FcTrials *trials, const char *folder, const FcListing *listing)
{
    for (size_t i = 0; i < listing->files->len; i++) {
        if (starts_like(folder, listing->files->pdata[i], fc_log_is_recognised))
            add_trial(trials, folder, listing->files->pdata[i], NAN);
    }
}

void fc_trials_in(const char *folder, const FcListing *listing, GPtrArray *found)
{
    g_autoptr(FcTrials) trials = new_trials(folder, NULL);

    add_genprog_logs(trials, folder, listing);
    if (!add_introclass_logs(folder, listing, found) && trials->trials->len == 0)
        add_other_logs(trials, folder, listing);
    if (trials->trials->len > 0)
        g_ptr_array_add(found, g_steal_pointer(&trials));
}

/* "7", "seed7" or "seed-7" */
static double folder_seed(const char *name)
{
    if (g_ascii_strncasecmp(name, "seed", 4) == 0)
        name += 4 + strspn(name + 4, "-_.");
    return name[strspn(name, "0123456789")] ? NAN : leading_number(name);
}

/* Adds the logs in a seed's folder or, failing that, one level further down. */
static void add_seed_logs(FcTrials *trials, const char *parent, const char *name, bool may_descend)
{
    g_autofree char *folder = fc_path_in(parent, name);
    g_auto(FcListing) listing = {0};
    guint before = trials->trials->len;

    if (!fc_list_folder(folder, &listing, NULL))
        return;
    add_genprog_logs(trials, folder, &listing);
    may_descend &= trials->trials->len == before;
    for (size_t i = 0; may_descend && i < listing.folders->len; i++)
        add_seed_logs(trials, folder, listing.folders->pdata[i], false);
}

/* A seed's folder with no log under GenProg's name may hold its captured output. */
static void add_captured_seed(FcTrials *trials, const char *parent, const char *name)
{
    g_autofree char *folder = fc_path_in(parent, name);
    g_auto(FcListing) listing = {0};
    guint before = trials->trials->len;

    if (fc_list_folder(folder, &listing, NULL))
        add_other_logs(trials, folder, &listing);
    for (size_t i = before; i < trials->trials->len; i++)
        g_array_index(trials->trials, FcTrial, i).number = folder_seed(name);
}

static bool has_seed(const FcTrials *trials, guint first, double seed)
{
    for (size_t i = first; i < trials->trials->len; i++)
        if (g_array_index(trials->trials, FcTrial, i).number == seed)
            return true;
    return false;
}

bool fc_trials_in_seed_folders(const char *folder, const FcListing *listing, GPtrArray *found)
{
    g_autoptr(FcTrials) trials = new_trials(folder, NULL);
    g_autoptr(GPtrArray) logless = g_ptr_array_new();

    for (size_t i = 0; i < listing->folders->len; i++) {
        char *name = listing->folders->pdata[i];
        guint before = trials->trials->len;
        if (isnan(folder_seed(name)))
            continue;
        add_seed_logs(trials, folder, name, true);
        if (trials->trials->len == before)
            g_ptr_array_add(logless, name);
        else if (!has_seed(trials, before, folder_seed(name)))
            return false; /* the numbers are not seeds */
    }
    if (trials->trials->len == 0)
        return false;
    for (size_t i = 0; i < logless->len; i++)
        add_captured_seed(trials, folder, logless->pdata[i]);
    fc_trial_list_sort(trials->trials);
    g_ptr_array_add(found, g_steal_pointer(&trials));
    return true;
}

bool fc_trials_lie_in(const FcTrials *trials, const char *folder)
{
    for (size_t i = 0; i < trials->trials->len; i++) {
        const char *path = g_array_index(trials->trials, FcTrial, i).path;
        if (g_str_has_prefix(path, folder) && path[strlen(folder)] == '/')
            return true;
    }
    return false;
}

bool fc_is_configuration(FcSpan head)
{
    FcLines lines = {.rest = head};
    bool has_program = false;

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        FcSpan word = fc_span_take_word(&line);
        if (word.start < word.end && *word.start != '-' && *word.start != '#')
            return false;
        has_program |= fc_span_is(word, "--program");
    }
    return has_program && !fc_log_is_recognised(head);
}

char *fc_find_configuration(const char *folder, const FcListing *listing)
{
    for (size_t i = 0; i < listing->files->len; i++)
        if (starts_like(folder, listing->files->pdata[i], fc_is_configuration))
            return fc_path_in(folder, listing->files->pdata[i]);
    return NULL;
}
