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

    for (*name = (FcSpan){rest.start, rest.start};
         name->end < rest.end && (g_ascii_isalnum(*name->end) || *name->end == '_');)
        name->end++;
    rest.start = name->end;
    if (!closing || name->start == name->end || !fc_span_skip(&rest, closing))
        return false;
    *text = rest;
    return true;
}

/* `subject` is the macro being defined, which names the value better than its variable does. */
static void substitute(GString *out, FcSpan text, const FcSpan *subject, GHashTable *guesses)
{
    bool is_quoted = false;

    for (FcSpan name; text.start < text.end;) {
        if (is_quoted || !take_variable(&text, &name)) {
            is_quoted ^= *text.start == '"';
            g_string_append_c(out, *text.start++);
            continue;
        }
        g_autofree char *value = guess(subject ? *subject : name, subject, guesses);
        g_string_append(out, value ? value : "");
    }
}

static void configure_line(GString *out, FcSpan line, bool is_autoconf, GHashTable *guesses)
{
    FcSpan rest = line;
    FcToken directive = {0};
    bool is_directive = fc_token_next(&rest, &directive) && directive.kind == FC_TOKEN_DIRECTIVE;
    FcSpan name = is_directive ? fc_directive_subject(&directive) : (FcSpan){0};
    FcSpan value = fc_span_trim((FcSpan){name.end, directive.body.end});
    bool is_cmake = is_directive && fc_span_is(directive.name, "cmakedefine");

    if (is_directive && fc_span_is(directive.name, "cmakedefine01")) {
        g_autofree char *guessed = guess(name, false, guesses);
        write_setting(out, name, guessed && !g_str_equal(guessed, "0") ? "1" : "0");
    } else if (is_cmake && (fc_span_find(value, "@") || fc_span_find(value, "${")) &&
               is_capital(name) && !fc_span_starts(name, "HAVE_") && *name.start != '_') {
        g_autofree char *guessed =
            fc_span_starts(value, "\"") ? g_strdup("\"\"") : guess(name, false, guesses);
        write_setting(out, name, guessed);
    } else if (is_cmake ||
               (is_directive && (fc_span_is(directive.name, "mesondefine") ||
                                 (is_autoconf && fc_span_is(directive.name, "undef"))))) {
        g_autofree char *guessed = guess(name, false, guesses);
        write_setting(out, name, guessed);
    } else if (is_directive && fc_directive_tests(&directive)) {
        g_autoptr(GString) test = g_string_new(NULL);
        substitute(test, line, NULL, guesses);
        g_string_append_printf(out, "%s%s\n", test->str,
                               test->len < fc_span_length(line) ? " + 0" : "");
    } else {
        bool defines = is_directive && fc_span_is(directive.name, "define");
        substitute(out, line, defines ? &name : NULL, guesses);
        g_string_append_c(out, '\n');
    }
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

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

GString *fc_configure_names(GPtrArray *names, GHashTable *guesses)
{
    GString *out = g_string_new("#define STDC_HEADERS 1\n");

    g_ptr_array_sort(names, compare_names);
    for (size_t i = 0; i < names->len; i++) {
        FcSpan name = fc_span_of_string(names->pdata[i]);
        if (i > 0 && g_str_equal(names->pdata[i - 1], name.start))
            continue;
        g_autofree char *value = guess(name, false, guesses);
        write_setting(out, name, value);
    }
    return out;
}
