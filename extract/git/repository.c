#include "extract/git/repository.h"

#define UNSHALLOW "`git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`."

bool fc_is_in_repository(const char *path)
{
    git_buf found = {0};

    bool is_found = git_repository_discover(&found, path, false, NULL) == 0;
    git_buf_dispose(&found);
    return is_found;
}

git_repository *fc_repository_open(const char *path, GError **error)
{
    git_repository *repository = NULL;

    if (!fc_is_in_repository(path)) {
        fc_fail(error, path, 0, "this is not in a Git repository\nName a clone's folder.");
        return NULL;
    }
    int code = git_repository_open_ext(&repository, path, 0, NULL);
    g_autofree char *real = realpath(path, NULL), *place = g_strconcat(real ? real : "", "/", NULL);
    /* To libgit2, the folder above one with no `config` is a work tree. */
    if (code == 0 && g_str_has_prefix(place, git_repository_path(repository))) {
        g_clear_pointer(&repository, git_repository_free);
        code = git_repository_open_ext(&repository, path, GIT_REPOSITORY_OPEN_BARE, NULL);
    }
    if (code == 0)
        return repository;
    if (code == GIT_EOWNER || strstr(fc_git_message(), "safe.directory"))
        fc_fail(error, path, 0,
                "this repository belongs to another user\nIf you trust it, run `git config "
                "--global --add safe.directory FOLDER`, with the full path of its top folder.");
    else if (strstr(fc_git_message(), "objectformat"))
        fc_fail(error, path, 0,
                "libgit2 cannot read a SHA-256 repository\nCopy it into a SHA-1 one, with `git "
                "fast-export --all` and `git fast-import`.");
    else
        fc_fail(error, path, 0, "cannot open the repository: %s\nTry a fresh clone.",
                fc_git_message());
    return NULL;
}

char *fc_repository_prefix(git_repository *repository, const char *folder)
{
    const char *top = git_repository_workdir(repository);
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *place = g_strconcat(real ? real : "", "/", NULL);

    return g_strdup(top && g_str_has_prefix(place, top) ? place + strlen(top) : "");
}

git_index *fc_repository_tracked(git_repository *repository)
{
    g_autoptr(git_object) head = NULL;
    git_index *index = NULL;

    if (git_repository_index(&index, repository) != 0 && git_index_new(&index) == 0 &&
        git_revparse_single(&head, repository, "HEAD^{tree}") == 0)
        git_index_read_tree(index, (git_tree *)head);
    return index;
}

bool fc_repository_ignores(git_repository *repository, const char *path)
{
    int is_ignored = 0;
    return git_ignore_path_is_ignored(&is_ignored, repository, path) == 0 && is_ignored;
}

git_repository *fc_repository_owning(const char *folder)
{
    g_autoptr(git_repository) repository = fc_repository_open(folder, NULL);
    g_autofree char *prefix = repository ? fc_repository_prefix(repository, folder) : NULL;
    g_autoptr(git_index) index = prefix && prefix[0] ? fc_repository_tracked(repository) : NULL;

    return index && git_index_find_prefix(NULL, index, prefix) != 0 ? NULL
                                                                    : g_steal_pointer(&repository);
}

static int note_promisor(G_GNUC_UNUSED const git_config_entry *entry, void *is_partial)
{
    *(bool *)is_partial = true;
    return 0;
}

static bool is_partial(git_repository *repository)
{
    g_autoptr(git_config) config = NULL;
    bool is_found = false;

    if (git_repository_config(&config, repository) == 0)
        git_config_foreach_match(config, "^(remote\\..*\\.promisor|extensions\\.partialclone)$",
                                 note_promisor, &is_found);
    return is_found;
}

/* git_repository_is_shallow says no in a linked work tree. */
static bool is_shallow(git_repository *repository)
{
    g_autofree char *list = g_strconcat(git_repository_commondir(repository), "shallow", NULL);
    return g_file_test(list, G_FILE_TEST_EXISTS);
}

static bool is_object_absent(const char *cause)
{
    return g_str_has_prefix(cause, "object not found");
}

bool fc_repository_fail(git_repository *repository, const char *what, GError **error)
{
    g_autofree char *cause = g_strdup(fc_git_message());

    if (is_object_absent(cause) && is_partial(repository))
        return fc_fail(error, NULL, 0,
                       "cannot read %s in this partial clone\nRun `git fetch --refetch "
                       "--no-filter`, or clone it again without --filter.",
                       what);
    return fc_fail(error, NULL, 0, "cannot read %s: %s\nCheck the repository with `git fsck`.",
                   what, cause);
}

bool fc_repository_is_deep(git_repository *repository, const char *what, GError **error)
{
    return !is_shallow(repository) ||
           fc_fail(error, NULL, 0, "cannot read %s in this shallow clone\nRun " UNSHALLOW, what);
}

static void fail_for_commit(git_repository *repository, const char *what, GError **error)
{
    if (!is_object_absent(fc_git_message()) || fc_repository_is_deep(repository, what, error))
        fc_repository_fail(repository, what, error);
}

git_commit *fc_repository_commit(git_repository *repository, const char *revision, GError **error)
{
    g_autoptr(git_object) named = NULL;
    git_object *commit = NULL;

    int code = git_revparse_single(&named, repository, revision);
    if (code == 0)
        code = git_object_peel(&commit, named, GIT_OBJECT_COMMIT);
    if (code == 0)
        return (git_commit *)commit;

    g_autofree char *what = g_strdup_printf("the commit '%s'", revision);
    if (code == GIT_ERROR || is_object_absent(fc_git_message()))
        fail_for_commit(repository, what, error);
    else
        fc_fail(error, NULL, 0,
                "cannot read %s: %s\nGive a branch, tag or hash that `git log` knows.%s", what,
                fc_git_message(),
                code == GIT_ENOTFOUND && is_shallow(repository)
                    ? " If it is spelt right, this shallow clone lacks it: fetch its branch, or "
                      "run " UNSHALLOW
                    : "");
    return NULL;
}

git_commit *fc_repository_fork(git_repository *repository, const char *first, const char *second,
                               GError **error)
{
    g_autoptr(git_commit) one = fc_repository_commit(repository, first, error);
    g_autoptr(git_commit) other = one ? fc_repository_commit(repository, second, error) : NULL;
    git_commit *fork = NULL;
    git_oid id;

    if (!other)
        return NULL;
    int code = git_merge_base(&id, repository, git_commit_id(one), git_commit_id(other));
    if (code == GIT_ENOTFOUND && !is_object_absent(fc_git_message()))
        fc_fail(error, NULL, 0, "'%s' and '%s' share no commit\nCompare them with two dots.", first,
                second);
    else if (code != 0 || git_commit_lookup(&fork, repository, &id) != 0)
        fail_for_commit(repository, "the commit where the two parted", error);
    return fork;
}
