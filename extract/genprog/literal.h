/* IntroClass stores each log as one Python bytes literal: b'...'. */
#pragma once

#include "extract/source/span.h"

bool fc_literal_starts(FcSpan text);

/* Decodes in place. Returns false if the closing quote is missing. */
bool fc_literal_decode(GString *text);
