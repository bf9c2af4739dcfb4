/* GenProg numbers a function after CIL has lowered it. These files reproduce the lowering of
 * CIL 1.7.3 on Clang's tree, as far as it decides which nodes there are:
 *
 *   lower_statement.c     statements, and the return that CIL adds
 *   lower_expression.c    side effects, which become statements of their own
 *   lower_condition.c     && || ! as nested ifs
 *   lower_initialiser.c   initialised locals, as one assignment per scalar
 *
 * In their comments val(e) and drop(e) are the nodes of e when its value is used or is not. */
#pragma once

#include "extract/c/worker/chunk.h"
#include "extract/c/worker/constant.h"

typedef struct {
    bool continues_by_goto; /* a `for` or `do`, whose step or test must still run */
    bool is_continued;
} FcLoop;

typedef struct {
    FcArena arena;
    const char *main_file;
    const FcSyntax *function;
    FcLoop *loop;      /* the innermost */
    bool has_default;  /* the innermost switch, so far */
    bool has_dispatch; /* a computed goto has been lowered */
} FcLowering;

/* What becomes of an expression's value. */
typedef struct {
    enum { FC_DROPPED, FC_USED, FC_STORED } fate;
    const FcSyntax *target; /* the object that it is stored in, or a value of the same type */
} FcUse;

#define FC_DROP ((FcUse){.fate = FC_DROPPED})
#define FC_USE ((FcUse){.fate = FC_USED})

typedef struct {
    FcChunk nodes;
    FcConstant constant;
    bool is_indirect; /* an object reached through a variable pointer or index, or its address */
} FcLowered;

/* Sets the function's shape and positions. Returns false past FC_MAX_NODES. */
bool fc_lower_function(const FcSyntax *syntax, const char *main_file, FcFunction *function);

FcChunk fc_lower_statement(FcLowering *lowering, const FcSyntax *syntax);
FcLowered fc_lower_expression(FcLowering *lowering, const FcSyntax *syntax, FcUse use);

/* val() of each child that is an expression, from left to right. */
FcChunk fc_lower_operands(FcLowering *lowering, const FcSyntax *syntax);

/* Runs `if_true` or `if_false`, as the test decides. */
FcChunk fc_lower_branch(FcLowering *lowering, const FcSyntax *test_syntax, FcChunk if_true,
                        FcChunk if_false);

/* The value of an expression whose operator is && || or !. */
FcLowered fc_lower_logical(FcLowering *lowering, const FcSyntax *syntax);

/* `c ? a : b`, where the value is wanted. */
FcLowered fc_lower_choice(FcLowering *lowering, const FcSyntax *syntax, FcUse use);

FcChunk fc_lower_initialiser(FcLowering *lowering, CXType type, const FcSyntax *initialiser);
