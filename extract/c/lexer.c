#include "extract/c/lexer.h"

static bool is_word_part(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static size_t splice_length(const char *c, const char *end)
{
    FcSpan rest = {c, end};
    return fc_span_starts(rest, "\\\n") ? 2 : fc_span_starts(rest, "\\\r\n") ? 3 : 0;
}

/* Past the comment or spliced line end at `c`; `c` itself if there is none. */
static const char *past_comment(const char *c, const char *end)
{
    if (*c != '/' || end - c < 2 || (c[1] != '*' && c[1] != '/'))
        return *c == '\\' ? c + splice_length(c, end) : c;
    if (c[1] == '*') {
        const char *closing = fc_span_find((FcSpan){c + 2, end}, "*/");
        return closing ? closing + 2 : end;
    }
    while (c < end && *c != '\n')
        c += *c == '\\' ? MAX(splice_length(c, end), 1) : 1;
    return c;
}

/* An apostrophe in skipped prose opens a literal that ends with its line. */
static const char *past_literal(const char *c, const char *end)
{
    char quote = *c++;
    while (c < end && *c != quote && *c != '\n')
        c += *c == '\\' && c + 1 < end ? MAX(splice_length(c, end), 2) : 1;
    return c < end && *c == quote ? c + 1 : c;
}

static void read_directive(const char *hash, const char *end, FcToken *token)
{
    FcSpan rest = {hash + 1, end};

    fc_span_skip_blanks(&rest);
    const char *c = rest.start;
    while (c < end && is_word_part(*c))
        c++;
    token->name = (FcSpan){rest.start, c};
    while (c < end && *c != '\n') {
        if (*c == '"' || *c == '\'')
            c = past_literal(c, end);
        else
            c = *c == '/' || *c == '\\' ? MAX(past_comment(c, end), c + 1) : c + 1;
    }
    token->kind = FC_TOKEN_DIRECTIVE;
    token->text = (FcSpan){hash, c};
    token->body = (FcSpan){token->name.end, c};
    fc_span_skip_blanks(&token->body);
}

static bool take_token(FcSpan *text, FcToken *token, bool has_directives)
{
    const char *c = text->start, *end = text->end;

    while (c < end) {
        const char *next = g_ascii_isspace(*c) ? c + 1 : past_comment(c, end);
        if (next == c)
            break;
        c = next;
    }
    text->start = c;
    if (c >= end)
        return false;
    if (*c == '#' && has_directives) {
        read_directive(c, end, token);
    } else {
        const char *next = *c == '"' || *c == '\'' ? past_literal(c, end) : c + 1;
        while (is_word_part(*c) && next < end && is_word_part(*next))
            next++;
        token->kind = is_word_part(*c) && !g_ascii_isdigit(*c) ? FC_TOKEN_WORD : FC_TOKEN_OTHER;
        token->text = (FcSpan){c, next};
    }
    text->start = token->text.end;
    return true;
}

bool fc_token_next(FcSpan *text, FcToken *token)
{
    return take_token(text, token, true);
}

bool fc_word_next(FcSpan *text, FcSpan *word)
{
    FcToken token;

    while (take_token(text, &token, false))
        if (token.kind == FC_TOKEN_WORD) {
            *word = token.text;
            return true;
        }
    return false;
}

/* A comment's end, or a byte-order mark, may come first too. */
static bool starts_line(const char *start, const char *c)
{
    while (c > start && c[-1] != '\n' && c[-1] != '\r' && g_ascii_isspace(c[-1]))
        c--;
    return c == start || strchr("\n\r/\xbf", c[-1]);
}

/* If the directive is in a comment, a real one may follow the end of a line or of a comment. */
static const char *first_break(FcSpan text)
{
    while (text.start < text.end && *text.start != '\n' && *text.start != '\r' &&
           !fc_span_starts(text, "*/"))
        text.start += MAX(splice_length(text.start, text.end), 1);
    return text.start;
}

bool fc_directive_next(FcSpan text, const char **place, FcToken *directive)
{
    for (const char *c = *place; (c = memchr(c, '#', (size_t)(text.end - c))); c++)
        if (starts_line(text.start, c)) {
            read_directive(c, text.end, directive);
            *place = first_break(directive->body);
            return true;
        }
    return false;
}

bool fc_directive_opens(const FcToken *directive)
{
    return fc_span_starts(directive->name, "if");
}

bool fc_directive_tests(const FcToken *directive)
{
    return fc_directive_opens(directive) || fc_span_starts(directive->name, "elif");
}

FcSpan fc_directive_subject(const FcToken *directive)
{
    FcSpan body = directive->body, word = {body.start, body.start};
    fc_word_next(&body, &word);
    return word;
}

FcSpan fc_directive_rest(const FcToken *directive)
{
    return (FcSpan){fc_directive_subject(directive).end, directive->body.end};
}

bool fc_definition_next(FcSpan text, const char **place, FcToken *definition)
{
    while (fc_directive_next(text, place, definition))
        if (fc_span_is(definition->name, "define"))
            return true;
    return false;
}

bool fc_step_next(FcSpan *text, FcSpan *step)
{
    FcSpan rest = *text;
    FcToken token;
    int depth = 0;

    for (step->start = NULL; fc_token_next(&rest, &token) && token.kind == FC_TOKEN_DIRECTIVE;) {
        bool is_closing = fc_span_is(token.name, "endif");
        bool is_inner = is_closing || fc_span_starts(token.name, "el");

        if (is_inner ? depth == 0
                     : !fc_directive_opens(&token) && !fc_span_is(token.name, "include") &&
                           !fc_span_is(token.name, "define") && !fc_span_is(token.name, "undef"))
            return false;
        *step = (FcSpan){step->start ? step->start : token.text.start, token.text.end};
        depth += fc_directive_opens(&token) - is_closing;
        if (depth == 0) {
            *text = rest;
            return true;
        }
    }
    return false;
}

static guint hash_word(const void *span)
{
    guint hash = 5381;
    for (const char *c = ((const FcSpan *)span)->start; c < ((const FcSpan *)span)->end; c++)
        hash = hash * 33 + (unsigned char)*c;
    return hash;
}

static gboolean are_same_word(const void *first, const void *second)
{
    const FcSpan *a = first, *b = second;
    return fc_span_length(*a) == fc_span_length(*b) &&
           memcmp(a->start, b->start, fc_span_length(*a)) == 0;
}

GHashTable *fc_words_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(hash_word, are_same_word, g_free, free_value);
}

const char *fc_words_put(GHashTable *words, FcSpan word, void *value)
{
    size_t length = fc_span_length(word);
    FcSpan *key = g_malloc0(sizeof *key + length + 1);
    char *copy = memcpy(key + 1, word.start, length);

    *key = (FcSpan){copy, copy + length};
    g_hash_table_replace(words, key, value);
    return copy;
}

void fc_macros_add(GHashTable *macros, FcSpan text)
{
    const char *place = text.start;

    for (FcToken directive; fc_definition_next(text, &place, &directive);) {
        FcSpan name = fc_directive_subject(&directive);
        const char *earlier = g_hash_table_lookup(macros, &name);
        fc_words_put(macros, name,
                     g_strdup_printf("%s\n%.*s", earlier ? earlier : "",
                                     (int)fc_span_length(directive.body), directive.body.start));
    }
}
