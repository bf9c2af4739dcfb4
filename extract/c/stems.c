#include "extract/c/stems.h"

#include "extract/c/lexer.h"

/* Costs are in bytes of a project's headers. The standard ones weigh about as much as this. */
enum { STANDARD_WEIGHT = 400000, MAX_STEPS = 24 };

/* A sequel does not suit every file that has it. */
#define SEQUEL_WORTH 0.8

FcOpener fc_opener_of(FcCompilation *compilation)
{
    return (FcOpener){compilation, g_ptr_array_copy(compilation->flags->macros, NULL, NULL),
                      .sequel = g_string_new(NULL), .leading = g_ptr_array_new()};
}

void fc_opener_clear(FcOpener *file)
{
    g_free(file->head);
    g_string_free(file->sequel, true);
    g_ptr_array_unref(file->leading);
}

static void clear_stem(void *stem)
{
    g_array_unref(((FcStem *)stem)->starts);
}

static void release_stem(void *stem)
{
    g_rc_box_release_full(stem, clear_stem);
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
    FcReach reach;
    bool is_fixed; /* a system header has settled the features */
} Step;

/* `#define LUA_CORE` before all else means what -DLUA_CORE= does. */
static void take_definitions(FcOpener *file, FcSpan *text)
{
    FcSpan rest = *text;

    for (FcToken token;
         file->compilation->flags->forced->len == 0 && fc_token_next(&rest, &token) &&
         token.kind == FC_TOKEN_DIRECTIVE && fc_span_is(token.name, "define");
         *text = rest) {
        FcSpan name = fc_directive_subject(&token), value = fc_directive_rest(&token);
        g_autofree char *body = fc_span_copy(fc_span_trim(value));
        if (fc_span_starts(value, "(") || strpbrk(body, "\\/\n"))
            return;
        g_autofree char *flag =
            g_strdup_printf("-D%.*s=%s", (int)fc_span_length(name), name.start, body);
        g_ptr_array_add(file->macros, (void *)g_intern_string(flag));
    }
}

/* What some directives bring into a closure. */
typedef struct {
    double own_bytes;
    bool has_system, sets_features;
} Addition;

static Addition follow_step(const FcCompilation *compilation, FcSpan directives, GPtrArray *closure,
                            FcDigest *key)
{
    size_t n_before = closure->len;
    Addition addition = {.sets_features = fc_compilation_follow(compilation, directives, closure)};

    *key = with_step(*key, directives);
    for (size_t i = n_before; i < closure->len; i++) {
        const FcSource *source = closure->pdata[i];
        *key = fc_digest_join(*key, source->digest);
        addition.own_bytes += source->is_staged ? (double)source->outline->size : 0;
        addition.sets_features |= source->is_staged && source->outline->sets_features;
        addition.has_system |= !source->is_staged;
    }
    return addition;
}

/* Whether the directives do nothing but include headers of the C library, or of another system. */
static bool can_pass_over(const FcCompilation *compilation, FcSpan directives)
{
    for (FcToken token; fc_token_next(&directives, &token);) {
        if (fc_directive_opens(&token) || fc_span_starts(token.name, "e"))
            continue;
        FcInclude include = fc_include_at(token.body);
        if (!fc_span_is(token.name, "include") || !include.name || include.is_quoted)
            return false;
        FcWhere where = fc_find_header(compilation, include.name);
        if (where == FC_IN_PROJECT || (where == FC_IN_SYSTEM && !fc_is_libc_header(include.name)))
            return false;
    }
    return true;
}

/* No name unless the directives are one #include. */
static FcInclude lone_include(FcSpan directives)
{
    FcToken token;
    bool is_include = fc_token_next(&directives, &token) && fc_span_is(token.name, "include");
    return is_include ? fc_include_at(token.body) : (FcInclude){0};
}

/* Goes on from a stem's last `step`, through the text that follows it. */
static void add_sequel_steps(FcOpener *file, Step step, const GPtrArray *stem_closure, FcSpan rest,
                             GArray *steps)
{
    g_autoptr(GPtrArray) closure = g_ptr_array_copy((GPtrArray *)stem_closure, NULL, NULL);

    step.key = fc_digest_with(step.key, "sequel");
    for (FcSpan directives; steps->len <= MAX_STEPS && fc_step_next(&rest, &directives);) {
        FcInclude include = lone_include(directives);

        if (can_pass_over(file->compilation, directives)) {
            if (include.name && file->sequel->len == 0)
                g_ptr_array_add(file->leading, (void *)include.name);
            continue;
        }
        if (!include.name || (!include.is_quoted &&
                              fc_find_header(file->compilation, include.name) != FC_IN_PROJECT))
            return;
        Addition addition = follow_step(file->compilation, directives, closure, &step.key);
        if (addition.sets_features && !step.is_fixed)
            return;
        g_string_append_printf(file->sequel,
                               include.is_quoted ? "#include \"%s\"\n" : "#include <%s>\n",
                               include.name);
        step.weight += SEQUEL_WORTH * addition.own_bytes;
        step.reach.sequel = file->sequel->len;
        g_array_append_val(steps, step);
    }
}

