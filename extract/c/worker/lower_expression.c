#include "extract/c/worker/lowering.h"

#include "extract/c/worker/callee.h"

static FcLowered value_of(FcLowering *lowering, const FcSyntax *syntax)
{
    return fc_lower_expression(lowering, syntax, FC_USE);
}

static FcLowered just(FcChunk nodes)
{
    return (FcLowered){.nodes = nodes};
}

static FcLowered after(FcChunk front, FcLowered lowered)
{
    lowered.nodes = fc_chunk_join(front, lowered.nodes);
    return lowered;
}

/* Adds the assignment that stores a value, if it is to be stored. */
static FcLowered deliver(FcLowering *lowering, FcLowered lowered, FcUse use)
{
    if (use.fate == FC_STORED)
        lowered.nodes = fc_chunk_then(&lowering->arena, lowered.nodes, 'A');
    return lowered;
}

/* For operators that take the value in a temporary even when it is then stored. */
static FcUse unstored(FcUse use)
{
    return use.fate == FC_DROPPED ? FC_DROP : FC_USE;
}

FcChunk fc_lower_operands(FcLowering *lowering, const FcSyntax *syntax)
{
    FcChunk nodes = FC_NO_NODES;
    for (unsigned i = 0; i < syntax->n_children; i++)
        if (clang_isExpression(syntax->children[i].kind))
            nodes = fc_chunk_join(nodes, value_of(lowering, &syntax->children[i]).nodes);
    return nodes;
}

/* `x = e` and `x op= e`. If x is indirect, the store may move it, so a used value is kept first. */
static FcLowered lower_assignment(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    FcLowered target = value_of(lowering, syntax->children);
    FcUse store = {FC_STORED, syntax->children};
    FcLowered source = syntax->kind == CXCursor_CompoundAssignOperator
                           ? deliver(lowering, value_of(lowering, &syntax->children[1]), store)
                           : fc_lower_expression(lowering, &syntax->children[1], store);
    FcChunk nodes = fc_chunk_join(target.nodes, source.nodes);

    if (use.fate != FC_DROPPED && target.is_indirect)
        nodes = fc_chunk_then(&lowering->arena, nodes, 'A');
    return deliver(lowering, just(nodes), use);
}

static FcLowered lower_binary(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    switch (clang_getCursorBinaryOperatorKind(syntax->cursor)) {
    case CXBinaryOperator_Assign:
        return lower_assignment(lowering, syntax, use);
    case CXBinaryOperator_LAnd:
    case CXBinaryOperator_LOr:
        return deliver(lowering, fc_lower_logical(lowering, syntax), use);
    case CXBinaryOperator_Comma: {
        FcChunk first = fc_lower_expression(lowering, syntax->children, FC_DROP).nodes;
        return after(first, fc_lower_expression(lowering, &syntax->children[1], use));
    }
    default: {
        FcLowered left = value_of(lowering, syntax->children);
        FcLowered right = value_of(lowering, &syntax->children[1]);
        FcLowered both = just(fc_chunk_join(left.nodes, right.nodes));
        both.constant = fc_constant_of_binary(syntax, left.constant, right.constant);
        return deliver(lowering, both, use);
    }
    }
}

/* A parameter declared as an array keeps that type in libclang, but is a pointer. */
static bool is_array_object(const FcSyntax *syntax)
{
    CXType type = fc_syntax_type(syntax);
    return (type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray) &&
           clang_getCursorKind(clang_getCursorReferenced(syntax->cursor)) != CXCursor_ParmDecl;
}

/* To CIL, `*&x` is x and `*array` is array[0]. */
static bool is_pointee_indirect(const FcSyntax *syntax, FcLowered pointer)
{
    syntax = fc_syntax_bare(syntax);
    if (is_array_object(syntax) || fc_syntax_is_unary(syntax, CXUnaryOperator_AddrOf))
        return pointer.is_indirect;
    return pointer.constant.kind == FC_VARIABLE;
}

