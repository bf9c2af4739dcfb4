#include "extract/c/checkout.h"

#include "extract/c/guess.h"
#include "extract/source/file.h"
#include "extract/source/scratch.h"

static void free_compilation(void *data)
{
    FcCompilation *compilation = data;
    g_ptr_array_unref(compilation->reached);
    g_clear_pointer(&compilation->survey, fc_survey_unref);
    g_clear_error(&compilation->error);
    g_free(compilation);
}

void fc_checkout_free(FcCheckout *checkout)
{
    if (checkout->stage)
        fc_scratch_remove(checkout->stage);
    g_free(checkout->stage);
    g_ptr_array_unref(checkout->compilations);
    g_ptr_array_unref(checkout->left_out);
    g_ptr_array_unref(checkout->files);
    g_clear_pointer(&checkout->guesses, g_hash_table_unref);
    g_hash_table_unref(checkout->flags);
    fc_sources_free(checkout->sources);
    g_free(checkout);
}

static GPtrArray *follow_includes(const FcCompilation *compilation)
{
    const FcCheckout *checkout = compilation->checkout;
    const FcSource *source = compilation->source;
    GPtrArray *closure = g_ptr_array_new();

    g_ptr_array_add(closure, compilation->source);
    fc_sources_follow_forced(checkout->sources, compilation->flags, closure);
    fc_sources_follow(checkout->sources, compilation->flags, source->folder,
                      source->outline->includes, closure);
    return closure;
}

/* A computed name could be that of any header. */
static GPtrArray *widen(const FcCompilation *compilation, GPtrArray *closure)
{
    const GPtrArray *files = compilation->checkout->files;

    for (size_t i = 0; compilation->is_open_ended && i < files->len; i++)
        if (!fc_is_c_name(((const FcSource *)files->pdata[i])->path))
            g_ptr_array_add(closure, files->pdata[i]);
    return closure;
}

GPtrArray *fc_compilation_closure(const FcCompilation *compilation)
{
    return widen(compilation, follow_includes(compilation));
}

FcWhere fc_find_header(const FcCompilation *compilation, const char *name)
{
    FcWhere where = FC_NOWHERE;

    for (FcDirs kind = FC_DIRS_PLAIN; kind < FC_N_DIRS; kind++)
        for (size_t i = 0; i < compilation->flags->dirs[kind]->len; i++) {
            const FcSource *source = fc_sources_at(compilation->checkout->sources,
                                                   compilation->flags->dirs[kind]->pdata[i], name);
            if (source && source->is_staged)
                return FC_IN_PROJECT;
            where = source ? FC_IN_SYSTEM : where;
        }
    return where;
}

bool fc_compilation_follow(const FcCompilation *compilation, FcSpan text, GPtrArray *closure)
{
    FcOutline *outline = fc_outline_new(text, false);
    bool sets_features = outline->sets_features;

    fc_sources_follow(compilation->checkout->sources, compilation->flags,
                      compilation->source->folder, outline->includes, closure);
    fc_outline_free(outline);
    return sets_features;
}

static void add_compilation(FcCheckout *checkout, FcSource *source, const FcFlags *flags)
{
    FcCompilation *compilation = g_new(FcCompilation, 1);
    *compilation = (FcCompilation){checkout, source, flags, .reached = g_ptr_array_new()};
    g_autoptr(GPtrArray) closure = follow_includes(compilation);

    for (size_t i = 0; i < closure->len; i++) {
        FcSource *file = closure->pdata[i];
        compilation->is_open_ended |= file->outline->has_computed_include && file->is_staged;
        if (file->entry)
            g_ptr_array_add(compilation->reached, file);
    }
    compilation->key =
        fc_digest_join(flags->digest, fc_closure_digest(widen(compilation, closure)));
    g_ptr_array_add(checkout->compilations, compilation);
}

static size_t shared_length(const char *first, const char *second)
{
    size_t n = 0;
    while (first[n] && first[n] == second[n])
        n++;
    return n;
}

/* A file of another commit, since renamed or removed, borrows its nearest neighbour's flags. */
static const FcFlags *flags_from(const FcDatabase *database, const FcSource *source)
{
    const FcFlags *flags = g_hash_table_lookup(database->by_file, source->path);
    const char *nearest = "";
    GHashTableIter entries;
    void *path = NULL, *its_flags = NULL;

    if (flags || fc_is_file(source->path))
        return flags;
    g_hash_table_iter_init(&entries, database->by_file);
    while (g_hash_table_iter_next(&entries, &path, &its_flags)) {
        size_t length = shared_length(path, source->path),
               best = shared_length(nearest, source->path);
        if (length > best || (length == best && strcmp(path, nearest) < 0)) {
            nearest = path;
            flags = its_flags;
        }
    }
    return flags;
}

