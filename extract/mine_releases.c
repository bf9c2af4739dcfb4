#include "extract/mine_releases.h"

#include "corpus/features_history.h"
#include "corpus/number.h"
#include "extract/git/szz.h"
#include "extract/mine_process.h"
#include "extract/ordered.h"

#include <math.h>

/* A file at the last release that gave it a row. */
typedef struct {
    guint32 version;
    GArray *features; /* NULL if there is none */
} Earlier;

typedef struct {
    const FcMine *mine;
    guint32 *commits;  /* of each release */
    guint32 *arrivals; /* the first release that holds each commit */
    GArray *defects;   /* NULL for rows with no label */
    Earlier *earlier;  /* of each file */
} Miner;

/* What can be found out about a release without the one before it. */
typedef struct {
    guint32 number;
    const char *tag;
    GHashTable *versions; /* of FcVersion, by the path that rows give */
    guint32 *fixes;       /* for each file, the commit that is to fix it, or FC_NONE */
    FcWindow *window;
    GPtrArray *code; /* records */
} Release;

/* A file is failure-prone from the commit that began a defect up to its fix. Of several fixes, the
 * one to be released first is named, since that is when the label came to be known. */
static guint32 *find_fixes(const Miner *miner, guint32 commit)
{
    const FcHistory *history = miner->mine->history;
    g_autofree guint32 *held = fc_nones_new(history->n_commits);
    guint32 *fixes = fc_nones_new(history->n_files);

    fc_history_mark_ancestors(history, commit, held, 0);
    for (size_t i = 0; miner->defects && i < miner->defects->len; i++) {
        const FcDefect *defect = &g_array_index(miner->defects, FcDefect, i);
        const FcVersion *origin = &history->versions[defect->origin];
        guint32 fix = history->versions[defect->fixed].commit, *named = &fixes[origin->file];

        if (held[origin->commit] != FC_NONE && held[fix] == FC_NONE &&
            (*named == FC_NONE || miner->arrivals[fix] < miner->arrivals[*named]))
            *named = fix;
    }
    return fixes;
}

static void add_label(const Miner *miner, guint32 fix, cJSON *fields)
{
    bool is_fixed = fix != FC_NONE, is_released = is_fixed && miner->arrivals[fix] != FC_NONE;

    fc_json_add_number(fields, "label", is_fixed);
    fc_json_add_text(fields, "fix",
                     is_fixed ? git_oid_tostr_s(&miner->mine->history->commits[fix].id) : NULL);
    fc_json_add_number(fields, "known_release", is_released ? miner->arrivals[fix] + 1.0 : NAN);
}

static void add_deltas(FcRecord *row, const GArray *now, const GArray *before)
{
    for (size_t i = 0; i < now->len; i++) {
        const FcValue *feature = &g_array_index(now, FcValue, i);
        const char *name = fc_delta_name(feature->name);
        double last = !before                   ? feature->value
                      : before->len == now->len ? g_array_index(before, FcValue, i).value
                                                : NAN;
        if (name)
            fc_record_add_feature(row, name, fc_number_round(feature->value - last));
    }
}

static FcRecord *start_row(const Miner *miner, const Release *release, const FcRecord *code,
                           guint32 version)
{
    const FcMine *mine = miner->mine;
    const Earlier *earlier = &miner->earlier[mine->history->versions[version].file];
    const char *path = fc_mine_path(mine, version);
    const char *last_path = earlier->features ? fc_mine_path(mine, earlier->version) : path;
    g_autofree char *id = g_strdup_printf("%s@%u:%s", mine->program, release->number + 1, path);
    FcRecord *row = fc_record_new(fc_json_text(code->fields, "kind"));

    fc_json_add_text(row->fields, "id", id);
    fc_json_add_text(row->fields, "program", mine->program);
    fc_json_add_number(row->fields, "release", release->number + 1);
    fc_json_add_text(row->fields, "tag", release->tag);
    fc_mine_add_commit(mine, miner->commits[release->number], row);
    fc_json_add_text(row->fields, "file", path);
    fc_json_add_text(row->fields, "previous_file", g_str_equal(path, last_path) ? NULL : last_path);
    fc_diagnostics_extend(row->diagnostics, code->diagnostics);
    return row;
}

/* Nobody can mend a past version. Its row has nulls, and diagnostics that say why. */
static void let_pass(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const GError *error)
{
}

static bool read_release(const Miner *miner, Release *release, GError **error)
{
    const FcMine *mine = miner->mine;
    guint32 commit = miner->commits[release->number];
    g_autoptr(GArray) files = fc_mine_files(mine, commit);

    release->code = fc_records_new();
    release->fixes = find_fixes(miner, commit);
    release->window = fc_window_new(mine->history, miner->arrivals, release->number);
    release->versions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < files->len; i++) {
        guint32 version = g_array_index(files, guint32, i);
        g_hash_table_insert(release->versions, fc_valid_text(fc_mine_path(mine, version)),
                            &mine->history->versions[version]);
    }
    g_autoptr(FcTree) tree = fc_mine_tree(mine, commit, "", error);
    return tree &&
           (files->len == 0 ||
            fc_project_rows(mine->project, tree, (FcSink){fc_records_keep, let_pass, release->code},
                            (FcProgress){0}, error));
}

