/* Runs and their forecasts, in words. */
#pragma once

#include "corpus/record.h"

void fc_show_run(GString *out, const FcRecord *record, int width);

/* As in "4.7%". */
char *fc_text_of_chance(double probability);

/* With its three strongest reasons, or with all. */
void fc_show_forecast(GString *out, const FcRecord *record, int width);
void fc_show_explained_forecast(GString *out, const FcRecord *record, int width);
