/* The catalogue of features. Listings, feature sets and explanations all come from it. */
#pragma once

#include <stddef.h>

/* How a value is turned back into words. */
typedef enum {
    FC_SCALE_NUMBER,
    FC_SCALE_SHARE,     /* 0 to 1, read as a percentage */
    FC_SCALE_LOG_COUNT, /* ln(1 + n), read as n */
    FC_SCALE_FLAG,      /* 0 or 1, read as no or yes */
} FcScale;

typedef struct {
    const char *name;
    const char *set;
    FcScale scale;
    const char *words; /* what an explanation calls it */
    const char *definition;
} FcFeature;

typedef struct {
    const FcFeature *features;
    size_t n;
} FcFeatureList;

/* Its parts, each from a file of its own. */
FcFeatureList fc_run_features(void);
FcFeatureList fc_code_features(void);
FcFeatureList fc_ansible_features(void);
FcFeatureList fc_history_features(void);

/* All of them, up to a NULL. */
const FcFeature *const *fc_catalogue(void);

/* The feature of that name in any letter case, or NULL. */
const FcFeature *fc_feature_named(const char *name);
