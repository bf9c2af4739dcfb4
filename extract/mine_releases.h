/* A row for each file at each release: its code, delta and process metrics, and its label. */
#pragma once

#include "extract/mine.h"

/* `releases` holds FcRelease. The mine must have been opened to find defects. */
bool fc_mine_releases(const FcMine *mine, const GArray *releases, FcSink sink, FcProgress progress,
                      GError **error);

/* The rows that the last commit would have as the next release, with no label. */
bool fc_mine_today(const FcMine *mine, const GArray *releases, FcSink sink, GError **error);
