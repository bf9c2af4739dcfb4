#include "extract/git/trees.h"

#include "extract/git/blob.h"
#include "extract/source/file.h"

static GString *read_blob(const FcTree *tree, const FcEntry *entry, GError **error)
{
    FcSpan text;
    git_oid id;

    git_oid_fromraw(&id, entry->id);
    g_autoptr(git_blob) blob = fc_blob_read(tree->data, &id, entry->path, &text, error);
    return blob ? g_string_new_len(text.start, (gssize)fc_span_length(text)) : NULL;
}

/* This also keeps out "..", which a crafted commit can hold. */
static bool is_plain_path(const char *path)
{
    const char *name = fc_base_name(path);
    const char *hidden = path[0] == '.' ? path : strstr(path, "/.");

    return path[0] != '/' && (!hidden || hidden + 1 >= name) && name[0] &&
           !g_str_equal(name, ".") && !g_str_equal(name, "..");
}

static void add_blob(FcTree *tree, const char *path, const git_oid *id, unsigned mode)
{
    if (mode == GIT_FILEMODE_COMMIT || !is_plain_path(path) ||
        g_hash_table_contains(tree->by_path, path))
        return;
    FcEntry *entry = fc_tree_add(tree, path);
    entry->has_id = true;
    memcpy(entry->id, id->id, sizeof entry->id);

    GString *target = mode == GIT_FILEMODE_LINK ? read_blob(tree, entry, NULL) : NULL;
    if (target)
        entry->link = g_string_free(target, false);
}

typedef struct {
    FcTree *tree;
    size_t n_paths;
} Walk;

static int add_item(const char *folder, const git_tree_entry *item, void *data)
{
    Walk *walk = data;

    if (++walk->n_paths > FC_MAX_GIT_PATHS ||
        fc_span_count(fc_span_of_string(folder), '/') > FC_MAX_FOLDER_DEPTH)
        return GIT_EUSER;
    if (git_tree_entry_type(item) == GIT_OBJECT_TREE)
        return git_tree_entry_name(item)[0] == '.'; /* 1 skips it */
    g_autofree char *path = g_strconcat(folder, git_tree_entry_name(item), NULL);
    add_blob(walk->tree, path, git_tree_entry_id(item), git_tree_entry_filemode(item));
    return 0;
}

FcTree *fc_tree_of_commit(git_repository *repository, const git_commit *commit, const char *prefix,
                          GError **error)
{
    g_autoptr(FcTree) tree = fc_tree_new(read_blob, repository);
    g_autoptr(git_tree) root = NULL;
    g_autoptr(git_object) folder = NULL;

    int code = git_commit_tree(&root, commit);
    if (code == 0 && prefix[0]) {
        code = git_object_lookup_bypath(&folder, (git_object *)root, prefix, GIT_OBJECT_TREE);
        if (code == GIT_ENOTFOUND || code == GIT_EINVALIDSPEC)
            return g_steal_pointer(&tree); /* the folder came later */
    }
    if (code == 0)
        code = git_tree_walk(folder ? (git_tree *)folder : root, GIT_TREEWALK_PRE, add_item,
                             &(Walk){tree, 0});
    if (code == GIT_EUSER)
        fc_fail(error, NULL, 0,
                "commit %.10s has more than %d paths, or nests more than %d folders\n"
                "fixcast cannot read such a commit.",
                git_oid_tostr_s(git_commit_id(commit)), FC_MAX_GIT_PATHS, FC_MAX_FOLDER_DEPTH);
    else if (code != 0)
        fc_repository_fail(repository, "a commit's files", error);
    if (code != 0)
        return NULL;
    fc_tree_seal(tree);
    return g_steal_pointer(&tree);
}

/* In a hook, `git commit -a` and `git commit FILE` name a temporary index. */
static int open_index(git_repository *repository, git_index **index)
{
    const char *named = g_getenv("GIT_INDEX_FILE");
    return named && fc_is_file(named) ? git_index_open(index, named)
                                      : git_repository_index(index, repository);
}

static git_index *read_index(git_repository *repository, GError **error)
{
    git_index *index = NULL;

    if (open_index(repository, &index) != 0)
        fc_fail(
            error, NULL, 0,
            "cannot read the index: %s\nlibgit2 reads none that is split, sparse or unhashed. Turn "
            "off core.splitIndex, index.sparse and index.skipHash, and let Git rewrite it.",
            fc_git_message());
    return index;
}

/* Adds the entries whose extended flags, under `mask`, are `flags`. */
static FcTree *add_entries(FcTree *tree, git_index *index, unsigned mask, unsigned flags)
{
    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        const git_index_entry *item = git_index_get_byindex(index, i);
        if ((item->flags_extended & mask) == flags)
            add_blob(tree, item->path, &item->id, item->mode);
    }
    fc_tree_seal(tree);
    return tree;
}

FcTree *fc_tree_of_index(git_repository *repository, GError **error)
{
    g_autoptr(git_index) index = read_index(repository, error);

    if (index && !git_index_has_conflicts(index))
        return add_entries(fc_tree_new(read_blob, repository), index, GIT_INDEX_ENTRY_INTENT_TO_ADD,
                           0);
    if (index)
        fc_fail(error, NULL, 0, "the index holds a conflict\nResolve it, and `git add` the files.");
    return NULL;
}

FcTree *fc_tree_of_tracked(git_repository *repository)
{
    g_autoptr(git_index) index = fc_repository_tracked(repository);
    return add_entries(fc_tree_new(read_blob, repository), index, 0, 0);
}

static GString *read_blob_or_file(const FcTree *tree, const FcEntry *entry, GError **error)
{
    g_autofree char *path = g_build_filename(tree->folder, entry->path, NULL);
    return entry->has_id ? read_blob(tree, entry, error) : fc_read_file(path, error);
}

bool fc_tree_fill_sparse(FcTree *work_tree, git_repository *repository, GError **error)
{
    g_autoptr(git_index) index = read_index(repository, error);

    work_tree->read = read_blob_or_file;
    work_tree->data = repository;
    if (index)
        add_entries(work_tree, index, GIT_INDEX_ENTRY_SKIP_WORKTREE, GIT_INDEX_ENTRY_SKIP_WORKTREE);
    return index;
}
