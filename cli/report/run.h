/* Runs and their forecasts, in words. */
#pragma once

#include "corpus/record.h"

void fc_show_run(GString *out, const FcRecord *record, int width);

/* With its three strongest reasons, or with all. */
void fc_show_forecast(GString *out, const FcRecord *record, int width);
void fc_show_explained_forecast(GString *out, const FcRecord *record, int width);
