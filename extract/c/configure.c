#include "extract/c/configure.h"

#include "extract/c/lexer.h"
#include "extract/c/setting.h"

static char *guess(FcSpan name, bool needs_value, GHashTable *guesses)
{
    g_autofree char *text = fc_span_copy(name);

    fc_words_put(guesses, name, NULL);
    return fc_setting_value(text, needs_value);
}

static bool is_capital(FcSpan name)
{
    for (const char *c = name.start; c < name.end; c++)
        if (g_ascii_islower(*c))
            return false;
    return name.start < name.end;
}

/* Code may use an unknown setting as a number. As a constant it serves that, and stays undefined
 * to #ifdef. */
static void write_setting(GString *out, FcSpan name, const char *value)
{
    g_autofree char *text = fc_span_copy(name);

    if (value)
        g_string_append_printf(out, "#define %s %s\n", text, value);
    else if (is_capital(name) && text[0] != '_' && !g_str_has_prefix(text, "HAVE_"))
        g_string_append_printf(out,
                               "#if !defined %s && !defined FIXCAST_%s\n#define FIXCAST_%s\n"
                               "enum { %s = 1 };\n#endif\n",
                               text, text, text, text);
}

/* Takes @NAME@ or ${NAME}. */
static bool take_variable(FcSpan *text, FcSpan *name)
{
    FcSpan rest = *text;
    const char *closing = fc_span_skip(&rest, "@") ? "@" : fc_span_skip(&rest, "${") ? "}" : NULL;

    if (!closing)
        return false;
    for (*name = (FcSpan){rest.start, rest.start};
         name->end < rest.end && (g_ascii_isalnum(*name->end) || *name->end == '_');)
        name->end++;
    rest.start = name->end;
    if (name->start == name->end || !fc_span_skip(&rest, closing))
        return false;
    *text = rest;
    return true;
}

/* In a directive, a variable needs a value. `subject` is then the macro being defined, which names
 * that value better than the variable does, or else empty. */
static void substitute(GString *out, FcSpan text, const FcSpan *subject, GHashTable *guesses)
{
    bool is_quoted = false;

    for (FcSpan name; text.start < text.end;) {
        if (is_quoted || !take_variable(&text, &name)) {
            is_quoted ^= *text.start == '"';
            g_string_append_c(out, *text.start++);
            continue;
        }
        g_autofree char *value =
            guess(subject && fc_span_length(*subject) > 0 ? *subject : name, subject, guesses);
        g_string_append(out, value ? value : "");
    }
}

static void write_guess(GString *out, FcSpan name, GHashTable *guesses)
{
    g_autofree char *value = guess(name, false, guesses);
    write_setting(out, name, value);
}

/* Returns false for a directive that asks for no decision. */
static bool decide(GString *out, const FcToken *directive, bool is_autoconf, GHashTable *guesses)
{
    FcSpan name = fc_directive_subject(directive);
    FcSpan value = fc_span_trim(fc_directive_rest(directive));
    bool is_cmake = fc_span_is(directive->name, "cmakedefine");

    if (fc_span_is(directive->name, "cmakedefine01")) {
        g_autofree char *guessed = guess(name, false, guesses);
        write_setting(out, name, guessed && !g_str_equal(guessed, "0") ? "1" : "0");
    } else if (is_cmake && fc_span_starts(value, "\"") && is_capital(name) &&
               !fc_span_starts(name, "HAVE_")) {
        write_setting(out, name, "\"\"");
    } else if (is_cmake || fc_span_is(directive->name, "mesondefine") ||
               (is_autoconf && fc_span_is(directive->name, "undef"))) {
        write_guess(out, name, guesses);
    } else {
        return false;
    }
    return true;
}

static void configure_line(GString *out, FcSpan line, bool is_autoconf, GHashTable *guesses)
{
    FcSpan rest = line;
    FcToken token;

    if (!fc_token_next(&rest, &token) || token.kind != FC_TOKEN_DIRECTIVE) {
        substitute(out, line, NULL, guesses);
    } else if (!decide(out, &token, is_autoconf, guesses)) {
        FcSpan name =
            fc_span_is(token.name, "define") ? fc_directive_subject(&token) : fc_span_of_string("");
        substitute(out, line, &name, guesses);
    }
    g_string_append_c(out, '\n');
}

GString *fc_configure_template(FcSpan template, GHashTable *guesses)
{
    bool is_autoconf =
        !fc_span_find(template, "cmakedefine") && !fc_span_find(template, "mesondefine");
    GString *out = g_string_new(NULL);
    FcLines lines = {template, 0};

    for (FcSpan line; fc_lines_next(&lines, &line);)
        configure_line(out, line, is_autoconf, guesses);
    return out;
}

GString *fc_configure_names(GPtrArray *names, GHashTable *guesses)
{
    GString *out = g_string_new("#define STDC_HEADERS 1\n");

    g_ptr_array_sort(names, fc_compare_words);
    for (size_t i = 0; i < names->len; i++) {
        FcSpan name = fc_span_of_string(names->pdata[i]);
        if (i > 0 && g_str_equal(names->pdata[i - 1], name.start))
            continue;
        write_guess(out, name, guesses);
    }
    return out;
}