static FcLowered lower_unary(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(syntax->cursor);

    if (kind == CXUnaryOperator_Plus || kind == CXUnaryOperator_Extension)
        return fc_lower_expression(lowering, syntax->children, use);
    if (kind == CXUnaryOperator_LNot)
        return deliver(lowering, fc_lower_logical(lowering, syntax), use);

    FcLowered lowered = value_of(lowering, syntax->children);
    bool is_postfix = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
    if (is_postfix && use.fate != FC_DROPPED) /* keeps the old value */
        lowered.nodes = fc_chunk_then(&lowering->arena, lowered.nodes, 'A');
    if (is_postfix || kind == CXUnaryOperator_PreInc || kind == CXUnaryOperator_PreDec)
        lowered.nodes = fc_chunk_then(&lowering->arena, lowered.nodes, 'A');
    if (kind == CXUnaryOperator_Deref)
        lowered.is_indirect = is_pointee_indirect(syntax->children, lowered);
    lowered.constant = fc_constant_of_unary(syntax, lowered.constant);
    return deliver(lowering, lowered, use);
}

/* CIL answers 1 for an integer constant, even a sizeof or a shift, and 0 for all else. */
static FcLowered lower_constant_p(FcLowering *lowering, const FcSyntax *argument)
{
    FcConstant constant = value_of(lowering, argument).constant;
    bool is_constant =
        constant.kind == FC_INTEGER ||
        (constant.kind == FC_UNFOLDED && fc_type_is_integer(fc_syntax_type(argument)));
    return (FcLowered){.constant = {FC_INTEGER, is_constant}};
}

/* val(f), then the arguments from last to first. An atomic builtin has no child for f. */
static FcChunk lower_arguments(FcLowering *lowering, const FcSyntax *call)
{
    unsigned first = call->form == FC_FORM_ATOMIC ? 0 : 1;
    FcChunk nodes = first > 0 ? value_of(lowering, call->children).nodes : FC_NO_NODES;

    for (unsigned i = call->n_children; i > first; i--)
        nodes = fc_chunk_join(nodes, value_of(lowering, &call->children[i - 1]).nodes);
    return nodes;
}

static FcLowered lower_call(FcLowering *lowering, const FcSyntax *call, FcUse use)
{
    g_autofree char *name = fc_take_string(clang_getCursorSpelling(call->cursor));

    if (call->n_children == 2 && g_str_equal(name, "__builtin_constant_p"))
        return deliver(lowering, lower_constant_p(lowering, &call->children[1]), use);
    if (g_str_equal(name, "__builtin_va_arg_pack"))
        return deliver(lowering, just(FC_NO_NODES), use);

    FcChunk nodes = lower_arguments(lowering, call);
    if (nodes.first && g_str_equal(name, "__builtin_object_size")) /* gives up on side effects */
        return deliver(lowering, just(FC_NO_NODES), use);
    nodes = fc_chunk_then(&lowering->arena, nodes, 'C');

    if (use.fate == FC_DROPPED || fc_syntax_type(call).kind == CXType_Void)
        nodes.last->never_returns = fc_call_never_returns(call);
    if (use.fate == FC_STORED && fc_call_fits(call, use.target))
        return just(fc_calls_gnu_inline(call) ? fc_chunk_then(&lowering->arena, nodes, 'a')
                                              : nodes);
    return deliver(lowering, just(nodes), use);
}

static FcLowered lower_conditional(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    if (use.fate != FC_DROPPED)
        return fc_lower_choice(lowering, syntax, use);

    FcChunk if_true = fc_lower_expression(lowering, &syntax->children[1], FC_DROP).nodes;
    FcChunk if_false = fc_lower_expression(lowering, &syntax->children[2], FC_DROP).nodes;
    return just(fc_lower_branch(lowering, syntax->children, if_true, if_false));
}