/* Gives the index of the first that may be a stem: hoisting must wait for _GNU_SOURCE and its like,
 * up to the first system header, which fixes them. */
static size_t find_steps(FcOpener *file, FcSpan text, GArray *steps)
{
    const FcCompilation *compilation = file->compilation;
    g_autoptr(GPtrArray) closure = g_ptr_array_new();
    g_autoptr(GArray) with_sequel = g_array_new(false, false, sizeof(Step));
    FcSpan rest = text, directives;
    size_t first = 0;
    bool has_forked = false;

    fc_sources_follow_forced(compilation->checkout->sources, compilation->flags, closure);
    take_definitions(file, &rest);
    size_t n_blank = (size_t)(rest.start - text.start);
    Step step = {first_key(compilation, closure), STANDARD_WEIGHT, .reach = {n_blank, 0}};
    g_array_append_val(steps, step);
    while (steps->len <= MAX_STEPS && fc_step_next(&rest, &directives)) {
        if (!has_forked && can_pass_over(compilation, directives)) {
            has_forked = true;
            add_sequel_steps(file, step, closure, (FcSpan){directives.start, text.end},
                             with_sequel);
        }
        Addition addition = follow_step(compilation, directives, closure, &step.key);
        step.weight += addition.own_bytes;
        step.reach.head = (size_t)(directives.end - text.start);
        first = addition.sets_features && !step.is_fixed ? steps->len : first;
        step.is_fixed |= addition.has_system;
        g_array_append_val(steps, step);
    }
    g_array_append_vals(steps, with_sequel->data, with_sequel->len);
    file->head = g_strndup(text.start, step.reach.head);
    bool is_text = strlen(file->head) == step.reach.head;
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

static void add_stems(GHashTable *by_key, GPtrArray *stems, FcOpener *file)
{
    const FcCompilation *compilation = file->compilation;
    g_autoptr(GString) text =
        fc_source_read(compilation->checkout->sources, compilation->source, NULL);
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));

    if (!text || !can_share(compilation->source->outline->includes))
        return;
    for (size_t i = find_steps(file, fc_span_of(text), steps); i < steps->len; i++) {
        Step step = g_array_index(steps, Step, i);
        FcStem *stem = g_hash_table_lookup(by_key, &step.key);
        if (!stem) {
            stem = g_rc_box_new(FcStem);
            *stem = (FcStem){step.key, step.weight, g_array_new(false, false, sizeof(FcStart))};
            g_hash_table_insert(by_key, g_memdup2(&step.key, sizeof step.key), stem);
        }
        g_array_append_val(stem->starts, ((FcStart){file, step.reach}));
        if (stem->starts->len == FC_PARSES_PER_BUILD + 1)
            g_ptr_array_add(stems, g_rc_box_acquire(stem));
    }
}

static double gain_for(const FcStem *stem, const FcOpener *file)
{
    return stem->weight - (file->stem ? file->stem->weight : 0);
}

static void offer(const FcStem *stem)
{
    for (size_t i = 0; i < stem->starts->len; i++) {
        FcStart start = g_array_index(stem->starts, FcStart, i);
        if (gain_for(stem, start.file) > 0) {
            start.file->stem = stem;
            start.file->reach = start.reach;
        }
    }
}

/* The stem that saves most, less its building, until none saves anything. */
static void choose_greedily(const GPtrArray *stems)
{
    for (;;) {
        const FcStem *best = NULL;
        double best_gain = 0;

        for (size_t i = 0; i < stems->len; i++) {
            const FcStem *stem = stems->pdata[i];
            double gain = -FC_PARSES_PER_BUILD * stem->weight;
            for (size_t k = 0; k < stem->starts->len; k++)
                gain += MAX(gain_for(stem, g_array_index(stem->starts, FcStart, k).file), 0);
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

static size_t count_files(const FcStem *stem)
{
    size_t n = 0;
    for (size_t i = 0; i < stem->starts->len; i++)
        n += g_array_index(stem->starts, FcStart, i).file->stem == stem;
    return n;
}

/* Longer stems may have taken most of one's files. The rest go to the best that remains. */
static void drop_thin_stems(const GPtrArray *stems)
{
    for (size_t i = 0; i < stems->len; i++) {
        const FcStem *stem = stems->pdata[i];
        bool is_thin = count_files(stem) < FC_PARSES_PER_BUILD;
        for (size_t k = 0; is_thin && k < stem->starts->len; k++)
            if (g_array_index(stem->starts, FcStart, k).file->stem == stem)
                g_array_index(stem->starts, FcStart, k).file->stem = NULL;
    }
    for (size_t i = 0; i < stems->len; i++)
        if (count_files(stems->pdata[i]) > 0)
            offer(stems->pdata[i]);
}

GPtrArray *fc_choose_stems(FcOpener *files, size_t n_files)
{
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(fc_digest_hash, fc_digest_equal, g_free, release_stem);
    GPtrArray *stems = g_ptr_array_new_with_free_func(release_stem);

    for (size_t i = 0; i < n_files && n_files > FC_PARSES_PER_BUILD; i++)
        add_stems(by_key, stems, &files[i]);
    choose_greedily(stems);
    drop_thin_stems(stems);
    return stems;
}
