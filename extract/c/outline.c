#include "extract/c/bodies.h"
#include "extract/c/sources.h"

static const char *intern(FcSpan span)
{
    g_autofree char *text = fc_span_copy(span);
    return g_intern_string(text);
}

FcInclude fc_include_at(FcSpan text)
{
    bool is_quoted = fc_span_skip(&text, "\"");
    const char *end = is_quoted || fc_span_skip(&text, "<")
                          ? memchr(text.start, is_quoted ? '"' : '>', fc_span_length(text))
                          : NULL;
    return (FcInclude){end ? intern((FcSpan){text.start, end}) : NULL, is_quoted};
}

/* A macro that names a header is most likely there to be included. */
static FcInclude header_named(FcSpan value)
{
    static const char *const endings[] = {".h", ".c", ".def", ".inc", ".inl", ".tbl", NULL};
    FcInclude include = fc_span_find(value, ".") ? fc_include_at(value) : (FcInclude){0};
    const char *dot = include.name ? strrchr(include.name, '.') : NULL;

    return dot && g_strv_contains(endings, dot) ? include : (FcInclude){0};
}

FcInclude fc_include_in_flag(const char *flag)
{
    const char *sign = strchr(flag, '=');
    return header_named(fc_span_of_string(sign ? sign + 1 : ""));
}

static bool add_include(FcOutline *outline, FcSpan text)
{
    FcInclude include = fc_include_at(text);
    if (include.name)
        g_array_append_val(outline->includes, include);
    return include.name;
}

static void add_probed_includes(FcOutline *outline, FcSpan body)
{
    for (const char *probe = NULL; (probe = fc_span_find(body, "has_include"));) {
        body.start = probe + strlen("has_include");
        fc_span_skip(&body, "_next");
        fc_span_skip_blanks(&body);
        if (!fc_span_skip(&body, "("))
            continue;
        fc_span_skip_blanks(&body);
        /* `#define __has_include(x) 0` probes nothing. */
        outline->has_computed_include |= !add_include(outline, body) && body.start < body.end &&
                                         g_ascii_isupper(*body.start) && body.start[1] != ')';
    }
}

static void add_definition(FcOutline *outline, const FcToken *directive)
{
    FcSpan value = directive->body, name = fc_span_take_word(&value);

    outline->sets_features |=
        fc_span_starts(name, "_") && (fc_span_ends(name, "_SOURCE") || fc_span_ends(name, "_BITS"));
    fc_span_skip_blanks(&value);
    if ((fc_span_starts(value, "<") || fc_span_starts(value, "\"")) && header_named(value).name)
        add_include(outline, value);
}

static void add_settings(FcOutline *outline, FcSpan body)
{
    for (FcSpan word; fc_word_next(&body, &word);)
        if (fc_span_starts(word, "HAVE_") || fc_span_starts(word, "SIZEOF_"))
            g_ptr_array_add(outline->settings, (void *)intern(word));
}

/* NAME, if the test is `#ifdef NAME`, `#if NAME` or `#if defined(NAME)`. */
static const char *tested_alone(const FcToken *directive)
{
    FcSpan body = directive->body, name = {0};
    FcToken token;

    if (fc_span_is(directive->name, "ifndef"))
        return NULL;
    while (fc_token_next(&body, &token)) {
        if (strchr("()", *token.text.start) || fc_span_is(token.text, "defined"))
            continue;
        if (name.start || token.kind != FC_TOKEN_WORD)
            return NULL;
        name = token.text;
    }
    return name.start ? intern(name) : NULL;
}

/* The test of an outermost #if that has no #else and holds nearly all of the file. */
static const char *find_guard(FcSpan text)
{
    const char *place = text.start;
    FcToken directive, opening = {0};
    int depth = 0;

    while (fc_directive_next(text, &place, &directive)) {
        if (fc_directive_opens(&directive) && depth++ == 0)
            opening = directive;
        else if (depth == 1 && fc_span_starts(directive.name, "el"))
            opening.text.start = NULL;
        else if (fc_span_is(directive.name, "endif") && --depth == 0 && opening.text.start &&
                 !fc_has_bodies((FcSpan){text.start, opening.text.start}) &&
                 fc_has_bodies((FcSpan){opening.text.end, directive.text.start}))
            return fc_has_bodies((FcSpan){directive.text.end, text.end}) ? NULL
                                                                         : tested_alone(&opening);
    }
    return NULL;
}

FcOutline *fc_outline_new(FcSpan text, bool is_thorough)
{
    FcOutline *outline = g_new0(FcOutline, 1);
    const char *place = text.start;
    bool has_probes = fc_span_find(text, "has_include");
    FcToken directive;

    outline->digest = fc_digest_of(text);
    outline->size = fc_span_length(text);
    outline->includes = g_array_new(false, false, sizeof(FcInclude));
    outline->settings = g_ptr_array_new();
    while (fc_directive_next(text, &place, &directive)) {
        if (fc_span_starts(directive.name, "include") || fc_span_is(directive.name, "import"))
            outline->has_computed_include |= !add_include(outline, directive.body);
        else if (has_probes)
            add_probed_includes(outline, directive.body);
        if (fc_span_is(directive.name, "define"))
            add_definition(outline, &directive);
        if (is_thorough && fc_directive_tests(&directive))
            add_settings(outline, directive.body);
    }
    outline->has_bodies = is_thorough && fc_has_bodies(text);
    outline->guard = outline->has_bodies ? find_guard(text) : NULL;
    return outline;
}

void fc_outline_free(FcOutline *outline)
{
    g_array_unref(outline->includes);
    g_ptr_array_unref(outline->settings);
    g_free(outline);
}
