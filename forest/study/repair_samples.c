/* Questions 6 and 7: learning from fewer labels, drawn at random or chosen by the model. Each takes
 * hundreds of fits, so each is of one forest. */
#include "forest/study/repair.h"

#include "forest/learners/tasks.h"
#include "forest/random.h"

enum { MIN_ROWS = 30 };
enum { FIRST_TENTH = 2, N_SIZES = 8, N_SAMPLES = 100 };
enum { FIRST_PERCENT = 10, PERCENT_STEP = 2, N_STOPS = 6, MAX_BATCHES = 4, N_REPEATS = 5 };

typedef enum { RANDOM, UNCERTAIN, N_STRATEGIES } Strategy;

static bool has_enough(const FcRepairStudy *study, const char *question)
{
    if (study->dataset->view.n < MIN_ROWS)
        fc_findings_excuse(study->findings, question,
                           "a small share of %zu rows is too few to learn from\n"
                           "It takes a table of %d.",
                           study->dataset->view.n, MIN_ROWS);
    return study->dataset->view.n >= MIN_ROWS;
}

static bool forecast(const FcRepairStudy *study, uint64_t seed, FcView training, FcView held_out,
                     double *probabilities, GError **error)
{
    FcRecipe recipe = fc_repair_lone_forest(study);

    recipe.seed = seed;
    return fc_pipeline_try(study->dataset, &recipe, (FcSplit){training, held_out, FC_TODAY},
                           probabilities, error);
}

static uint32_t *shuffled(uint32_t n, uint64_t seed)
{
    uint32_t *items = g_new(uint32_t, n);
    FcRandom random = {seed};

    for (uint32_t i = 0; i < n; i++)
        items[i] = i;
    for (uint32_t i = 0; i < n; i++)
        fc_random_draw(&random, items, i, n);
    return items;
}

/* The mean of each score over `n` runs, and the range of all or of the middle 95%. */
static void describe_runs(cJSON *finding, double (*runs)[FC_N_SCORES], size_t n, bool spans_all)
{
    static const FcScore shown[] = {FC_PRECISION, FC_RECALL, FC_F1, FC_AUC};
    g_autofree double *values = g_new(double, n);

    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
        for (size_t run = 0; run < n; run++)
            values[run] = runs[run][shown[i]];
        FcSummary summary = fc_summarise(values, n);
        fc_finding_set(finding, fc_score_names[shown[i]], summary.mean);
        fc_finding_set_interval(finding, fc_score_names[shown[i]],
                                spans_all ? (FcInterval){summary.minimum, summary.maximum}
                                          : (FcInterval){summary.low, summary.high});
    }
    fc_finding_set(finding, "samples", (double)n);
}

typedef struct {
    double scores[N_SAMPLES][FC_N_SCORES], n_rows[N_SAMPLES];
} Samples;

typedef struct {
    const FcRepairStudy *study;
    FcPartition units; /* which stay whole */
    uint32_t *unit_sizes;
    Samples *samples; /* of each size */
} Sizes;

static double share_of_size(size_t size)
{
    return (double)(FIRST_TENTH + size) / 10;
}

/* Units in random order, for as long as that brings the sample nearer to its size. Each side gets
 * at least one. */
static bool *draw_units(const Sizes *sizes, double wanted, uint64_t seed)
{
    uint32_t n = sizes->units.n_parts;
    g_autofree uint32_t *order = shuffled(n, seed);
    bool *is_drawn = g_new0(bool, n);

    for (uint32_t i = 0; i + 1 < n && (i == 0 || sizes->unit_sizes[order[i]] <= 2 * wanted); i++) {
        is_drawn[order[i]] = true;
        wanted -= sizes->unit_sizes[order[i]];
    }
    return is_drawn;
}

