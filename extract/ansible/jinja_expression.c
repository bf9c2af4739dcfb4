/* Jinja's expressions, by recursive descent. What they read and call is noted on the way. */
#include "extract/ansible/jinja_parser.h"
#include "extract/ansible/purity.h"
#include "extract/ansible/vocabulary.h"

enum { NO_OPERATOR, OR, AND, NOT, COMPARISON, SUM, CONCATENATION, PRODUCT, POWER };

static FcJinja *parse_operators(FcJinjaParser *parser, int loosest);

FcJinja *fc_jinja_node(FcJinjaParser *parser, FcJinjaKind kind, const char *text, FcJinja *first)
{
    FcJinja node = {.kind = kind, .text = text, .first = first};
    return fc_arena_copy(parser->arena, &node, sizeof node);
}

static FcJinja **append(FcJinja **end, FcJinja *node)
{
    *end = node;
    return &node->next;
}

static void note_purity(FcJinjaParser *parser, const FcJinja *node)
{
    const char *impurity = fc_impurity_of(parser->arena, node);

    if (!impurity)
        return;
    g_ptr_array_add(parser->impurities, (void *)impurity);
    const char *volatility = fc_volatility_of(node);
    if (volatility) {
        parser->template->volatility = volatility;
        parser->template->unless = NULL;
    }
}

static char character_after_token(const FcJinjaParser *parser, size_t offset)
{
    const char *next = parser->rest.start + strspn(parser->rest.start, " \t\r\n");
    return next[*next ? offset : 0];
}

/* arguments := "(" ((name "=" | "*" | "**")? expression ","?)* ")" */
static void parse_arguments(FcJinjaParser *parser, FcJinja **end)
{
    fc_jinja_expect(parser, "(");
    while (parser->kind != FC_TOKEN_END && !fc_jinja_is_at(parser, ")")) {
        if (parser->kind == FC_TOKEN_NAME && character_after_token(parser, 0) == '=' &&
            character_after_token(parser, 1) != '=') {
            const char *name = fc_jinja_take_name(parser);
            fc_jinja_advance(parser);
            end = append(
                end, fc_jinja_node(parser, FC_JINJA_KEYWORD, name, fc_jinja_expression(parser)));
        } else {
            if (!fc_jinja_accept(parser, "*"))
                fc_jinja_accept(parser, "**");
            end = append(end, fc_jinja_expression(parser));
        }
        if (!fc_jinja_accept(parser, ","))
            break;
    }
    fc_jinja_expect(parser, ")");
}

/* items := (expression (":" expression)? ","?)* closer, with the colon in a dictionary alone */
static FcJinja *parse_items(FcJinjaParser *parser, const char *closer)
{
    bool is_dictionary = *closer == '}', has_comma = false;
    FcJinja *list = fc_jinja_node(parser, is_dictionary ? FC_JINJA_OTHER : FC_JINJA_LIST, "", NULL);
    FcJinja **end = &list->first;

    while (parser->kind != FC_TOKEN_END && !fc_jinja_is_at(parser, closer)) {
        end = append(end, fc_jinja_expression(parser));
        if (is_dictionary) {
            fc_jinja_expect(parser, ":");
            end = append(end, fc_jinja_expression(parser));
        }
        if (!fc_jinja_accept(parser, ","))
            break;
        has_comma = true;
    }
    fc_jinja_expect(parser, closer);
    return *closer == ')' && list->first && !has_comma ? list->first : list;
}

static FcJinja *parse_name(FcJinjaParser *parser)
{
    const char *name = fc_jinja_take_name(parser);

    if (fc_is_among(name, "true false none True False None"))
        return fc_jinja_node(parser, FC_JINJA_CONSTANT, name, NULL);
    if (g_ptr_array_find_with_equal_func(parser->locals, name, g_str_equal, NULL))
        return fc_jinja_node(parser, FC_JINJA_OTHER, name, NULL);

    FcJinja *node = fc_jinja_node(parser, FC_JINJA_NAME, name, NULL);
    if (!fc_jinja_is_at(parser, "(") ||
        !fc_is_among(name, "lookup query q now undef range dict lipsum cycler joiner namespace"))
        g_ptr_array_add(parser->mentions, node);
    return node;
}

