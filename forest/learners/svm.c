/* A support vector machine, fitted by LIBSVM:
 *
 *   margin = intercept + sum of weight * kernel(support vector, row)
 *   ln(p / (1 - p)) = slope * margin
 *
 * The slope is Platt's (1999), without his offset, so that p > 0.5 is the machine's own verdict. A
 * linear machine's vectors are summed into one.
 */
#include "forest/lanes.h"
#include "forest/learners/hyperplane.h"
#include "forest/learners/learner.h"
#include "forest/learners/library.h"
#include "forest/learners/packing.h"

#include <svm.h>

enum {
    DEGREE = 3,
    CACHE_MEGABYTES = 200,
    CALIBRATION_ROWS = 2000,
    MANY_ROWS = 2000,
    FEW_COLUMNS = 300
};

static FcLibrary libsvm = {FC_LIBSVM, "svm_set_print_string_function", "libsvm_version",
                           LIBSVM_VERSION, NULL};

typedef struct {
    FcKernel kernel;
    double gamma, intercept, slope;
    double *centres; /* the training means, which explanations start from */
    double *weights; /* for each column if it is linear, and otherwise for each vector */
    FcMatrix vectors;
    float *blocks; /* of the vectors */
} Svm;

static void release(void *fitted)
{
    Svm *svm = fitted;
    g_free(svm->centres);
    g_free(svm->weights);
    fc_matrix_clear(&svm->vectors);
    g_free(svm->blocks);
    g_free(svm);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Svm, release)

FC_ALWAYS_INLINE void apply_kernel(const Svm *svm, const float *block, const float *row,
                                   double *values)
{
    size_t n_columns = svm->vectors.n_columns;

    if (svm->kernel == FC_KERNEL_RBF) {
        float distances[FC_LANES], gamma = (float)svm->gamma;
        fc_squared_distances(block, row, n_columns, distances);
#pragma omp simd
        for (size_t lane = 0; lane < FC_LANES; lane++)
            values[lane] = (double)fc_decay(gamma * distances[lane]);
        return;
    }
    double products[FC_LANES] = {0};
    for (size_t column = 0; column < n_columns; column++, block += FC_LANES) {
#pragma omp simd
        for (size_t lane = 0; lane < FC_LANES; lane++)
            products[lane] += (double)block[lane] * (double)row[column];
    }
    for (size_t lane = 0; lane < FC_LANES; lane++) {
        double x = svm->gamma * products[lane];
        values[lane] = svm->kernel == FC_KERNEL_SIGMOID ? tanh(x) : x * x * x;
    }
}

FC_VECTORISED static double margin_of(const Svm *svm, const float *row, size_t n_columns)
{
    double margin = svm->intercept, values[FC_LANES];

    for (size_t column = 0; svm->kernel == FC_KERNEL_LINEAR && column < n_columns; column++)
        margin += svm->weights[column] * (double)row[column];
    for (size_t first = 0; first < svm->vectors.n_rows; first += FC_LANES) {
        apply_kernel(svm, svm->blocks + first * n_columns, row, values);
        for (size_t lane = 0; lane < MIN(FC_LANES, svm->vectors.n_rows - first); lane++)
            margin += svm->weights[first + lane] * values[lane];
    }
    return margin;
}

/* Sets the centres, and returns the variance of all the values together. */
static double find_centres(Svm *svm, const FcMatrix *training)
{
    g_autofree FcSpread *spreads = fc_matrix_spreads(training, FC_ALL_ROWS);
    double n = (double)training->n_columns, mean = 0, variance = 0;

    svm->centres = g_new(double, training->n_columns);
    for (size_t i = 0; i < training->n_columns; i++) {
        svm->centres[i] = spreads[i].mean;
        mean += spreads[i].mean / n;
    }
    for (size_t i = 0; i < training->n_columns; i++)
        variance += (spreads[i].variance + pow(spreads[i].mean - mean, 2)) / n;
    return variance;
}

static void keep_solution(Svm *svm, const struct svm_model *model, const FcMatrix *training)
{
    size_t n = (size_t)model->l, n_columns = training->n_columns;
    double sign = model->label[0] == 1 ? 1 : -1; /* its margin favours its first label */

    svm->intercept = -sign * model->rho[0];
    svm->weights = g_new0(double, MAX(n, n_columns));
    if (svm->kernel != FC_KERNEL_LINEAR)
        svm->vectors = (FcMatrix){n, n_columns, g_new(float, n *n_columns), NULL};
    for (size_t i = 0; i < n; i++) {
        const float *row = fc_matrix_row(training, (size_t)model->sv_indices[i] - 1);
        double weight = sign * model->sv_coef[0][i];
        if (svm->kernel == FC_KERNEL_LINEAR) {
            for (size_t column = 0; column < n_columns; column++)
                svm->weights[column] += weight * (double)row[column];
        } else {
            svm->weights[i] = weight;
            memcpy(svm->vectors.values + i * n_columns, row, n_columns * sizeof *row);
        }
    }
    svm->blocks = fc_matrix_blocks(&svm->vectors);
}

