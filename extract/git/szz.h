/* Where each fixed defect began, after Śliwerski, Zimmermann and Zeller (2005). */
#pragma once

#include "extract/git/history.h"

typedef struct {
    guint32 origin; /* the version that wrote the oldest line of code that the fix removed */
    guint32 fixed;  /* the version that the fix made */
} FcDefect;

/* One for each fix and file, except where the fix only added. The history must be traced. */
GArray *fc_history_defects(const FcHistory *history);
