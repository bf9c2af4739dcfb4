/* Which models a study of defects fits, and at which releases it tests them. */
#pragma once

#include "forest/learners/walk.h"
#include "forest/study/defects.h"

/* The paper's four, which are also tried in every union, and two that are only tried alone. */
typedef enum {
    FC_SET_GRAPH,
    FC_SET_CODE,
    FC_SET_DELTA,
    FC_SET_PROCESS,
    FC_SET_HISTORY,
    FC_SET_OTHER,
    FC_N_SETS
} FcSet;

enum { FC_PAPER_SETS = (1 << FC_SET_HISTORY) - 1 };

typedef enum { FC_FITTED, FC_COPY_LAST_LABEL, FC_FILE_LENGTH } FcMethod;

typedef struct {
    FcMethod method;
    const char *name; /* of its learner or baseline */
    const FcLearner *learner;
    unsigned sets;   /* a bit for each */
    char *set_names; /* such as "pdg+ico"; NULL for a baseline */
    GPtrArray *columns;
} FcContender;

typedef struct {
    const char *name; /* NULL if the table has no `program` */
    size_t n_rows, n_positive, n_releases;
    size_t first_test, n_tests;
} FcProjectPlan;

typedef struct {
    const FcDefectStudy *study;
    FcRecipe recipe;
    FcLabelling first_labelling; /* hindsight, if the table does not say when labels were known */
    FcWalk walk;
    GArray *projects;      /* of FcProjectPlan */
    GArray *tests;         /* of FcSplit */
    GPtrArray *contenders; /* of FcContender; the baselines come first */
    GPtrArray *learners;   /* of FcLearner */

    /* The set under test, which is the graph's if the table has it, and the one that it is to
     * improve on, which is 0 if there is no other. */
    unsigned subject, rival;
} FcDefectPlan;

bool fc_plan_defects(const FcDefectStudy *study, FcDefectPlan *plan, GError **error);
void fc_defect_plan_clear(FcDefectPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcDefectPlan, fc_defect_plan_clear)

/* A contender's position, or -1. */
int fc_plan_find(const FcDefectPlan *plan, unsigned sets, const FcLearner *learner);

/* Whether each of its sets has a value in these rows. Ansible's have none in a C project. */
bool fc_contender_applies(const FcContender *contender, FcView rows);
