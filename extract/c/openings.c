#include "extract/c/openings.h"

#include "extract/c/lexer.h"
#include "extract/c/stems.h"

static FcSpan name_in(const char *macro_flag)
{
    return (FcSpan){macro_flag + 2, macro_flag + strcspn(macro_flag, "=(")};
}

bool fc_opening_takes(const FcOpening *opening, const char *macro_flag)
{
    FcSpan name = name_in(macro_flag);
    return !g_hash_table_contains(opening->unmentioned, &name);
}

static FcSpan stem_of(const FcOpener *file)
{
    return (FcSpan){file->head, file->head + file->reach.head};
}

/* Returns how often the interned text has now been counted. */
static size_t count_once_more(GHashTable *counts, const char *text)
{
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, text)) + 1;
    g_hash_table_insert(counts, (void *)text, GSIZE_TO_POINTER(count));
    return count;
}

static void note_seen(GHashTable *pieces, FcSpan text)
{
    for (FcSpan word; fc_word_next(&text, &word);)
        if (g_hash_table_contains(pieces, &word))
            fc_words_put(pieces, word, pieces);
}

/* A name can be met whole, or pasted together from two pieces. */
static void add_pieces(void *name, G_GNUC_UNUSED void *unused, void *pieces)
{
    FcSpan whole = *(FcSpan *)name;

    for (const char *cut = whole.start + 1; cut <= whole.end; cut++) {
        fc_words_put(pieces, (FcSpan){whole.start, cut}, NULL);
        fc_words_put(pieces, (FcSpan){cut, whole.end}, NULL);
    }
}

static gboolean is_met(void *name, G_GNUC_UNUSED void *unused, void *pieces)
{
    FcSpan whole = *(FcSpan *)name;

    for (const char *cut = whole.start + 1; cut <= whole.end; cut++)
        if (g_hash_table_lookup(pieces, &(FcSpan){whole.start, cut}) &&
            (cut == whole.end || g_ascii_isdigit(*cut) ||
             g_hash_table_lookup(pieces, &(FcSpan){cut, whole.end})))
            return true;
    return false;
}

/* The -D and -U that not all of the files have, such as CMake's -Dplugin_EXPORTS, and that the
 * stem cannot see. A name that starts with _ may steer the standard headers. */
static GHashTable *find_unmentioned(const GPtrArray *files, const GPtrArray *closure)
{
    const FcOpener *model = files->pdata[0];
    FcSources *sources = model->compilation->checkout->sources;
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    GHashTable *unmentioned = fc_words_new(NULL);
    FcSpan stem = stem_of(model);
    GHashTableIter flags;
    void *flag = NULL, *count = NULL;

    for (size_t i = 0; i < files->len; i++) {
        const GPtrArray *macros = ((const FcOpener *)files->pdata[i])->macros;
        for (size_t k = 0; k < macros->len; k++)
            count_once_more(counts, macros->pdata[k]);
    }
    g_hash_table_iter_init(&flags, counts);
    while (g_hash_table_iter_next(&flags, &flag, &count))
        if (GPOINTER_TO_SIZE(count) != files->len && *name_in(flag).start != '_')
            fc_words_put(unmentioned, name_in(flag), NULL);
    if (g_hash_table_size(unmentioned) == 0)
        return unmentioned;

    g_autoptr(GHashTable) pieces = fc_words_new(NULL);
    g_hash_table_foreach(unmentioned, add_pieces, pieces);
    note_seen(pieces, stem);
    for (g_hash_table_iter_init(&flags, counts); g_hash_table_iter_next(&flags, &flag, NULL);)
        note_seen(pieces, fc_span_of_string(name_in(flag).end));
    for (size_t i = 0; i < closure->len; i++) {
        g_autoptr(GString) text = fc_source_read(sources, closure->pdata[i], NULL);
        note_seen(pieces, text ? fc_span_of(text) : stem);
    }
    g_hash_table_foreach_remove(unmentioned, is_met, pieces);
    return unmentioned;
}

/* The standard headers that several files name outside the stem. */
static char *choose_hoisted(const GArray *members, const GPtrArray *stem)
{
    g_autoptr(GHashTable) in_stem = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < stem->len; i++)
        g_hash_table_add(in_stem, stem->pdata[i]);

    for (size_t i = 0; i < members->len; i++) {
        const GPtrArray *reached = g_array_index(members, FcMember, i).compilation->reached;
        for (size_t k = 0; k < reached->len; k++) {
            const GArray *includes = ((const FcSource *)reached->pdata[k])->outline->includes;
            for (size_t j = 0;
                 j < includes->len && !g_hash_table_contains(in_stem, reached->pdata[k]); j++) {
                const char *name = g_array_index(includes, FcInclude, j).name;
                if (count_once_more(counts, name) == FC_PARSES_PER_BUILD &&
                    fc_is_standard_header(name))
                    g_ptr_array_add(names, (void *)name);
            }
        }
    }
    g_ptr_array_sort(names, fc_compare_words);
    for (size_t i = 0; i < names->len; i++)
        if (fc_find_header(g_array_index(members, FcMember, 0).compilation, names->pdata[i]) ==
            FC_IN_SYSTEM)
            g_string_append_printf(text, "#include <%s>\n", (const char *)names->pdata[i]);
    return g_string_free(text, false);
}

