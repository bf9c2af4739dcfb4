#include "extract/ansible/arguments.h"

#include "extract/ansible/vocabulary.h"

typedef struct {
    FcSpan text;
    const char *equals; /* the first that is outside quotes and tags, or NULL */
    bool is_closed;
} Word;

/* A word runs to the next white space that is outside quotes and Jinja tags. */
static Word take_word(const char *start)
{
    const char *at = start, *equals = NULL;
    char quote = '\0';
    int n_tags = 0;

    for (; *at && (quote || n_tags > 0 || !g_ascii_isspace(*at)); at++) {
        if (at[0] == '\\' && at[1] && strchr("\"'=\\", at[1])) {
            at++;
        } else if (at[0] == '{' && (at[1] == '{' || at[1] == '%')) {
            n_tags++;
            at++;
        } else if (n_tags > 0 && (at[0] == '}' || at[0] == '%') && at[1] == '}') {
            n_tags--;
            at++;
        } else if (*at == quote || (!quote && (*at == '"' || *at == '\''))) {
            quote = (char)(quote ? '\0' : *at);
        } else if (*at == '=' && !equals && !quote && n_tags == 0) {
            equals = at;
        }
    }
    return (Word){{start, at}, equals, !quote && n_tags == 0};
}

static FcSpan without_quotes(FcSpan text)
{
    bool is_quoted = fc_span_length(text) >= 2 && (*text.start == '"' || *text.start == '\'') &&
                     text.end[-1] == *text.start;
    return is_quoted ? (FcSpan){text.start + 1, text.end - 1} : text;
}

/* Ansible undoes escapes before it renders a value, so \" is a quote inside a tag too. */
static const char *unescape(FcArena *arena, FcSpan text)
{
    char *copy = fc_arena_take(arena, fc_span_length(text) + 1), *end = copy;

    for (const char *at = text.start; at < text.end; at++) {
        at += at[0] == '\\' && at + 1 < text.end && strchr("\"'\\", at[1]);
        *end++ = *at;
    }
    return copy;
}

/* The name that the word gives a value to; NULL if it is part of the free text. */
static const char *name_in(FcArena *arena, Word word, bool is_command)
{
    if (!word.equals || word.equals == word.text.start)
        return NULL;
    const char *name = fc_arena_text(arena, (FcSpan){word.text.start, word.equals});
    return !is_command || fc_is_among(name, "creates removes chdir executable warn stdin "
                                            "stdin_add_newline strip_empty_ends")
               ? name
               : NULL;
}

/* In `a={% if x %}1 2{% endif %}` the value runs on over the spaces between its statements. */
static int count_open_statements(FcSpan text)
{
    int n_open = 0;

    for (const char *at; (at = fc_span_find(text, "{%")); text.start = at + 2) {
        FcSpan tag = {at + 2 + strspn(at + 2, "-+ "), text.end};
        if (tag.start < tag.end)
            n_open += (fc_span_starts(tag, "if") || fc_span_starts(tag, "for")) -
                      (fc_span_starts(tag, "endif") || fc_span_starts(tag, "endfor"));
    }
    return n_open;
}

static Word take_phrase(const char *start)
{
    Word phrase = take_word(start);

    for (int n_open = count_open_statements(phrase.text); n_open > 0 && *phrase.text.end;) {
        Word next = take_word(phrase.text.end + 1);
        n_open += count_open_statements(next.text);
        phrase.text.end = next.text.end;
        phrase.is_closed = next.is_closed;
    }
    return phrase;
}

bool fc_split_arguments(FcArena *arena, const char *action, const char *text, const FcYaml *source,
                        GArray *arguments)
{
    bool is_command =
        fc_is_among(fc_short_name(action), "command shell raw script win_command win_shell");
    g_autoptr(GString) raw = g_string_new(NULL);
    bool is_closed = true;

    for (const char *gap = text, *at; *(at = gap + strspn(gap, " \t\r\n\v\f"));) {
        Word word = take_phrase(at);
        const char *name = name_in(arena, word, is_command);
        if (name) {
            const char *value =
                unescape(arena, without_quotes((FcSpan){word.equals + 1, word.text.end}));
            FcArgument argument = {name, source, fc_yaml_string(arena, value, source)};
            g_array_append_val(arguments, argument);
        } else if (is_command || !fc_span_is(word.text, "\\")) {
            const char *start = raw->len > 0 ? gap : at;
            g_string_append_len(raw, start, word.text.end - start);
        }
        is_closed = word.is_closed;
        gap = word.text.end;
    }
    if (raw->len > 0) {
        FcArgument argument = {FC_RAW_PARAMS, source, source};
        if (!g_str_equal(raw->str, source->text))
            argument.value = fc_yaml_string(arena, fc_arena_text(arena, fc_span_of(raw)), source);
        g_array_append_val(arguments, argument);
    }
    return is_closed;
}
