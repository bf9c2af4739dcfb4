#include "extract/c/built.h"

#include "extract/source/file.h"

#include <fnmatch.h>

/* Of some C files that are still there. */
typedef struct {
    int n_files, n_compiled;
    int n_unnamed; /* compiled, though no build file names them, so by a wildcard */
} Census;

typedef struct {
    int n_then, n_today;
} Mentions;

struct FcBuild {
    const FcDatabase *database;
    const char *home;
    const FcTree *tree;

    /* Once a file proves to be gone. */
    GHashTable *stems;   /* the x of each x.c, x.o and so on in the build files -> its Mentions */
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

/* Adds it, with zeros, if it is new. Takes `key`. */
static void *entry_for(GHashTable *table, char *key, size_t size)
{
    void *entry = g_hash_table_lookup(table, key);

    if (entry)
        g_free(key);
    else
        g_hash_table_insert(table, key, entry = g_malloc0(size));
    return entry;
}

static void count_stems(FcBuild *build, const GString *text, bool is_today)
{
    for (const char *word = text ? text->str : ""; *word; word += *word != '\0') {
        size_t length = strcspn(word, "./ \t\r\n\"'(),:;=<>[]");
        if (word[length] == '.') {
            Mentions *mentions = entry_for(build->stems, g_strndup(word, length), sizeof *mentions);
            ++*(is_today ? &mentions->n_today : &mentions->n_then);
        }
        word += length;
    }
}

static void read_build_file(FcBuild *build, const char *path)
{
    g_autofree char *full = fc_path_in(build->home, path);
    g_autoptr(GString) then = fc_tree_read(build->tree, path, NULL),
                       today = fc_read_file(full, NULL);

    build->has_build_files = true;
    count_stems(build, then, false);
    count_stems(build, today, true);
}

static const Mentions *mentions_of(FcBuild *build, const char *path)
{
    const char *name = fc_base_name(path);
    return entry_for(build->stems, g_strndup(name, strcspn(name, ".")), sizeof(Mentions));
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
    return entry_for(build->folders, g_path_get_dirname(path), sizeof(Census));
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

    build->stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    build->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < build->tree->entries->len; i++)
        if (is_build_file(entries[i]->path))
            read_build_file(build, entries[i]->path);
    for (size_t i = 0; i < build->tree->entries->len; i++) {
        const char *path = entries[i]->path;
        if (!fc_is_c_name(path))
            continue;
        Fate fate = fate_of(build, path);
        bool is_named = mentions_of(build, path)->n_then > 0;
        count(&build->whole, fate, is_named);
        count(census_around(build, path), fate, is_named);
    }
}

bool fc_build_left_out(FcBuild *build, const char *path)
{
    if (!fc_is_c_name(path) || fate_of(build, path) != GONE)
        return false;
    if (!build->stems)
        survey(build);

    const Census *near = census_around(build, path);
    const Mentions *mentions = mentions_of(build, path);
    bool may_have_moved =
        build->whole.n_compiled < (int)g_hash_table_size(build->database->by_file);

    if (near->n_files > 0 && near->n_compiled == 0)
        return true;
    /* If the build still names it and yet goes without it, it is for another configuration. */
    if (mentions->n_then > 0 || !build->has_build_files)
        return mentions->n_today >= mentions->n_then && !may_have_moved;
    near = near->n_files > 0 ? near : &build->whole;
    return near->n_compiled > 0 && near->n_unnamed == 0;
}