static bool solve(Svm *svm, const FcMatrix *training, double cost, GError **error)
{
    static const int kernels[FC_N_KERNELS] = {LINEAR, LINEAR, RBF, POLY, SIGMOID};
    void *library = fc_open_library(&libsvm, error);
    if (!library)
        return false;
    FC_IMPORT(library, svm_train);
    FC_IMPORT(library, svm_free_and_destroy_model);

    size_t n_rows = training->n_rows, n_columns = training->n_columns;
    g_autofree struct svm_node *cells = g_new(struct svm_node, n_rows * (n_columns + 1));
    g_autofree struct svm_node **rows = g_new(struct svm_node *, n_rows);
    g_autofree double *labels = g_new(double, n_rows);
    struct svm_node *cell = cells;

    for (size_t row = 0; row < n_rows; row++) {
        rows[row] = cell;
        labels[row] = training->labels[row];
        for (size_t column = 0; column < n_columns; column++)
            *cell++ =
                (struct svm_node){(int)column + 1, (double)fc_matrix_row(training, row)[column]};
        *cell++ = (struct svm_node){-1, 0};
    }
    struct svm_parameter settings = {.svm_type = C_SVC,
                                     .kernel_type = kernels[svm->kernel],
                                     .degree = DEGREE,
                                     .gamma = svm->gamma,
                                     .cache_size = CACHE_MEGABYTES,
                                     .eps = 1e-3,
                                     .C = cost,
                                     .shrinking = true};
    struct svm_model *model =
        imported_svm_train(&(struct svm_problem){(int)n_rows, labels, rows}, &settings);
    keep_solution(svm, model, training);
    imported_svm_free_and_destroy_model(&model);
    return true;
}

/* The likeliest slope, by Newton's method, which from 0 rises to it without passing it. Platt's
 * softened labels keep it finite. */
static void calibrate(Svm *svm, const FcMatrix *training)
{
    size_t n = MIN(training->n_rows, CALIBRATION_ROWS);
    g_autofree double *margins = g_new(double, n), *targets = g_new(double, n);
    double positives = fc_matrix_positives(training),
           negatives = (double)training->n_rows - positives;

    for (size_t i = 0; i < n; i++) {
        size_t row = i * training->n_rows / n;
        margins[i] = margin_of(svm, fc_matrix_row(training, row), training->n_columns);
        targets[i] = training->labels[row] ? 1 - 1 / (positives + 2) : 1 / (negatives + 2);
    }
    for (double step = 1; step > 1e-6 * svm->slope;) {
        double gradient = 0, curvature = 0;
        for (size_t i = 0; i < n; i++) {
            double chance = fc_chance_of(svm->slope * margins[i]);
            gradient += (targets[i] - chance) * margins[i];
            curvature += chance * (1 - chance) * margins[i] * margins[i];
        }
        step = curvature > 0 ? fmax(gradient / curvature, 0) : 0;
        svm->slope += step;
    }
    svm->slope = FC_OR(svm->slope, 0.01); /* a machine that fits nothing keeps its verdicts */
}

/* LIBSVM's time grows with the square of the rows, and with the cost and the columns' scale. */
static bool would_be_slow(const FcMatrix *training, const FcRecipe *recipe)
{
    return training->n_columns < MAX(training->n_rows, FEW_COLUMNS) &&
           (training->n_rows > MANY_ROWS || recipe->cost > 1 ||
            FC_OR(recipe->scaling, FC_SCALING_MIN_MAX) != FC_SCALING_MIN_MAX);
}

/* LIBSVM keeps the kernel's values in single precision, and does not converge on huge ones. */
static bool check_scale(const Svm *svm, const FcMatrix *training, const FcRecipe *recipe,
                        GError **error)
{
    double most = 0;

    if (recipe->scaling != FC_SCALING_NONE || svm->kernel == FC_KERNEL_RBF ||
        svm->kernel == FC_KERNEL_SIGMOID)
        return true;
    for (size_t i = 0; i < training->n_rows * training->n_columns; i++)
        most = fmax(most, pow((double)training->values[i], 2));
    return (svm->kernel == FC_KERNEL_LINEAR ? most : pow(svm->gamma * most, DEGREE)) < 1e8 ||
           fc_fail(error, NULL, 0,
                   "the features are too large for this kernel\nUse --scale min-max.");
}

