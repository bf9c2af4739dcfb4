#include "cli/project.h"

#include "cli/ansible.h"
#include "cli/sources.h"
#include "extract/ansible/rows.h"
#include "extract/git/work_tree.h"
#include "extract/scope.h"
#include "extract/source/file.h"

static FcProject *open_with(const FcContext *context, const FcProjectSettings *settings,
                            const char *home)
{
    g_autofree char *worker = fc_worker_path();
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "fixcast", NULL);

    return fc_project_new(settings, home, worker, context->options->skips_cache ? NULL : cache);
}

static bool is_kept(const char *path, G_GNUC_UNUSED bool is_folder, void *excludes)
{
    return !fc_is_excluded(excludes, path);
}

/* A path of another commit need not exist today. */
static char *real_path(const char *path)
{
    char *real = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);

    if (real || g_str_equal(folder, path))
        return real ? real : g_strdup(path);
    g_autofree char *real_folder = real_path(folder);
    return g_canonicalize_filename(name, real_folder);
}

FcTree *fc_open_checkout(const FcContext *context, const char *folder, GError **error)
{
    GPtrArray *excludes = context->options->project.settings.excludes;
    g_autofree char *top = real_path(folder);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (char **path = context->options->arguments; *path; path++) {
        g_autofree char *real = real_path(*path);
        const char *inner = fc_path_under(real, top);
        if (inner && !fc_is_excluded(excludes, inner))
            g_strv_builder_add(builder, inner);
    }
    g_auto(GStrv) named = g_strv_builder_end(builder);
    g_autoptr(FcTree) tree =
        fc_tree_of_checkout(folder, fc_ansible_may_read, is_kept, excludes, error);
    return tree && fc_tree_add_named(tree, (const char *const *)named, fc_ansible_may_read, is_kept,
                                     excludes, error)
               ? g_steal_pointer(&tree)
               : NULL;
}

/* The Ansible project of a file, or of a role, reaches above it. */
static char *ansible_top_of(const char *base, char **paths)
{
    g_autofree char *top = NULL;
    bool holds_base = !*paths;

    for (; *paths; paths++) {
        g_autofree char *real = real_path(*paths);
        bool is_file = fc_is_file(real) && fc_ansible_may_read(real);
        if (is_file || fc_is_folder(real))
            fc_take_in_project(&top, real, true);
        holds_base |= !is_file;
    }
    if (holds_base && fc_is_folder(base))
        fc_take_in_project(&top, base, true);
    return g_canonicalize_filename(top ? top : base, NULL);
}

void fc_site_clear(FcSite *site)
{
    g_clear_pointer(&site->project, fc_project_free);
    git_repository_free(site->repository);
    g_free(site->home);
    g_free(site->base);
    g_free(site->inner_start);
    g_free(site->ansible_top);
    g_strfreev(site->scope);
}

static char *folder_in(const char *home, const char *folder)
{
    const char *inner = fc_path_under(folder, home);
    return g_strconcat(inner ? inner : "", inner && inner[0] ? "/" : "", NULL);
}

/* Headers may lie anywhere in a repository, so its whole work tree is read. */
static bool find_home(FcSite *site, const char *top, bool needs_history, GError **error)
{
    site->repository = needs_history ? fc_repository_open(top, error) : fc_repository_owning(top);
    if (needs_history && !site->repository)
        return false;
    if (!site->repository)
        site->home = g_strdup(top);
    else if (!git_repository_is_bare(site->repository))
        site->home = real_path(git_repository_workdir(site->repository));
    return true;
}

bool fc_site_open(FcSite *site, const FcContext *context, const char *base, char **paths,
                  bool needs_history, GError **error)
{
    FcProjectSettings settings = context->options->project.settings;
    g_autofree char *real_base = real_path(base);
    g_autofree char *top = ansible_top_of(real_base, paths);
    g_autoptr(GStrvBuilder) scope = g_strv_builder_new();

    if (!find_home(site, fc_is_folder(top) ? top : ".", needs_history, error))
        return false;
    const char *home = site->home ? site->home : real_base;
    for (char **path = paths; *path; path++) {
        g_autofree char *real = real_path(*path);
        if (!fc_path_under(real, home))
            return fc_fail(error, *path, 0, "this lies outside the repository\nName a path in %s.",
                           home);
        g_strv_builder_add(scope, fc_path_under(real, home));
    }
    settings.base = site->base = folder_in(home, real_base);
    settings.ansible_top = site->ansible_top = folder_in(home, top);
    site->scope = g_strv_builder_end(scope);
    settings.scope = paths[0] ? (const char *const *)site->scope : NULL;
    settings.shard = context->options->shard;
    settings.notes_guesses = site->notes_guesses;
    g_autofree char *start = site->start ? real_path(site->start) : NULL;
    settings.start = site->inner_start = start ? folder_in(home, start) : NULL;
    site->project = open_with(context, &settings, site->home);
    return true;
}

FcTree *fc_site_commit(const FcSite *site, const char *revision, GError **error)
{
    g_autoptr(git_commit) commit = fc_repository_commit(site->repository, revision, error);
    return commit ? fc_tree_of_commit(site->repository, commit, "", error) : NULL;
}

FcTree *fc_site_work_tree(const FcSite *site, GError **error)
{
    if (site->home)
        return fc_project_work_tree(site->project, error);
    fc_fail(error, NULL, 0, "a bare repository has no work tree or index\nName two commits.");
    return NULL;
}
