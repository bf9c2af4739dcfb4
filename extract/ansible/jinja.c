/* Templates: text, comments, expressions and statements, and the names that statements bind. */
#include "extract/ansible/jinja_parser.h"
#include "extract/ansible/vocabulary.h"

#include <stdlib.h>

enum { MAX_LOCALS = 1000 };

typedef struct {
    const char *name;
    unsigned n_locals; /* when it began */
} Statement;

typedef struct {
    Statement open[FC_MAX_JINJA_DEPTH];
    int n_open;
} Nesting;

bool fc_has_jinja(const char *text)
{
    for (const char *at = strchr(text, '{'); at; at = strchr(at + 1, '{'))
        if (at[1] == '{' || at[1] == '%' || (at[1] == '#' && strstr(at, "#}")))
            return true;
        else if (at[1] == '#')
            return strstr(at, "{{") || strstr(at, "{%");
    return false;
}

static void bind(FcJinjaParser *parser, const char *name)
{
    if (parser->locals->len < MAX_LOCALS)
        g_ptr_array_add(parser->locals, (void *)name);
    else
        fc_jinja_fail(parser, "it sets more than 1,000 names");
}

static void open_statement(FcJinjaParser *parser, Nesting *nesting, const char *name)
{
    if (nesting->n_open < FC_MAX_JINJA_DEPTH)
        nesting->open[nesting->n_open++] = (Statement){name, parser->locals->len};
    else
        fc_jinja_fail(parser, "it nests more than 100 deep");
}

static bool is_inside(const Nesting *nesting, const char *names)
{
    return nesting->n_open > 0 && fc_is_among(nesting->open[nesting->n_open - 1].name, names);
}

static void close_statement(FcJinjaParser *parser, Nesting *nesting, const char *name)
{
    if (!is_inside(nesting, name)) {
        fc_jinja_fail(parser, "an end tag closes nothing that is open");
        return;
    }
    Statement statement = nesting->open[--nesting->n_open];
    if (!g_str_equal(name, "if"))
        g_ptr_array_set_size(parser->locals, (int)statement.n_locals);
    if (parser->kind == FC_TOKEN_NAME && g_str_equal(name, "block"))
        fc_jinja_advance(parser);
}

/* targets := (name ("." name)? | "," | "(" | ")")+. `space.member` binds nothing. */
static GPtrArray *parse_targets(FcJinjaParser *parser)
{
    GPtrArray *names = g_ptr_array_new();

    do {
        while (fc_jinja_accept(parser, "("))
            continue;
        const char *name = fc_jinja_take_name(parser);
        if (fc_jinja_accept(parser, "."))
            fc_jinja_take_name(parser);
        else
            g_ptr_array_add(names, (void *)name);
        while (fc_jinja_accept(parser, ")"))
            continue;
    } while (fc_jinja_accept(parser, ","));
    return names;
}

static void bind_all(FcJinjaParser *parser, const GPtrArray *names)
{
    for (size_t i = 0; i < names->len; i++)
        bind(parser, names->pdata[i]);
}

static void parse_filters(FcJinjaParser *parser)
{
    do
        fc_jinja_filter(parser, fc_jinja_node(parser, FC_JINJA_OTHER, "", NULL));
    while (fc_jinja_accept(parser, "|"));
}

/* for := targets "in" tuple ("if" expression)? "recursive"? */
static void parse_for(FcJinjaParser *parser, Nesting *nesting)
{
    g_autoptr(GPtrArray) targets = parse_targets(parser);

    fc_jinja_expect(parser, "in");
    fc_jinja_tuple(parser, false);
    open_statement(parser, nesting, "for");
    bind_all(parser, targets);
    bind(parser, "loop");
    if (fc_jinja_accept(parser, "if"))
        fc_jinja_expression(parser);
    fc_jinja_accept(parser, "recursive");
}

/* set := targets ("=" tuple | ("|" filter)*), the second with a body */
static void parse_set(FcJinjaParser *parser, Nesting *nesting)
{
    g_autoptr(GPtrArray) targets = parse_targets(parser);
    bool has_body = !fc_jinja_accept(parser, "=");

    if (!has_body)
        fc_jinja_tuple(parser, true);
    else if (fc_jinja_accept(parser, "|"))
        parse_filters(parser);
    bind_all(parser, targets);
    if (has_body)
        open_statement(parser, nesting, "set");
}

/* bindings := (name ("=" expression)? ","?)* */
static void parse_bindings(FcJinjaParser *parser)
{
    while (parser->kind == FC_TOKEN_NAME) {
        const char *name = fc_jinja_take_name(parser);
        if (fc_jinja_accept(parser, "="))
            fc_jinja_expression(parser);
        bind(parser, name);
        fc_jinja_accept(parser, ",");
    }
}

