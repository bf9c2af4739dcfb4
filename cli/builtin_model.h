/* corpus/data/model.json, which the build compiles in. */
#pragma once

#include <stddef.h>

extern const unsigned char fc_builtin_model[];
extern const size_t fc_builtin_model_size;
