/* The forecasts of followed logs: `predict`'s own, with how each search is getting on. */
#pragma once

#include "cli/adviser.h"
#include "cli/follow.h"

/* One record for each FcFollowed, and one for their bug if they are seeds of one. */
GPtrArray *fc_outlook(const FcAdviser *adviser, const GPtrArray *followed, GError **error);
