#include "extract/c/worker/measure.h"

#include "extract/c/shape.h"
#include "extract/c/worker/count.h"
#include "extract/c/worker/lowering.h"

/* do ... while (0) only makes a macro one statement. */
static bool runs_once(const FcSyntax *loop)
{
    const FcSyntax *test = fc_syntax_bare(fc_syntax_last(loop));
    gint64 value = 1;

    return test->kind == CXCursor_IntegerLiteral && fc_cursor_integer(test->cursor, &value) &&
           value == 0;
}

static bool nests(const FcSyntax *syntax)
{
    return syntax->kind == CXCursor_IfStmt || syntax->kind == CXCursor_SwitchStmt ||
           syntax->kind == CXCursor_ForStmt || syntax->kind == CXCursor_WhileStmt ||
           (syntax->kind == CXCursor_DoStmt && !runs_once(syntax));
}

static bool decides_value(const FcSyntax *syntax)
{
    if (syntax->kind != CXCursor_BinaryOperator)
        return syntax->kind == CXCursor_ConditionalOperator || syntax->form == FC_FORM_ELVIS;
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(syntax->cursor);
    return kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr;
}

static void measure_flow(const FcSyntax *syntax, int depth, int *measures)
{
    bool is_nest = nests(syntax);

    measures[FC_COMPLEXITY] += (is_nest && syntax->kind != CXCursor_SwitchStmt) ||
                               syntax->kind == CXCursor_CaseStmt || decides_value(syntax);
    measures[FC_NESTING] = MAX(measures[FC_NESTING], depth + is_nest);
    for (unsigned i = 0; i < syntax->n_children; i++) {
        const FcSyntax *child = &syntax->children[i];
        bool is_else_if = syntax->kind == CXCursor_IfStmt && i == 2 && child->kind == syntax->kind;
        measure_flow(child, depth + (is_nest && !is_else_if), measures);
    }
}

void fc_measure(const FcSyntax *function, bool is_whole, int measures[FC_N_FUNCTION_MEASURES])
{
    FcFunction *lowered = fc_function_new();

    memset(measures, 0, FC_N_FUNCTION_MEASURES * sizeof *measures);
    fc_count_written(function, measures);
    measures[FC_COMPLEXITY] = 1;
    measure_flow(function, 0, measures);
    measures[FC_PARAMETERS] = clang_Cursor_getNumArguments(function->cursor);
    measures[FC_STATEMENTS] = is_whole && fc_lower_function(function, NULL, lowered)
                                  ? fc_shape_count_statements(lowered->shape)
                                  : -1;
    fc_function_free(lowered);
}
