/* What CIL folds to a constant. That is less than Clang does: not sizeof, not const variables,
 * and not shifts. */
#pragma once

#include "extract/c/worker/syntax.h"

typedef struct {
    enum {
        FC_VARIABLE,
        FC_INTEGER,
        FC_OTHER_LITERAL, /* floating or string: folded only as an operand of && ! ?: */
        FC_CAST_INTEGER,  /* such as NULL: folded only by arithmetic, comparison and ?: */
        FC_UNFOLDED,      /* such as sizeof or a shift: known not to vary, but without a value */
    } kind;
    gint64 value; /* of another literal, whether it is true */
} FcConstant;

#define FC_NOT_CONSTANT ((FcConstant){FC_VARIABLE, 0})

/* Whether it settles which arm of ?: is taken. */
static inline bool fc_constant_has_value(FcConstant constant)
{
    return constant.kind != FC_VARIABLE && constant.kind != FC_UNFOLDED;
}

/* Of an expression without operands. */
FcConstant fc_constant_of_leaf(const FcSyntax *syntax);

FcConstant fc_constant_convert(FcConstant constant, CXType type);

/* Of the arithmetic, bitwise or comparison operator `syntax`, given its operands'. */
FcConstant fc_constant_of_unary(const FcSyntax *syntax, FcConstant operand);
FcConstant fc_constant_of_binary(const FcSyntax *syntax, FcConstant left, FcConstant right);

/* What remains of an operand that its operator does not fold. */
FcConstant fc_constant_unfolded(FcConstant operand);

bool fc_type_is_integer(CXType type);