static bool try_sample(const void *data, size_t index, GError **error)
{
    const Sizes *sizes = data;
    const FcDataset *dataset = sizes->study->dataset;
    size_t n = dataset->view.n, size = index / N_SAMPLES, n_training = 0, n_held_out = 0;
    uint64_t seed = fc_seed_for(sizes->study->recipe.seed, index);
    g_autofree bool *is_drawn = draw_units(sizes, share_of_size(size) * (double)n, ~seed);
    g_autofree size_t *training = g_new(size_t, n), *held_out = g_new(size_t, n);
    g_autofree double *probabilities = g_new(double, n);

    for (size_t i = 0; i < n; i++) {
        if (is_drawn[sizes->units.part_of[i]])
            training[n_training++] = dataset->view.rows[i];
        else
            held_out[n_held_out++] = dataset->view.rows[i];
    }
    FcView rest = {held_out, n_held_out};
    if (!forecast(sizes->study, seed, (FcView){training, n_training}, rest, probabilities, error))
        return false;
    fc_score_view(dataset, rest, probabilities, sizes->samples[size].scores[index % N_SAMPLES]);
    sizes->samples[size].n_rows[index % N_SAMPLES] = (double)n_training;
    return true;
}

bool fc_study_training_size(const FcRepairStudy *study, FcProgress progress, GError **error)
{
    if (!has_enough(study, "training-size"))
        return true;

    const FcDataset *dataset = study->dataset;
    g_auto(FcPartition) units =
        study->protocol == FC_FOLDS_PROGRAM
            ? fc_partition_by_program(dataset)
            : fc_partition_by(dataset, study->protocol == FC_FOLDS_GROUPED ? "group" : NULL);
    g_autofree uint32_t *unit_sizes = g_new0(uint32_t, units.n_parts);
    g_autofree Samples *samples = g_new0(Samples, N_SIZES);
    Sizes sizes = {study, units, unit_sizes, samples};

    for (size_t i = 0; i < dataset->view.n; i++)
        unit_sizes[units.part_of[i]]++;

    if (!fc_run_tasks(try_sample, &sizes, (size_t)N_SIZES * N_SAMPLES, study->recipe.learner,
                      progress, error))
        return false;

    for (size_t size = 0; size < N_SIZES; size++) {
        cJSON *finding = fc_findings_add(study->findings, "training-size");
        fc_finding_set(finding, "share", share_of_size(size));
        fc_finding_set(finding, "rows", round(fc_summarise(samples[size].n_rows, N_SAMPLES).mean));
        describe_runs(finding, samples[size].scores, N_SAMPLES, false);
    }
    return true;
}

typedef struct {
    const FcRepairStudy *study;
    FcPartition folds;
    double *probabilities[N_STRATEGIES][N_STOPS][N_REPEATS]; /* by the table's row */
} Lessons;

/* A fold's training rows: first those that have been given their labels, then the others. */
typedef struct {
    size_t *rows;
    size_t n, n_labelled;
} Pool;

static double share_at_stop(size_t stop)
{
    return (double)(FIRST_PERCENT + PERCENT_STEP * stop) / 100;
}

static bool label_most_uncertain(const FcRepairStudy *study, uint64_t seed, Pool *pool, size_t n,
                                 GError **error)
{
    size_t *waiting = pool->rows + pool->n_labelled, n_waiting = pool->n - pool->n_labelled;
    g_autofree double *probabilities = g_new(double, n_waiting);

    if (!forecast(study, seed, (FcView){pool->rows, pool->n_labelled}, (FcView){waiting, n_waiting},
                  probabilities, error))
        return false;
    for (size_t next = 0; next < n; next++) {
        size_t best = next;
        for (size_t i = next; i < n_waiting; i++)
            best = fabs(probabilities[i] - 0.5) < fabs(probabilities[best] - 0.5) ? i : best;
        size_t row = waiting[best];
        waiting[best] = waiting[next];
        waiting[next] = row;
        probabilities[best] = probabilities[next];
    }
    pool->n_labelled += n;
    return true;
}

/* One row at a time, or on a large table in a few batches. */
static bool label_up_to(const FcRepairStudy *study, uint64_t seed, Pool *pool, size_t wanted,
                        GError **error)
{
    size_t batch = (wanted - pool->n_labelled + MAX_BATCHES - 1) / MAX_BATCHES;

    while (pool->n_labelled < wanted)
        if (!label_most_uncertain(study, fc_seed_for(seed, pool->n_labelled), pool,
                                  MIN(batch, wanted - pool->n_labelled), error))
            return false;
    return true;
}