/* macro := name "(" bindings ")";  call := ("(" bindings ")")? expression */
static void parse_callable(FcJinjaParser *parser, Nesting *nesting, const char *name)
{
    bool is_macro = g_str_equal(name, "macro");

    if (is_macro)
        bind(parser, fc_jinja_take_name(parser));
    open_statement(parser, nesting, name);
    bind(parser, "caller");
    bind(parser, "varargs");
    bind(parser, "kwargs");
    if (fc_jinja_accept(parser, "(")) {
        parse_bindings(parser);
        fc_jinja_expect(parser, ")");
    }
    if (!is_macro)
        fc_jinja_expression(parser);
}

/* import := expression (name | ",")*, where each name but the grammar's own is bound */
static void parse_import(FcJinjaParser *parser)
{
    fc_jinja_expression(parser);
    while (parser->kind == FC_TOKEN_NAME) {
        const char *word = fc_jinja_take_name(parser);
        if (!fc_is_among(word, "import as with without context ignore missing"))
            bind(parser, word);
        fc_jinja_accept(parser, ",");
    }
}

static void skip_raw_text(FcJinjaParser *parser)
{
    for (const char *at = strstr(parser->rest.start, "{%"); at; at = strstr(at + 1, "{%")) {
        FcSpan tag = {at + 2 + strspn(at + 2, "-+ \t\n"), parser->rest.end};
        if (fc_span_skip(&tag, "endraw")) {
            parser->rest = tag;
            fc_jinja_advance(parser);
            return;
        }
    }
    fc_jinja_fail_expecting(parser, "{% endraw %}");
}

static void parse_statement(FcJinjaParser *parser, Nesting *nesting)
{
    const char *name = fc_jinja_take_name(parser);

    if (g_str_has_prefix(name, "end")) {
        close_statement(parser, nesting, name + strlen("end"));
    } else if (fc_is_among(name, "if autoescape")) {
        open_statement(parser, nesting, name);
        fc_jinja_tuple(parser, true);
    } else if (g_str_equal(name, "do") || (g_str_equal(name, "elif") && is_inside(nesting, "if"))) {
        fc_jinja_tuple(parser, true);
    } else if (g_str_equal(name, "for")) {
        parse_for(parser, nesting);
    } else if (g_str_equal(name, "set")) {
        parse_set(parser, nesting);
    } else if (fc_is_among(name, "macro call")) {
        parse_callable(parser, nesting, name);
    } else if (fc_is_among(name, "with block")) {
        open_statement(parser, nesting, name);
        parse_bindings(parser);
    } else if (g_str_equal(name, "filter")) {
        open_statement(parser, nesting, name);
        parse_filters(parser);
    } else if (fc_is_among(name, "include import from extends")) {
        parse_import(parser);
    } else if (g_str_equal(name, "raw")) {
        skip_raw_text(parser);
    } else if (g_str_equal(name, "else") ? !is_inside(nesting, "if for")
                                         : !fc_is_among(name, "break continue")) {
        fc_jinja_fail(parser, "a statement is unknown or out of place");
    }
    fc_jinja_accept(parser, ":");
}

static const char *next_tag(FcSpan text)
{
    const char *at = strchr(text.start, '{');
    while (at && at[1] != '{' && at[1] != '%' && at[1] != '#')
        at = strchr(at + 1, '{');
    return at ? at : text.end;
}

/* The expression in the tag at `tag`, or NULL for a statement or a comment. */
static FcJinja *parse_tag(FcJinjaParser *parser, Nesting *nesting, const char *tag)
{
    FcJinja *value = NULL;

    if (tag[1] == '#') {
        const char *end = strstr(tag + 2, "#}");
        if (end)
            parser->rest.start = end + 2;
        else
            fc_jinja_fail_expecting(parser, "#}");
        return NULL;
    }
    parser->closer = tag[1] == '{' ? "}}" : "%}";
    parser->n_brackets = 0;
    parser->rest.start = tag + 2 + (tag[2] == '-' || tag[2] == '+');
    fc_jinja_advance(parser);
    if (tag[1] == '{')
        value = fc_jinja_tuple(parser, true);
    else
        parse_statement(parser, nesting);
    if (parser->kind != FC_TOKEN_END || fc_span_length(parser->token) == 0)
        fc_jinja_fail_expecting(parser, parser->closer);
    return value;
}

