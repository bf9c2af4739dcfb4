/* Which calls, filters and tests can give different answers for the same arguments. */
#pragma once

#include "extract/ansible/jinja.h"

/* Such as "filter 'random'"; NULL if the node is known to be pure. */
const char *fc_impurity_of(FcArena *arena, const FcJinja *node);

/* Most impure things, such as reading a file, give the same answer all through a run. This names
 * the ones that do not: "the clock", for example. NULL for the rest. */
const char *fc_volatility_of(const FcJinja *node);
