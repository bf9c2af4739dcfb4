#include "extract/git/versions.h"

#include "extract/git/parallel.h"
#include "extract/git/paths.h"

typedef struct {
    FcHistory *history;
    const FcHistorySettings *settings;
    GArray **changes; /* of each commit */
    GHashTable *path_numbers;
    GArray *versions, *links;

    /* For each commit that still has a child to come, the version at each path. */
    guint32 **holdings;
    guint32 *n_children;
} Linker;

/* The newest come first: a pack holds older objects as deltas of newer ones. */
static bool list_changes(git_repository *repository, size_t first, size_t end, void *data,
                         GError **error)
{
    const Linker *linker = data;
    FcHistory *history = linker->history;

    for (size_t i = first; i < end; i++) {
        guint32 commit = history->n_commits - 1 - (guint32)i, n_files = 0;
        linker->changes[commit] =
            fc_changed_paths(repository, history, commit, linker->settings, &n_files, error);
        if (!linker->changes[commit])
            return false;
        history->commits[commit].n_files = history->commits[commit].n_parents > 1 ? 0 : n_files;
    }
    return true;
}

static void number_paths(Linker *linker)
{
    for (size_t commit = 0; commit < linker->history->n_commits; commit++)
        for (size_t i = 0; i < linker->changes[commit]->len; i++) {
            char *path = g_array_index(linker->changes[commit], FcPathChange, i).path;
            guint32 number = g_hash_table_size(linker->path_numbers);
            if (!g_hash_table_contains(linker->path_numbers, path))
                g_hash_table_insert(linker->path_numbers, path, g_memdup2(&number, sizeof number));
        }
}

static guint32 *slot_of(const Linker *linker, guint32 *holding, const char *path)
{
    return &holding[*(const guint32 *)g_hash_table_lookup(linker->path_numbers, path)];
}

static const FcVersion *version_at(const Linker *linker, guint32 version)
{
    return &g_array_index(linker->versions, FcVersion, version);
}

/* A merged branch may know the file by the name that it had before the first parent renamed it. */
static guint32 find_in_branch(const Linker *linker, guint32 *holding, const char *path, guint32 own)
{
    guint32 found = *slot_of(linker, holding, path);

    while (found == FC_NONE && own != FC_NONE) {
        const FcVersion *earlier = version_at(linker, own);
        guint32 there = *slot_of(linker, holding, earlier->path);
        if (there != FC_NONE && version_at(linker, there)->file == earlier->file)
            found = there;
        own = g_array_index(linker->links, FcLink, earlier->first_link).from;
    }
    return found;
}

static void add_link(Linker *linker, FcVersion *version, guint32 from, bool is_to_first_parent)
{
    FcLink link = {from, linker->versions->len, .is_to_first_parent = is_to_first_parent};
    g_array_append_val(linker->links, link);
    version->n_links++;
}

/* As in blame, a parent with the very same content accounts for all of it. */
static void link_to_parents(Linker *linker, FcVersion *version, const FcPathChange *change)
{
    FcHistory *history = linker->history;
    const FcCommit *commit = &history->commits[version->commit];
    g_autofree guint32 *sources = fc_nones_new(commit->n_parents);
    guint32 twin = FC_NONE;

    for (guint32 i = 0; i < commit->n_parents; i++) {
        guint32 *holding = linker->holdings[fc_history_parent(history, version->commit, i)];
        sources[i] =
            i > 0 ? find_in_branch(linker, holding, change->path, sources[0])
                  : *slot_of(linker, holding, change->old_path ? change->old_path : change->path);
        if (twin == FC_NONE && sources[i] != FC_NONE &&
            git_oid_equal(&version_at(linker, sources[i])->blob, &version->blob))
            twin = sources[i];
    }
    for (guint32 i = 0; i < commit->n_parents; i++) {
        bool accounts = twin == FC_NONE || sources[i] == twin;
        if (sources[i] == FC_NONE)
            continue;
        if (accounts || (i == 0 && commit->is_fix))
            add_link(linker, version, sources[i], i == 0);
        if (accounts && version->file == FC_NONE)
            version->file = version_at(linker, sources[i])->file;
    }
    if (version->file == FC_NONE) {
        version->file = history->n_files++;
        add_link(linker, version, FC_NONE, true);
    }
}

