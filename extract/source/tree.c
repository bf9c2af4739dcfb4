#include "extract/source/tree.h"

#include "extract/source/file.h"

#include <errno.h>

enum { MAX_LINKS = 40 };

static void free_entry(void *data)
{
    FcEntry *entry = data;
    g_free(entry->path);
    g_free(entry->link);
    g_free(entry);
}

FcTree *fc_tree_new(GString *(*read)(const FcTree *, const FcEntry *, GError **), void *data)
{
    FcTree tree = {NULL,
                   g_ptr_array_new_with_free_func(free_entry),
                   g_hash_table_new(g_str_hash, g_str_equal),
                   read,
                   data,
                   NULL};
    return g_memdup2(&tree, sizeof tree);
}

FcEntry *fc_tree_add(FcTree *tree, const char *path)
{
    FcEntry *entry = g_new0(FcEntry, 1);
    entry->path = g_strdup(path);
    g_ptr_array_add(tree->entries, entry);
    g_hash_table_insert(tree->by_path, entry->path, entry);
    return entry;
}

static int compare_entries(const void *first, const void *second)
{
    return strcmp((*(FcEntry *const *)first)->path, (*(FcEntry *const *)second)->path);
}

void fc_tree_seal(FcTree *tree)
{
    g_ptr_array_sort(tree->entries, compare_entries);
}

void fc_tree_free(FcTree *tree)
{
    g_hash_table_unref(tree->by_path);
    g_ptr_array_unref(tree->entries);
    g_clear_pointer(&tree->ignored, g_ptr_array_unref);
    g_free(tree->folder);
    g_free(tree);
}

static GString *read_from_folder(const FcTree *tree, const FcEntry *entry, GError **error)
{
    g_autofree char *path = g_build_filename(tree->folder, entry->path, NULL);
    return fc_read_file(path, error);
}

static bool add_folder(FcTree *tree, const char *prefix, FcTreeFilter filter, void *data,
                       GError **error)
{
    g_autofree char *place = g_build_filename(tree->folder, prefix, NULL);
    g_autoptr(GString) path = g_string_new(prefix);
    bool is_read = true;

    /* Asking libgit2 what is ignored costs the cube of the depth. */
    if (fc_span_count(fc_span_of(path), '/') > FC_MAX_FOLDER_DEPTH)
        return fc_fail(error, place, 0, "folders nest more than %d deep\n--exclude them.",
                       FC_MAX_FOLDER_DEPTH);
    DIR *folder = opendir(place);
    if (!folder)
        return fc_fail(error, place, 0,
                       "cannot be read: %s\nCheck its permissions, or --exclude it.",
                       g_strerror(errno));
    for (const struct dirent *item = readdir(folder); item && is_read; item = readdir(folder)) {
        unsigned type = fc_entry_type(place, item);
        g_string_append(g_string_truncate(path, strlen(prefix)), item->d_name);
        if ((type == DT_DIR && item->d_name[0] == '.') ||
            (filter && !filter(path->str, type == DT_DIR, data)))
            continue;
        if (type == DT_DIR) {
            is_read = add_folder(tree, g_string_append_c(path, '/')->str, filter, data, error);
        } else if (type == DT_LNK) {
            g_autofree char *link = g_build_filename(place, item->d_name, NULL);
            fc_tree_add(tree, path->str)->link = g_file_read_link(link, NULL);
        } else {
            fc_tree_add(tree, path->str);
        }
    }
    closedir(folder);
    return is_read;
}

FcTree *fc_tree_of_folder(const char *folder, FcTreeFilter filter, void *data, GError **error)
{
    g_autoptr(FcTree) tree = fc_tree_new(read_from_folder, NULL);

    tree->folder = g_canonicalize_filename(folder, NULL);
    if (!add_folder(tree, "", filter, data, error))
        return NULL;
    fc_tree_seal(tree);
    return g_steal_pointer(&tree);
}

/* Walks `path` from `place`, which ends with no slash. */
static bool follow(const FcTree *tree, GString *place, const char *path, int *n_links)
{
    if (path[0] == '/')
        return false;
    for (; *path; path += strspn(path, "/")) {
        FcSpan name = {path, path + strcspn(path, "/")};
        size_t length = place->len;

        path = name.end;
        if (fc_span_is(name, "."))
            continue;
        if (fc_span_is(name, "..")) {
            const char *slash = strrchr(place->str, '/');
            if (length == 0)
                return false;
            g_string_truncate(place, slash ? (size_t)(slash - place->str) : 0);
            continue;
        }
        g_string_append_len(g_string_append(place, length > 0 ? "/" : ""), name.start,
                            (gssize)fc_span_length(name));
        const FcEntry *entry = g_hash_table_lookup(tree->by_path, place->str);
        if (entry && entry->link &&
            (++*n_links > MAX_LINKS ||
             !follow(tree, g_string_truncate(place, length), entry->link, n_links)))
            return false;
    }
    return true;
}

char *fc_tree_resolve(const FcTree *tree, const char *path)
{
    GString *place = g_string_new(NULL);
    int n_links = 0;
    bool is_inside = follow(tree, place, path, &n_links);
    return g_string_free(place, !is_inside);
}

const FcEntry *fc_tree_find(const FcTree *tree, const char *path)
{
    g_autofree char *resolved = fc_tree_resolve(tree, path);
    return resolved ? g_hash_table_lookup(tree->by_path, resolved) : NULL;
}

char *fc_tree_path_of(const FcTree *tree, const char *folder, const char *name)
{
    g_autofree char *literal = g_strconcat(folder, name, NULL);

    if (!strstr(name, "\\x") || fc_tree_find(tree, literal))
        return g_steal_pointer(&literal);
    GString *path = g_string_new(folder);
    while (*name) {
        bool is_byte = g_str_has_prefix(name, "\\x") && g_ascii_xdigit_value(name[2]) >= 8 &&
                       g_ascii_isxdigit(name[3]);
        int byte =
            is_byte ? 16 * g_ascii_xdigit_value(name[2]) + g_ascii_xdigit_value(name[3]) : *name;
        g_string_append_c(path, (char)byte);
        name += is_byte ? 4 : 1;
    }
    return g_string_free(path, false);
}

GString *fc_tree_read(const FcTree *tree, const char *path, GError **error)
{
    g_autofree char *resolved = fc_tree_resolve(tree, path);
    const FcEntry *entry = resolved ? g_hash_table_lookup(tree->by_path, resolved) : NULL;

    if (entry)
        return tree->read(tree, entry, error);
    fc_fail(error, path, 0, "%s",
            resolved ? "there is no such file in the project\nCheck the path."
                     : "leads out of the project, or round in a circle\nIt is not followed.");
    return NULL;
}

static size_t first_of_order(const FcTree *tree, const char *prefix, int least_order)
{
    size_t low = 0, high = tree->entries->len, length = strlen(prefix);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strncmp(((const FcEntry *)tree->entries->pdata[middle])->path, prefix, length) <
            least_order)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t fc_tree_first_from(const FcTree *tree, const char *prefix)
{
    return first_of_order(tree, prefix, 0);
}

size_t fc_tree_first_past(const FcTree *tree, const char *prefix)
{
    return first_of_order(tree, prefix, 1);
}

bool fc_tree_holds(const FcTree *tree, const char *path)
{
    g_autofree char *folder = g_strconcat(path, "/", NULL);

    return !path[0] || g_hash_table_contains(tree->by_path, path) ||
           fc_tree_first_from(tree, folder) < fc_tree_first_past(tree, folder);
}
