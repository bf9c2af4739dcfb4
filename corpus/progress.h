/* How long jobs tell their caller how far they are. */
#pragma once

#include <stddef.h>

typedef struct {
    /* Called from one thread at a time. NULL when nobody is watching. */
    void (*report)(void *data, size_t done, size_t total);
    void *data;
} FcProgress;

static inline void fc_progress_report(FcProgress progress, size_t done, size_t total)
{
    if (progress.report)
        progress.report(progress.data, done, total);
}