static FcJinja *parse_strings(FcJinjaParser *parser)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (; parser->kind == FC_TOKEN_STRING; fc_jinja_advance(parser))
        g_string_append_len(text, parser->token.start + 1,
                            (gssize)fc_span_length(parser->token) - 2);
    const char *value = fc_arena_text(parser->arena, fc_span_of(text));
    if (parser->template->is_condition)
        fc_jinja_read_nested(parser, value);
    return fc_jinja_node(parser, FC_JINJA_STRING, value, NULL);
}

/* primary := name | string+ | number | "(" items | "[" items | "{" items
 * Old conditions put "{{ }}" round their operands, where it acts as a pair of brackets. */
static FcJinja *parse_primary(FcJinjaParser *parser)
{
    if (parser->kind == FC_TOKEN_NAME)
        return parse_name(parser);
    if (parser->kind == FC_TOKEN_STRING)
        return parse_strings(parser);
    if (parser->kind == FC_TOKEN_NUMBER) {
        const char *digits = fc_arena_text(parser->arena, parser->token);
        fc_jinja_advance(parser);
        return fc_jinja_node(parser, FC_JINJA_CONSTANT, digits, NULL);
    }
    if (fc_jinja_accept(parser, "("))
        return parse_items(parser, ")");
    if (fc_jinja_accept(parser, "["))
        return parse_items(parser, "]");
    if (!fc_jinja_accept(parser, "{")) {
        fc_jinja_fail_expecting(parser, "a value");
        return fc_jinja_node(parser, FC_JINJA_OTHER, "", NULL);
    }
    if (parser->closer || !fc_jinja_accept(parser, "{"))
        return parse_items(parser, "}");

    FcJinja *inner = fc_jinja_expression(parser);
    fc_jinja_expect(parser, "}");
    fc_jinja_expect(parser, "}");
    return inner;
}

/* subscript := (expression | ":" | ",")* "]" */
static FcJinja *parse_subscript(FcJinjaParser *parser)
{
    FcJinja *key = fc_jinja_is_at(parser, ":") ? NULL : fc_jinja_expression(parser);
    bool is_slice = false;

    while (fc_jinja_accept(parser, ":") || fc_jinja_accept(parser, ",")) {
        is_slice = true;
        if (!fc_jinja_is_at(parser, ":") && !fc_jinja_is_at(parser, "]"))
            fc_jinja_expression(parser);
    }
    fc_jinja_expect(parser, "]");
    return key && !is_slice ? key : fc_jinja_node(parser, FC_JINJA_OTHER, "", NULL);
}

static FcJinja *parse_call(FcJinjaParser *parser, FcJinja *callee)
{
    FcJinja *call = fc_jinja_node(parser, FC_JINJA_CALL, "", callee);

    /* In `settings.items()`, `items` is no key. */
    if (callee->kind == FC_JINJA_MEMBER)
        callee->first->member = NULL;
    parse_arguments(parser, &callee->next);
    note_purity(parser, call);
    if (!fc_jinja_lookup_name(call))
        return call;
    parser->template->n_lookups++;
    for (const FcJinja *term = callee->next; term; term = term->next)
        if (term->kind == FC_JINJA_STRING && !parser->template->is_condition)
            fc_jinja_read_nested(parser, term->text);
    return call;
}

