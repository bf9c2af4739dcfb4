#include "extract/git/history.h"

#include "extract/git/commits.h"
#include "extract/git/versions.h"

FcHistory *fc_history_read(git_repository *repository, const FcHistorySettings *settings,
                           FcProgress progress, GError **error)
{
    g_autoptr(FcHistory) history = g_new0(FcHistory, 1);

    history->repository = repository;
    history->paths = g_string_chunk_new(1 << 14);
    if (!fc_read_commits(history, settings, error) ||
        !fc_read_versions(history, settings, progress, error))
        return NULL;
    return g_steal_pointer(&history);
}

void fc_history_free(FcHistory *history)
{
    for (size_t i = 0; i < history->n_links; i++) {
        g_clear_pointer(&history->links[i].rewrites, g_array_unref);
        g_clear_pointer(&history->links[i].blamed, g_array_unref);
    }
    g_clear_pointer(&history->by_id, g_hash_table_unref);
    g_string_chunk_free(history->paths);
    g_free(history->commits);
    g_free(history->parents);
    g_free(history->versions);
    g_free(history->links);
    g_free(history);
}

guint32 fc_history_find(const FcHistory *history, const git_oid *id)
{
    const FcCommit *commit = g_hash_table_lookup(history->by_id, id);
    return commit ? (guint32)(commit - history->commits) : FC_NONE;
}

static int compare_paths(const void *first, const void *second, void *versions)
{
    return strcmp(((const FcVersion *)versions)[*(const guint32 *)first].path,
                  ((const FcVersion *)versions)[*(const guint32 *)second].path);
}

GArray *fc_history_files(const FcHistory *history, guint32 commit, const bool *is_listed)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GArray *files = g_array_new(false, false, sizeof(guint32));

    for (; commit != FC_NONE; commit = fc_history_parent(history, commit, 0)) {
        const FcCommit *own = &history->commits[commit];
        for (guint32 i = own->first_version; i < own->first_version + own->n_versions; i++)
            if (g_hash_table_add(seen, (void *)history->versions[i].path) && is_listed[i])
                g_array_append_val(files, i);
    }
    g_array_sort_with_data(files, compare_paths, history->versions);
    return files;
}

void fc_history_mark_ancestors(const FcHistory *history, guint32 commit, guint32 *marks,
                               guint32 mark)
{
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(guint32));

    g_array_append_val(waiting, commit);
    while (waiting->len > 0) {
        guint32 next = g_array_index(waiting, guint32, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        if (marks[next] != FC_NONE)
            continue;
        marks[next] = mark;
        g_array_append_vals(waiting, history->parents + history->commits[next].first_parent,
                            history->commits[next].n_parents);
    }
}

guint32 *fc_nones_new(size_t n)
{
    return memset(g_new(guint32, n + 1), 0xff, (n + 1) * sizeof(guint32));
}

const FcLink *fc_version_edit(const FcHistory *history, const FcVersion *version)
{
    const FcCommit *commit = &history->commits[version->commit];

    if (version->n_links == 0 || (commit->n_parents > 1 && !commit->is_fix))
        return NULL;
    const FcLink *link = &history->links[version->first_link];
    return link->is_to_first_parent ? link : NULL;
}

bool fc_version_is_fix(const FcHistory *history, const FcVersion *version)
{
    const FcLink *edit = fc_version_edit(history, version);
    return edit && edit->from != FC_NONE && history->commits[version->commit].is_fix;
}
