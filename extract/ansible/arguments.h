/* A module's arguments, and the `key=value` spelling of them. */
#pragma once

#include "extract/ansible/yaml.h"

#define FC_RAW_PARAMS "_raw_params"

typedef struct {
    const char *name;
    const FcYaml *place; /* of the name */
    const FcYaml *value;
} FcArgument;

/* Appends the arguments in `text`, which is part of the string `source`, to an array of
 * FcArgument. False if a quote or a tag is left open; the open part is then one word. */
bool fc_split_arguments(FcArena *arena, const char *action, const char *text, const FcYaml *source,
                        GArray *arguments);