/* postfix := primary ("." (name | number) | "[" subscript | arguments)* */
static FcJinja *parse_postfix(FcJinjaParser *parser)
{
    FcJinja *node = parse_primary(parser);

    for (;;) {
        if (fc_jinja_is_at(parser, "(")) {
            node = parse_call(parser, node);
            continue;
        }
        if (fc_jinja_accept(parser, "["))
            node->next = parse_subscript(parser);
        else if (!fc_jinja_accept(parser, "."))
            return node;
        else if (parser->kind == FC_TOKEN_NUMBER)
            node->next = parse_primary(parser);
        else
            node->next = fc_jinja_node(parser, FC_JINJA_STRING, fc_jinja_take_name(parser), NULL);
        if (node->next->kind == FC_JINJA_STRING)
            node->member = node->next->text;
        node = fc_jinja_node(parser, FC_JINJA_MEMBER, "", node);
    }
}

/* A plug-in's name, without its collection. */
static const char *take_plugin_name(FcJinjaParser *parser)
{
    const char *name = fc_jinja_take_name(parser);
    while (fc_jinja_accept(parser, "."))
        name = fc_jinja_take_name(parser);
    return name;
}

/* `x | default(y)` takes y only if x is undefined. With a second argument it may do so anyway. */
static void parse_filter_arguments(FcJinjaParser *parser, const FcJinja *filter)
{
    FcJinja *operand = filter->first;
    size_t n_mentions = parser->mentions->len;
    bool was_volatile = parser->template->volatility;

    parse_arguments(parser, &operand->next);
    if (!fc_is_among(filter->text, "default d") || operand->kind != FC_JINJA_NAME ||
        !operand->next || operand->next->next)
        return;
    for (size_t i = n_mentions; i < parser->mentions->len; i++)
        ((FcJinja *)parser->mentions->pdata[i])->unless = operand->text;
    if (!was_volatile && parser->template->volatility)
        parser->template->unless = operand->text;
}

/* filter := name ("." name)* arguments? */
FcJinja *fc_jinja_filter(FcJinjaParser *parser, FcJinja *operand)
{
    FcJinja *filter = fc_jinja_node(parser, FC_JINJA_FILTER, take_plugin_name(parser), operand);

    if (fc_jinja_is_at(parser, "("))
        parse_filter_arguments(parser, filter);
    parser->template->n_filters++;
    note_purity(parser, filter);
    return filter;
}

static bool is_at_test_argument(const FcJinjaParser *parser)
{
    static const char *const followers[] = {"and", "or", "else", "if", "is", "in", "not"};

    if (parser->kind == FC_TOKEN_SIGN)
        return fc_jinja_is_at(parser, "[") || fc_jinja_is_at(parser, "{");
    for (size_t i = 0; i < G_N_ELEMENTS(followers); i++)
        if (fc_jinja_is_at(parser, followers[i]))
            return false;
    return parser->kind != FC_TOKEN_END;
}

/* test := "not"? name ("." name)* (arguments | postfix)? */
static FcJinja *parse_test(FcJinjaParser *parser, FcJinja *operand)
{
    bool is_negated = fc_jinja_accept(parser, "not");
    FcJinja *test = fc_jinja_node(parser, FC_JINJA_TEST, take_plugin_name(parser), operand);

    if (fc_jinja_is_at(parser, "("))
        parse_arguments(parser, &operand->next);
    else if (is_at_test_argument(parser))
        operand->next = parse_postfix(parser);
    note_purity(parser, test);
    if (fc_is_among(test->text, "defined undefined none string number mapping sequence iterable"))
        (operand->kind == FC_JINJA_MEMBER ? operand->first : operand)->is_only_tested = true;
    return is_negated ? fc_jinja_node(parser, FC_JINJA_OPERATOR, "not", test) : test;
}

/* unary := ("-" | "+")* postfix ("|" filter | "is" test | arguments)* */
static FcJinja *parse_unary(FcJinjaParser *parser)
{
    bool has_sign = false;

    while (fc_jinja_accept(parser, "-") || fc_jinja_accept(parser, "+"))
        has_sign = true;
    FcJinja *node = parse_postfix(parser);
    if (has_sign)
        node = fc_jinja_node(parser, FC_JINJA_OTHER, "", node);
    for (;;) {
        if (fc_jinja_accept(parser, "|"))
            node = fc_jinja_filter(parser, node);
        else if (fc_jinja_accept(parser, "is"))
            node = parse_test(parser, node);
        else if (fc_jinja_is_at(parser, "("))
            node = parse_call(parser, node);
        else
            return node;
    }
}