/* Both strategies start from the same rows. */
static bool take_lesson(const void *data, size_t index, GError **error)
{
    const Lessons *lessons = data;
    const FcRepairStudy *study = lessons->study;
    FcView view = study->dataset->view;
    size_t lesson = index / N_STRATEGIES, repeat = lesson % N_REPEATS, n_held_out = 0;
    Strategy strategy = index % N_STRATEGIES;
    uint64_t seed = fc_seed_for(~study->recipe.seed, lesson);
    g_autofree uint32_t *order = shuffled((uint32_t)view.n, seed);
    g_autofree size_t *rows = g_new(size_t, view.n), *held_out = g_new(size_t, view.n);
    g_autofree double *probabilities = g_new(double, view.n);
    Pool pool = {rows, 0, 0};

    for (size_t i = 0; i < view.n; i++) {
        if (lessons->folds.part_of[order[i]] == lesson / N_REPEATS)
            held_out[n_held_out++] = view.rows[order[i]];
        else
            rows[pool.n++] = view.rows[order[i]];
    }
    for (size_t stop = 0; stop < N_STOPS; stop++) {
        size_t wanted = (size_t)fmax(1, round(share_at_stop(stop) * (double)pool.n));
        if (stop == 0 || strategy == RANDOM)
            pool.n_labelled = wanted;
        if (!label_up_to(study, seed, &pool, wanted, error) ||
            !forecast(study, seed, (FcView){rows, wanted}, (FcView){held_out, n_held_out},
                      probabilities, error))
            return false;
        for (size_t i = 0; i < n_held_out; i++)
            lessons->probabilities[strategy][stop][repeat][held_out[i]] = probabilities[i];
    }
    return true;
}

static void report_stop(const Lessons *lessons, Strategy strategy, size_t stop)
{
    const FcDataset *dataset = lessons->study->dataset;
    g_autofree double *pooled = g_new(double, dataset->view.n);
    cJSON *finding = fc_findings_add(lessons->study->findings, "active-learning");
    double scores[N_REPEATS][FC_N_SCORES];

    for (size_t repeat = 0; repeat < N_REPEATS; repeat++) {
        for (size_t i = 0; i < dataset->view.n; i++)
            pooled[i] = lessons->probabilities[strategy][stop][repeat][dataset->view.rows[i]];
        fc_score_view(dataset, dataset->view, pooled, scores[repeat]);
    }
    fc_json_add_text(finding, "strategy", strategy == RANDOM ? "random" : "uncertain");
    fc_finding_set(finding, "share", share_at_stop(stop));
    describe_runs(finding, scores, N_REPEATS, true);
}

bool fc_study_active_learning(const FcRepairStudy *study, FcProgress progress, GError **error)
{
    g_auto(FcPartition) folds = {0};
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);

    if (!has_enough(study, "active-learning"))
        return true;
    if (!fc_make_folds(study->dataset, study->protocol, study->recipe.seed, &folds, error))
        return false;

    Lessons lessons = {.study = study, .folds = folds};
    for (Strategy strategy = 0; strategy < N_STRATEGIES; strategy++)
        for (size_t i = 0; i < (size_t)N_STOPS * N_REPEATS; i++)
            g_ptr_array_add(owned, lessons.probabilities[strategy][i / N_REPEATS][i % N_REPEATS] =
                                       g_new(double, study->dataset->table->n_rows));
    if (!fc_run_tasks(take_lesson, &lessons, (size_t)folds.n_parts * N_REPEATS * N_STRATEGIES,
                      study->recipe.learner, progress, error))
        return false;
    for (Strategy strategy = 0; strategy < N_STRATEGIES; strategy++)
        for (size_t stop = 0; stop < N_STOPS; stop++)
            report_stop(&lessons, strategy, stop);
    return true;
}
