/* A function's shape is its body after CIL's lowering, written out: `AL(I(E|b)A)R`.
 *
 *   mutable       A assignment   C call   M asm   E empty   R return   I(then|else)   L(body)
 *   not mutable   g goto   b break   c continue   s(body) switch
 *   absent        a an assignment that only FC_CIL_RELEASED makes
 */
#pragma once

#include "extract/c/unit.h"

typedef enum {
    FC_NUMBERING_DENSE,  /* GenProg 2.0 to 3.0 */
    FC_NUMBERING_GAPPED, /* GenProg 3.1 to 4.0 */
} FcNumbering;

/* GenProg is built on either, and its log does not say which. CIL's releases take `gnu_inline` for
 * part of the return type, so in `n = atoi(s)` with glibc's inline atoi they need a temporary. */
typedef enum {
    FC_CIL_PATCHED,  /* as GenProg's authors have kept it since 2014 */
    FC_CIL_RELEASED, /* up to 1.7.3 */
} FcCil;

/* A copy of the shape, as that CIL has it. Its nodes keep their places in the text. */
char *fc_shape_in(const char *shape, FcCil cil);

const char *fc_numbering_name(FcNumbering numbering);

/* GenProg's id for each node in text order, or 0 where it is not mutable, as an array of int.
 * `*next_id` runs on from one function to the next. */
GArray *fc_shape_number(const char *shape, FcNumbering numbering, int *next_id);

int fc_shape_count_statements(const char *shape);

/* S1 to S9 of the lowered function. */
void fc_shape_count(const char *shape, int counts[FC_N_COUNTS]);
