/* Variables whose value changes between two uses. */
#pragma once

#include "corpus/record.h"
#include "extract/ansible/uses.h"

#define FC_CHANGING_VALUE "changing-value"

/* One `finding` record for each cause among the FcUses, in the order of files and lines. */
GPtrArray *fc_find_changing_values(const GArray *uses);
