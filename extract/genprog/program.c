#include "extract/genprog/program.h"

#include "extract/source/file.h"

static char *existing_file(const char *folder, const char *name)
{
    g_autofree char *path = fc_path_in(folder, name);
    return fc_is_file(path) ? g_steal_pointer(&path) : NULL;
}

/* Tries `name` in `folder`, then each shorter tail of it: /old/run/src/a.c may now be src/a.c. */
static char *find_tail(const char *folder, const char *name)
{
    char *path = existing_file(folder, name);
    for (const char *slash = strchr(name, '/'); !path && slash; slash = strchr(slash + 1, '/'))
        if (slash[1] != '/')
            path = existing_file(folder, slash + 1);
    return path;
}

char *fc_find_beside(const FcLog *log, const char *home, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(log->path);
    char *path = find_tail(folder, name);
    return path || !home ? path : find_tail(home, name);
}

static bool is_genprog_output(const char *name)
{
    return g_str_has_prefix(name, "coverage.") || g_str_has_prefix(name, "repair.") ||
           strspn(name, "0123456789") == 6;
}

/* A program renamed since the run: the one C file beside the log that shares its stem, as
 * checksum.c does with checksum.i and with 08c7_checksum-merged.c, or else the only one. */
static char *find_renamed(const char *folder, const FcListing *listing, const char *name)
{
    g_auto(FcListing) own = {0};
    const char *wanted = fc_base_name(name), *related = NULL, *any = NULL;
    int n_related = 0, n_any = 0;

    if (!listing && !fc_list_folder(folder, &own, NULL))
        return NULL;
    listing = listing ? listing : &own;
    for (size_t i = 0; i < listing->files->len; i++) {
        const char *file = listing->files->pdata[i];
        if (!fc_is_c_name(file) || is_genprog_output(file))
            continue;
        g_autofree char *stem = g_strndup(file, strlen(file) - 2);
        any = file;
        n_any++;
        if (strlen(stem) > 1 && strstr(wanted, stem)) {
            related = file;
            n_related++;
        }
    }
    return n_related == 1 ? existing_file(folder, related)
           : n_any == 1   ? existing_file(folder, any)
                          : NULL;
}

static void add_file(GArray *files, const char *name, int first_id, int last_id, int line)
{
    FcProgramFile file = {.first_id = first_id, .last_id = last_id, .line = line};
    file.name = fc_path_in(".", name);
    g_array_append_val(files, file);
}

static void add_manifest(GArray *files, const FcLog *log, const char *home, const char *name)
{
    g_autofree char *path = fc_find_beside(log, home, name);
    g_autoptr(GString) text = path ? fc_read_file(path, NULL) : NULL;

    if (!text)
        return;
    FcLines lines = {.rest = fc_span_of(text)};
    for (FcSpan line; fc_lines_next(&lines, &line);) {
        g_autofree char *entry = fc_span_copy(fc_span_trim(line));
        if (entry[0])
            add_file(files, entry, 0, 0, 0);
    }
}

static void locate_file(FcProgramFile *file, const FcLog *log, const char *home,
                        const FcListing *listing, bool has_manifest)
{
    g_autofree char *folder = home ? g_strdup(home) : g_path_get_dirname(log->path);
    g_autofree char *prefix = fc_settings_text(log->settings, "--prefix", ".");
    g_autofree char *prefixed = g_build_filename(prefix, file->name, NULL);
    g_autofree char *instrumented = g_build_filename("coverage", file->name, NULL);

    file->expected = fc_path_in(".", has_manifest ? prefixed : file->name);
    file->source = home ? existing_file(folder, file->expected) : NULL;
    if (!file->source)
        file->source = existing_file(folder, file->name);
    if (!file->source)
        file->source = find_tail(folder, file->expected);
    if (!file->source && !has_manifest)
        file->source = find_renamed(folder, listing, file->name);
    file->coverage = existing_file(folder, has_manifest ? instrumented : "coverage.c");
}

static void clear_file(void *data)
{
    FcProgramFile *file = data;
    g_free(file->name);
    g_free(file->expected);
    g_free(file->source);
    g_free(file->coverage);
}

static GArray *new_files(void)
{
    GArray *files = g_array_new(false, false, sizeof(FcProgramFile));
    g_array_set_clear_func(files, clear_file);
    return files;
}

GArray *fc_program_files_at(const char *const *paths, const char *const *names)
{
    GArray *files = new_files();
    for (; *paths; paths++, names++) {
        FcProgramFile file = {.name = g_strdup(*names), .source = g_strdup(*paths)};
        g_array_append_val(files, file);
    }
    return files;
}

GArray *fc_program_files(const FcLog *log, const char *home, const FcListing *listing)
{
    GArray *files = new_files();
    g_autofree char *program = fc_settings_text(log->settings, "--program", "");
    bool has_manifest = g_str_has_suffix(program, ".txt") || log->files->len > 1;

    /* The log outranks the manifest, which may have been edited since. */
    for (size_t i = 0; i < log->files->len; i++) {
        const FcLoggedFile *file = &g_array_index(log->files, FcLoggedFile, i);
        add_file(files, file->name, file->first_id, file->last_id, file->line);
    }
    if (files->len == 0 && has_manifest)
        add_manifest(files, log, home, program);
    else if (files->len == 0 && program[0])
        add_file(files, program, 0, 0, 0);

    for (size_t i = 0; i < files->len; i++)
        locate_file(&g_array_index(files, FcProgramFile, i), log, home, listing, has_manifest);
    return files;
}
