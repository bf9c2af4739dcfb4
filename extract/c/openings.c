#include "extract/c/openings.h"

#include "extract/c/lexer.h"

/* Costs are in bytes of a project's headers. The standard ones weigh about as much as this. */
enum { STANDARD_WEIGHT = 400000, PARSES_PER_BUILD = 3, MAX_STEPS = 24 };

typedef struct File File;

/* The first few directives of some files. */
typedef struct {
    FcDigest key;
    double weight;
    GArray *starts; /* of Start */
} Stem;

typedef struct {
    File *file;
    size_t length;
} Start;

struct File {
    FcCompilation *compilation;
    GPtrArray *macros; /* see FcMember */

    char *head;       /* its leading directives, less those that became macros */
    const Stem *stem; /* the best so far */
    size_t length;
};

static void free_stem(void *data)
{
    g_array_unref(((Stem *)data)->starts);
    g_free(data);
}

static void follow_text(const FcCompilation *compilation, FcSpan text, GPtrArray *closure,
                        bool *sets_features)
{
    FcOutline *outline = fc_outline_new(text, false);

    fc_sources_follow(compilation->checkout->sources, compilation->flags,
                      compilation->source->folder, outline->includes, closure);
    *sets_features = outline->sets_features;
    fc_outline_free(outline);
}

static FcDigest first_key(const FcCompilation *compilation, const GPtrArray *forced)
{
    FcDigest key = fc_digest_with(fc_closure_digest(forced), compilation->checkout->stage);
    for (size_t i = 0; i < compilation->flags->language->len; i++)
        key = fc_digest_with(key, compilation->flags->language->pdata[i]);
    return key;
}

/* Spaces and comments between directives do not count. */
static FcDigest with_step(FcDigest key, FcSpan step)
{
    for (FcToken token; fc_token_next(&step, &token);) {
        const char *comment =
            fc_span_starts(token.name, "include") || fc_span_starts(token.name, "e")
                ? fc_span_find(token.body, " /*")
                : NULL;
        if (comment && fc_span_ends(fc_span_trim(token.body), "*/"))
            token.body.end = comment;
        key = fc_digest_join(fc_digest_join(key, fc_digest_of(token.name)),
                             fc_digest_of(fc_span_trim(token.body)));
    }
    return key;
}

typedef struct {
    FcDigest key;
    double weight;
    size_t length;
} Step;

/* `#define LUA_CORE` before all else means what -DLUA_CORE= does. */
static void take_definitions(File *file, FcSpan *text)
{
    FcSpan rest = *text;

    for (FcToken token;
         file->compilation->flags->forced->len == 0 && fc_token_next(&rest, &token) &&
         token.kind == FC_TOKEN_DIRECTIVE && fc_span_is(token.name, "define");
         *text = rest) {
        FcSpan name = fc_directive_subject(&token), value = {name.end, token.body.end};
        g_autofree char *body = fc_span_copy(fc_span_trim(value));
        if (fc_span_starts(value, "(") || strpbrk(body, "\\/\n"))
            return;
        g_autofree char *flag =
            g_strdup_printf("-D%.*s=%s", (int)fc_span_length(name), name.start, body);
        g_ptr_array_add(file->macros, (void *)g_intern_string(flag));
    }
}

/* Gives the index of the first that may be a stem: hoisting must wait for _GNU_SOURCE and its like,
 * up to the first system header, which fixes them. */
static size_t find_steps(File *file, FcSpan text, GArray *steps)
{
    const FcCompilation *compilation = file->compilation;
    g_autoptr(GPtrArray) closure = g_ptr_array_new();
    FcSpan rest = text, directives;
    size_t first = 0;
    bool is_fixed = false;

    fc_sources_follow_forced(compilation->checkout->sources, compilation->flags, closure);
    take_definitions(file, &rest);
    size_t n_blank = (size_t)(rest.start - text.start);
    Step step = {first_key(compilation, closure), STANDARD_WEIGHT, n_blank};
    g_array_append_val(steps, step);
    while (steps->len <= MAX_STEPS && fc_step_next(&rest, &directives)) {
        size_t n_before = closure->len;
        bool sets_features = false, has_system = false;

        follow_text(compilation, directives, closure, &sets_features);
        step.key = with_step(step.key, directives);
        step.length = (size_t)(directives.end - text.start);
        for (size_t i = n_before; i < closure->len; i++) {
            const FcSource *source = closure->pdata[i];
            step.key = fc_digest_join(step.key, source->digest);
            step.weight += source->is_staged ? (double)source->outline->size : 0;
            sets_features |= source->is_staged && source->outline->sets_features;
            has_system |= !source->is_staged;
        }
        first = sets_features && !is_fixed ? steps->len : first;
        is_fixed |= has_system;
        g_array_append_val(steps, step);
    }
    file->head = g_strndup(text.start, step.length);
    bool is_text = strlen(file->head) == step.length;
    memset(file->head, ' ', n_blank);
    return is_text ? first : steps->len;
}

