#include "corpus/features_history.h"

#include "corpus/features.h"

#include <glib.h>
#include <stdbool.h>

#define PROCESS(name, words, definition) {name, "process", FC_SCALE_NUMBER, words, definition}

const FcFeature fc_process_features[FC_N_PROCESS_FEATURES] = {
    [FC_CHANGE_SET_MAX] = PROCESS("change_set_max", "files in the release's largest commit",
                                  "Most files in one commit of the release, a merge counting 0"),
    [FC_CHANGE_SET_AVG] =
        PROCESS("change_set_avg", "files in a commit of the release", "Mean of the same, rounded"),
    [FC_CHURN] = PROCESS("code_churn_count", "lines gained",
                         "Added less deleted lines in the release, the file's creation apart"),
    [FC_CHURN_MAX] = PROCESS("code_churn_max", "most lines gained in a commit",
                             "Largest of the same in one commit"),
    [FC_CHURN_AVG] = PROCESS("code_churn_avg", "lines gained in a commit",
                             "Mean of the same over the commits, rounded"),
    [FC_COMMITS] = PROCESS("commits_count", "commits in the release",
                           "Commits of the release that touch the file"),
    [FC_CONTRIBUTORS] = PROCESS("contributors_count", "authors in the release",
                                "Distinct addresses of their authors, after .mailmap"),
    [FC_MINOR_CONTRIBUTORS] = PROCESS("minor_contributors_count", "minor authors",
                                      "Those authors with under 5% of the changed lines"),
    [FC_TOP_CONTRIBUTOR] = PROCESS("highest_contributor_experience", "top author's percentage",
                                   "The top author's percentage of the changed lines"),
    [FC_HUNKS_MEDIAN] = PROCESS("hunks_median", "places changed in a commit",
                                "Median over the commits of the runs of changed lines"),
    [FC_ADDITIONS] = PROCESS("additions", "lines added", "Lines added in the release"),
    [FC_ADDITIONS_MAX] =
        PROCESS("additions_max", "most lines added in a commit", "Most lines added in one commit"),
    [FC_ADDITIONS_AVG] = PROCESS("additions_avg", "lines added in a commit",
                                 "Mean lines added by a commit, rounded"),
    [FC_DELETIONS] = PROCESS("deletions", "lines deleted", "Lines deleted in the release"),
    [FC_DELETIONS_MAX] = PROCESS("deletions_max", "most lines deleted in a commit",
                                 "Most lines deleted in one commit"),
    [FC_DELETIONS_AVG] = PROCESS("deletions_avg", "lines deleted in a commit",
                                 "Mean lines deleted by a commit, rounded"),
};

const FcFeature fc_activity_features[FC_N_ACTIVITY_FEATURES] = {
    [FC_VOCABULARY] = {"log_vocabulary", "activity", FC_SCALE_LOG_COUNT, "distinct words",
                       "ln(1 + distinct names and numbers in the file's lines of code)"},
    [FC_RECENT_WORK] = {"log_recent_work", "activity", FC_SCALE_LOG_COUNT, "recent work",
                        "ln(1 + work), a commit's work being ln(1 + changed lines), halved every "
                        "90 days"},
    [FC_LASTING_WORK] = {"log_lasting_work", "activity", FC_SCALE_LOG_COUNT, "long-term work",
                         "The same, halved every 300 commits, and over the root of the commit's "
                         "files"},
    [FC_FADED_FIXES] = {"log_faded_fixes", "activity", FC_SCALE_LOG_COUNT, "fixes, faded",
                        "ln(1 + fixes), each halved every 300 commits, and over the root of its "
                        "files"},
    [FC_PARTNER_ACTIVITY] = {"partner_activity", "activity", FC_SCALE_NUMBER,
                             "activity of the files that change with it",
                             "Mean, over its commits, of ln(1 + faded commits) of their other "
                             "files"},
    [FC_IN_VARS] = {"in_vars", "activity", FC_SCALE_FLAG, "in a vars folder",
                    "Whether the file lies under a folder named vars"},
    [FC_PAST_COMMITS] = {"past_commits", "tally", FC_SCALE_NUMBER, "commits",
                         "All commits that have touched the file"},
    [FC_PAST_FIXES] = {"past_fixes", "tally", FC_SCALE_NUMBER, "fixes",
                       "All fixes that have touched the file"},
    [FC_RECENT_COMMITS] = {"recent_commits", "tally", FC_SCALE_NUMBER, "recent commits",
                           "Commits that touched the file in the last 180 days"},
};

#define DELTA_PREFIX "delta_"

/* As in the defects paper, graph metrics have no deltas. */
static void add_deltas(GArray *all, FcFeatureList code)
{
    for (const FcFeature *feature = code.features; feature < code.features + code.n; feature++) {
        if (g_str_equal(feature->set, "pdg"))
            continue;
        FcFeature delta = {
            g_strconcat(DELTA_PREFIX, feature->name, NULL),
            "delta",
            FC_SCALE_NUMBER,
            g_strconcat("change in ", feature->words, NULL),
            g_strdup_printf("%s less its value at the file's previous release; 0 for a new file",
                            feature->name),
        };
        g_array_append_val(all, delta);
    }
}

static void *gather(G_GNUC_UNUSED void *data)
{
    GArray *all = g_array_new(false, false, sizeof(FcFeature));

    for (size_t i = FC_S1; i <= FC_S9; i++)
        add_deltas(all, (FcFeatureList){&fc_features[i], 1});
    add_deltas(all, fc_code_features());
    add_deltas(all, fc_ansible_features());
    g_array_append_vals(all, fc_process_features, FC_N_PROCESS_FEATURES);
    return g_array_append_vals(all, fc_activity_features, FC_N_ACTIVITY_FEATURES);
}

FcFeatureList fc_history_features(void)
{
    static GOnce once = G_ONCE_INIT;
    const GArray *all = g_once(&once, gather, NULL);

    return (FcFeatureList){&g_array_index(all, FcFeature, 0), all->len};
}

static void *index_deltas(G_GNUC_UNUSED void *data)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    FcFeatureList all = fc_history_features();

    for (size_t i = 0; i < all.n; i++) {
        char *name = (char *)all.features[i].name;
        if (g_str_has_prefix(name, DELTA_PREFIX))
            g_hash_table_insert(names, name + strlen(DELTA_PREFIX), name);
    }
    return names;
}

const char *fc_delta_name(const char *name)
{
    static GOnce once = G_ONCE_INIT;
    return g_hash_table_lookup(g_once(&once, index_deltas, NULL), name);
}
