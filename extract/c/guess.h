/* What a build would have supplied, worked out from an unconfigured checkout. */
#pragma once

#include "extract/c/checkout.h"

/* Makes up the configuration headers, and for each header that lies in another folder, one that
 * leads to it. An include folder would also expose that folder's other files, such as a port's own
 * time.h. */
void fc_guess_missing_files(FcCheckout *checkout, const GPtrArray *cflags);

/* Whether the tree has a build, whose flags are then unknown. */
bool fc_guess_has_build(const FcCheckout *checkout);

/* The setting to turn on for this file alone, since it is empty without; interned, or NULL. */
const char *fc_guess_guard(const FcCheckout *checkout, const FcSource *source);

/* `guard` may be NULL. */
FcFlags *fc_guess_flags(const FcCheckout *checkout, const char *guard, const GPtrArray *cflags);