/* `a ?: b` stores a in a temporary, and overwrites that if it is 0. */
static FcLowered lower_elvis(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    FcArena *arena = &lowering->arena;
    FcLowered second = fc_lower_expression(lowering, &syntax->children[1], unstored(use));

    if (use.fate == FC_DROPPED)
        return just(fc_lower_branch(lowering, syntax->children, FC_NO_NODES, second.nodes));
    FcLowered first = fc_lower_expression(lowering, syntax->children, (FcUse){FC_STORED, syntax});
    if (fc_constant_has_value(first.constant)) { /* no temporary after all */
        first = value_of(lowering, syntax->children);
        return deliver(lowering, first.constant.value ? first : after(first.nodes, second), use);
    }
    FcChunk test =
        fc_chunk_around(arena, 'I', FC_NO_NODES, fc_chunk_then(arena, second.nodes, 'A'));
    return deliver(lowering, just(fc_chunk_join(first.nodes, test)), use);
}

/* The last statement of ({ ... }) gives the value, even from behind labels. */
static FcLowered lower_last(FcLowering *lowering, const FcSyntax *statement, FcUse use)
{
    if (clang_isExpression(statement->kind))
        return fc_lower_expression(lowering, statement, use);
    if (statement->kind != CXCursor_LabelStmt)
        return just(fc_lower_statement(lowering, statement));
    FcLowered lowered = lower_last(lowering, fc_syntax_last(statement), use);
    lowered.nodes = fc_chunk_label(&lowering->arena, lowered.nodes);
    return lowered;
}

/* ({ statements; e; }) */
static FcLowered lower_block(FcLowering *lowering, const FcSyntax *block, FcUse use)
{
    FcChunk nodes = FC_NO_NODES;

    for (unsigned i = 0; i + 1 < block->n_children; i++)
        nodes = fc_chunk_join(nodes, fc_lower_statement(lowering, &block->children[i]));
    FcLowered value = block->n_children > 0
                          ? lower_last(lowering, fc_syntax_last(block), unstored(use))
                          : just(FC_NO_NODES);
    return deliver(lowering, after(nodes, value), use);
}

static FcLowered lower_member(FcLowering *lowering, const FcSyntax *syntax)
{
    if (syntax->n_children == 0)
        return just(FC_NO_NODES);
    FcLowered base = value_of(lowering, syntax->children);
    bool is_arrow = fc_syntax_type(syntax->children).kind != CXType_Record;
    return (FcLowered){base.nodes, FC_NOT_CONSTANT,
                       is_arrow ? is_pointee_indirect(syntax->children, base) : base.is_indirect};
}

static FcLowered lower_subscript(FcLowering *lowering, const FcSyntax *syntax)
{
    FcLowered base = value_of(lowering, syntax->children);
    FcLowered index = value_of(lowering, &syntax->children[1]);
    bool is_indirect = is_pointee_indirect(syntax->children, base) ||
                       is_pointee_indirect(&syntax->children[1], index); /* i[a] is a[i] */
    return (FcLowered){fc_chunk_join(base.nodes, index.nodes), FC_NOT_CONSTANT, is_indirect};
}

/* A cast always parts a call from the object that takes its result. */
static FcLowered lower_cast(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    if (fc_type_is_union(fc_syntax_type(syntax))) /* stands for a compound literal */
        return deliver(lowering,
                       just(fc_lower_initialiser(lowering, fc_syntax_type(syntax), syntax)), use);

    FcLowered lowered = fc_lower_expression(lowering, fc_syntax_last(syntax), unstored(use));
    lowered.constant = fc_constant_convert(lowered.constant, fc_syntax_type(syntax));
    return deliver(lowering, lowered, use);
}

static FcLowered lower_conversion(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    FcLowered lowered = fc_lower_expression(lowering, syntax->children, use);
    if (lowered.constant.kind == FC_INTEGER)
        lowered.constant = fc_constant_convert(lowered.constant, fc_syntax_type(syntax));
    return lowered;
}

