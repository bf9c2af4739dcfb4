/* The line that ends the extraction of C. */
#pragma once

#include "extract/c/rows.h"

/* What was counted, what was not, and the one step that would help most. */
char *fc_tally_summary(const FcTally *tally);
