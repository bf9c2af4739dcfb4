/* The process metrics of each file over the commits that one release adds. */
#pragma once

#include "corpus/record.h"
#include "extract/git/history.h"

typedef struct FcWindow FcWindow;

/* `arrivals` gives the first release that holds each commit. */
FcWindow *fc_window_new(const FcHistory *history, const guint32 *arrivals, guint32 release);
void fc_window_free(FcWindow *window);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcWindow, fc_window_free)

void fc_window_add_features(const FcWindow *window, guint32 file, FcRecord *record);
