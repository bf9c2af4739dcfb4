#include "extract/git/commits.h"

#include "extract/source/file.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_revwalk, git_revwalk_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_mailmap, git_mailmap_free)

static guint hash_id(const void *id)
{
    guint hash = 0;
    memcpy(&hash, ((const git_oid *)id)->id, sizeof hash);
    return hash;
}

static gboolean is_same_id(const void *first, const void *second)
{
    return git_oid_equal(first, second);
}

/* A commit's place in the order depends on its ancestors alone. */
typedef struct {
    git_commit *commit;
    gint64 latest_time; /* among it and its ancestors */
    guint32 generation;
} Place;

static void free_place(void *place)
{
    git_commit_free(((Place *)place)->commit);
    g_free(place);
}

static int compare_places(const void *first, const void *second)
{
    const Place *a = *(Place *const *)first, *b = *(Place *const *)second;

    if (a->latest_time != b->latest_time)
        return a->latest_time < b->latest_time ? -1 : 1;
    if (a->generation != b->generation)
        return a->generation < b->generation ? -1 : 1;
    return git_oid_cmp(git_commit_id(a->commit), git_commit_id(b->commit));
}

static Place *place_after_parents(git_commit *commit, GHashTable *by_id)
{
    Place place = {commit, git_commit_time(commit), 0};

    for (unsigned i = 0; i < git_commit_parentcount(commit); i++) {
        const Place *parent = g_hash_table_lookup(by_id, git_commit_parent_id(commit, i));
        place.latest_time = MAX(place.latest_time, parent->latest_time);
        place.generation = MAX(place.generation, parent->generation + 1);
    }
    return g_memdup2(&place, sizeof place);
}

static GPtrArray *walk(const FcHistory *history, const git_commit *head, GError **error)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(free_place);
    g_autoptr(GHashTable) by_id = g_hash_table_new(hash_id, is_same_id);
    g_autoptr(git_revwalk) walker = NULL;
    git_commit *commit = NULL;
    git_oid id;

    if (!fc_repository_is_deep(history->repository, "the whole history", error))
        return NULL;
    int code = git_revwalk_new(&walker, history->repository);
    if (code == 0) {
        git_revwalk_sorting(walker, GIT_SORT_TOPOLOGICAL | GIT_SORT_REVERSE);
        code = git_revwalk_push(walker, git_commit_id(head));
    }
    while (code == 0 && (code = git_revwalk_next(&id, walker)) == 0 &&
           (code = git_commit_lookup(&commit, history->repository, &id)) == 0) {
        Place *place = place_after_parents(commit, by_id);
        g_ptr_array_add(places, place);
        g_hash_table_insert(by_id, (void *)git_commit_id(commit), place);
    }
    if (code != GIT_ITEROVER) {
        fc_repository_fail(history->repository, "the whole history", error);
        return NULL;
    }
    g_ptr_array_sort(places, compare_places);
    return g_steal_pointer(&places);
}

/* One of Git's own files at the top: as it lies in the work tree, or else as it was committed. */
static GString *read_top_file(git_repository *repository, const git_commit *head, const char *name)
{
    const char *top = git_repository_workdir(repository);
    g_autofree char *path = top ? g_build_filename(top, name, NULL) : NULL;
    GString *text = path ? fc_read_file(path, NULL) : NULL;
    g_autoptr(git_object) blob = NULL;

    if (text)
        return text;
    if (git_object_lookup_bypath(&blob, (const git_object *)head, name, GIT_OBJECT_BLOB) != 0)
        return g_string_new(NULL);
    return g_string_new_len(git_blob_rawcontent((git_blob *)blob),
                            (gssize)git_blob_rawsize((git_blob *)blob));
}

/* Git matches the names and addresses of a mailmap in any letter case, and libgit2 does not. */
static git_mailmap *read_mailmap(git_repository *repository, const git_commit *head)
{
    g_autoptr(GString) text = g_string_ascii_down(read_top_file(repository, head, ".mailmap"));
    git_mailmap *mailmap = NULL;

    git_mailmap_from_buffer(&mailmap, text->str, text->len);
    return mailmap;
}

static guint32 number_author(const git_commit *commit, const git_mailmap *mailmap,
                             GHashTable *numbers)
{
    g_autofree char *own_name = g_ascii_strdown(git_commit_author(commit)->name, -1);
    g_autofree char *own_address = g_ascii_strdown(git_commit_author(commit)->email, -1);
    const char *name = NULL, *address = NULL;

    git_mailmap_resolve(&name, &address, mailmap, own_name, own_address);
    char *key = g_strdup(address[0] ? address : name);
    const guint32 *known = g_hash_table_lookup(numbers, key);
    guint32 number = known ? *known : g_hash_table_size(numbers);

    g_hash_table_insert(numbers, key, g_memdup2(&number, sizeof number));
    return number;
}

