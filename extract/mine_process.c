#include "extract/mine_process.h"

#include "corpus/features_history.h"
#include "corpus/number.h"

#include <math.h>

typedef struct {
    const FcLink *link;
    guint32 author;
} Edit;

struct FcWindow {
    guint32 n_files;
    GArray **edits; /* of each file, by author; NULL if it has none */
    double change_set_max, change_set_avg;
};

static void add_edits(FcWindow *window, const FcHistory *history, const FcCommit *commit)
{
    for (guint32 i = 0; i < commit->n_versions && commit->n_parents <= 1; i++) {
        const FcVersion *version = &history->versions[commit->first_version + i];
        Edit edit = {fc_version_edit(history, version), commit->author};
        if (!edit.link)
            continue;
        if (!window->edits[version->file])
            window->edits[version->file] = g_array_new(false, false, sizeof(Edit));
        g_array_append_val(window->edits[version->file], edit);
    }
}

static int by_author(const void *first, const void *second)
{
    guint32 a = ((const Edit *)first)->author, b = ((const Edit *)second)->author;
    return (a > b) - (a < b);
}

FcWindow *fc_window_new(const FcHistory *history, const guint32 *arrivals, guint32 release)
{
    FcWindow window = {history->n_files, .edits = g_new0(GArray *, history->n_files)};
    double n_commits = 0, n_files = 0;

    for (size_t i = 0; i < history->n_commits; i++) {
        if (arrivals[i] != release)
            continue;
        n_commits++;
        n_files += history->commits[i].n_files;
        window.change_set_max = MAX(window.change_set_max, history->commits[i].n_files);
        add_edits(&window, history, &history->commits[i]);
    }
    window.change_set_avg = nearbyint(n_files / n_commits);
    for (size_t i = 0; i < window.n_files; i++)
        if (window.edits[i])
            g_array_sort(window.edits[i], by_author);
    return g_memdup2(&window, sizeof window);
}

void fc_window_free(FcWindow *window)
{
    for (size_t i = 0; i < window->n_files; i++)
        g_clear_pointer(&window->edits[i], g_array_unref);
    g_free(window->edits);
    g_free(window);
}

/* Keeps a sum, a maximum and a mean up to date with their `n`th value. Halves round to even. */
static void tally(double *three, double value, size_t n)
{
    three[0] += value;
    three[1] = n == 1 ? value : MAX(three[1], value);
    three[2] = nearbyint(three[0] / (double)n) + 0.0;
}

static void count_lines(const Edit *edits, size_t n, double *values)
{
    g_autofree double *hunks = g_new(double, n);

    for (size_t i = 0, n_changes = 0; i < n; i++) {
        const FcLink *link = edits[i].link;
        tally(&values[FC_ADDITIONS], link->added, i + 1);
        tally(&values[FC_DELETIONS], link->deleted, i + 1);
        if (link->from != FC_NONE)
            tally(&values[FC_CHURN], (double)link->added - link->deleted, ++n_changes);
        hunks[i] = link->n_hunks;
    }
    qsort(hunks, n, sizeof *hunks, fc_number_compare);
    values[FC_HUNKS_MEDIAN] = (hunks[(n - 1) / 2] + hunks[n / 2]) / 2;
    values[FC_COMMITS] = (double)n;
}

static void count_authors(const Edit *edits, size_t n, double *values)
{
    double all = values[FC_ADDITIONS] + values[FC_DELETIONS], own = 0, most = 0;

    for (size_t i = 0; i < n; i++) {
        own += (double)edits[i].link->added + edits[i].link->deleted;
        if (i + 1 < n && edits[i + 1].author == edits[i].author)
            continue;
        values[FC_CONTRIBUTORS]++;
        values[FC_MINOR_CONTRIBUTORS] += 20 * own < all;
        most = MAX(most, own);
        own = 0;
    }
    values[FC_TOP_CONTRIBUTOR] = all > 0 ? nearbyint(10000 * most / all) / 100 : 0;
}

void fc_window_add_features(const FcWindow *window, guint32 file, FcRecord *record)
{
    const GArray *edits = window->edits[file];
    double values[FC_N_PROCESS_FEATURES] = {
        [FC_CHANGE_SET_MAX] = window->change_set_max,
        [FC_CHANGE_SET_AVG] = window->change_set_avg,
    };

    if (edits) {
        count_lines(&g_array_index(edits, Edit, 0), edits->len, values);
        count_authors(&g_array_index(edits, Edit, 0), edits->len, values);
    }
    for (size_t i = 0; i < FC_N_PROCESS_FEATURES; i++)
        fc_record_add_feature(record, fc_process_features[i].name, values[i]);
}
