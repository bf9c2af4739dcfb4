#include "extract/git/paths.h"

#include "extract/git/renames.h"
#include "extract/git/trees.h"

typedef struct {
    git_repository *repository;
    const FcHistorySettings *settings;
    GString *path;
    GArray *changes;
    guint32 n_files, n_paths;
    GError **error;
} Comparison;

static void clear_change(void *change)
{
    g_free(((FcPathChange *)change)->path);
}

static bool is_folder(const git_tree_entry *entry)
{
    return entry && git_tree_entry_filemode(entry) == GIT_FILEMODE_TREE;
}

static git_oid blob_of(const git_tree_entry *entry)
{
    bool is_regular = entry && (git_tree_entry_filemode(entry) == GIT_FILEMODE_BLOB ||
                                git_tree_entry_filemode(entry) == GIT_FILEMODE_BLOB_EXECUTABLE);
    return is_regular ? *git_tree_entry_id(entry) : (git_oid){0};
}

static void add_file(Comparison *comparison, const git_tree_entry *old, const git_tree_entry *new)
{
    FcPathChange change = {NULL, blob_of(old), blob_of(new), NULL};

    comparison->n_files++;
    if (git_oid_equal(&change.old_blob, &change.new_blob) ||
        !comparison->settings->follows(comparison->path->str, comparison->settings->data))
        return;
    change.path = g_strdup(comparison->path->str);
    g_array_append_val(comparison->changes, change);
}

static bool compare_trees(Comparison *comparison, const git_oid *old_id, const git_oid *new_id,
                          int depth);

/* Either may be NULL. Otherwise they have one name, and both or neither is a folder. */
static bool compare_entries(Comparison *comparison, const git_tree_entry *old,
                            const git_tree_entry *new, int depth)
{
    const git_oid *old_id = old ? git_tree_entry_id(old) : NULL;
    const git_oid *new_id = new ? git_tree_entry_id(new) : NULL;
    size_t length = comparison->path->len;
    bool is_read = true;

    if (old && new && git_oid_equal(old_id, new_id))
        return true;
    if (depth > FC_MAX_FOLDER_DEPTH || ++comparison->n_paths > FC_MAX_GIT_PATHS)
        return fc_fail(comparison->error, NULL, 0,
                       "a commit changes more than %d paths, or nests more than %d folders\n"
                       "fixcast cannot read such a history.",
                       FC_MAX_GIT_PATHS, FC_MAX_FOLDER_DEPTH);
    g_string_append(comparison->path, git_tree_entry_name(old ? old : new));
    if (is_folder(old) || is_folder(new)) {
        g_string_append_c(comparison->path, '/');
        is_read = compare_trees(comparison, old_id, new_id, depth + 1);
    } else {
        add_file(comparison, old, new);
    }
    g_string_truncate(comparison->path, length);
    return is_read;
}

static bool compare_trees(Comparison *comparison, const git_oid *old_id, const git_oid *new_id,
                          int depth)
{
    g_autoptr(git_tree) old_tree = NULL, new_tree = NULL;

    if ((old_id && git_tree_lookup(&old_tree, comparison->repository, old_id) != 0) ||
        (new_id && git_tree_lookup(&new_tree, comparison->repository, new_id) != 0))
        return fc_repository_fail(comparison->repository, "a commit's files", comparison->error);

    for (size_t i = 0, k = 0;;) {
        const git_tree_entry *old = old_tree ? git_tree_entry_byindex(old_tree, i) : NULL;
        const git_tree_entry *new = new_tree ? git_tree_entry_byindex(new_tree, k) : NULL;
        if (!old && !new)
            return true;
        int order = !old ? 1 : !new ? -1 : git_tree_entry_cmp(old, new);
        if (!compare_entries(comparison, order <= 0 ? old : NULL, order >= 0 ? new : NULL, depth))
            return false;
        i += order <= 0;
        k += order >= 0;
    }
}

GArray *fc_changed_paths(git_repository *repository, const FcHistory *history, guint32 commit,
                         const FcHistorySettings *settings, guint32 *n_files, GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(FcPathChange));
    Comparison comparison = {repository, settings, path, changes, .error = error};
    guint32 parent = fc_history_parent(history, commit, 0);

    g_array_set_clear_func(changes, clear_change);
    if (!compare_trees(&comparison, parent == FC_NONE ? NULL : &history->commits[parent].tree,
                       &history->commits[commit].tree, 0) ||
        !fc_find_renames(repository, changes, error))
        return NULL;
    *n_files = comparison.n_files;
    for (size_t i = 0; i < changes->len; i++)
        *n_files -= g_array_index(changes, FcPathChange, i).old_path != NULL;
    return g_steal_pointer(&changes);
}
