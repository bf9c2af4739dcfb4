/* How a GenProg run stands, and how its functions were counted. */
#pragma once

#include <stdbool.h>

typedef enum { FC_INCOMPLETE, FC_REPAIRED, FC_NOT_REPAIRED, FC_ABORTED } FcStatus;

const char *fc_status_name(FcStatus status);

/* Any text that names no ending, NULL included, is FC_INCOMPLETE. */
FcStatus fc_status_named(const char *name);

/* The status of a bug with two trials: a repair settles it, and a live trial keeps it open. */
FcStatus fc_status_combine(FcStatus first, FcStatus second);

typedef enum { FC_COUNTS_WRITTEN, FC_COUNTS_LOWERED } FcCounting;

const char *fc_counting_name(FcCounting counting);
bool fc_counting_named(const char *name, FcCounting *counting);
