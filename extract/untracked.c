#include "extract/untracked.h"

#include "extract/git/trees.h"
#include "extract/source/file.h"

struct FcUntracked {
    const char *home;
    const FcDatabase *database;
    git_repository *repository;
    FcTree *tracked;
};

FcUntracked *fc_untracked_new(const char *home, const FcDatabase *database)
{
    FcUntracked untracked = {home, database, fc_repository_open(home, NULL), NULL};

    if (!untracked.repository)
        return NULL;
    untracked.tracked = fc_tree_of_tracked(untracked.repository);
    return g_memdup2(&untracked, sizeof untracked);
}

void fc_untracked_free(FcUntracked *untracked)
{
    fc_tree_free(untracked->tracked);
    git_repository_free(untracked->repository);
    g_free(untracked);
}

/* No commit's tree goes into a submodule, a hidden folder or a link, so the disk stands in. */
static bool is_beyond_trees(const FcUntracked *untracked, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder =
            g_strdup_printf("%s/%.*s", untracked->home, (int)(slash - path), path);
        g_autofree char *git = fc_path_in(folder, ".git");
        if (fc_base_name(folder)[0] == '.' || g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ||
            g_file_test(git, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

/* It is ignored, or has a template, or lies in a build folder. */
static bool is_generated(const FcUntracked *untracked, const char *path, const FcTree *commit)
{
    g_autofree char *template = g_strconcat(path, ".", NULL);
    g_autofree char *full = fc_path_in(untracked->home, path);
    g_autofree char *folder =
        g_path_get_dirname(untracked->database ? untracked->database->path : full);
    g_autofree char *build = realpath(folder, NULL);
    const char *inner = build ? fc_path_under(build, untracked->home) : NULL;

    return fc_repository_ignores(untracked->repository, path) ||
           fc_tree_first_from(commit, template) < fc_tree_first_past(commit, template) ||
           (inner && fc_path_under(path, inner) && !fc_tree_holds(untracked->tracked, inner));
}

/* Whether a folder that the database searches has `other` under a name that `path` ends in. */
static bool is_found_alike(const FcUntracked *untracked, const char *path, const char *other)
{
    g_autofree char *full = fc_path_in(untracked->home, other);
    g_autoptr(GList) all = g_hash_table_get_values(untracked->database->flags);

    for (const GList *item = all; item; item = item->next)
        for (FcDirs kind = 0; kind < FC_N_DIRS; kind++) {
            const GPtrArray *folders = ((const FcFlags *)item->data)->dirs[kind];
            for (size_t i = 0; i < folders->len; i++) {
                const char *name = fc_path_under(full, folders->pdata[i]);
                if (name && g_str_has_suffix(path, name))
                    return true;
            }
        }
    return false;
}

/* Whether an #include that finds it might otherwise find one of the commit's own. */
static bool hides_another(const FcUntracked *untracked, const char *path, const FcTree *commit)
{
    for (size_t i = 0; i < commit->entries->len; i++) {
        const char *other = ((const FcEntry *)commit->entries->pdata[i])->path;
        if (g_str_equal(fc_base_name(other), fc_base_name(path)) &&
            (!untracked->database || is_found_alike(untracked, path, other)))
            return true;
    }
    return false;
}

bool fc_untracked_is_seen(const char *path, const FcTree *commit, const void *data)
{
    const FcUntracked *untracked = data;

    return !fc_tree_find(untracked->tracked, path) &&
           (is_beyond_trees(untracked, path) || is_generated(untracked, path, commit) ||
            !hides_another(untracked, path, commit));
}
