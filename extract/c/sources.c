#include "extract/c/sources.h"

#include "extract/source/file.h"

struct FcSources {
    FcSourcesSetup setup;
    GPtrArray *all;
    GHashTable *by_path;  /* NULL values are paths known to be absent */
    GHashTable *searches; /* by the digest of their folders */
    GArray *visits;       /* for each source, the last walk that reached it */
    guint n_walks;
};

/* What includes lead to under one list of folders. */
typedef struct {
    const FcFlags *flags;
    GHashTable *by_name[2]; /* for <name> and "name": GPtrArray of FcSource */
    GHashTable *by_source;  /* the same, for all of a file's includes */
} Search;

static GHashTable *new_lists(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static void free_search(void *data)
{
    Search *search = data;
    g_hash_table_unref(search->by_name[false]);
    g_hash_table_unref(search->by_name[true]);
    g_hash_table_unref(search->by_source);
    g_free(search);
}

static void free_source(void *data)
{
    FcSource *source = data;
    if (source->made)
        g_string_free(source->made, true);
    g_clear_error(&source->error);
    g_free(source->path);
    g_free(source);
}

GHashTable *fc_outlines_new(void)
{
    return g_hash_table_new_full(fc_digest_hash, fc_digest_equal, g_free,
                                 (GDestroyNotify)fc_outline_free);
}

FcSources *fc_sources_new(const FcSourcesSetup *setup)
{
    FcSources sources = {
        .setup = *setup,
        .all = g_ptr_array_new_with_free_func(free_source),
        .by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .searches = g_hash_table_new_full(fc_digest_hash, fc_digest_equal, g_free, free_search),
        .visits = g_array_new(false, true, sizeof(guint)),
    };
    return g_memdup2(&sources, sizeof sources);
}

void fc_sources_free(FcSources *sources)
{
    g_array_unref(sources->visits);
    g_hash_table_unref(sources->searches);
    g_hash_table_unref(sources->by_path);
    g_ptr_array_unref(sources->all);
    g_free(sources);
}

const FcSourcesSetup *fc_sources_setup(const FcSources *sources)
{
    return &sources->setup;
}

const GPtrArray *fc_sources_all(const FcSources *sources)
{
    return sources->all;
}

bool fc_sources_stages(const FcSources *sources, const char *path)
{
    return fc_path_under(path, sources->setup.home) || !fc_path_under(path, "/usr");
}

static GString *read_text(const FcSources *sources, const FcSource *source, GError **error)
{
    const FcTree *tree = sources->setup.tree;

    if (source->made)
        return g_string_new_len(source->made->str, (gssize)source->made->len);
    return source->entry ? tree->read(tree, source->entry, error)
                         : fc_read_file(source->path, error);
}

GString *fc_source_read(const FcSources *sources, const FcSource *source, GError **error)
{
    g_autoptr(GString) text = read_text(sources, source, error);
    FcDigest digest = text ? fc_digest_of(fc_span_of(text)) : source->outline->digest;

    if (fc_digest_equal(&digest, &source->outline->digest))
        return g_steal_pointer(&text);
    fc_fail(error, source->path, 0, "changed while it was being read\nRun fixcast again.");
    return NULL;
}

/* Trees share a blob by its id, and a file on disk by its path. */
static FcDigest outline_key(const FcSource *source)
{
    if (source->made)
        return fc_digest_with(fc_digest_of(fc_span_of(source->made)), "made");
    if (!source->entry || !source->entry->has_id)
        return fc_digest_of(fc_span_of_string(source->path));
    const char *id = (const char *)source->entry->id;
    return fc_digest_of((FcSpan){id, id + FC_BLOB_ID_SIZE});
}

/* Another thread may have outlined the same content meanwhile. */
static const FcOutline *keep_outline(GHashTable *outlines, FcDigest key, FcOutline *outline)
{
    if (g_hash_table_contains(outlines, &key))
        fc_outline_free(outline);
    else
        g_hash_table_insert(outlines, g_memdup2(&key, sizeof key), outline);
    return g_hash_table_lookup(outlines, &key);
}

static void load(const FcSources *sources, FcSource *source)
{
    FcDigest key = outline_key(source);

#pragma omp critical(fc_outlines)
    source->outline = g_hash_table_lookup(sources->setup.outlines, &key);
    if (!source->outline) {
        g_autoptr(GString) text = read_text(sources, source, &source->error);
        FcOutline *outline = fc_outline_new(text ? fc_span_of(text) : fc_span_of_string(""),
                                            sources->setup.is_thorough && source->is_staged);
        key = text ? key : fc_digest_with(key, "unread");

#pragma omp critical(fc_outlines)
        source->outline = keep_outline(sources->setup.outlines, key, outline);
    }
    source->digest = fc_digest_with(source->outline->digest, source->path);
}

static FcSource *add(FcSources *sources, const char *path, const FcEntry *entry)
{
    FcSource *source = g_new0(FcSource, 1);
    g_autofree char *folder = g_path_get_dirname(path);

    source->path = g_strdup(path);
    source->folder = g_intern_string(folder);
    source->entry = entry;
    source->is_staged = fc_sources_stages(sources, path);
    source->index = sources->all->len;
    g_ptr_array_add(sources->all, source);
    g_array_set_size(sources->visits, sources->all->len);
    g_hash_table_replace(sources->by_path, g_strdup(path), source);
    return source;
}

void fc_sources_preload(FcSources *sources, const GPtrArray *entries)
{
    size_t first = sources->all->len;

    for (size_t i = 0; i < entries->len; i++) {
        const FcEntry *entry = entries->pdata[i];
        g_autofree char *path = g_build_filename(sources->setup.home, entry->path, NULL);
        add(sources, path, entry);
    }
#pragma omp parallel for schedule(dynamic, 4) if (entries->len > 16)
    for (size_t i = first; i < sources->all->len; i++)
        load(sources, sources->all->pdata[i]);
}

static char *join(const char *folder, const char *name)
{
    return name[0] == '/' || strstr(name, "./") || strstr(name, "//") || !folder[1]
               ? g_canonicalize_filename(name, folder)
               : g_strconcat(folder, "/", name, NULL);
}

/* The path is relative, so that it also holds on the stage, and short, since an #include cannot
 * spell a folder with a quote or a newline in its name. */
FcSource *fc_sources_lead(FcSources *sources, const char *folder, const char *name,
                          const char *target)
{
    g_autofree char *path = join(folder, name);
    GString *text = g_string_new("#include \"");
    size_t shared = 0;

    for (size_t i = 0; path[i] && path[i] == target[i]; i++)
        shared = path[i] == '/' ? i + 1 : shared;
    for (int i = fc_span_count(fc_span_of_string(path + shared), '/'); i > 0; i--)
        g_string_append(text, "../");
    g_string_append_printf(text, "%s\"\n", target + shared);
    return fc_sources_make(sources, "/", path, text);
}

FcSource *fc_sources_at(FcSources *sources, const char *folder, const char *name)
{
    const FcSourcesSetup *setup = &sources->setup;
    g_autofree char *path = join(folder, name);
    void *known = NULL;

    if (g_hash_table_lookup_extended(sources->by_path, path, NULL, &known))
        return known;
    const char *inner = fc_path_under(path, setup->home);
    const FcEntry *entry = inner ? fc_tree_find(setup->tree, inner) : NULL;
    bool is_on_disk = !entry && (!inner || setup->reads_disk) && fc_is_file(path) &&
                      (!inner || !setup->sees || setup->sees(inner, setup->tree, setup->data));

    if (!entry && !is_on_disk) {
        g_hash_table_insert(sources->by_path, g_steal_pointer(&path), NULL);
        return NULL;
    }
    if (entry && !g_str_equal(entry->path, inner)) { /* through a link */
        g_autofree char *target = g_build_filename(setup->home, entry->path, NULL);
        return fc_sources_lead(sources, "/", path, target);
    }
    FcSource *source = add(sources, path, entry);
    load(sources, source);
    return source;
}

FcSource *fc_sources_make(FcSources *sources, const char *folder, const char *name, GString *text)
{
    g_autofree char *path = join(folder, name);
    FcSource *source = add(sources, path, NULL);

    source->made = text;
    source->is_staged = true;
    load(sources, source);
    return source;
}

static Search *search_for(FcSources *sources, const FcFlags *flags)
{
    Search *search = g_hash_table_lookup(sources->searches, &flags->dirs_digest);

    if (!search) {
        search = g_new(Search, 1);
        *search = (Search){flags, {new_lists(), new_lists()}, new_lists()};
        g_hash_table_insert(sources->searches, g_memdup2(&flags->dirs_digest, sizeof(FcDigest)),
                            search);
    }
    return search;
}

static void add_found(FcSources *sources, const char *folder, const char *name, GPtrArray *found)
{
    FcSource *source = fc_sources_at(sources, folder, name);
    if (source)
        g_ptr_array_add(found, source);
}

static void resolve(FcSources *sources, Search *search, const char *folder, const GArray *includes,
                    GPtrArray *found)
{
    for (size_t i = 0; i < includes->len; i++) {
        FcInclude include = g_array_index(includes, FcInclude, i);
        GPtrArray *files = g_hash_table_lookup(search->by_name[include.is_quoted], include.name);

        if (include.is_quoted)
            add_found(sources, folder, include.name, found);
        if (!files) {
            files = g_ptr_array_new();
            for (FcDirs kind = !include.is_quoted; kind < FC_N_DIRS; kind++)
                for (size_t k = 0; k < search->flags->dirs[kind]->len; k++)
                    add_found(sources, search->flags->dirs[kind]->pdata[k], include.name, files);
            g_hash_table_insert(search->by_name[include.is_quoted], (void *)include.name, files);
        }
        g_ptr_array_extend(found, files, NULL, NULL);
    }
}

static void visit(FcSources *sources, const GPtrArray *found, GPtrArray *closure)
{
    for (size_t i = 0; i < found->len; i++) {
        FcSource *source = found->pdata[i];
        guint *last_walk = &g_array_index(sources->visits, guint, source->index);
        if (*last_walk != sources->n_walks && closure)
            g_ptr_array_add(closure, source);
        *last_walk = sources->n_walks;
    }
}

void fc_sources_follow(FcSources *sources, const FcFlags *flags, const char *folder,
                       const GArray *includes, GPtrArray *closure)
{
    Search *search = search_for(sources, flags);
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    size_t next = closure->len;

    sources->n_walks++;
    visit(sources, closure, NULL);
    resolve(sources, search, folder, includes, first);
    for (visit(sources, first, closure); next < closure->len; next++) {
        FcSource *source = closure->pdata[next];
        GPtrArray *found = g_hash_table_lookup(search->by_source, source);
        if (!found) {
            found = g_ptr_array_new();
            resolve(sources, search, source->folder, source->outline->includes, found);
            g_hash_table_insert(search->by_source, source, found);
        }
        visit(sources, found, closure);
    }
}

void fc_sources_follow_forced(FcSources *sources, const FcFlags *flags, GPtrArray *closure)
{
    g_autoptr(GArray) includes = g_array_new(false, false, sizeof(FcInclude));

    for (size_t i = 0; i < flags->forced->len; i++)
        g_array_append_val(includes, ((FcInclude){flags->forced->pdata[i], true}));
    for (size_t i = 0; i < flags->macros->len; i++) {
        FcInclude include = fc_include_in_flag(flags->macros->pdata[i]);
        if (include.name)
            g_array_append_val(includes, include);
    }
    fc_sources_follow(sources, flags, "/", includes, closure);
}

FcDigest fc_closure_digest(const GPtrArray *closure)
{
    g_autofree FcDigest *digests = g_new(FcDigest, closure->len + 1);

    for (size_t i = 0; i < closure->len; i++)
        digests[i] = ((const FcSource *)closure->pdata[i])->digest;
    return fc_digest_of((FcSpan){(const char *)digests, (const char *)(digests + closure->len)});
}