/* The staged copy of a file with an absolute #include differs from its text. */
static bool can_share(const GArray *includes)
{
    for (size_t i = 0; i < includes->len; i++)
        if (g_array_index(includes, FcInclude, i).name[0] == '/')
            return false;
    return includes->len > 0;
}

static void add_stems(GHashTable *by_key, GPtrArray *stems, File *file)
{
    const FcCompilation *compilation = file->compilation;
    g_autoptr(GString) text =
        fc_source_read(compilation->checkout->sources, compilation->source, NULL);
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));

    if (!text || !can_share(compilation->source->outline->includes))
        return;
    for (size_t i = find_steps(file, fc_span_of(text), steps); i < steps->len; i++) {
        Step step = g_array_index(steps, Step, i);
        Stem *stem = g_hash_table_lookup(by_key, &step.key);
        if (!stem) {
            stem = g_new(Stem, 1);
            *stem = (Stem){step.key, step.weight, g_array_new(false, false, sizeof(Start))};
            g_hash_table_insert(by_key, g_memdup2(&step.key, sizeof step.key), stem);
        }
        g_array_append_val(stem->starts, ((Start){file, step.length}));
        if (stem->starts->len == PARSES_PER_BUILD + 1)
            g_ptr_array_add(stems, stem);
    }
}

static double gain_for(const Stem *stem, const File *file)
{
    return stem->weight - (file->stem ? file->stem->weight : 0);
}

static void offer(const Stem *stem)
{
    for (size_t i = 0; i < stem->starts->len; i++) {
        Start start = g_array_index(stem->starts, Start, i);
        if (gain_for(stem, start.file) > 0) {
            start.file->stem = stem;
            start.file->length = start.length;
        }
    }
}

/* Greedily: the stem that saves most, less its building, until none saves anything. */
static void choose_stems(const GPtrArray *stems)
{
    for (;;) {
        const Stem *best = NULL;
        double best_gain = 0;

        for (size_t i = 0; i < stems->len; i++) {
            const Stem *stem = stems->pdata[i];
            double gain = -PARSES_PER_BUILD * stem->weight;
            for (size_t k = 0; k < stem->starts->len; k++)
                gain += MAX(gain_for(stem, g_array_index(stem->starts, Start, k).file), 0);
            if (gain > best_gain) {
                best = stem;
                best_gain = gain;
            }
        }
        if (!best)
            return;
        offer(best);
    }
}

static size_t count_files(const Stem *stem)
{
    size_t n = 0;
    for (size_t i = 0; i < stem->starts->len; i++)
        n += g_array_index(stem->starts, Start, i).file->stem == stem;
    return n;
}

/* Longer stems may have taken most of one's files. The rest go to the best that remains. */
static void drop_thin_stems(const GPtrArray *stems)
{
    for (size_t i = 0; i < stems->len; i++) {
        const Stem *stem = stems->pdata[i];
        bool is_thin = count_files(stem) < PARSES_PER_BUILD;
        for (size_t k = 0; is_thin && k < stem->starts->len; k++)
            if (g_array_index(stem->starts, Start, k).file->stem == stem)
                g_array_index(stem->starts, Start, k).file->stem = NULL;
    }
    for (size_t i = 0; i < stems->len; i++)
        if (count_files(stems->pdata[i]) > 0)
            offer(stems->pdata[i]);
}

static FcSpan name_in(const char *macro_flag)
{
    return (FcSpan){macro_flag + 2, macro_flag + strcspn(macro_flag, "=(")};
}

bool fc_opening_takes(const FcOpening *opening, const char *macro_flag)
{
    FcSpan name = name_in(macro_flag);
    return !g_hash_table_contains(opening->unmentioned, &name);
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
    const File *model = files->pdata[0];
    FcSources *sources = model->compilation->checkout->sources;
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    GHashTable *unmentioned = fc_words_new(NULL);
    FcSpan stem = {model->head, model->head + model->length};
    GHashTableIter flags;
    void *flag = NULL, *count = NULL;

    for (size_t i = 0; i < files->len; i++) {
        const GPtrArray *macros = ((const File *)files->pdata[i])->macros;
        for (size_t k = 0; k < macros->len; k++)
            g_hash_table_insert(
                counts, macros->pdata[k],
                GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(counts, macros->pdata[k])) +
                                 1));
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

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

/* The project must not have a header of its own under that name. */
static bool can_hoist(const FcCompilation *model, const char *name)
{
    FcSources *sources = model->checkout->sources;
    bool is_found = false;

    for (FcDirs kind = FC_DIRS_PLAIN; kind < FC_N_DIRS; kind++)
        for (size_t i = 0; i < model->flags->dirs[kind]->len; i++) {
            const FcSource *source =
                fc_sources_at(sources, model->flags->dirs[kind]->pdata[i], name);
            if (source && source->is_staged)
                return false;
            is_found |= source != NULL;
        }
    return is_found;
}

