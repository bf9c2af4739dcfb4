#include "extract/c/built.h"

#include "extract/source/file.h"

#include <fnmatch.h>

/* Of some C files that are still there. */
typedef struct {
    int n_files, n_compiled;
    int n_unnamed; /* compiled, though no build file names them, so by a wildcard */
} Census;

struct FcBuild {
    const FcDatabase *database;
    const char *home;
    const FcTree *tree;

    /* Once a file proves to be gone. */
    GHashTable *stems;   /* the x of each x.c, x.o and so on in the build files */
    GHashTable *folders; /* a folder -> its Census */
    Census whole;
    bool has_build_files;
};

FcBuild *fc_build_new(const FcDatabase *database, const char *home, const FcTree *tree)
{
    FcBuild build = {database, home, .tree = tree};
    return g_memdup2(&build, sizeof build);
}

void fc_build_free(FcBuild *build)
{
    g_clear_pointer(&build->stems, g_hash_table_unref);
    g_clear_pointer(&build->folders, g_hash_table_unref);
    g_free(build);
}

static bool is_build_file(const char *path)
{
    static const char *const globs[] = {"*[Mm]akefile*", "*.mk",        "*.am",  "CMakeLists.txt",
                                        "*.cmake",       "meson.build", "*.m4",  "configure.ac",
                                        "Kbuild",        "BUILD*",      "SCons*"};

    for (size_t i = 0; i < G_N_ELEMENTS(globs); i++)
        if (fnmatch(globs[i], fc_base_name(path), 0) == 0)
            return true;
    return false;
}

static void read_stems(FcBuild *build, const char *path)
{
    g_autoptr(GString) text = fc_tree_read(build->tree, path, NULL);

    build->has_build_files = true;
    for (const char *word = text ? text->str : ""; *word; word += *word != '\0') {
        size_t length = strcspn(word, "./ \t\r\n\"'(),:;=<>[]");
        if (word[length] == '.')
            g_hash_table_add(build->stems, g_strndup(word, length));
        word += length;
    }
}

static bool is_named(const FcBuild *build, const char *path)
{
    g_autofree char *stem = g_strndup(fc_base_name(path), strcspn(fc_base_name(path), "."));
    return g_hash_table_contains(build->stems, stem);
}

typedef enum { GONE, UNCOMPILED, COMPILED } Fate;

static Fate fate_of(const FcBuild *build, const char *path)
{
    g_autofree char *full = fc_path_in(build->home, path);
    return g_hash_table_contains(build->database->by_file, full) ? COMPILED
           : fc_is_file(full)                                    ? UNCOMPILED
                                                                 : GONE;
}

static Census *census_around(FcBuild *build, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (!g_hash_table_contains(build->folders, folder))
        g_hash_table_insert(build->folders, g_strdup(folder), g_new0(Census, 1));
    return g_hash_table_lookup(build->folders, folder);
}

static void count(Census *census, Fate fate, bool is_listed)
{
    census->n_files += fate != GONE;
    census->n_compiled += fate == COMPILED;
    census->n_unnamed += fate == COMPILED && !is_listed;
}

static void survey(FcBuild *build)
{
    FcEntry *const *entries = (FcEntry *const *)build->tree->entries->pdata;

    build->stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    build->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < build->tree->entries->len; i++)
        if (is_build_file(entries[i]->path))
            read_stems(build, entries[i]->path);
    for (size_t i = 0; i < build->tree->entries->len; i++) {
        const char *path = entries[i]->path;
        if (!fc_is_c_name(path))
            continue;
        Fate fate = fate_of(build, path);
        count(&build->whole, fate, is_named(build, path));
        count(census_around(build, path), fate, is_named(build, path));
    }
}

bool fc_build_left_out(FcBuild *build, const char *path)
{
    if (!fc_is_c_name(path) || fate_of(build, path) != GONE)
        return false;
    if (!build->stems)
        survey(build);

    const Census *near = census_around(build, path);
    if (near->n_files > 0 && near->n_compiled == 0)
        return true;
    /* With nothing to go by, it may be the earlier name of a file that this version lacks. */
    if (!build->has_build_files)
        return build->whole.n_compiled == (int)g_hash_table_size(build->database->by_file);
    near = near->n_files > 0 ? near : &build->whole;
    return !is_named(build, path) && near->n_compiled > 0 && near->n_unnamed == 0;
}
