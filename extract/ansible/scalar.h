/* The types that YAML 1.1 gives to unquoted scalars. */
#pragma once

#include "extract/ansible/yaml.h"

/* Sets the type of a node from its text, and rewrites the text as Python prints the value. */
void fc_scalar_resolve(FcArena *arena, FcYaml *node);
