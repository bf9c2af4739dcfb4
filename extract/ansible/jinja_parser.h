/* What the Jinja scanner, expression parser and statement parser share. */
#pragma once

#include "extract/ansible/jinja.h"

typedef enum {
    FC_TOKEN_END, /* of the tag or the text; also all that follows an error */
    FC_TOKEN_NAME,
    FC_TOKEN_STRING,
    FC_TOKEN_NUMBER,
    FC_TOKEN_SIGN,
} FcJinjaToken;

typedef struct {
    FcArena *arena;
    FcTemplate *template;
    FcSpan rest; /* after the token; it ends before a NUL */
    FcJinjaToken kind;
    FcSpan token;
    const char *closer; /* "}}" or "%}", or NULL in a bare condition */
    int n_brackets, depth;
    GPtrArray *mentions, *impurities;
    GPtrArray *locals; /* the names that statements have bound */
} FcJinjaParser;

/* The first error is kept, and from then on every token is the end, so that every loop stops. */
void fc_jinja_fail(FcJinjaParser *parser, const char *error);
void fc_jinja_fail_expecting(FcJinjaParser *parser, const char *wanted);

void fc_jinja_advance(FcJinjaParser *parser);

/* Of a name or a sign. */
bool fc_jinja_is_at(const FcJinjaParser *parser, const char *token);
bool fc_jinja_accept(FcJinjaParser *parser, const char *token);
void fc_jinja_expect(FcJinjaParser *parser, const char *token);
const char *fc_jinja_take_name(FcJinjaParser *parser);

FcJinja *fc_jinja_node(FcJinjaParser *parser, FcJinjaKind kind, const char *text, FcJinja *first);
FcJinja *fc_jinja_expression(FcJinjaParser *parser);

/* Expressions between commas. Without `allows_if`, an `if` is left for the statement. */
FcJinja *fc_jinja_tuple(FcJinjaParser *parser, bool allows_if);

/* One filter, from its name on. */
FcJinja *fc_jinja_filter(FcJinjaParser *parser, FcJinja *operand);

/* Notes what a string literal reads, where Ansible renders it as a template of its own. */
void fc_jinja_read_nested(FcJinjaParser *parser, const char *text);
