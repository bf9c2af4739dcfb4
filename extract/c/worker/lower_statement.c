#include "extract/c/worker/lowering.h"

#include "extract/c/worker/callee.h"

static FcChunk drop(FcLowering *lowering, const FcSyntax *expression)
{
    return fc_lower_expression(lowering, expression, FC_DROP).nodes;
}

static FcChunk lower_children(FcLowering *lowering, const FcSyntax *syntax)
{
    FcChunk nodes = FC_NO_NODES;
    for (unsigned i = 0; i < syntax->n_children; i++)
        nodes = fc_chunk_join(nodes, fc_lower_statement(lowering, &syntax->children[i]));
    return nodes;
}

static FcChunk lower_local(FcLowering *lowering, const FcSyntax *variable)
{
    FcArena *arena = &lowering->arena;
    CXType type = fc_syntax_type(variable);

    if (clang_Cursor_hasVarDeclGlobalStorage(variable->cursor))
        return FC_NO_NODES;
    arena->position =
        fc_location_position(clang_getCursorLocation(variable->cursor), lowering->main_file);

    if (type.kind == CXType_VariableArray) { /* keep the size, call alloca, keep the pointer */
        FcChunk size = fc_chunk_then(arena, fc_lower_operands(lowering, variable), 'A');
        return fc_chunk_then(arena, fc_chunk_then(arena, size, 'C'), 'A');
    }
    if (clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable->cursor)))
        return FC_NO_NODES;
    return fc_lower_initialiser(lowering, type, fc_syntax_last(variable));
}

static FcChunk lower_if(FcLowering *lowering, const FcSyntax *syntax)
{
    FcChunk if_true = fc_lower_statement(lowering, &syntax->children[1]);
    FcChunk if_false =
        syntax->n_children > 2 ? fc_lower_statement(lowering, &syntax->children[2]) : FC_NO_NODES;
    return fc_lower_branch(lowering, syntax->children, if_true, if_false);
}

static FcChunk lower_loop_test(FcLowering *lowering, const FcSyntax *test)
{
    return fc_lower_branch(lowering, test, FC_NO_NODES, fc_chunk_of(&lowering->arena, 'b'));
}

/* L(head body tail). A `continue` that must not skip the tail becomes a goto to it. */
static FcChunk lower_loop(FcLowering *lowering, FcChunk head, const FcSyntax *body, FcChunk tail,
                          bool continues_by_goto)
{
    FcLoop loop = {continues_by_goto, false}, *outer = lowering->loop;

    lowering->loop = &loop;
    FcChunk nodes = fc_chunk_join(head, fc_lower_statement(lowering, body));
    lowering->loop = outer;

    if (loop.continues_by_goto && loop.is_continued)
        tail = fc_chunk_label(&lowering->arena, tail);
    return fc_chunk_around(&lowering->arena, 'L', fc_chunk_join(nodes, tail), FC_NO_NODES);
}

static FcChunk lower_for(FcLowering *lowering, const FcSyntax *syntax)
{
    const FcSyntax *clause = syntax->children;
    FcChunk start = FC_NO_NODES, test = FC_NO_NODES, step = FC_NO_NODES;

    if (syntax->clauses & FC_FOR_START)
        start = fc_lower_statement(lowering, clause++);
    if (syntax->clauses & FC_FOR_TEST)
        test = lower_loop_test(lowering, clause++);
    if (syntax->clauses & FC_FOR_STEP)
        step = drop(lowering, clause);
    return fc_chunk_join(start, lower_loop(lowering, test, fc_syntax_last(syntax), step, true));
}

static FcChunk lower_continue(FcLowering *lowering)
{
    FcLoop *loop = lowering->loop;
    if (loop)
        loop->is_continued = true;
    return fc_chunk_of(&lowering->arena, loop && loop->continues_by_goto ? 'g' : 'c');
}

static FcChunk lower_switch(FcLowering *lowering, const FcSyntax *syntax)
{
    FcChunk value = fc_lower_expression(lowering, syntax->children, FC_USE).nodes;
    bool outer_has_default = lowering->has_default;

    lowering->has_default = false;
    FcChunk body = fc_lower_statement(lowering, fc_syntax_last(syntax));
    FcChunk node = fc_chunk_around(&lowering->arena, 's', body, FC_NO_NODES);
    node.first->has_default = lowering->has_default;
    lowering->has_default = outer_has_default;
    return fc_chunk_join(value, node);
}

static FcChunk lower_return(FcLowering *lowering, const FcSyntax *syntax)
{
    CXType result = clang_getCanonicalType(clang_getCursorResultType(lowering->function->cursor));
    FcUse use = result.kind == CXType_Void ? FC_DROP : FC_USE;
    FcChunk value = syntax->n_children > 0
                        ? fc_lower_expression(lowering, syntax->children, use).nodes
                        : FC_NO_NODES;
    return fc_chunk_then(&lowering->arena, value, 'R');
}

static void collect_taken_labels(const FcSyntax *syntax, GHashTable *labels)
{
    if (syntax->kind == CXCursor_AddrLabelExpr && syntax->n_children > 0)
        g_hash_table_add(labels, fc_take_string(clang_getCursorSpelling(syntax->children->cursor)));
    for (unsigned i = 0; i < syntax->n_children; i++)
        collect_taken_labels(&syntax->children[i], labels);
}

