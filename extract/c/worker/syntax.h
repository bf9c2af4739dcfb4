/* A function's syntax tree, read from libclang once, with the forms that libclang leaves
 * unexposed told apart. */
#pragma once

#include "extract/c/unit.h"

#include <clang-c/Index.h>

typedef enum {
    FC_FORM_PLAIN,      /* `kind` says it all */
    FC_FORM_IMPLICIT,   /* a conversion of its one child */
    FC_FORM_ELVIS,      /* a ?: b, with two children */
    FC_FORM_DESIGNATED, /* designators, then a value */
    FC_FORM_VA_ARG,
    FC_FORM_OFFSETOF,
    FC_FORM_CHOOSE, /* __builtin_choose_expr */
    FC_FORM_ATOMIC, /* a builtin that is a call in all but kind */
    FC_FORM_TYPE_TEST,
    FC_FORM_TRANSPARENT, /* the literal in which Clang wraps an argument for a transparent union */
} FcForm;

/* The clauses that a `for` has. libclang leaves absent ones out without a trace. */
enum { FC_FOR_START = 1, FC_FOR_TEST = 2, FC_FOR_STEP = 4 };

typedef struct FcSyntax {
    CXCursor cursor;
    enum CXCursorKind kind;
    FcForm form;
    unsigned clauses;
    unsigned n_children;
    struct FcSyntax *children;
} FcSyntax;

/* `*is_whole` becomes false if the clauses of some `for` cannot be told apart. */
FcSyntax *fc_syntax_read(CXCursor function, bool *is_whole);
void fc_syntax_free(FcSyntax *root);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcSyntax, fc_syntax_free)

static inline const FcSyntax *fc_syntax_last(const FcSyntax *syntax)
{
    return &syntax->children[syntax->n_children - 1];
}

/* What remains without parentheses, __extension__ and implicit conversions. */
const FcSyntax *fc_syntax_bare(const FcSyntax *syntax);

/* The type, without typedefs. */
CXType fc_syntax_type(const FcSyntax *syntax);

bool fc_syntax_is_named(const FcSyntax *syntax, const char *name);
bool fc_syntax_is_unary(const FcSyntax *syntax, enum CXUnaryOperatorKind kind);
bool fc_type_is_union(CXType type);

/* Releases `string`, and returns a copy that the caller owns. */
char *fc_take_string(CXString string);

/* The identifier with which the cursor is spelled, even inside a macro. */
char *fc_cursor_word(CXCursor cursor);

bool fc_cursor_integer(CXCursor cursor, gint64 *value);
/* No position is worked out if `main_file` is NULL. */
FcPosition fc_location_position(CXSourceLocation location, const char *main_file);
unsigned fc_location_offset(CXSourceLocation location, CXFile *file);
