/* Records as JSON Lines. */
#pragma once

#include "corpus/record.h"

void fc_write_jsonl(GString *out, const FcRecord *record);
