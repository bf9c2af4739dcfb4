/* How much each file has been worked on and fixed, as of a step of the first-parent line. */
#pragma once

#include "corpus/features_history.h"
#include "extract/mine.h"

/* A commit counts from the step that brings it to the first-parent line. */
typedef struct {
    const FcMine *mine;
    GArray *steps;      /* their commits, as guint32 */
    guint32 *arrivals;  /* each commit's step */
    guint32 *n_commits; /* up to each step */
    guint32 *n_edits;   /* the same, of commits that edit a covered file */
    guint32 *n_files;   /* the covered files that each commit edits */
} FcTimeline;

FcTimeline fc_timeline_of(const FcMine *mine);
void fc_timeline_clear(FcTimeline *timeline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcTimeline, fc_timeline_clear)

/* For each step up to `now`, its age in seconds. No step is older than one before it. */
double *fc_timeline_ages(const FcTimeline *timeline, guint32 now);

typedef struct {
    double values[FC_N_ACTIVITY_FEATURES]; /* but for those of the file's own text and path */
} FcActivity;

/* For each file, by its number. `versions` holds those that have rows at `now`. */
FcActivity *fc_activity_at(const FcTimeline *timeline, guint32 now, const GArray *versions);