static void *fit(const FcMatrix *training, const FcRecipe *recipe, GError **error)
{
    g_autoptr(Svm) svm = g_new0(Svm, 1);
    double variance = find_centres(svm, training);

    svm->kernel = FC_OR(recipe->kernel, FC_KERNEL_LINEAR);
    svm->gamma = FC_OR(recipe->gamma, 1 / ((double)training->n_columns * FC_OR(variance, 1)));
    if (svm->kernel == FC_KERNEL_LINEAR && would_be_slow(training, recipe)) {
        svm->weights = fc_find_hyperplane(training, svm->centres, FC_OR(recipe->cost, 1));
        svm->intercept = svm->weights[training->n_columns];
    } else if (!check_scale(svm, training, recipe, error) ||
               !solve(svm, training, FC_OR(recipe->cost, 1), error)) {
        return NULL;
    }
    calibrate(svm, training);
    return g_steal_pointer(&svm);
}

static void predict(const void *fitted, const FcMatrix *rows, double *probabilities)
{
    const Svm *svm = fitted;

#pragma omp parallel for if (rows->n_rows * svm->vectors.n_rows > 100000)
    for (size_t row = 0; row < rows->n_rows; row++)
        probabilities[row] =
            fc_chance_of(svm->slope * margin_of(svm, fc_matrix_row(rows, row), rows->n_columns));
}

/* What the log odds lose when the column takes its mean. */
static void explain(const void *fitted, const float *row, size_t n_columns, double *effects)
{
    const Svm *svm = fitted;
    g_autofree float *changed = g_memdup2(row, n_columns * sizeof *row);
    double whole = margin_of(svm, row, n_columns);

    for (size_t column = 0; column < n_columns; column++) {
        changed[column] = fc_narrow(svm->centres[column]);
        effects[column] = svm->slope * (whole - margin_of(svm, changed, n_columns));
        changed[column] = row[column];
    }
}

static size_t count_weights(const Svm *svm, size_t n_columns)
{
    return svm->kernel == FC_KERNEL_LINEAR ? n_columns : svm->vectors.n_rows;
}

static cJSON *save(const void *fitted, size_t n_columns)
{
    const Svm *svm = fitted;
    cJSON *json = cJSON_CreateObject();

    fc_json_add_text(json, "kernel", fc_kernel_names[svm->kernel]);
    fc_json_add_exact(json, "gamma", svm->gamma);
    fc_json_add_exact(json, "intercept", svm->intercept);
    fc_json_add_exact(json, "slope", svm->slope);
    fc_json_add_numbers(json, "centres", svm->centres, n_columns);
    fc_json_add_numbers(json, "weights", svm->weights, count_weights(svm, n_columns));
    if (svm->kernel != FC_KERNEL_LINEAR)
        fc_pack_rows(json, &svm->vectors);
    return json;
}

static void *load(const cJSON *json, size_t n_columns)
{
    const char *name = fc_json_text(json, "kernel");
    int kernel = name ? fc_choice_named(name, fc_kernel_names, FC_N_KERNELS) : -1;
    if (kernel < 0)
        return NULL;

    g_autoptr(Svm) svm = g_new(Svm, 1);
    *svm = (Svm){
        .kernel = (FcKernel)kernel,
        .gamma = fc_json_number(json, "gamma"),
        .intercept = fc_json_number(json, "intercept"),
        .slope = fc_json_number(json, "slope"),
        .centres = g_new(double, n_columns),
        .vectors = kernel == FC_KERNEL_LINEAR ? (FcMatrix){0} : fc_unpack_rows(json, n_columns),
    };
    size_t n_weights = count_weights(svm, n_columns);
    svm->weights = g_new(double, n_weights);
    svm->blocks = fc_matrix_blocks(&svm->vectors);
    return n_weights > 0 && svm->gamma > 0 && isfinite(svm->gamma + svm->intercept + svm->slope) &&
                   fc_json_numbers(json, "centres", svm->centres, n_columns) &&
                   fc_json_numbers(json, "weights", svm->weights, n_weights)
               ? g_steal_pointer(&svm)
               : NULL;
}

const FcLearner fc_svm_learner = {
    .name = "svm",
    .is_slow_to_explain = true,
    .usual_scaling = FC_SCALING_MIN_MAX,
    .fit = fit,
    .predict = predict,
    .explain = explain,
    .save = save,
    .load = load,
    .free = release,
};
