/* What a configure script would find for one setting, judged from its name and from this machine.
 * Nothing of the project is run. */
#pragma once

#include <stdbool.h>

/* The text of its value, or NULL to leave it undefined. With `needs_value`, never NULL. */
char *fc_setting_value(const char *name, bool needs_value);

/* Whether every build on this machine would agree: on the compiler's own names, sizes and systems.
 */
bool fc_setting_is_certain(const char *name);
