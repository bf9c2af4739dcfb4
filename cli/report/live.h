/* The records of `watch`, for people. */
#pragma once

#include "corpus/record.h"

/* One change, as one line. */
void fc_show_change(GString *out, const FcRecord *forecast, int width);

/* A row for each forecast, in at most `max_rows` rows, and the one that matters most in words. */
void fc_show_live(GString *out, const GPtrArray *forecasts, int width, int max_rows);
