#include "extract/c/stage.h"

#include "extract/source/file.h"
#include "extract/source/scratch.h"

typedef struct {
    const FcCheckout *checkout;
    FcSource *source;
} Copy;

char *fc_on_stage(const FcCheckout *checkout, const char *path)
{
    bool is_staged = path[0] == '/' && fc_sources_stages(checkout->sources, path);
    return g_strconcat(is_staged ? checkout->stage : "", path, NULL);
}

/* A name such as ../x.h is found only from a folder that exists. */
static void make_folders(const FcCompilation *compilation, GHashTable *made)
{
    for (FcDirs kind = 0; kind < FC_N_DIRS; kind++)
        for (size_t i = 0; i < compilation->flags->dirs[kind]->len; i++) {
            const char *folder = compilation->flags->dirs[kind]->pdata[i];
            char *path = fc_on_stage(compilation->checkout, folder);
            if (g_hash_table_add(made, path) && !g_str_equal(path, folder))
                g_mkdir_with_parents(path, 0700);
        }
}

/* An absolute name would lead Clang off the stage, to the work tree's version of the file. */
static void redirect(const FcCheckout *checkout, GString *text, const char *name)
{
    if (name[0] != '/' || !fc_path_under(name, fc_sources_setup(checkout->sources)->home))
        return;
    for (const char *opening = "\"<"; *opening; opening++) {
        g_autofree char *old = g_strdup_printf("%c%s", *opening, name);
        g_autofree char *new = g_strdup_printf("%c%s%s", *opening, checkout->stage, name);
        g_string_replace(text, old, new, 0);
    }
}

static bool write_copy(Copy copy, GError **error)
{
    if (copy.source->error)
        return true;
    g_autoptr(GString) text = fc_source_read(copy.checkout->sources, copy.source, error);
    g_autofree char *path = g_strconcat(copy.checkout->stage, copy.source->path, NULL);
    const GArray *includes = copy.source->outline->includes;

    for (size_t i = 0; text && i < includes->len; i++) {
        const char *name = g_array_index(includes, FcInclude, i).name,
                   *climb = strstr(name, "/../");
        redirect(copy.checkout, text, name);
        if (climb && name[0] != '.' && name[0] != '/') { /* sub/../x.h needs sub */
            g_autofree char *folder = g_strdup_printf(
                "%s%s/%.*s", copy.checkout->stage, copy.source->folder, (int)(climb - name), name);
            g_mkdir_with_parents(folder, 0700);
        }
    }
    return text && fc_scratch_write(path, text, error);
}

bool fc_stage_files(const GPtrArray *compilations, GError **error)
{
    g_autoptr(GHashTable) made = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(Copy));
    bool is_whole = true;

    for (size_t i = 0; i < compilations->len; i++) {
        FcCompilation *compilation = compilations->pdata[i];
        g_autoptr(GPtrArray) closure = fc_compilation_closure(compilation);

        make_folders(compilation, made);
        for (size_t k = 0; k < closure->len; k++) {
            Copy copy = {compilation->checkout, closure->pdata[k]};
            if (copy.source->is_staged && !copy.source->is_on_stage)
                g_array_append_val(copies, copy);
            copy.source->is_on_stage = true;
        }
    }
#pragma omp parallel for schedule(dynamic, 8) if (copies->len > 64)
    for (size_t i = 0; i < copies->len; i++) {
        GError *cause = NULL;
        if (write_copy(g_array_index(copies, Copy, i), &cause))
            continue;
#pragma omp critical(fc_stage)
        {
            g_propagate_error(is_whole ? error : NULL, cause);
            is_whole = false;
        }
    }
    return is_whole;
}

static void add_word(cJSON *words, const char *word)
{
    cJSON_AddItemToArray(words, cJSON_CreateString(word));
}

static void add_paths(cJSON *words, const FcCheckout *checkout, const char *option,
                      const GPtrArray *paths)
{
    for (size_t i = 0; i < paths->len; i++) {
        g_autofree char *path = fc_on_stage(checkout, paths->pdata[i]);
        add_word(words, option);
        add_word(words, path);
    }
}

static void add_macro(cJSON *words, const FcCheckout *checkout, const char *flag)
{
    g_autoptr(GString) text = g_string_new(flag);
    FcInclude include = fc_include_in_flag(flag);

    if (include.name)
        redirect(checkout, text, include.name);
    add_word(words, text->str);
}

typedef enum { ALONE, IN_OPENING, AFTER_OPENING } Moment;

static cJSON *flags_of(FcMember member, const FcOpening *opening, Moment moment)
{
    const FcCompilation *compilation = member.compilation;
    const FcFlags *flags = compilation->flags;
    const GPtrArray *macros = moment == ALONE ? flags->macros : member.macros;
    cJSON *words = cJSON_CreateArray();

    for (size_t i = 0; i < flags->language->len; i++)
        add_word(words, flags->language->pdata[i]);
    for (FcDirs kind = 0; kind < FC_N_DIRS; kind++)
        add_paths(words, compilation->checkout, fc_dirs_option(kind), flags->dirs[kind]);
    for (size_t i = 0; i < macros->len; i++)
        if (moment == ALONE ||
            fc_opening_takes(opening, macros->pdata[i]) == (moment == IN_OPENING))
            add_macro(words, compilation->checkout, macros->pdata[i]);
    if (moment != AFTER_OPENING)
        add_paths(words, compilation->checkout, "-include", flags->forced);
    return words;
}

cJSON *fc_stage_request(FcMember member, const FcOpening *opening)
{
    const FcCompilation *compilation = member.compilation;
    g_autofree char *path = fc_on_stage(compilation->checkout, compilation->source->path);
    cJSON *request = cJSON_CreateObject();

    cJSON_AddStringToObject(request, "path", path);
    cJSON_AddStringToObject(request, "stage", compilation->checkout->stage);
    cJSON_AddItemToObject(request, "flags", flags_of(member, NULL, ALONE));
    if (compilation->is_open_ended)
        cJSON_AddTrueToObject(request, "lists_files");
    if (!opening)
        return request;

    cJSON *plan = cJSON_AddObjectToObject(request, "opening");
    g_autofree char *name =
        g_strconcat(compilation->checkout->stage, opening->model.compilation->source->folder,
                    "/.fixcast-opening.h", NULL);
    cJSON_AddStringToObject(plan, "key", opening->key);
    cJSON_AddStringToObject(plan, "name", name);
    cJSON_AddStringToObject(plan, "stem", opening->stem);
    cJSON_AddStringToObject(plan, "sequel", opening->sequel);
    cJSON_AddStringToObject(plan, "hoisted", opening->hoisted);
    cJSON_AddItemToObject(plan, "flags", flags_of(opening->model, opening, IN_OPENING));
    cJSON_AddItemToObject(plan, "later_flags", flags_of(member, opening, AFTER_OPENING));
    cJSON_AddNumberToObject(plan, "length", (double)member.length);
    return request;
}
