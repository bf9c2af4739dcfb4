/* Function definitions, told from their tokens alone, for code that Clang has not parsed. */
#pragma once

#include "extract/c/lexer.h"

/* Zeros are the state between two declarations. */
typedef struct {
    FcSpan name;     /* of the function that this declaration may define */
    bool is_in_body; /* from its opening brace to its closing one */
    bool has_ended;  /* the last token ended a declaration */

    FcSpan last, before_last;
    int n_parentheses, n_braces;
    bool has_value;
} FcBodyWatch;

/* Takes the next token that is no directive. */
void fc_body_watch(FcBodyWatch *watch, FcSpan token);

bool fc_has_bodies(FcSpan text);
