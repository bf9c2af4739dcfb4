/* Every contender's forecasts of every tested release, under each labelling, and their scores. */
#pragma once

#include "forest/learners/scores.h"
#include "forest/study/defects_plan.h"

/* A kernel machine's time grows with the square of its rows, so it gets only the latest. */
enum { FC_MAX_KERNEL_ROWS = 2000 };

typedef enum {
    FC_MEASURE_MCC,
    FC_MEASURE_AVERAGE_PRECISION,
    FC_MEASURE_AUC,
    FC_MEASURE_PRECISION,
    FC_MEASURE_RECALL,
    FC_MEASURE_F1,
    FC_MEASURE_F1_MICRO,
    FC_MEASURE_F1_MACRO,
    FC_N_MEASURES
} FcMeasure;

extern const char *const fc_measure_names[FC_N_MEASURES];

typedef struct {
    const FcDefectPlan *plan;
    double *measures;

    /* By the table's row: whether the subject's model, and then the rival's, flagged it. */
    bool *flags[FC_N_LABELLINGS][2];
} FcDefectRun;

bool fc_run_defects(const FcDefectPlan *plan, FcDefectRun *run, FcProgress progress,
                    GError **error);
void fc_defect_run_clear(FcDefectRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcDefectRun, fc_defect_run_clear)

/* One value for each of the plan's tests; NaN where the contender does not apply. */
double *fc_run_measures(const FcDefectRun *run, FcLabelling labelling, size_t contender,
                        FcMeasure measure);

/* Question 1: a `selection` record for each of the subject's features and each labelling. */
bool fc_study_selection(const FcDefectPlan *plan, FcProgress progress, GError **error);
