#include "extract/c/worker/count.h"

#include "extract/source/span.h"

static bool is_assignment(const FcSyntax *syntax)
{
    return syntax->kind == CXCursor_BinaryOperator &&
           clang_getCursorBinaryOperatorKind(syntax->cursor) == CXBinaryOperator_Assign;
}

static bool stores(const FcSyntax *syntax)
{
    switch (syntax->kind) {
    case CXCursor_CompoundAssignOperator:
        return true;
    case CXCursor_UnaryOperator: {
        enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(syntax->cursor);
        return kind >= CXUnaryOperator_PostInc && kind <= CXUnaryOperator_PreDec;
    }
    case CXCursor_VarDecl:
        return !clang_Cursor_hasVarDeclGlobalStorage(syntax->cursor) &&
               !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(syntax->cursor));
    default:
        return is_assignment(syntax);
    }
}

/* The count that a node adds to, or FC_N_COUNTS for none. */
static FcCount count_of(const FcSyntax *syntax)
{
    switch (syntax->kind) {
    case CXCursor_ReturnStmt:
        return FC_RETURNS;
    case CXCursor_GotoStmt:
    case CXCursor_IndirectGotoStmt:
        return FC_GOTOS;
    case CXCursor_BreakStmt:
        return FC_BREAKS;
    case CXCursor_ContinueStmt:
        return FC_CONTINUES;
    case CXCursor_IfStmt:
        return FC_BRANCHES;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
        return FC_LOOPS;
    case CXCursor_SwitchStmt:
        return FC_SWITCHES;
    case CXCursor_CallExpr:
        return FC_CALLS;
    default:
        return stores(syntax) ? FC_ASSIGNMENTS : FC_N_COUNTS;
    }
}

void fc_count_written(const FcSyntax *syntax, int counts[FC_N_COUNTS])
{
    FcCount count = count_of(syntax);

    if (count < FC_N_COUNTS)
        counts[count]++;
    if (count == FC_BRANCHES && syntax->n_children == 3) /* an `else if` counts as its `if` */
        counts[count] += fc_syntax_last(syntax)->kind != CXCursor_IfStmt;
    for (unsigned i = 0; i < syntax->n_children; i++)
        fc_count_written(&syntax->children[i], counts);
}

static const FcSyntax *without_casts(const FcSyntax *syntax)
{
    syntax = fc_syntax_bare(syntax);
    return syntax->kind == CXCursor_CStyleCastExpr ? without_casts(fc_syntax_last(syntax)) : syntax;
}

static bool is_coverage_stream(const FcSyntax *syntax)
{
    syntax = without_casts(syntax);
    return syntax->kind == CXCursor_DeclRefExpr && fc_syntax_is_named(syntax, "_coverage_fout");
}

/* if (_coverage_fout == 0) { _coverage_fout = fopen(...); } */
static bool opens_coverage_stream(const FcSyntax *syntax)
{
    if (syntax->kind != CXCursor_IfStmt || syntax->n_children == 0)
        return false;
    const FcSyntax *test = fc_syntax_bare(syntax->children);
    return test->kind == CXCursor_BinaryOperator && is_coverage_stream(test->children);
}

/* fprintf(_coverage_fout, "17\n") */
static void read_probe(const FcSyntax *call, FcIds *probes)
{
    g_autofree char *literal =
        fc_take_string(clang_getCursorSpelling(without_casts(fc_syntax_last(call))->cursor));
    FcSpan rest = fc_span_of_string(literal);
    int id = 0;

    if (fc_span_skip(&rest, "\"") && fc_span_take_int(&rest, &id))
        fc_ids_add(probes, id);
}

static bool is_call(const FcSyntax *syntax)
{
    return syntax->kind == CXCursor_CallExpr || syntax->form == FC_FORM_VA_ARG ||
           syntax->form == FC_FORM_ATOMIC;
}

void fc_count_instrumented(const FcSyntax *syntax, int counts[FC_N_COUNTS], FcIds *probes)
{
    if (opens_coverage_stream(syntax) || syntax->kind == CXCursor_UnaryExpr)
        return;
    if (syntax->kind == CXCursor_CallExpr && syntax->n_children > 1 &&
        is_coverage_stream(&syntax->children[1])) {
        read_probe(syntax, probes);
        return;
    }

    /* To CIL, `x = f()` is one call. */
    bool takes_result = is_assignment(syntax) && is_call(without_casts(fc_syntax_last(syntax)));
    FcCount count = is_call(syntax) ? FC_CALLS : count_of(syntax);
    if (count < FC_N_COUNTS && !takes_result)
        counts[count]++;
    for (unsigned i = 0; i < syntax->n_children; i++)
        fc_count_instrumented(&syntax->children[i], counts, probes);
}
