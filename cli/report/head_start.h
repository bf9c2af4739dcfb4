/* Where a developer could start, in words. */
#pragma once

#include "corpus/json.h"

/* Shows nothing if `head_start` is NULL. */
void fc_show_head_start(GString *out, const cJSON *head_start, int width);
