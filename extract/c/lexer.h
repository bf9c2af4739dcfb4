/* Just enough of C's lexical grammar to read directives and words without a parse. */
#pragma once

#include "extract/source/span.h"

typedef enum { FC_TOKEN_WORD, FC_TOKEN_DIRECTIVE, FC_TOKEN_OTHER } FcTokenKind;

typedef struct {
    FcTokenKind kind;
    FcSpan text;
    FcSpan name, body; /* of a directive: "define", and the rest of its logical line */
} FcToken;

/* Takes the next token, past comments. A directive, a number and a literal are one each. */
bool fc_token_next(FcSpan *text, FcToken *token);

/* Takes the next identifier. Inside a directive's body, use this. */
bool fc_word_next(FcSpan *text, FcSpan *word);

/* Takes the next directive, quickly: it may also find one that is inside a comment. */
bool fc_directive_next(FcSpan text, const char **place, FcToken *directive);

bool fc_directive_opens(const FcToken *directive); /* #if, #ifdef or #ifndef */
bool fc_directive_tests(const FcToken *directive); /* those, and the kinds of #elif */

/* The first word of the body: what is defined, undefined or tested. */
FcSpan fc_directive_subject(const FcToken *directive);

/* All after the subject. A macro's parameters are the start of it. */
FcSpan fc_directive_rest(const FcToken *directive);

/* Takes the next #define, as fc_directive_next would. */
bool fc_definition_next(FcSpan text, const char **place, FcToken *definition);

/* Takes one directive, or one #if to its #endif, provided that it only includes and defines. */
bool fc_step_next(FcSpan *text, FcSpan *step);

/* A table whose keys point at spans: words, copied into it, to values that `free_value` releases.
 */
GHashTable *fc_words_new(GDestroyNotify free_value);
/* Lends the copy of the word. */
const char *fc_words_put(GHashTable *words, FcSpan word, void *value);

/* Adds the text's definitions to a table from fc_words_new(g_free): a name -> a line for each. */
void fc_macros_add(GHashTable *macros, FcSpan text);
