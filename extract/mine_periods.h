/* What `risk` knows of each file today, and knew at the start of each earlier period. */
#pragma once

#include "extract/mine.h"

enum { FC_MAX_PERIODS = 20 };

/* 180 days, or a sixth of the commits of a history that is not three times that long. */
FcSpacing fc_usual_period(const FcMine *mine);

/* Rows with the `activity` and `tally` features, `lines`, and `period`: 0 for today, and one more
 * for each step back. `label` says whether a fix touched the file in that period, and is null for
 * today. A period's rows are those that today's would be if its first commit were the last. */
GPtrArray *fc_mine_periods(const FcMine *mine, FcSpacing period, FcProgress progress,
                           GError **error);
