#include "extract/git/work_tree.h"

#include "extract/source/file.h"

typedef struct {
    git_repository *repository;
    git_index *index; /* NULL outside a repository */
    const char *prefix;
    bool (*matters)(const char *path);
    FcTreeFilter filter;
    void *data;
    GPtrArray *ignored;
} Checkout;

/* As in Git, a tracked file stays whatever .gitignore says. */
static bool is_kept(const char *path, bool is_folder, void *data)
{
    const Checkout *checkout = data;

    if (checkout->filter && !checkout->filter(path, is_folder, checkout->data))
        return false;
    if (!is_folder && !checkout->matters(path))
        return true;

    g_autofree char *full = g_strconcat(checkout->prefix, path, is_folder ? "/" : "", NULL);
    if (checkout->index) {
        if ((is_folder ? git_index_find_prefix : git_index_find)(NULL, checkout->index, full) == 0)
            return true;
        g_autofree char *inner =
            g_strconcat(git_repository_workdir(checkout->repository), full, ".git", NULL);
        if (is_folder && g_file_test(inner, G_FILE_TEST_EXISTS))
            return false;
    }
    bool is_ignored = fc_repository_ignores(checkout->repository, full);
    if (is_ignored && !is_folder)
        g_ptr_array_add(checkout->ignored, g_strdup(path));
    return !is_ignored;
}

/* A folder that the repository around it ignores, and tracks nothing in, has only its own rules. */
static git_repository *repository_ruling(const char *folder, git_index **index)
{
    g_autoptr(git_repository) around = fc_repository_open(folder, NULL);
    git_repository *own = NULL;

    if (around && !git_repository_is_bare(around)) {
        g_autofree char *prefix = fc_repository_prefix(around, folder);
        *index = fc_repository_tracked(around);
        if (!prefix[0] || git_index_find_prefix(NULL, *index, prefix) == 0 ||
            !fc_repository_ignores(around, prefix))
            return g_steal_pointer(&around);
        g_clear_pointer(index, git_index_free);
    }
    git_repository_new(&own);
    git_repository_set_workdir(own, folder, false); /* if it cannot be read, the walk says so */
    return own;
}

FcTree *fc_tree_of_checkout(const char *folder, bool (*matters)(const char *path),
                            FcTreeFilter filter, void *data, GError **error)
{
    g_autoptr(git_index) index = NULL;
    g_autoptr(git_repository) repository = repository_ruling(folder, &index);
    g_autofree char *prefix = fc_repository_prefix(repository, folder);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);
    Checkout checkout = {repository, index, prefix, matters, filter, data, ignored};
    FcTree *tree = fc_tree_of_folder(folder, is_kept, &checkout, error);

    if (tree)
        tree->ignored = g_steal_pointer(&ignored);
    return tree;
}

static void add_file(FcTree *tree, const char *path, const char *link)
{
    guint place = 0;

    if (!g_hash_table_contains(tree->by_path, path))
        fc_tree_add(tree, path)->link = g_strdup(link);
    if (tree->ignored && g_ptr_array_find_with_equal_func(tree->ignored, path, g_str_equal, &place))
        g_ptr_array_remove_index_fast(tree->ignored, place);
}

bool fc_tree_add_named(FcTree *tree, const char *const *paths, bool (*matters)(const char *path),
                       FcTreeFilter filter, void *data, GError **error)
{
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();

    for (; paths && *paths; paths++)
        if (!fc_tree_holds(tree, *paths))
            g_ptr_array_add(lacking, (void *)*paths);
    for (size_t i = 0; i < lacking->len; i++) {
        g_autofree char *place = fc_path_in(tree->folder, lacking->pdata[i]);
        if (!fc_is_folder(place)) {
            add_file(tree, lacking->pdata[i], NULL);
            continue;
        }
        g_autoptr(FcTree) inner = fc_tree_of_checkout(place, matters, NULL, NULL, error);
        if (!inner)
            return false;
        for (size_t k = 0; k < inner->entries->len; k++) {
            const FcEntry *entry = inner->entries->pdata[k];
            g_autofree char *path = fc_path_in(lacking->pdata[i], entry->path);
            if (!filter || filter(path, false, data))
                add_file(tree, path, entry->link);
        }
    }
    if (lacking->len > 0)
        fc_tree_seal(tree);
    return true;
}
