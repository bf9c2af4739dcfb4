/* The features that come from a repository's past. */
#pragma once

#include "corpus/catalogue.h"

/* Each count of lines is a sum, a maximum and a mean, in that order. */
typedef enum {
    FC_CHANGE_SET_MAX,
    FC_CHANGE_SET_AVG,
    FC_CHURN,
    FC_CHURN_MAX,
    FC_CHURN_AVG,
    FC_COMMITS,
    FC_CONTRIBUTORS,
    FC_MINOR_CONTRIBUTORS,
    FC_TOP_CONTRIBUTOR,
    FC_HUNKS_MEDIAN,
    FC_ADDITIONS,
    FC_ADDITIONS_MAX,
    FC_ADDITIONS_AVG,
    FC_DELETIONS,
    FC_DELETIONS_MAX,
    FC_DELETIONS_AVG,
    FC_N_PROCESS_FEATURES
} FcProcessFeature;

extern const FcFeature fc_process_features[FC_N_PROCESS_FEATURES];

typedef enum {
    FC_VOCABULARY,
    FC_RECENT_WORK,
    FC_LASTING_WORK,
    FC_FADED_FIXES,
    FC_PARTNER_ACTIVITY,
    FC_IN_VARS,
    FC_PAST_COMMITS,
    FC_PAST_FIXES,
    FC_RECENT_COMMITS,
    FC_N_ACTIVITY_FEATURES
} FcActivityFeature;

extern const FcFeature fc_activity_features[FC_N_ACTIVITY_FEATURES];

/* The name of a feature's change since the release before, or NULL if it has none. */
const char *fc_delta_name(const char *name);
