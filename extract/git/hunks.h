/* Comparing the text at the two ends of each link. */
#pragma once

#include "extract/git/history.h"

/* Counts the lines that changed in each file that `is_wanted`, by its number. `traces` adds what
 * fc_history_defects needs. */
bool fc_history_measure(FcHistory *history, const bool *is_wanted, bool traces, FcProgress progress,
                        GError **error);
