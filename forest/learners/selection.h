/* Recursive feature elimination (Guyon et al., 2002): fit, drop the weakest columns, and repeat.
 * It stops at the number of columns that did best in validation. */
#pragma once

#include "corpus/progress.h"
#include "forest/learners/validation.h"

/* The columns that are kept, in their order. The caller owns the list. */
GPtrArray *fc_select_columns(const FcValidation *validation, const FcRecipe *recipe,
                             FcProgress progress, GError **error);
