#include "extract/git/repository.h"

static const char *last_message(void)
{
    const git_error *last = git_error_last();
    return last ? last->message : "unknown cause";
}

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
    if (code == GIT_EOWNER || strstr(last_message(), "safe.directory"))
        fc_fail(error, path, 0,
                "this repository belongs to another user\nIf you trust it, run `git config "
                "--global --add safe.directory FOLDER`, with the full path of its top folder.");
    else if (strstr(last_message(), "objectformat"))
        fc_fail(error, path, 0,
                "libgit2 cannot read a SHA-256 repository\nCopy it into a SHA-1 one, with `git "
                "fast-export --all` and `git fast-import`.");
    else
        fc_fail(error, path, 0, "cannot open the repository: %s\nTry a fresh clone.",
                last_message());
    return NULL;
}

char *fc_repository_prefix(git_repository *repository, const char *folder)
{
    const char *top = git_repository_workdir(repository);
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *place = g_strconcat(real ? real : "", "/", NULL);

    return g_strdup(top && g_str_has_prefix(place, top) ? place + strlen(top) : "");
}

git_repository *fc_repository_owning(const char *folder)
{
    g_autoptr(git_repository) repository = fc_repository_open(folder, NULL);
    g_autofree char *prefix = repository ? fc_repository_prefix(repository, folder) : NULL;
    g_autoptr(git_index) index = NULL;

    if (prefix && prefix[0] &&
        (git_repository_index(&index, repository) != 0 ||
         git_index_find_prefix(NULL, index, prefix) != 0))
        return NULL;
    return g_steal_pointer(&repository);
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

static bool fail(git_repository *repository, const char *what, const char *remedy, GError **error)
{
    g_autofree char *cause = g_strdup(last_message());
    g_autofree char *shallow = g_strconcat(git_repository_commondir(repository), "shallow", NULL);

    /* git_repository_is_shallow says no in a linked work tree. */
    if (g_file_test(shallow, G_FILE_TEST_EXISTS))
        return fc_fail(error, NULL, 0,
                       "cannot read %s in this shallow clone\nRun `git fetch --unshallow`; in "
                       "GitHub Actions, check out with `fetch-depth: 0`.",
                       what);
    if (is_partial(repository))
        return fc_fail(error, NULL, 0,
                       "cannot read %s in this partial clone\nRun `git fetch --refetch "
                       "--no-filter`, or clone it again without --filter.",
                       what);
    return fc_fail(error, NULL, 0, "cannot read %s: %s\n%s", what, cause, remedy);
}

bool fc_repository_fail(git_repository *repository, const char *what, GError **error)
{
    return fail(repository, what, "Check the repository with `git fsck`.", error);
}

git_commit *fc_repository_commit(git_repository *repository, const char *revision, GError **error)
{
    g_autoptr(git_object) named = NULL;
    git_object *commit = NULL;

    if (git_revparse_single(&named, repository, revision) == 0 &&
        git_object_peel(&commit, named, GIT_OBJECT_COMMIT) == 0)
        return (git_commit *)commit;
    g_autofree char *what = g_strdup_printf("the commit '%s'", revision);
    fail(repository, what, "Give a branch, tag or hash that `git log` knows.", error);
    return NULL;
}

git_commit *fc_repository_fork(git_repository *repository, const char *first, const char *second,
                               GError **error)
{
    g_autoptr(git_commit) one = fc_repository_commit(repository, first, error);
    g_autoptr(git_commit) other = one ? fc_repository_commit(repository, second, error) : NULL;
    git_commit *fork = NULL;
    git_oid id;

    if (other && (git_merge_base(&id, repository, git_commit_id(one), git_commit_id(other)) != 0 ||
                  git_commit_lookup(&fork, repository, &id) != 0))
        fail(repository, "the commit where the two parted", "Compare them with two dots.", error);
    return fork;
}