/* libgit2 gives a message in its own encoding, and a pattern needs valid UTF-8. */
static bool says_fix(const git_commit *commit, const GRegex *pattern)
{
    const char *message = git_commit_message(commit),
               *encoding = git_commit_message_encoding(commit);
    g_autofree char *converted =
        encoding ? g_convert(message, -1, "UTF-8", encoding, NULL, NULL, NULL) : NULL;
    g_autofree char *text = g_utf8_make_valid(converted ? converted : message, -1);

    return g_regex_match(pattern, text, 0, NULL);
}

static void describe(FcHistory *history, const GPtrArray *places, const git_mailmap *mailmap,
                     const GRegex *fix_pattern)
{
    g_autoptr(GHashTable) authors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    GArray *parents = g_array_sized_new(false, false, sizeof(guint32), places->len);

    history->by_id = g_hash_table_new(hash_id, is_same_id);
    history->n_commits = places->len;
    history->commits = g_new(FcCommit, places->len);
    for (size_t i = 0; i < places->len; i++) {
        const git_commit *source = ((const Place *)places->pdata[i])->commit;
        FcCommit *commit = &history->commits[i];

        *commit = (FcCommit){
            .id = *git_commit_id(source),
            .tree = *git_commit_tree_id(source),
            .time = git_commit_time(source),
            .author = number_author(source, mailmap, authors),
            .first_parent = parents->len,
            .n_parents = git_commit_parentcount(source),
        };
        commit->is_fix = fix_pattern && commit->n_parents <= 1 && says_fix(source, fix_pattern);
        for (unsigned k = 0; k < commit->n_parents; k++) {
            guint32 parent = fc_history_find(history, git_commit_parent_id(source, k));
            g_array_append_val(parents, parent);
        }
        g_hash_table_insert(history->by_id, &commit->id, commit);
    }
    history->n_authors = g_hash_table_size(authors);
    history->parents = (guint32 *)(void *)g_array_free(parents, false);
}

/* NULL if the hash, which may be short, names no commit of this history. */
static FcCommit *commit_named(const FcHistory *history, FcSpan hash)
{
    g_autoptr(git_commit) commit = NULL;
    git_oid id;

    if (git_oid_fromstrn(&id, hash.start, fc_span_length(hash)) != 0 ||
        git_commit_lookup_prefix(&commit, history->repository, &id, fc_span_length(hash)) != 0)
        return NULL;
    return g_hash_table_lookup(history->by_id, git_commit_id(commit));
}

/* A sweep such as "Fix the indentation" is no fix. */
static void mark_ignored(FcHistory *history, const git_commit *head)
{
    g_autoptr(GString) text = read_top_file(history->repository, head, ".git-blame-ignore-revs");
    FcLines lines = {fc_span_of(text), 0};

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        FcSpan hash = fc_span_trim(line);
        hash.end = hash.start + strspn(hash.start, "0123456789abcdefABCDEF");
        FcCommit *commit = commit_named(history, hash);
        if (commit) {
            commit->is_ignored = true;
            commit->is_fix = false;
        }
    }
}

static void mark_listed(FcHistory *history, const GPtrArray *fixes)
{
    for (size_t i = 0; i < fixes->len; i++) {
        FcCommit *commit = commit_named(history, fc_span_of_string(fixes->pdata[i]));
        if (commit)
            commit->is_fix = true;
        else
            history->n_fixes_elsewhere++;
    }
}

bool fc_read_commits(FcHistory *history, const FcHistorySettings *settings, GError **error)
{
    git_repository *repository = history->repository;

    if (!settings->revision && git_repository_head_unborn(repository) == 1)
        return fc_fail(error, NULL, 0,
                       "this branch has no commit yet\nCommit first, or name another with --rev.");
    g_autoptr(git_commit) head =
        fc_repository_commit(repository, settings->revision ? settings->revision : "HEAD", error);
    g_autoptr(GPtrArray) places = head ? walk(history, head, error) : NULL;
    if (!places)
        return false;

    g_autoptr(git_mailmap) mailmap = read_mailmap(repository, head);
    describe(history, places, mailmap, settings->fixes ? NULL : settings->fix_pattern);
    mark_ignored(history, head);
    if (settings->fixes)
        mark_listed(history, settings->fixes);
    return true;
}
