/* The second step in reading a history: the versions of its files, and their links. */
#pragma once

#include "extract/git/history.h"

bool fc_read_versions(FcHistory *history, const FcHistorySettings *settings, FcProgress progress,
                      GError **error);
