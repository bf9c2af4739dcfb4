/* Clang reports a bad declaration once. Each later statement that leans on it is dropped, or left
 * half built, without a word. This finds those. */
#pragma once

#include "extract/c/worker/syntax.h"
#include "extract/c/worker/translation.h"

/* A stretch of a file, in bytes. */
typedef struct {
    unsigned start, end;
    bool needs_node; /* a macro's call that stands for code, as against skipped text */
} FcStretch;

/* `text` is the function's file, and `opaque` its stretches whose words the tree need not show,
 * sorted by their starts. On true, `*offset` is where something was lost. */
bool fc_find_loss(const FcSyntax *function, FcSpan text, const GArray *opaque, unsigned *offset);

/* A function may #include some of its statements. This repeats a file's first error at each
 * #include that leads to it, where only a function around that line heeds it. */
void fc_echo_errors(CXTranslationUnit translation, GArray *errors);

/* A definition that the tree lacks. */
typedef struct {
    FcSpan name;
    int line, first_line, last_line;
} FcLost;

/* An array of FcLost: each `name(...) {...}` outside the `seen` stretches, which are sorted. */
GArray *fc_find_lost_functions(FcSpan text, const GArray *seen);
