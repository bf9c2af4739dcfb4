/* Comparing the text at the two ends of each link. */
#pragma once

#include "extract/git/history.h"

/* Fills in the lines of every version, and what every link changed. */
bool fc_history_measure(FcHistory *history, FcProgress progress, GError **error);
