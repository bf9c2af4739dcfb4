/* Finding logs, and telling which are trials of one bug. */
#pragma once

#include "extract/source/file.h"

typedef struct {
    char *path;
    double number; /* the seed or trial in its name; NaN if there is none */
} FcTrial;

/* An array of FcTrial. Sorted, those with no number come last. */
GArray *fc_trial_list_new(void);
void fc_trial_list_sort(GArray *list);

/* The logs in one place that may be trials of one bug. */
typedef struct {
    char *folder;
    char *suite;    /* IntroClass's "bb" or "wb", with "trp-" or "ae-" for its other searches */
    GArray *trials; /* of FcTrial, in the order of their numbers */
} FcTrials;

void fc_trials_free(FcTrials *trials);

/* Adds an FcTrials to `found` for the logs directly in `folder`, or one for each of IntroClass's
 * suites there. Logs under GenProg's own name hide others, which are often their copies. */
void fc_trials_in(const char *folder, const FcListing *listing, GPtrArray *found);

/* Adds one FcTrials for all of `folder` if it has a subfolder for each seed, as in
 * 7/repair.debug.7 or seed-7/result/repair.debug.7. Returns whether it has. */
bool fc_trials_in_seed_folders(const char *folder, const FcListing *listing, GPtrArray *found);

/* Whether any of the logs is under `folder`. */
bool fc_trials_lie_in(const FcTrials *trials, const char *folder);

/* The number in a log's name, as in repair.debug.7 and gp-bb-07.log, or NaN. */
double fc_trial_number(const char *path);

/* Whether a file that starts so is a GenProg configuration. */
bool fc_is_configuration(FcSpan head);

/* The path of the first configuration in a folder, or NULL. */
char *fc_find_configuration(const char *folder, const FcListing *listing);
