#include "extract/mine_periods.h"

#include "corpus/number.h"
#include "extract/ansible/rows.h"
#include "extract/git/blob.h"
#include "extract/git/parallel.h"
#include "extract/mine_activity.h"
#include "extract/source/code_lines.h"
#include "extract/source/digest.h"
#include "extract/source/file.h"

#include <math.h>

#define USUAL_SECONDS (180 * 86400.0)

typedef struct {
    guint32 start, end; /* steps: it holds those after the first, up to the second */
    GArray *versions;   /* that have rows, at its start */
} Period;

FcSpacing fc_usual_period(const FcMine *mine)
{
    g_auto(FcTimeline) timeline = fc_timeline_of(mine);
    g_autofree double *ages = fc_timeline_ages(&timeline, timeline.steps->len - 1);

    return ages[0] >= 3 * USUAL_SECONDS
               ? (FcSpacing){.seconds = USUAL_SECONDS}
               : (FcSpacing){.n_commits = (int)MAX(mine->history->n_commits / 6, 1)};
}

/* The last period to end by step `now`, if half a period of history came before it. */
static bool find_period(const FcTimeline *timeline, FcSpacing spacing, guint32 now, Period *period)
{
    g_autofree double *ages = fc_timeline_ages(timeline, now);
    double length = spacing.seconds > 0 ? spacing.seconds : spacing.n_commits;
    guint32 start = now;

    for (size_t step = 0; step <= now && spacing.n_commits > 0; step++)
        ages[step] = timeline->n_commits[now] - timeline->n_commits[step];
    while (start > 0 && ages[start] < length)
        start--;
    *period = (Period){start, start, NULL};
    while (period->end < now && ages[start] - ages[period->end + 1] <= length)
        period->end++;
    return ages[0] - ages[start] >= length / 2;
}

static void clear_period(void *period)
{
    g_array_unref(((Period *)period)->versions);
}

/* Only its content tells Ansible from other YAML. */
static GArray *files_with_rows(const FcMine *mine, FcLibrary *ansible, guint32 commit,
                               GError **error)
{
    g_autoptr(GArray) covered = fc_mine_files(mine, commit);
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(guint32));
    g_autoptr(GPtrArray) paths = NULL;
    size_t next = 0;

    for (size_t i = 0; i < covered->len; i++) {
        guint32 version = g_array_index(covered, guint32, i);
        const char *path = mine->history->versions[version].path + strlen(mine->ansible_top);
        if (fc_is_c_or_header(path)) {
            g_array_append_val(kept, version);
            continue;
        }
        if (!paths) {
            g_autoptr(FcTree) tree = fc_mine_tree(mine, commit, mine->ansible_top, error);
            if (!tree)
                return NULL;
            paths = fc_ansible_paths(ansible, tree);
        }
        while (next < paths->len && strcmp(paths->pdata[next], path) < 0)
            next++;
        if (next < paths->len && g_str_equal(paths->pdata[next], path))
            g_array_append_val(kept, version);
    }
    return g_steal_pointer(&kept);
}

static GArray *find_periods(const FcTimeline *timeline, FcSpacing spacing, GError **error)
{
    g_autoptr(FcLibrary) ansible = fc_library_new();
    g_autoptr(GArray) periods = g_array_new(false, false, sizeof(Period));
    Period period = {timeline->steps->len - 1, timeline->steps->len - 1, NULL};

    g_array_set_clear_func(periods, clear_period);
    do {
        guint32 commit = g_array_index(timeline->steps, guint32, period.start);
        period.versions = files_with_rows(timeline->mine, ansible, commit, error);
        if (!period.versions)
            return NULL;
        g_array_append_val(periods, period);
    } while (period.versions->len > 0 && periods->len <= FC_MAX_PERIODS &&
             find_period(timeline, spacing, period.start, &period));
    return g_steal_pointer(&periods);
}

typedef struct {
    const FcMine *mine;
    GArray *versions; /* each once */
    guint32 *n_words; /* by version */
} Reader;

/* Words are told apart by their digests. */
static guint32 count_words(const char *path, FcSpan text)
{
    FcCodeLines lines = fc_code_lines(path, text);
    g_autoptr(GHashTable) words = g_hash_table_new(NULL, NULL);

    for (FcSpan line; fc_code_lines_next(&lines, &line);)
        for (FcSpan word = line; word.start < line.end; word.start = word.end) {
            while (word.start < line.end && !fc_is_word_part(*word.start))
                word.start++;
            for (word.end = word.start; word.end < line.end && fc_is_word_part(*word.end);)
                word.end++;
            if (word.end > word.start)
                g_hash_table_add(words, GSIZE_TO_POINTER(fc_digest_of(word).low));
        }
    return g_hash_table_size(words);
}