/* Takes over the first parent's holding if no other commit needs it. */
static guint32 *inherit(Linker *linker, guint32 commit)
{
    const FcHistory *history = linker->history;
    size_t n_paths = g_hash_table_size(linker->path_numbers);
    guint32 first = fc_history_parent(history, commit, 0);
    guint32 *holding = first == FC_NONE ? fc_nones_new(n_paths)
                       : linker->n_children[first] == 1
                           ? g_steal_pointer(&linker->holdings[first])
                           : g_memdup2(linker->holdings[first], n_paths * sizeof(guint32));

    for (guint32 i = 0; i < history->commits[commit].n_parents; i++) {
        guint32 parent = fc_history_parent(history, commit, i);
        if (--linker->n_children[parent] == 0)
            g_free(g_steal_pointer(&linker->holdings[parent]));
    }
    return holding;
}

static void add_versions(Linker *linker, guint32 commit)
{
    FcHistory *history = linker->history;
    const GArray *changes = linker->changes[commit];
    guint32 first = linker->versions->len;

    history->commits[commit].first_version = first;
    history->commits[commit].n_versions = changes->len;
    for (size_t i = 0; i < changes->len; i++) {
        const FcPathChange *change = &g_array_index(changes, FcPathChange, i);
        FcVersion version = {g_string_chunk_insert_const(history->paths, change->path),
                             change->new_blob, commit, FC_NONE, .first_link = linker->links->len};
        if (!fc_version_is_gone(&version))
            link_to_parents(linker, &version, change);
        g_array_append_val(linker->versions, version);
    }

    guint32 *holding = linker->holdings[commit] = inherit(linker, commit);
    for (guint32 i = first; i < linker->versions->len; i++)
        *slot_of(linker, holding, version_at(linker, i)->path) =
            fc_version_is_gone(version_at(linker, i)) ? FC_NONE : i;
}

static void link_all(Linker *linker)
{
    FcHistory *history = linker->history;
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autofree guint32 **holdings = g_new0(guint32 *, history->n_commits);
    g_autofree guint32 *n_children = g_new0(guint32, history->n_commits);

    linker->path_numbers = numbers;
    linker->holdings = holdings;
    linker->n_children = n_children;
    linker->versions = g_array_new(false, false, sizeof(FcVersion));
    linker->links = g_array_new(false, false, sizeof(FcLink));
    number_paths(linker);
    for (guint32 commit = 0; commit < history->n_commits; commit++)
        for (guint32 i = 0; i < history->commits[commit].n_parents; i++)
            n_children[fc_history_parent(history, commit, i)]++;
    for (guint32 commit = 0; commit < history->n_commits; commit++)
        add_versions(linker, commit);
    g_free(holdings[history->n_commits - 1]);

    history->n_versions = linker->versions->len;
    history->n_links = linker->links->len;
    history->versions = (FcVersion *)(void *)g_array_free(linker->versions, false);
    history->links = (FcLink *)(void *)g_array_free(linker->links, false);
}

bool fc_read_versions(FcHistory *history, const FcHistorySettings *settings, FcProgress progress,
                      GError **error)
{
    g_autofree GArray **changes = g_new0(GArray *, history->n_commits);
    Linker linker = {history, settings, .changes = changes};
    bool is_read =
        fc_git_run(history->repository, history->n_commits, list_changes, &linker, progress, error);

    if (is_read)
        link_all(&linker);
    for (size_t i = 0; i < history->n_commits; i++)
        g_clear_pointer(&changes[i], g_array_unref);
    return is_read;
}
