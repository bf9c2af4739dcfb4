#include "extract/c/worker/constant.h"

bool fc_type_is_integer(CXType type)
{
    return (type.kind >= CXType_Bool && type.kind <= CXType_Int128) || type.kind == CXType_Enum;
}

static bool is_unsigned(CXType type)
{
    return type.kind >= CXType_Bool && type.kind <= CXType_UInt128;
}

/* The value wrapped to the width of `type`. */
static FcConstant integer(guint64 bits, CXType type)
{
    long long width = 8 * clang_Type_getSizeOf(type);

    if (!fc_type_is_integer(type))
        return FC_NOT_CONSTANT;
    if (type.kind == CXType_Bool)
        return (FcConstant){FC_INTEGER, bits != 0};
    if (width > 0 && width < 64) {
        guint64 sign = G_GUINT64_CONSTANT(1) << (width - 1);
        bits &= 2 * sign - 1;
        if (!is_unsigned(type))
            bits = (bits ^ sign) - sign;
    }
    return (FcConstant){FC_INTEGER, (gint64)bits};
}

static bool float_is_true(CXCursor literal)
{
    CXEvalResult result = clang_Cursor_Evaluate(literal);
    bool is_true = !result || clang_EvalResult_getAsDouble(result) != 0;
    if (result)
        clang_EvalResult_dispose(result);
    return is_true;
}

FcConstant fc_constant_of_leaf(const FcSyntax *syntax)
{
    FcConstant constant = {FC_INTEGER, 0};

    if (syntax->kind == CXCursor_UnaryExpr || syntax->form == FC_FORM_OFFSETOF)
        return (FcConstant){FC_UNFOLDED, 0};
    if (syntax->kind == CXCursor_StringLiteral)
        return (FcConstant){FC_OTHER_LITERAL, true};
    if (syntax->kind == CXCursor_FloatingLiteral)
        return (FcConstant){FC_OTHER_LITERAL, float_is_true(syntax->cursor)};

    bool is_integer = syntax->kind == CXCursor_IntegerLiteral ||
                      syntax->kind == CXCursor_CharacterLiteral ||
                      syntax->form == FC_FORM_TYPE_TEST ||
                      (syntax->kind == CXCursor_DeclRefExpr &&
                       clang_getCursorKind(clang_getCursorReferenced(syntax->cursor)) ==
                           CXCursor_EnumConstantDecl);
    return is_integer && fc_cursor_integer(syntax->cursor, &constant.value) ? constant
                                                                            : FC_NOT_CONSTANT;
}

FcConstant fc_constant_unfolded(FcConstant operand)
{
    return operand.kind == FC_VARIABLE ? operand : (FcConstant){FC_UNFOLDED, 0};
}

static bool holds_integer(FcConstant constant)
{
    return constant.kind == FC_INTEGER || constant.kind == FC_CAST_INTEGER;
}

/* Only a cast to a plain integer type is folded away. */
FcConstant fc_constant_convert(FcConstant constant, CXType type)
{
    if (!holds_integer(constant))
        return fc_constant_unfolded(constant);
    if (!fc_type_is_integer(type))
        return (FcConstant){FC_CAST_INTEGER, constant.value};
    if (type.kind == CXType_Enum)
        constant.kind = FC_CAST_INTEGER;
    constant.value = integer((guint64)constant.value, type).value;
    return constant;
}

FcConstant fc_constant_of_unary(const FcSyntax *syntax, FcConstant operand)
{
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(syntax->cursor);
    guint64 bits = (guint64)operand.value;

    if (kind != CXUnaryOperator_Minus && kind != CXUnaryOperator_Not)
        return FC_NOT_CONSTANT;
    if (operand.kind != FC_INTEGER)
        return fc_constant_unfolded(operand);
    return integer(kind == CXUnaryOperator_Minus ? -bits : ~bits, fc_syntax_type(syntax));
}

static bool divide(gint64 left, gint64 right, bool as_unsigned, guint64 *quotient)
{
    if (right == 0)
        return false;
    if (as_unsigned)
        *quotient = (guint64)left / (guint64)right;
    else
        *quotient = right == -1 ? -(guint64)left : (guint64)(left / right);
    return true;
}

static bool apply(enum CXBinaryOperatorKind kind, gint64 left, gint64 right, bool as_unsigned,
                  guint64 *result)
{
    guint64 a = (guint64)left, b = (guint64)right, quotient = 0;
    bool is_less = as_unsigned ? a < b : left < right;
    bool divides = divide(left, right, as_unsigned, &quotient);

    /* clang-format off */
    switch (kind) {
    case CXBinaryOperator_Add: *result = a + b;              return true;
    case CXBinaryOperator_Sub: *result = a - b;              return true;
    case CXBinaryOperator_Mul: *result = a * b;              return true;
    case CXBinaryOperator_Div: *result = quotient;           return divides;
    case CXBinaryOperator_Rem: *result = a - quotient * b;   return divides;
    case CXBinaryOperator_And: *result = a & b;              return true;
    case CXBinaryOperator_Or:  *result = a | b;              return true;
    case CXBinaryOperator_Xor: *result = a ^ b;              return true;
    case CXBinaryOperator_EQ:  *result = a == b;             return true;
    case CXBinaryOperator_NE:  *result = a != b;             return true;
    case CXBinaryOperator_LT:  *result = is_less;            return true;
    case CXBinaryOperator_GE:  *result = !is_less;           return true;
    case CXBinaryOperator_LE:  *result = is_less || a == b;  return true;
    case CXBinaryOperator_GT:  *result = !is_less && a != b; return true;
    case CXBinaryOperator_Shl:
    case CXBinaryOperator_Shr: *result = a;                  return b == 0;
    default:                                                 return false;
    }
    /* clang-format on */
}

static bool equals(FcConstant constant, gint64 value)
{
    return holds_integer(constant) && constant.value == value;
}

static bool is_always_zero(enum CXBinaryOperatorKind kind, FcConstant left, FcConstant right)
{
    bool is_product = kind == CXBinaryOperator_Mul || kind == CXBinaryOperator_And;
    bool is_shift = kind == CXBinaryOperator_Shl || kind == CXBinaryOperator_Shr;

    return (is_product && equals(right, 0)) || ((is_product || is_shift) && equals(left, 0)) ||
           (kind == CXBinaryOperator_Rem && equals(right, 1));
}

FcConstant fc_constant_of_binary(const FcSyntax *syntax, FcConstant left, FcConstant right)
{
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(syntax->cursor);
    bool is_distance =
        kind == CXBinaryOperator_Sub && fc_syntax_type(syntax->children).kind == CXType_Pointer;
    guint64 result = 0;

    if (is_always_zero(kind, left, right))
        return integer(0, fc_syntax_type(syntax));
    if (is_distance || !holds_integer(left) || !holds_integer(right) ||
        !apply(kind, left.value, right.value, is_unsigned(fc_syntax_type(syntax->children)),
               &result))
        return fc_constant_unfolded(left.kind == FC_VARIABLE ? left : right);
    return integer(result, fc_syntax_type(syntax));
}