static void clear_release(Release *release)
{
    g_clear_pointer(&release->code, g_ptr_array_unref);
    g_clear_pointer(&release->window, fc_window_free);
    g_clear_pointer(&release->versions, g_hash_table_unref);
    g_free(release->fixes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Release, clear_release)

/* Releases come here in order. With an empty sink, one is only noted for the next one's deltas. */
static void give_rows(const Miner *miner, const Release *release, FcSink sink)
{
    for (size_t i = 0; i < release->code->len; i++) {
        const FcRecord *code = release->code->pdata[i];
        const FcVersion *version =
            g_hash_table_lookup(release->versions, fc_json_text(code->fields, "file"));
        if (!version)
            continue;

        guint32 number = (guint32)(version - miner->mine->history->versions);
        Earlier *earlier = &miner->earlier[version->file];
        if (sink.record) {
            g_autoptr(FcRecord) row = start_row(miner, release, code, number);
            if (miner->defects)
                add_label(miner, release->fixes[version->file], row->fields);
            g_array_append_vals(row->features, code->features->data, code->features->len);
            add_deltas(row, code->features, earlier->features);
            fc_window_add_features(release->window, version->file, row);
            sink.record(sink.data, row);
        }
        g_clear_pointer(&earlier->features, g_array_unref);
        *earlier = (Earlier){number, g_array_ref(code->features)};
    }
}

/* The last commit stands after the releases. */
static Miner start(const FcMine *mine, const GArray *releases, bool counts_last)
{
    guint32 *commits = g_new(guint32, releases->len + 1);

    for (size_t i = 0; i < releases->len; i++)
        commits[i] = g_array_index(releases, FcRelease, i).commit;
    commits[releases->len] = mine->history->n_commits - 1;
    return (Miner){mine, commits,
                   fc_history_arrivals(mine->history, commits, releases->len + counts_last),
                   .earlier = g_new0(Earlier, mine->history->n_files)};
}

static void clear_miner(Miner *miner)
{
    for (size_t i = 0; i < miner->mine->history->n_files; i++)
        g_clear_pointer(&miner->earlier[i].features, g_array_unref);
    g_clear_pointer(&miner->defects, g_array_unref);
    g_free(miner->earlier);
    g_free(miner->commits);
    g_free(miner->arrivals);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Miner, clear_miner)

typedef struct {
    const Miner *miner;
    FcSink sink;
    Release *releases;
    size_t n_given;
    GError *error; /* the first; nothing is given after it */
} Relay;

/* Its one record says only that the release is ready. */
static void read_in_turn(size_t index, const void *data, FcResults *results)
{
    const Relay *relay = data;
    GError *error = NULL;

    if (!read_release(relay->miner, &relay->releases[index], &error))
        g_ptr_array_add(results->failures, error);
    g_ptr_array_add(results->records, fc_record_new("release"));
}

static void give_in_turn(void *data, G_GNUC_UNUSED const FcRecord *ready)
{
    Relay *relay = data;
    Release *release = &relay->releases[relay->n_given++];

    if (!relay->error)
        give_rows(relay->miner, release, relay->sink);
    clear_release(release);
}

static void keep_error(void *data, const GError *error)
{
    Relay *relay = data;
    relay->error = relay->error ? relay->error : g_error_copy(error);
}

/* The C files of one release keep every core busy. Ansible's graph is built on one, so there the
 * releases are shared out. */
bool fc_mine_releases(const FcMine *mine, const GArray *releases, FcSink sink, FcProgress progress,
                      GError **error)
{
    g_auto(Miner) miner = start(mine, releases, false);
    g_autofree Release *all = g_new(Release, releases->len);
    Relay relay = {&miner, sink, .releases = all};

    miner.defects = fc_history_defects(mine->history);
    for (guint32 i = 0; i < releases->len; i++)
        all[i] = (Release){i, .tag = g_array_index(releases, FcRelease, i).tag};
    if (!mine->has_c)
        fc_run_in_order(releases->len, read_in_turn, &relay,
                        (FcSink){give_in_turn, keep_error, &relay}, progress);
    while (relay.n_given < releases->len && !relay.error) {
        read_release(&miner, &all[relay.n_given], &relay.error);
        give_in_turn(&relay, NULL);
        fc_progress_report(progress, relay.n_given, releases->len);
    }
    if (relay.error)
        g_propagate_error(error, relay.error);
    return !relay.error;
}

bool fc_mine_today(const FcMine *mine, const GArray *releases, FcSink sink, GError **error)
{
    g_auto(Miner) miner = start(mine, releases, true);
    guint32 today = miner.arrivals[mine->history->n_commits - 1];

    for (guint32 i = today - (today > 0); i <= today; i++) {
        g_auto(Release) release = {.number = i};
        if (!read_release(&miner, &release, error))
            return false;
        give_rows(&miner, &release, i == today ? sink : (FcSink){0});
    }
    return true;
}
