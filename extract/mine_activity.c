/* Changes fade with age, as in Graves, Karr, Marron and Siy (2000). They fade by the calendar and
 * by the count of later commits, so that a project's pace matters little. A commit that touches n
 * files says less about each, and weighs 1 / sqrt(n). */
#include "extract/mine_activity.h"

#include <math.h>

#define DAY 86400.0
#define RECENT (180 * DAY)
#define SHORT_HALF_LIFE (90 * DAY)
#define PARTNER_HALF_LIFE (365 * DAY)
#define HALF_LIFE_COMMITS 300.0

/* Pulls towards 0 the mean of a file that has seldom changed with others. */
#define PARTNER_PRIOR 0.3

/* A merge's own changes, and those of a commit that blame ignores, are no work on a file. */
static const FcLink *work_of(const FcHistory *history, const FcVersion *version)
{
    const FcCommit *commit = &history->commits[version->commit];
    return commit->n_parents > 1 || commit->is_ignored ? NULL : fc_version_edit(history, version);
}

FcTimeline fc_timeline_of(const FcMine *mine)
{
    const FcHistory *history = mine->history;
    GArray *steps = fc_history_mainline(history);
    FcTimeline timeline = {
        mine,
        steps,
        fc_history_arrivals(history, &g_array_index(steps, guint32, 0), steps->len),
        g_new0(guint32, steps->len),
        g_new0(guint32, steps->len),
        g_new0(guint32, history->n_commits),
    };

    for (size_t i = 0; i < history->n_versions; i++) {
        const FcVersion *version = &history->versions[i];
        timeline.n_files[version->commit] +=
            mine->is_covered[i] &&
            (work_of(history, version) || fc_version_is_fix(history, version));
    }
    for (size_t i = 0; i < history->n_commits; i++) {
        timeline.n_commits[timeline.arrivals[i]]++;
        timeline.n_edits[timeline.arrivals[i]] += timeline.n_files[i] > 0;
    }
    for (size_t i = 1; i < steps->len; i++) {
        timeline.n_commits[i] += timeline.n_commits[i - 1];
        timeline.n_edits[i] += timeline.n_edits[i - 1];
    }
    return timeline;
}

void fc_timeline_clear(FcTimeline *timeline)
{
    g_array_unref(timeline->steps);
    g_free(timeline->arrivals);
    g_free(timeline->n_commits);
    g_free(timeline->n_edits);
    g_free(timeline->n_files);
}

static double time_of(const FcTimeline *timeline, guint32 step)
{
    return (double)timeline->mine->history->commits[g_array_index(timeline->steps, guint32, step)]
        .time;
}

/* One commit from a clock that was far behind must not age all before it, so a step takes the date
 * of the one before if that is later. */
double *fc_timeline_ages(const FcTimeline *timeline, guint32 now)
{
    double *ages = g_new(double, now + 1), today = 0, earliest = INFINITY;

    for (guint32 step = now + 1; step-- > 0;) {
        double time = MAX(time_of(timeline, step), time_of(timeline, step - (step > 0)));
        today = step == now ? time : today;
        earliest = MIN(earliest, time);
        ages[step] = today - earliest;
    }
    return ages;
}

typedef struct {
    const FcTimeline *timeline;
    guint32 now;
    const double *ages;
    FcActivity *files;
    double *heat;     /* of each file: its commits, faded */
    double *partners; /* the weight of the commits that it shares */
} Tally;

static double share_of(const Tally *tally, guint32 commit)
{
    return 1 / sqrt(MAX(tally->timeline->n_files[commit], 1));
}

static void add_version(const Tally *tally, const FcVersion *version)
{
    const FcTimeline *timeline = tally->timeline;
    const FcHistory *history = timeline->mine->history;
    const FcLink *edit = work_of(history, version);
    bool is_fix = fc_version_is_fix(history, version);
    guint32 step = timeline->arrivals[version->commit];

    if (step > tally->now || (!edit && !is_fix))
        return;
    double *values = tally->files[version->file].values, share = share_of(tally, version->commit);
    double n_later = timeline->n_edits[tally->now] - timeline->n_edits[step];
    double lasting = exp2(-n_later / HALF_LIFE_COMMITS) * share;

    values[FC_FADED_FIXES] += is_fix * lasting;
    values[FC_PAST_FIXES] += is_fix;
    if (!edit)
        return;
    double work = log1p((double)edit->added + edit->deleted);
    double recent = exp2(-tally->ages[step] / SHORT_HALF_LIFE);

    values[FC_RECENT_WORK] += work * recent;
    values[FC_LASTING_WORK] += work * lasting;
    values[FC_PAST_COMMITS]++;
    values[FC_RECENT_COMMITS] += tally->ages[step] < RECENT;
    tally->heat[version->file] += recent * share;
}

static void add_partners(const Tally *tally, guint32 commit, const double *heat)
{
    const FcHistory *history = tally->timeline->mine->history;
    const FcVersion *first = history->versions + history->commits[commit].first_version;
    const FcVersion *end = first + history->commits[commit].n_versions;
    guint32 step = tally->timeline->arrivals[commit], n = tally->timeline->n_files[commit];
    double all = 0;

    if (step > tally->now || n < 2)
        return;
    double weight = exp2(-tally->ages[step] / PARTNER_HALF_LIFE) * share_of(tally, commit);
    for (const FcVersion *version = first; version < end; version++)
        all += work_of(history, version) ? heat[version->file] : 0;
    for (const FcVersion *version = first; version < end; version++) {
        if (!work_of(history, version))
            continue;
        tally->files[version->file].values[FC_PARTNER_ACTIVITY] +=
            weight * (all - heat[version->file]) / (n - 1);
        tally->partners[version->file] += weight;
    }
}

FcActivity *fc_activity_at(const FcTimeline *timeline, guint32 now, const GArray *versions)
{
    const FcHistory *history = timeline->mine->history;
    g_autofree double *ages = fc_timeline_ages(timeline, now);
    g_autofree double *heat = g_new0(double, history->n_files);
    g_autofree double *living_heat = g_new0(double, history->n_files);
    g_autofree double *partners = g_new0(double, history->n_files);
    Tally tally = {timeline, now, ages, g_new0(FcActivity, history->n_files), heat, partners};

    for (size_t i = 0; i < history->n_versions; i++)
        add_version(&tally, &history->versions[i]);
    for (size_t i = 0; i < versions->len; i++) {
        guint32 file = history->versions[g_array_index(versions, guint32, i)].file;
        living_heat[file] = log1p(heat[file]);
    }
    for (guint32 commit = 0; commit < history->n_commits; commit++)
        add_partners(&tally, commit, living_heat);
    for (size_t file = 0; file < history->n_files; file++) {
        double *values = tally.files[file].values;
        values[FC_PARTNER_ACTIVITY] /= partners[file] + PARTNER_PRIOR;
        for (size_t i = 0; i < FC_N_ACTIVITY_FEATURES; i++)
            if (fc_activity_features[i].scale == FC_SCALE_LOG_COUNT)
                values[i] = log1p(values[i]);
    }
    return tally.files;
}
