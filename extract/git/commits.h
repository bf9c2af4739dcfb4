/* The first step in reading a history: its commits in order, who wrote them, and which are fixes.
 */
#pragma once

#include "extract/git/history.h"

bool fc_read_commits(FcHistory *history, const FcHistorySettings *settings, GError **error);
