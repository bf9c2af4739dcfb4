#include "extract/git/releases.h"

typedef struct {
    const FcHistory *history;
    char **tags; /* of each commit */
    size_t n_tagged;
} Tagging;

static int note_tag(const char *reference, git_oid *id, void *data)
{
    Tagging *tagging = data;
    const char *name = reference + strlen("refs/tags/");
    g_autoptr(git_object) tag = NULL, target = NULL;

    int code = git_object_lookup(&tag, tagging->history->repository, id, GIT_OBJECT_ANY);
    if (code == 0)
        code = git_object_peel(&target, tag, GIT_OBJECT_COMMIT);
    if (code != 0)
        return code == GIT_EPEEL || code == GIT_EINVALIDSPEC ? 0 : code; /* it may name a key */
    guint32 commit = fc_history_find(tagging->history, git_object_id(target));
    if (commit == FC_NONE || (tagging->tags[commit] && strcmp(tagging->tags[commit], name) < 0))
        return 0;
    tagging->n_tagged += !tagging->tags[commit];
    g_free(tagging->tags[commit]);
    tagging->tags[commit] = g_strdup(name);
    return 0;
}

GArray *fc_history_mainline(const FcHistory *history)
{
    GArray *line = g_array_new(false, false, sizeof(guint32));
    guint32 head = history->n_commits - 1, n = 0;

    for (guint32 commit = head; commit != FC_NONE; commit = fc_history_parent(history, commit, 0))
        n++;
    g_array_set_size(line, n);
    for (guint32 commit = head; commit != FC_NONE; commit = fc_history_parent(history, commit, 0))
        g_array_index(line, guint32, --n) = commit;
    return line;
}

guint32 *fc_history_arrivals(const FcHistory *history, const guint32 *commits, guint32 n)
{
    guint32 *arrivals = fc_nones_new(history->n_commits);

    for (guint32 i = 0; i < n; i++)
        fc_history_mark_ancestors(history, commits[i], arrivals, i);
    return arrivals;
}

/* Only the first-parent line is cut, and a merge counts with the commits that it brings. */
static void cut(const FcHistory *history, FcSpacing spacing, bool *is_release)
{
    g_autoptr(GArray) line = fc_history_mainline(history);
    const guint32 *commits = &g_array_index(line, guint32, 0);
    g_autofree guint32 *arrivals = fc_history_arrivals(history, commits, line->len);
    g_autofree guint32 *n_brought = g_new0(guint32, line->len);
    guint32 n_before = 0, n_since = 0;
    gint64 last_time = history->commits[commits[0]].time;

    for (size_t i = 0; i < history->n_commits; i++)
        n_brought[arrivals[i]]++;
    for (size_t i = 0; i < line->len; i++) {
        gint64 time = history->commits[commits[i]].time;
        n_since += n_brought[i];
        if (spacing.seconds > 0     ? (double)time - (double)last_time < spacing.seconds
            : spacing.n_commits > 0 ? n_since < (guint32)spacing.n_commits
                                    : n_since <= n_before / 10)
            continue;
        is_release[commits[i]] = true;
        n_before += n_since;
        n_since = 0;
        last_time = time;
    }
}

static void clear_release(void *release)
{
    g_free(((FcRelease *)release)->tag);
}

GArray *fc_history_releases(const FcHistory *history, FcSpacing spacing, bool *are_made_up,
                            GError **error)
{
    g_autoptr(GArray) releases = g_array_new(false, false, sizeof(FcRelease));
    g_autofree char **tags = g_new0(char *, history->n_commits);
    g_autofree bool *is_cut = g_new0(bool, history->n_commits);
    Tagging tagging = {history, tags, 0};
    bool is_spaced = spacing.n_commits > 0 || spacing.seconds > 0;

    bool is_read = git_tag_foreach(history->repository, note_tag, &tagging) == 0 ||
                   fc_repository_fail(history->repository, "a tag", error);
    *are_made_up = !is_spaced && tagging.n_tagged < 2;
    if (is_spaced || *are_made_up)
        cut(history, spacing, is_cut);
    g_array_set_clear_func(releases, clear_release);
    for (guint32 i = 0; i < history->n_commits; i++) {
        FcRelease release = {i, tags[i]};
        if (is_cut[i] || (tags[i] && !is_spaced))
            g_array_append_val(releases, release);
        else
            g_free(tags[i]);
    }
    return is_read ? g_steal_pointer(&releases) : NULL;
}