static const FcFlags *guessed_flags(FcCheckout *checkout, const FcCheckoutSetup *setup,
                                    const FcSource *source)
{
    const char *guard = setup->cflags->len == 0 ? fc_guess_guard(checkout, source) : NULL;
    FcFlags *flags = g_hash_table_lookup(checkout->flags, guard);

    if (!flags) {
        flags = fc_guess_flags(checkout, guard, setup->cflags);
        g_hash_table_insert(checkout->flags, (void *)guard, flags);
    }
    return flags;
}

/* What `cc -save-temps` leaves beside a source would count it twice. */
static bool is_compiled(const FcTree *tree, const char *path)
{
    if (!g_str_has_suffix(path, ".i"))
        return g_str_has_suffix(path, ".c");
    g_autofree char *original = g_strdup_printf("%.*sc", (int)strlen(path) - 1, path);
    return !fc_tree_find(tree, original);
}

/* Without a database, a header that nothing includes is compiled alone. */
static void add_lone_headers(FcCheckout *checkout, const FcCheckoutSetup *setup)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < checkout->compilations->len; i++) {
        const GPtrArray *files = ((const FcCompilation *)checkout->compilations->pdata[i])->reached;
        for (size_t k = 0; k < files->len; k++)
            g_hash_table_add(reached, (void *)((const FcSource *)files->pdata[k])->entry);
    }
    for (size_t i = 0; i < checkout->files->len; i++) {
        FcSource *source = checkout->files->pdata[i];
        if (g_str_has_suffix(source->path, ".h") && source->outline->has_bodies &&
            !g_hash_table_contains(reached, source->entry) &&
            setup->takes(source->entry->path, setup->data))
            add_compilation(checkout, source, guessed_flags(checkout, setup, source));
    }
}

static bool includes_c(const FcSource *source)
{
    for (size_t i = 0; i < source->outline->includes->len; i++)
        if (fc_is_c_name(g_array_index(source->outline->includes, FcInclude, i).name))
            return true;
    return false;
}

/* A unity build compiles the project's files only through ones that it generates. */
static void add_unity_files(FcCheckout *checkout, const FcDatabase *database)
{
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(database->by_file), (GCompareFunc)strcmp);

    for (const GList *path = paths; path; path = path->next) {
        FcSource *source = fc_sources_at(checkout->sources, "/", path->data);
        if (source && !source->entry && includes_c(source))
            add_compilation(checkout, source, g_hash_table_lookup(database->by_file, path->data));
    }
}

static GPtrArray *load_files(FcSources *sources, const FcTree *tree)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    GPtrArray *files = g_ptr_array_new();

    for (size_t i = 0; i < tree->entries->len; i++) {
        FcEntry *entry = tree->entries->pdata[i];
        if (!entry->link && fc_is_c_or_header(entry->path))
            g_ptr_array_add(entries, entry);
    }
    fc_sources_preload(sources, entries);
    g_ptr_array_extend(files, (GPtrArray *)fc_sources_all(sources), NULL, NULL);
    return files;
}

FcCheckout *fc_checkout_new(const FcCheckoutSetup *setup)
{
    FcCheckout *checkout = g_new0(FcCheckout, 1);
    const FcTree *tree = setup->sources.tree;

    checkout->sources = fc_sources_new(&setup->sources);
    checkout->files = load_files(checkout->sources, tree);
    checkout->compilations = g_ptr_array_new_with_free_func(free_compilation);
    checkout->left_out = g_ptr_array_new();
    checkout->flags = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)fc_flags_free);
    if (!setup->database)
        fc_guess_missing_files(checkout, setup->cflags);

    for (size_t i = 0; i < checkout->files->len; i++) {
        FcSource *source = checkout->files->pdata[i];
        if (!is_compiled(tree, source->entry->path) ||
            !setup->takes(source->entry->path, setup->data))
            continue;
        const FcFlags *flags = setup->database ? flags_from(setup->database, source)
                                               : guessed_flags(checkout, setup, source);
        if (flags)
            add_compilation(checkout, source, flags);
        else
            g_ptr_array_add(checkout->left_out, source);
    }
    if (setup->database)
        add_unity_files(checkout, setup->database);
    else
        add_lone_headers(checkout, setup);
    return checkout;
}