/* A project's header may rely on those that all of the files include before it. */
static char *write_sequel(const GPtrArray *files)
{
    const FcOpener *model = files->pdata[0];
    GString *text = g_string_new(NULL);

    for (size_t i = 0; model->reach.sequel > 0 && i < model->leading->len; i++) {
        size_t n = 0;
        while (n < files->len && g_ptr_array_find(((const FcOpener *)files->pdata[n])->leading,
                                                  model->leading->pdata[i], NULL))
            n++;
        if (n == files->len)
            g_string_append_printf(text, "#include <%s>\n", (const char *)model->leading->pdata[i]);
    }
    g_string_append_len(text, model->sequel->str, (gssize)model->reach.sequel);
    return g_string_free(text, false);
}

static void clear_group(void *data)
{
    FcGroup *group = data;
    if (group->opening) {
        g_free(group->opening->key);
        g_free(group->opening->stem);
        g_free(group->opening->sequel);
        g_free(group->opening->hoisted);
        g_hash_table_unref(group->opening->unmentioned);
    }
    g_free(group->opening);
    for (size_t i = 0; i < group->members->len; i++)
        g_ptr_array_unref(g_array_index(group->members, FcMember, i).macros);
    g_array_unref(group->members);
}

static FcMember member_of(const FcOpener *file)
{
    return (FcMember){file->compilation, file->macros, file->reach.head};
}

static GArray *group_for(GArray *groups, const FcOpener *file, GHashTable *unmentioned,
                         size_t first)
{
    const GPtrArray *macros = file->macros;
    FcOpening opening = {.model = member_of(file), .unmentioned = unmentioned};
    FcDigest key = file->stem->key;
    for (size_t i = 0; i < macros->len; i++)
        if (fc_opening_takes(&opening, macros->pdata[i]))
            key = fc_digest_with(key, macros->pdata[i]);
    g_autofree char *text = fc_digest_text(key);
    for (size_t i = first; i < groups->len; i++)
        if (g_str_equal(g_array_index(groups, FcGroup, i).opening->key, text))
            return g_array_index(groups, FcGroup, i).members;

    opening.key = g_steal_pointer(&text);
    opening.stem = fc_span_copy(stem_of(file));
    g_hash_table_ref(unmentioned);
    FcGroup group = {g_memdup2(&opening, sizeof opening),
                     g_array_new(false, false, sizeof(FcMember))};
    g_array_append_val(groups, group);
    return group.members;
}

/* The files of one stem, parted by the macros that it can see. The first group takes the rest. */
static void add_groups(GArray *groups, const FcStem *stem)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    size_t first = groups->len;

    for (size_t i = 0; i < stem->starts->len; i++)
        if (g_array_index(stem->starts, FcStart, i).file->stem == stem)
            g_ptr_array_add(files, g_array_index(stem->starts, FcStart, i).file);
    if (files->len == 0)
        return;
    const FcOpener *model = files->pdata[0];
    g_autoptr(GPtrArray) closure = g_ptr_array_new();
    fc_sources_follow_forced(model->compilation->checkout->sources, model->compilation->flags,
                             closure);
    fc_compilation_follow(model->compilation, stem_of(model), closure);
    g_autofree char *sequel = write_sequel(files);
    g_autoptr(GPtrArray) with_sequel = g_ptr_array_copy(closure, NULL, NULL);
    fc_compilation_follow(model->compilation, fc_span_of_string(sequel), with_sequel);

    g_autoptr(GHashTable) unmentioned = find_unmentioned(files, with_sequel);
    for (size_t i = 0; i < files->len; i++) {
        const FcOpener *file = files->pdata[i];
        FcMember member = member_of(file);
        g_array_append_val(group_for(groups, file, unmentioned, first), member);
    }
    for (guint i = groups->len; i-- > first;) {
        const FcGroup *group = &g_array_index(groups, FcGroup, i);
        if (group->members->len >= FC_PARSES_PER_BUILD) {
            group->opening->sequel = g_strdup(sequel);
            group->opening->hoisted = choose_hoisted(group->members, closure);
            continue;
        }
        g_array_append_vals(g_array_index(groups, FcGroup, 0).members, group->members->data,
                            group->members->len);
        g_array_set_size(group->members, 0);
        g_array_remove_index(groups, i);
    }
}

static int compare_members(const void *first, const void *second)
{
    size_t a = ((const FcMember *)first)->compilation->source->outline->size;
    size_t b = ((const FcMember *)second)->compilation->source->outline->size;
    return (a < b) - (a > b);
}

GArray *fc_plan_openings(const GPtrArray *compilations)
{
    g_autofree FcOpener *files = g_new0(FcOpener, compilations->len);
    GArray *groups = g_array_new(false, false, sizeof(FcGroup));
    FcGroup alone = {NULL, g_array_new(false, false, sizeof(FcMember))};

    g_array_set_clear_func(groups, clear_group);
    g_array_append_val(groups, alone);
    for (size_t i = 0; i < compilations->len; i++)
        files[i] = fc_opener_of(compilations->pdata[i]);
    g_autoptr(GPtrArray) stems = fc_choose_stems(files, compilations->len);
    for (size_t i = 0; i < stems->len; i++)
        add_groups(groups, stems->pdata[i]);
    for (size_t i = 0; i < compilations->len; i++) {
        if (!files[i].stem)
            g_array_append_val(alone.members,
                               ((FcMember){files[i].compilation, files[i].macros, 0}));
        fc_opener_clear(&files[i]);
    }
    for (size_t i = 0; i < groups->len; i++)
        g_array_sort(g_array_index(groups, FcGroup, i).members, compare_members);
    return groups;
}