static FcJinja *parse_template(FcJinjaParser *parser)
{
    FcJinja *root = fc_jinja_node(parser, FC_JINJA_OPERATOR, "~", NULL), **end = &root->first;
    Nesting nesting = {0};

    while (fc_span_length(parser->rest) > 0) {
        FcSpan text = {parser->rest.start, next_tag(parser->rest)};
        bool was_in_body = nesting.n_open > 0;
        if (fc_span_length(text) > 0) {
            *end = fc_jinja_node(parser, FC_JINJA_STRING, fc_arena_text(parser->arena, text), NULL);
            parser->rest.start = text.end;
        } else {
            *end = parse_tag(parser, &nesting, text.end);
        }
        /* A statement with a body is one part, whose text is not known. */
        if (nesting.n_open > 0)
            *end = NULL;
        else if (was_in_body)
            *end = fc_jinja_node(parser, FC_JINJA_OTHER, "", NULL);
        end = *end ? &(*end)->next : end;
    }
    if (nesting.n_open > 0)
        fc_jinja_fail_expecting(parser, fc_arena_printf(parser->arena, "{%% end%s %%}",
                                                        nesting.open[nesting.n_open - 1].name));
    return root->first && !root->first->next ? root->first : root;
}

void fc_jinja_read_nested(FcJinjaParser *parser, const char *text)
{
    if (!strstr(text, "{{"))
        return;
    FcTemplate template = {.text = text};
    FcJinjaParser nested = *parser;

    nested.template = &template;
    nested.rest = fc_span_of_string(text);
    parse_template(&nested);
    parser->template->n_filters += template.n_filters;
    parser->template->n_lookups += template.n_lookups;
    if (!parser->template->volatility)
        parser->template->volatility = template.volatility;
}

static FcJinja *parse_condition(FcJinjaParser *parser)
{
    fc_jinja_advance(parser);
    FcJinja *root = fc_jinja_tuple(parser, true);
    if (parser->kind != FC_TOKEN_END)
        fc_jinja_fail_expecting(parser, "an operator or the end");
    return root;
}

/* Sorts the texts and drops repeats; gives how many are left. */
static unsigned keep_distinct(const char **texts, unsigned n)
{
    unsigned n_kept = 0;

    if (n > 1)
        qsort(texts, n, sizeof *texts, fc_compare_words);
    for (unsigned i = 0; i < n; i++)
        if (n_kept == 0 || !g_str_equal(texts[n_kept - 1], texts[i]))
            texts[n_kept++] = texts[i];
    return n_kept;
}

/* It takes the array over, to sort their texts in. */
static void list_names(FcArena *arena, FcTemplate *template, GPtrArray *mentions)
{
    for (size_t i = 0; i < mentions->len; i++)
        mentions->pdata[i] = (void *)template->mentions[i]->text;
    template->n_names = keep_distinct((const char **)mentions->pdata, mentions->len);

    FcName *names = fc_arena_new(arena, FcName, template->n_names);
    for (size_t i = 0; i < template->n_names; i++)
        names[i] = fc_name_of(mentions->pdata[i]);
    template->names = names;
}

static FcTemplate *parse(FcArena *arena, const char *text, bool is_condition)
{
    g_autoptr(GPtrArray) mentions = g_ptr_array_new();
    g_autoptr(GPtrArray) impurities = g_ptr_array_new();
    g_autoptr(GPtrArray) locals = g_ptr_array_new();
    FcTemplate *template = fc_arena_new(arena, FcTemplate, 1);
    FcJinjaParser parser = {arena,
                            template,
                            fc_span_of_string(text),
                            .mentions = mentions,
                            .impurities = impurities,
                            .locals = locals};

    *template = (FcTemplate){text, g_str_hash(text), (unsigned)fc_span_length(parser.rest),
                             .is_condition = is_condition};
    template->root = is_condition ? parse_condition(&parser) : parse_template(&parser);
    template->n_mentions = mentions->len;
    template->mentions = fc_arena_copy(arena, mentions->pdata, mentions->len * sizeof(void *));
    list_names(arena, template, mentions);
    template->impurities =
        fc_arena_copy(arena, impurities->pdata, impurities->len * sizeof(void *));
    template->n_impurities = keep_distinct(template->impurities, impurities->len);
    return template;
}

const FcTemplate *fc_template_parse(FcArena *arena, const char *text)
{
    return parse(arena, text, false);
}

/* Ansible renders a condition that has tags before it evaluates it, so they may stand anywhere. */
const FcTemplate *fc_condition_parse(FcArena *arena, const char *text)
{
    FcTemplate *template = parse(arena, text, true);

    if (template->error && fc_has_jinja(text)) {
        template = parse(arena, text, false);
        template->is_condition = true;
    }
    return template;
}