typedef struct {
    const char *token;
    int precedence;
} Operator;

static Operator operator_at(const FcJinjaParser *parser)
{
    static const Operator operators[] = {
        {"or", OR},           {"and", AND},        {"==", COMPARISON}, {"!=", COMPARISON},
        {"<", COMPARISON},    {"<=", COMPARISON},  {">", COMPARISON},  {">=", COMPARISON},
        {"in", COMPARISON},   {"not", COMPARISON}, {"+", SUM},         {"-", SUM},
        {"~", CONCATENATION}, {"*", PRODUCT},      {"/", PRODUCT},     {"//", PRODUCT},
        {"%", PRODUCT},       {"**", POWER},
    };
    for (size_t i = 0; parser->kind != FC_TOKEN_END && i < G_N_ELEMENTS(operators); i++)
        if (fc_jinja_is_at(parser, operators[i].token))
            return operators[i];
    return (Operator){NULL, NO_OPERATOR};
}

/* Precedence climbing. Every cycle of the grammar passes through here, so depth is counted here. */
static FcJinja *parse_operators(FcJinjaParser *parser, int loosest)
{
    if (++parser->depth > FC_MAX_JINJA_DEPTH)
        fc_jinja_fail(parser, "it nests more than 100 deep");

    FcJinja *left =
        loosest <= NOT && fc_jinja_accept(parser, "not")
            ? fc_jinja_node(parser, FC_JINJA_OPERATOR, "not", parse_operators(parser, NOT))
            : parse_unary(parser);
    for (Operator sign = operator_at(parser); sign.precedence >= loosest;
         sign = operator_at(parser)) {
        bool is_not_in = fc_jinja_accept(parser, "not");
        fc_jinja_expect(parser, is_not_in ? "in" : sign.token);
        left->next = parse_operators(parser, sign.precedence + 1);
        left = fc_jinja_node(parser, FC_JINJA_OPERATOR, is_not_in ? "in" : sign.token, left);
        if (is_not_in)
            left = fc_jinja_node(parser, FC_JINJA_OPERATOR, "not", left);
    }
    parser->depth--;
    return left;
}

/* expression := operators ("if" operators ("else" expression)?)* */
FcJinja *fc_jinja_expression(FcJinjaParser *parser)
{
    FcJinja *whole = parse_operators(parser, OR), **last = &whole;

    while (fc_jinja_accept(parser, "if")) {
        FcJinja *condition = parse_operators(parser, OR);
        (*last)->next = condition;
        *last = fc_jinja_node(parser, FC_JINJA_CHOICE, "", *last);
        if (fc_jinja_accept(parser, "else")) {
            condition->next = parse_operators(parser, OR);
            last = &condition->next;
        }
    }
    return whole;
}

FcJinja *fc_jinja_tuple(FcJinjaParser *parser, bool allows_if)
{
    FcJinja *first = NULL, **end = &first;

    do
        end = append(end, allows_if ? fc_jinja_expression(parser) : parse_operators(parser, OR));
    while (fc_jinja_accept(parser, ",") && parser->kind != FC_TOKEN_END);
    return first->next ? fc_jinja_node(parser, FC_JINJA_LIST, "", first) : first;
}

const char *fc_jinja_lookup_name(const FcJinja *call)
{
    if (call->kind != FC_JINJA_CALL || call->first->kind != FC_JINJA_NAME ||
        !fc_is_among(call->first->text, "lookup query q"))
        return NULL;
    const FcJinja *plugin = call->first->next;
    return plugin && plugin->kind == FC_JINJA_STRING ? fc_short_name(plugin->text) : "";
}