static bool read_run(git_repository *repository, size_t first, size_t end, void *data,
                     GError **error)
{
    const Reader *reader = data;

    for (size_t i = first; i < end; i++) {
        guint32 version = g_array_index(reader->versions, guint32, i);
        const char *path = fc_mine_path(reader->mine, version);
        FcSpan text;
        g_autoptr(git_blob) blob = fc_blob_read(
            repository, &reader->mine->history->versions[version].blob, path, &text, error);
        if (!blob)
            return false;
        reader->n_words[version] = count_words(path, text);
    }
    return true;
}

/* Reads each version once. */
static guint32 *read_files(const FcMine *mine, const GArray *periods, FcProgress progress,
                           GError **error)
{
    g_autoptr(GArray) versions = g_array_new(false, false, sizeof(guint32));
    g_autofree guint32 *n_words = fc_nones_new(mine->history->n_versions);

    for (size_t i = 0; i < periods->len; i++) {
        const GArray *held = g_array_index(periods, Period, i).versions;
        for (size_t k = 0; k < held->len; k++) {
            guint32 version = g_array_index(held, guint32, k);
            if (n_words[version] == FC_NONE)
                g_array_append_val(versions, version);
            n_words[version] = 0;
        }
    }
    if (!fc_git_run(mine->repository, versions->len, read_run, &(Reader){mine, versions, n_words},
                    progress, error))
        return NULL;
    return g_steal_pointer(&n_words);
}

/* By the number of each file. */
static bool *find_fixed(const FcTimeline *timeline, const Period *period)
{
    const FcHistory *history = timeline->mine->history;
    bool *is_fixed = g_new0(bool, history->n_files);

    for (size_t i = 0; i < history->n_versions; i++) {
        const FcVersion *version = &history->versions[i];
        guint32 step = timeline->arrivals[version->commit];
        if (step > period->start && step <= period->end && fc_version_is_fix(history, version))
            is_fixed[version->file] = true;
    }
    return is_fixed;
}

/* A period counts as a release, so that `evaluate` and `train` walk forward through them. */
static void add_label(cJSON *fields, guint32 release, double label)
{
    fc_json_add_number(fields, "release", release);
    fc_json_add_number(fields, "label", label);
    fc_json_add_number(fields, "known_release", label == 1 ? release + 1.0 : NAN);
}

static void add_rows(GPtrArray *rows, const FcTimeline *timeline, const GArray *periods,
                     guint32 number, const guint32 *n_words)
{
    const Period *period = &g_array_index(periods, Period, number);
    const FcMine *mine = timeline->mine;
    g_autofree FcActivity *activity = fc_activity_at(timeline, period->start, period->versions);
    g_autofree bool *is_fixed = find_fixed(timeline, period);

    for (size_t i = 0; i < period->versions->len; i++) {
        guint32 index = g_array_index(period->versions, guint32, i);
        const FcVersion *version = &mine->history->versions[index];
        FcRecord *row = fc_record_new(fc_is_c_or_header(version->path) ? "file" : "ansible");
        double *values = activity[version->file].values;
        g_autofree char *id =
            g_strdup_printf("%s@-%u:%s", mine->program, number, fc_mine_path(mine, index));

        fc_json_add_text(row->fields, "id", id);
        fc_json_add_text(row->fields, "program", mine->program);
        fc_json_add_number(row->fields, "period", number);
        fc_mine_add_commit(mine, g_array_index(timeline->steps, guint32, period->start), row);
        fc_json_add_text(row->fields, "file", fc_mine_path(mine, index));
        add_label(row->fields, periods->len - number,
                  number == 0 ? NAN : (double)is_fixed[version->file]);
        fc_record_add_feature(row, "lines", version->n_lines);
        values[FC_IN_VARS] =
            g_str_has_prefix(version->path, "vars/") || strstr(version->path, "/vars/");
        values[FC_VOCABULARY] = log1p(n_words[index]);
        for (size_t k = 0; k < FC_N_ACTIVITY_FEATURES; k++)
            fc_record_add_feature(row, fc_activity_features[k].name, fc_number_round(values[k]));
        g_ptr_array_add(rows, row);
    }
}

GPtrArray *fc_mine_periods(const FcMine *mine, FcSpacing period, FcProgress progress,
                           GError **error)
{
    g_auto(FcTimeline) timeline = fc_timeline_of(mine);
    g_autoptr(GArray) periods = find_periods(&timeline, period, error);
    g_autofree guint32 *n_words = periods ? read_files(mine, periods, progress, error) : NULL;

    if (!n_words)
        return NULL;

    GPtrArray *rows = fc_records_new();
    for (guint32 i = 0; i < periods->len; i++)
        add_rows(rows, &timeline, periods, i, n_words);
    return rows;
}