/* The standard headers that several files name outside the stem. */
static char *choose_hoisted(const GArray *members, const GPtrArray *stem)
{
    g_autoptr(GHashTable) in_stem = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GString *text = g_string_new("\n");

    for (size_t i = 0; i < stem->len; i++)
        g_hash_table_add(in_stem, stem->pdata[i]);

    for (size_t i = 0; i < members->len; i++) {
        const GPtrArray *reached = g_array_index(members, FcMember, i).compilation->reached;
        for (size_t k = 0; k < reached->len; k++) {
            const GArray *includes = ((const FcSource *)reached->pdata[k])->outline->includes;
            for (size_t j = 0;
                 j < includes->len && !g_hash_table_contains(in_stem, reached->pdata[k]); j++) {
                void *name = (void *)g_array_index(includes, FcInclude, j).name;
                size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, name)) + 1;
                g_hash_table_insert(counts, name, GSIZE_TO_POINTER(count));
                if (count == PARSES_PER_BUILD && fc_is_standard_header(name))
                    g_ptr_array_add(names, name);
            }
        }
    }
    g_ptr_array_sort(names, compare_names);
    for (size_t i = 0; i < names->len; i++)
        if (can_hoist(g_array_index(members, FcMember, 0).compilation, names->pdata[i]))
            g_string_append_printf(text, "#include <%s>\n", (const char *)names->pdata[i]);
    return g_string_free(text, false);
}

static void clear_group(void *data)
{
    FcGroup *group = data;
    if (group->opening) {
        g_free(group->opening->key);
        g_free(group->opening->stem);
        g_free(group->opening->hoisted);
        g_hash_table_unref(group->opening->unmentioned);
    }
    g_free(group->opening);
    for (size_t i = 0; i < group->members->len; i++)
        g_ptr_array_unref(g_array_index(group->members, FcMember, i).macros);
    g_array_unref(group->members);
}

static FcMember member_of(const File *file)
{
    return (FcMember){file->compilation, file->macros, file->length};
}

static GArray *group_for(GArray *groups, const File *file, GHashTable *unmentioned, size_t first)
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
    opening.stem = g_strndup(file->head, file->length);
    g_hash_table_ref(unmentioned);
    FcGroup group = {g_memdup2(&opening, sizeof opening),
                     g_array_new(false, false, sizeof(FcMember))};
    g_array_append_val(groups, group);
    return group.members;
}

/* The files of one stem, parted by the macros that it can see. The first group takes the rest. */
static void add_groups(GArray *groups, const Stem *stem)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    size_t first = groups->len;

    for (size_t i = 0; i < stem->starts->len; i++)
        if (g_array_index(stem->starts, Start, i).file->stem == stem)
            g_ptr_array_add(files, g_array_index(stem->starts, Start, i).file);
    if (files->len == 0)
        return;
    const File *model = files->pdata[0];
    g_autoptr(GPtrArray) closure = g_ptr_array_new();
    fc_sources_follow_forced(model->compilation->checkout->sources, model->compilation->flags,
                             closure);
    follow_text(model->compilation, (FcSpan){model->head, model->head + model->length}, closure,
                &(bool){false});

    g_autoptr(GHashTable) unmentioned = find_unmentioned(files, closure);
    for (size_t i = 0; i < files->len; i++) {
        const File *file = files->pdata[i];
        FcMember member = member_of(file);
        g_array_append_val(group_for(groups, file, unmentioned, first), member);
    }
    for (guint i = groups->len; i-- > first;) {
        const FcGroup *group = &g_array_index(groups, FcGroup, i);
        if (group->members->len >= PARSES_PER_BUILD) {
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
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(fc_digest_hash, fc_digest_equal, g_free, free_stem);
    g_autoptr(GPtrArray) stems = g_ptr_array_new();
    g_autofree File *files = g_new0(File, compilations->len);
    GArray *groups = g_array_new(false, false, sizeof(FcGroup));
    FcGroup alone = {NULL, g_array_new(false, false, sizeof(FcMember))};

    g_array_set_clear_func(groups, clear_group);
    g_array_append_val(groups, alone);
    for (size_t i = 0; i < compilations->len; i++) {
        files[i].compilation = compilations->pdata[i];
        files[i].macros = g_ptr_array_copy(files[i].compilation->flags->macros, NULL, NULL);
        if (compilations->len > PARSES_PER_BUILD)
            add_stems(by_key, stems, &files[i]);
    }
    choose_stems(stems);
    drop_thin_stems(stems);
    for (size_t i = 0; i < stems->len; i++)
        add_groups(groups, stems->pdata[i]);
    for (size_t i = 0; i < compilations->len; i++) {
        if (!files[i].stem)
            g_array_append_val(alone.members,
                               ((FcMember){files[i].compilation, files[i].macros, 0}));
        g_free(files[i].head);
    }
    for (size_t i = 0; i < groups->len; i++)
        g_array_sort(g_array_index(groups, FcGroup, i).members, compare_members);
    return groups;
}
