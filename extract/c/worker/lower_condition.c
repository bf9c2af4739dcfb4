/*   test(a && b, T, F) = test(a, test(b, T, F'), F)     F' is a copy of F, or a goto to it
 *   test(a || b, T, F) = test(a, T', test(b, T, F))
 *   test(!a,     T, F) = test(a, F, T)
 *   test(leaf,   T, F) = val(leaf) I(T|F)
 */
#include "extract/c/worker/lowering.h"

typedef enum { LEAF, AND, OR, NOT } Kind;

typedef struct Condition {
    Kind kind;
    FcLowered leaf;
    struct Condition *left, *right;
} Condition;

static void free_condition(Condition *condition)
{
    if (condition) {
        free_condition(condition->left);
        free_condition(condition->right);
        g_free(condition);
    }
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Condition, free_condition)

static Condition *new_condition(Condition condition)
{
    return g_memdup2(&condition, sizeof condition);
}

static bool is_integer(const Condition *condition)
{
    return condition->kind == LEAF && condition->leaf.constant.kind == FC_INTEGER;
}

static bool is_constant(const Condition *condition)
{
    return is_integer(condition) || condition->leaf.constant.kind == FC_OTHER_LITERAL;
}

static bool has_label(const Condition *condition)
{
    return condition && (fc_chunk_has_label(condition->leaf.nodes) || has_label(condition->left) ||
                         has_label(condition->right));
}

/* A constant left operand either decides the matter or leaves it to the right one. */
static Condition *combine(Kind kind, Condition *left, Condition *right)
{
    bool decides = (left->leaf.constant.value != 0) == (kind == OR);
    bool folds = kind == OR ? is_integer(left) : is_constant(left);

    if (!folds || (decides && has_label(right)))
        return new_condition((Condition){.kind = kind, .left = left, .right = right});
    if (decides) {
        free_condition(right);
        return left;
    }
    Condition *first = right;
    while (first->kind != LEAF)
        first = first->left;
    first->leaf.nodes = fc_chunk_join(left->leaf.nodes, first->leaf.nodes);
    free_condition(left);
    return right;
}

static Condition *negate(Condition *operand)
{
    if (is_constant(operand))
        operand->leaf.constant = (FcConstant){FC_INTEGER, !operand->leaf.constant.value};
    else if (operand->kind != LEAF || operand->leaf.nodes.first)
        return new_condition((Condition){.kind = NOT, .left = operand});
    else
        operand->leaf.constant = fc_constant_unfolded(operand->leaf.constant);
    return operand;
}

static Condition *split(FcLowering *lowering, const FcSyntax *syntax)
{
    const FcSyntax *bare = fc_syntax_bare(syntax);

    if (fc_syntax_is_unary(bare, CXUnaryOperator_LNot))
        return negate(split(lowering, bare->children));
    if (bare->kind == CXCursor_BinaryOperator) {
        enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(bare->cursor);
        if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr) {
            Condition *left = split(lowering, bare->children);
            return combine(kind == CXBinaryOperator_LAnd ? AND : OR, left,
                           split(lowering, &bare->children[1]));
        }
    }
    return new_condition((Condition){.leaf = fc_lower_expression(lowering, bare, FC_USE)});
}

/* An integer constant leaves only the live branch, unless a goto may enter the dead one. */
static FcChunk test_leaf(FcArena *arena, FcLowered leaf, FcChunk if_true, FcChunk if_false)
{
    if (leaf.constant.kind == FC_INTEGER &&
        !fc_chunk_has_label(leaf.constant.value ? if_false : if_true))
        return fc_chunk_join(leaf.nodes, leaf.constant.value ? if_true : if_false);
    return fc_chunk_join(leaf.nodes, fc_chunk_around(arena, 'I', if_true, if_false));
}

static FcChunk test(FcArena *arena, const Condition *condition, FcChunk if_true, FcChunk if_false)
{
    switch (condition->kind) {
    case AND: {
        FcChunk shared = fc_chunk_share(arena, &if_false);
        return test(arena, condition->left, test(arena, condition->right, if_true, shared),
                    if_false);
    }
    case OR: {
        FcChunk shared = fc_chunk_share(arena, &if_true);
        return test(arena, condition->left, shared,
                    test(arena, condition->right, if_true, if_false));
    }
    case NOT:
        return test(arena, condition->left, if_false, if_true);
    default:
        return test_leaf(arena, condition->leaf, if_true, if_false);
    }
}

FcChunk fc_lower_branch(FcLowering *lowering, const FcSyntax *test_syntax, FcChunk if_true,
                        FcChunk if_false)
{
    if (!if_true.first && !if_false.first)
        return fc_lower_expression(lowering, test_syntax, FC_DROP).nodes;
    g_autoptr(Condition) condition = split(lowering, test_syntax);
    return test(&lowering->arena, condition, if_true, if_false);
}

/* Unless it folds to one leaf, the value is a temporary that is set to 1 or to 0. */
FcLowered fc_lower_logical(FcLowering *lowering, const FcSyntax *syntax)
{
    FcArena *arena = &lowering->arena;
    g_autoptr(Condition) condition = split(lowering, syntax);

    if (condition->kind != LEAF)
        return (FcLowered){
            .nodes = test(arena, condition, fc_chunk_of(arena, 'A'), fc_chunk_of(arena, 'A'))};
    FcLowered leaf = {condition->leaf.nodes, fc_constant_unfolded(condition->leaf.constant), false};
    if (is_constant(condition))
        leaf.constant = (FcConstant){FC_INTEGER, condition->leaf.constant.value != 0};
    return leaf;
}

/* Each arm stores its own value, in the target if there is one. */
FcLowered fc_lower_choice(FcLowering *lowering, const FcSyntax *syntax, FcUse use)
{
    FcArena *arena = &lowering->arena;
    g_autoptr(Condition) condition = split(lowering, syntax->children);
    FcLowered arms[2] = {fc_lower_expression(lowering, &syntax->children[1], FC_USE)};
    arms[1] = fc_lower_expression(lowering, &syntax->children[2], FC_USE);
    int live = condition->leaf.constant.value ? 0 : 1;

    if (!fc_constant_has_value(condition->leaf.constant) ||
        fc_chunk_has_label(arms[1 - live].nodes))
        return (FcLowered){.nodes = test(arena, condition, fc_chunk_then(arena, arms[0].nodes, 'A'),
                                         fc_chunk_then(arena, arms[1].nodes, 'A'))};
    FcChunk nodes = fc_chunk_join(condition->leaf.nodes, arms[live].nodes);
    return (FcLowered){use.fate == FC_STORED ? fc_chunk_then(arena, nodes, 'A') : nodes,
                       arms[live].constant, false};
}
