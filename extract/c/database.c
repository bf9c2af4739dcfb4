/* libclang's own reader expands @file, and would have to be loaded even when all is cached. */
#include "extract/c/database.h"

#include "corpus/json.h"
#include "extract/source/file.h"

#include <glib/gstdio.h>

#define NAME "compile_commands.json"
#define REMEDY "\nHave the build write it again."

void fc_database_free(FcDatabase *database)
{
    g_hash_table_unref(database->by_file);
    g_hash_table_unref(database->flags);
    g_free(database->path);
    g_free(database);
}

static GStrv words_of(const cJSON *entry)
{
    const cJSON *arguments = fc_json_member(entry, "arguments"), *argument = NULL;
    const char *command = fc_json_text(entry, "command");
    GStrv words = NULL;

    if (!cJSON_IsArray(arguments))
        return command && g_shell_parse_argv(command, NULL, &words, NULL) ? words : NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    cJSON_ArrayForEach (argument, arguments)
        if (cJSON_IsString(argument))
            g_strv_builder_add(builder, argument->valuestring);
    return g_strv_builder_end(builder);
}

/* Most commands differ only in the names of their input and outputs. */
static char *key_of(GStrv words, const char *folder)
{
    GString *key = g_string_new(folder);

    for (char **word = words; *word; word++)
        if ((*word)[0] == '-' || word == words ||
            !g_strv_contains((const char *const[]){"-c", "-o", "-MF", "-MT", "-MQ", NULL},
                             word[-1]))
            g_string_append(g_string_append_c(key, '\n'), *word);
    return g_string_free(key, false);
}

static bool add_entry(FcDatabase *database, const cJSON *entry, const GPtrArray *more)
{
    const char *directory = fc_json_text(entry, "directory"), *name = fc_json_text(entry, "file");
    if (!directory || !name)
        return false;

    g_autofree char *home = g_path_get_dirname(database->path);
    g_autofree char *folder = fc_path_in(home, directory), *path = fc_path_in(folder, name);
    g_autofree char *real = fc_is_c_name(name) ? realpath(path, NULL) : NULL;
    if (!real && fc_is_c_name(name))
        real = g_canonicalize_filename(path, NULL);
    if (!real || g_hash_table_contains(database->by_file, real))
        return true;
    g_auto(GStrv) words = words_of(entry);
    if (!words)
        return false;

    g_autofree char *key = key_of(words, folder);
    FcFlags *flags = g_hash_table_lookup(database->flags, key);
    if (!flags) {
        flags = fc_flags_new();
        fc_flags_add(flags, (const char *const *)words, g_strv_length(words), folder);
        fc_flags_add(flags, (const char *const *)more->pdata, more->len, ".");
        fc_flags_finish(flags);
        g_hash_table_insert(database->flags, g_steal_pointer(&key), flags);
    }
    g_hash_table_insert(database->by_file, g_steal_pointer(&real), flags);
    return true;
}

static bool add_entries(FcDatabase *database, const GString *text, const GPtrArray *more,
                        GError **error)
{
    size_t stop = 0, n = 0;
    g_autoptr(cJSON) entries = fc_json_parse(text->str, text->len, &stop);
    const cJSON *entry = NULL;

    if (!cJSON_IsArray(entries))
        return fc_fail(error, database->path,
                       entries ? 1 : 1 + fc_span_count((FcSpan){text->str, text->str + stop}, '\n'),
                       "this is not a JSON list of commands" REMEDY);
    cJSON_ArrayForEach (entry, entries)
        if (n++, !add_entry(database, entry, more))
            return fc_fail(error, database->path, 0,
                           "entry %zu lacks a sound `directory`, `file` or `command`" REMEDY, n);
    return true;
}

FcDatabase *fc_database_read(const char *path, const GPtrArray *more, GError **error)
{
    g_autoptr(FcDatabase) database = g_new(FcDatabase, 1);

    *database = (FcDatabase){
        fc_is_folder(path) ? fc_path_in(path, NAME) : g_strdup(path),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)fc_flags_free),
    };
    g_autoptr(GString) text = fc_read_file(database->path, error);
    return text && add_entries(database, text, more, error) ? g_steal_pointer(&database) : NULL;
}

static gboolean lies_in(void *file, G_GNUC_UNUSED void *flags, void *folder)
{
    return fc_path_under(file, folder) != NULL;
}

bool fc_database_covers(const FcDatabase *database, const char *folder)
{
    return g_hash_table_find(database->by_file, lies_in, (void *)folder);
}

/* Under a build folder, CMake's presets go one or two levels deeper. */
static void list_places(GPtrArray *places, const char *folder, int depth, bool takes_any)
{
    g_auto(FcListing) listing = {0};
    g_autofree char *path = fc_path_in(folder, NAME);

    if (fc_is_file(path))
        g_ptr_array_add(places, g_steal_pointer(&path));
    if (depth == 2 || !fc_list_folder(folder, &listing, NULL))
        return;
    for (size_t i = 0; i < listing.folders->len; i++) {
        const char *name = listing.folders->pdata[i];
        g_autofree char *inner = fc_path_in(folder, name);
        if (strstr(name, "build") || g_str_equal(name, "out"))
            list_places(places, inner, 1, true);
        else if (takes_any)
            list_places(places, inner, 2, false);
    }
}

/* The shallowest first, and then the one that compiles most. */
static int compare_places(const void *first, const void *second)
{
    const char *paths[] = {*(char *const *)first, *(char *const *)second};
    int deeper = fc_span_count(fc_span_of_string(paths[0]), '/') -
                 fc_span_count(fc_span_of_string(paths[1]), '/');
    GStatBuf a = {0}, b = {0};

    g_stat(paths[0], &a);
    g_stat(paths[1], &b);
    return deeper ? deeper : (a.st_size < b.st_size) - (a.st_size > b.st_size);
}

FcDatabase *fc_database_find(const char *folder, const GPtrArray *more, GError **error)
{
    g_autofree char *place = g_strdup(folder);

    for (;;) {
        g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
        g_autofree char *git = fc_path_in(place, ".git"), *parent = g_path_get_dirname(place);
        bool is_own = g_str_equal(place, folder), is_top = g_file_test(git, G_FILE_TEST_EXISTS);

        list_places(paths, place, 0, is_own || is_top);
        g_ptr_array_sort(paths, compare_places);
        for (size_t i = 0; i < paths->len; i++) {
            g_autoptr(FcDatabase) database =
                fc_database_read(paths->pdata[i], more, is_own || is_top ? error : NULL);
            if (database ? fc_database_covers(database, folder) : is_own || is_top)
                return g_steal_pointer(&database);
        }
        if (is_top || g_str_equal(parent, place))
            return NULL;
        g_free(place);
        place = g_steal_pointer(&parent);
    }
}
