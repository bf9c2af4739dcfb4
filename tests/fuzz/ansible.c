/* A whole project, as far as its rows and findings. Each part is a path, a newline and a file. */
#include "extract/ansible/build.h"
#include "extract/ansible/findings.h"
#include "extract/ansible/rows.h"
#include "tests/fuzz/harness.h"

static GString *read_part(const FcTree *tree, const FcEntry *entry, G_GNUC_UNUSED GError **error)
{
    return fuzz_string(*(FcSpan *)g_hash_table_lookup(tree->data, entry->path));
}

static void add_parts(FcTree *tree, FcSpan text)
{
    while (text.start < text.end) {
        FcLines lines = {.rest = fuzz_take_part(&text)};
        FcSpan name;
        if (!fc_lines_next(&lines, &name))
            continue;
        g_autofree char *written = fc_span_copy(name);
        g_autofree char *path = g_canonicalize_filename(written, "/");
        const char *relative = g_path_skip_root(path);
        if (relative[0] && strlen(path) < PATH_MAX && !g_hash_table_contains(tree->data, relative))
            g_hash_table_insert(tree->data, fc_tree_add(tree, relative)->path,
                                g_memdup2(&lines.rest, sizeof lines.rest));
    }
    fc_tree_seal(tree);
}

static bool covers_all(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED const char *path)
{
    return true;
}

static char *name_of(G_GNUC_UNUSED const void *data, const char *path)
{
    return g_strdup(path);
}

void fuzz(FcSpan text)
{
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(FcTree) tree = fc_tree_new(read_part, parts);
    g_autoptr(FcLibrary) ansible = fc_library_new();
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(FcUse));

    add_parts(tree, text);
    fc_ansible_rows(ansible, tree, fuzz_sink, (FcProgress){0});
    g_autoptr(FcLayout) layout = fc_layout_new(ansible, tree, (FcProgress){0});
    FcGraph *graph = fc_graph_build(layout, uses);
    g_ptr_array_unref(fc_find_changing_values(uses, (FcAudience){covers_all, name_of, NULL}));
    fc_graph_free(graph);
}