/* The first `goto *e` becomes a switch over the labels whose address is taken. Later ones jump
 * to that switch. */
static FcChunk lower_computed_goto(FcLowering *lowering, const FcSyntax *syntax)
{
    FcArena *arena = &lowering->arena;
    FcChunk target = fc_chunk_then(arena, fc_lower_operands(lowering, syntax), 'A'),
            cases = FC_NO_NODES;

    if (lowering->has_dispatch)
        return fc_chunk_then(arena, target, 'g');
    lowering->has_dispatch = true;

    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    collect_taken_labels(lowering->function, labels);
    for (size_t i = 0; i < g_hash_table_size(labels); i++)
        cases = fc_chunk_then(arena, cases, 'g');
    FcChunk dispatch = fc_chunk_around(arena, 's', fc_chunk_then(arena, cases, 'A'), FC_NO_NODES);
    return fc_chunk_join(target, fc_chunk_label(arena, dispatch));
}

static FcChunk lower_by_kind(FcLowering *lowering, const FcSyntax *syntax)
{
    FcArena *arena = &lowering->arena;
    const FcSyntax *children = syntax->children;

    switch (syntax->kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_DeclStmt:
    case CXCursor_UnexposedStmt: /* a statement with attributes */
        return lower_children(lowering, syntax);
    case CXCursor_VarDecl:
        return lower_local(lowering, syntax);
    case CXCursor_IfStmt:
        return lower_if(lowering, syntax);
    case CXCursor_WhileStmt:
        return lower_loop(lowering, lower_loop_test(lowering, children), &children[1], FC_NO_NODES,
                          false);
    case CXCursor_DoStmt:
        return lower_loop(lowering, FC_NO_NODES, children, lower_loop_test(lowering, &children[1]),
                          true);
    case CXCursor_ForStmt:
        return lower_for(lowering, syntax);
    case CXCursor_SwitchStmt:
        return lower_switch(lowering, syntax);
    case CXCursor_DefaultStmt:
    case CXCursor_CaseStmt:
    case CXCursor_LabelStmt:
        lowering->has_default |= syntax->kind == CXCursor_DefaultStmt;
        return fc_chunk_label(arena, fc_lower_statement(lowering, fc_syntax_last(syntax)));
    case CXCursor_BreakStmt:
        return fc_chunk_of(arena, 'b');
    case CXCursor_ContinueStmt:
        return lower_continue(lowering);
    case CXCursor_GotoStmt:
        return fc_chunk_of(arena, 'g');
    case CXCursor_IndirectGotoStmt:
        return lower_computed_goto(lowering, syntax);
    case CXCursor_ReturnStmt:
        return lower_return(lowering, syntax);
    case CXCursor_GCCAsmStmt:
        return fc_chunk_then(arena, fc_lower_operands(lowering, syntax), 'M');
    default:
        return clang_isExpression(syntax->kind) ? drop(lowering, syntax) : FC_NO_NODES;
    }
}

/* Every node that a statement gives stands on the statement's first line. */
FcChunk fc_lower_statement(FcLowering *lowering, const FcSyntax *syntax)
{
    FcPosition outer = lowering->arena.position;
    CXSourceLocation start = clang_isExpression(syntax->kind)
                                 ? clang_getRangeStart(clang_getCursorExtent(syntax->cursor))
                                 : clang_getCursorLocation(syntax->cursor);

    lowering->arena.position = fc_location_position(start, lowering->main_file);
    FcChunk nodes = lower_by_kind(lowering, syntax);
    lowering->arena.position = outer;
    return nodes;
}

/* A transparent union arrives as its first member, and is copied into a local on entry. */
static FcChunk lower_parameters(FcArena *arena, const FcSyntax *function)
{
    FcChunk nodes = FC_NO_NODES;
    for (unsigned i = 0; i < function->n_children; i++)
        if (function->children[i].kind == CXCursor_ParmDecl &&
            fc_is_transparent_union(fc_syntax_type(&function->children[i])))
            nodes = fc_chunk_then(arena, nodes, 'A');
    return nodes;
}

bool fc_lower_function(const FcSyntax *syntax, const char *main_file, FcFunction *function)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    CXSourceLocation closing_brace = clang_getRangeEnd(clang_getCursorExtent(syntax->cursor));
    FcLowering lowering = {
        .arena = {nodes, fc_location_position(closing_brace, main_file)},
        .main_file = main_file,
        .function = syntax,
    };
    FcChunk entry = lower_parameters(&lowering.arena, syntax);
    FcChunk body = fc_chunk_join(entry, fc_lower_statement(&lowering, fc_syntax_last(syntax)));

    if (nodes->len > FC_MAX_NODES)
        return false;
    if (fc_chunk_falls_through(body) && !fc_is_noreturn(syntax->cursor))
        body = fc_chunk_then(&lowering.arena, body, 'R');

    GString *shape = g_string_new(NULL);
    fc_chunk_write(body, shape, function->positions);
    function->shape = g_string_free(shape, false);
    return true;
}