/* libclang does not say which association _Generic chose. One of the result's type will do. */
static const FcSyntax *find_chosen(const FcSyntax *syntax)
{
    gint64 choice = 0;

    if (syntax->form == FC_FORM_CHOOSE && fc_cursor_integer(syntax->children->cursor, &choice))
        return &syntax->children[choice ? 1 : 2];
    for (unsigned i = 1; i < syntax->n_children; i++)
        if (clang_isExpression(syntax->children[i].kind) &&
            clang_equalTypes(fc_syntax_type(&syntax->children[i]), fc_syntax_type(syntax)))
            return &syntax->children[i];
    return fc_syntax_last(syntax);
}

static FcLowered lower_unexposed(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    switch (syntax->form) {
    case FC_FORM_IMPLICIT:
        return lower_conversion(lowering, syntax, use);
    case FC_FORM_ELVIS:
        return lower_elvis(lowering, syntax, use);
    case FC_FORM_CHOOSE:
        return deliver(lowering, value_of(lowering, find_chosen(syntax)), use);
    case FC_FORM_ATOMIC:
        return lower_call(lowering, syntax, use);
    case FC_FORM_VA_ARG:
        return deliver(
            lowering,
            just(fc_chunk_then(&lowering->arena, fc_lower_operands(lowering, syntax), 'C')), use);
    case FC_FORM_OFFSETOF:
    case FC_FORM_TYPE_TEST:
        return deliver(lowering, (FcLowered){.constant = fc_constant_of_leaf(syntax)}, use);
    default:
        return deliver(lowering, just(fc_lower_operands(lowering, syntax)), use);
    }
}

/* Expressions whose nodes do not depend on what becomes of their value. */
static FcLowered lower_plain(FcLowering *lowering, const FcSyntax *syntax)
{
    switch (syntax->kind) {
    case CXCursor_MemberRefExpr:
        return lower_member(lowering, syntax);
    case CXCursor_ArraySubscriptExpr:
        return lower_subscript(lowering, syntax);
    case CXCursor_CompoundLiteralExpr:
        if (syntax->form == FC_FORM_TRANSPARENT)
            return just(fc_lower_operands(lowering, fc_syntax_last(syntax)));
        return just(fc_lower_initialiser(lowering, fc_syntax_type(syntax), fc_syntax_last(syntax)));
    case CXCursor_UnaryExpr: /* sizeof and _Alignof */
        return (FcLowered){.constant = fc_constant_of_leaf(syntax)};
    default:
        return (FcLowered){fc_lower_operands(lowering, syntax), fc_constant_of_leaf(syntax), false};
    }
}

FcLowered fc_lower_expression(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    switch (syntax->kind) {
    case CXCursor_ParenExpr:
        return fc_lower_expression(lowering, syntax->children, use);
    case CXCursor_GenericSelectionExpr:
        return fc_lower_expression(lowering, find_chosen(syntax), use);
    case CXCursor_UnexposedExpr:
        return lower_unexposed(lowering, syntax, use);
    case CXCursor_CStyleCastExpr:
        return lower_cast(lowering, syntax, use);
    case CXCursor_UnaryOperator:
        return lower_unary(lowering, syntax, use);
    case CXCursor_BinaryOperator:
        return lower_binary(lowering, syntax, use);
    case CXCursor_CompoundAssignOperator:
        return lower_assignment(lowering, syntax, use);
    case CXCursor_ConditionalOperator:
        return lower_conditional(lowering, syntax, use);
    case CXCursor_CallExpr:
        return lower_call(lowering, syntax, use);
    case CXCursor_StmtExpr:
        return lower_block(lowering, syntax->children, use);
    default:
        return deliver(lowering, lower_plain(lowering, syntax), use);
    }
}
