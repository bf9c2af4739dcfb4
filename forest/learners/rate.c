#include "forest/learners/rate.h"

#include <math.h>

enum { MAX_STEPS = 50 };

#define RIDGE 10.0 /* on standardised columns */
#define SETTLED 1e-7
#define MAX_EXPECTED 20.0

static FcRate new_rate(size_t n)
{
    return (FcRate){
        n, 0, g_new0(double, n), g_new0(double, n), g_new0(double, n), g_new0(double, n)};
}

void fc_rate_clear(FcRate *rate)
{
    g_free(rate->centres);
    g_free(rate->weights);
    g_free(rate->lows);
    g_free(rate->highs);
}

double fc_rate_effect(const FcRate *rate, const float *row, size_t column)
{
    double value = CLAMP((double)row[column], rate->lows[column], rate->highs[column]);
    return rate->weights[column] * (value - rate->centres[column]);
}

double fc_rate_log(const FcRate *rate, const float *row)
{
    double sum = rate->intercept;
    for (size_t column = 0; column < rate->n_columns; column++)
        sum += fc_rate_effect(rate, row, column);
    return sum;
}

/* The used columns, standardised, after a column of ones. */
typedef struct {
    size_t n_rows, n_terms;
    double *values;
    const bool *labels;
    const double *exposures, *counts;
} Design;

/* Sets each column's range and mean, and as its weight the factor that gives it a deviation of 1,
 * or 0 if it is unused or constant. */
static void standardise(FcRate *rate, const FcMatrix *training, const bool *used,
                        const double *counts)
{
    for (size_t column = 0; column < training->n_columns; column++) {
        double n = 0, sum = 0, squares = 0, low = INFINITY, high = -INFINITY;
        if (!used[column])
            continue;
        for (size_t row = 0; row < training->n_rows; row++) {
            double value = (double)fc_matrix_row(training, row)[column];
            n += counts[row];
            sum += counts[row] * value;
            low = MIN(low, value);
            high = MAX(high, value);
        }
        for (size_t row = 0; row < training->n_rows; row++) {
            double deviation = (double)fc_matrix_row(training, row)[column] - sum / n;
            squares += counts[row] * deviation * deviation;
        }
        rate->lows[column] = low;
        rate->highs[column] = high;
        rate->centres[column] = sum / n;
        rate->weights[column] = low < high ? sqrt(n / squares) : 0;
    }
}

/* Solves a positive definite system by elimination. `vector` becomes the answer. */
static void solve(double *matrix, double *vector, size_t n)
{
    for (size_t pivot = 0; pivot < n; pivot++) {
        for (size_t row = 0; row < n; row++) {
            double factor = row == pivot ? 0 : matrix[row * n + pivot] / matrix[pivot * n + pivot];
            for (size_t column = pivot; column < n; column++)
                matrix[row * n + column] -= factor * matrix[pivot * n + column];
            vector[row] -= factor * vector[pivot];
        }
    }
    for (size_t row = 0; row < n; row++)
        vector[row] /= matrix[row * n + row];
}

/* One step of Fisher scoring, of at most 1 in any coefficient. Returns the largest change. */
static double improve(const Design *design, double *coefficients)
{
    size_t n = design->n_terms;
    g_autofree double *information = g_new0(double, n *n), *step = g_new0(double, n);
    double largest = 0;

    for (size_t row = 0; row < design->n_rows; row++) {
        const double *terms = design->values + row * n;
        double log_rate = 0;
        for (size_t i = 0; i < n; i++)
            log_rate += coefficients[i] * terms[i];
        double expected = CLAMP(exp(log_rate) * design->exposures[row], 1e-12, MAX_EXPECTED);
        double if_repaired = expected / expm1(expected);
        double slope = design->counts[row] * (design->labels[row] ? if_repaired : -expected);
        double curvature = design->counts[row] * expected * if_repaired;
        for (size_t i = 0; i < n; i++) {
            step[i] += slope * terms[i];
            for (size_t k = 0; k < n; k++)
                information[i * n + k] += curvature * terms[i] * terms[k];
        }
    }
    for (size_t i = 0; i < n; i++) {
        step[i] -= i > 0 ? RIDGE * coefficients[i] : 0;
        information[i * n + i] += i > 0 ? RIDGE : SETTLED;
    }
    solve(information, step, n);
    for (size_t i = 0; i < n; i++)
        largest = fmax(largest, fabs(step[i]));
    for (size_t i = 0; i < n; i++)
        coefficients[i] += step[i] / fmax(largest, 1);
    return largest;
}

FcRate fc_rate_fit(const FcMatrix *training, const bool *used, const double *exposures,
                   const double *counts)
{
    FcRate rate = new_rate(training->n_columns);
    Design design = {training->n_rows, 1, NULL, training->labels, exposures, counts};

    standardise(&rate, training, used, counts);
    for (size_t column = 0; column < rate.n_columns; column++)
        design.n_terms += rate.weights[column] != 0;
    g_autofree double *values = g_new0(double, design.n_rows *design.n_terms);
    g_autofree double *coefficients = g_new0(double, design.n_terms);

    design.values = values;
    for (size_t row = 0, next = 0; row < design.n_rows; row++) {
        values[next++] = 1;
        for (size_t column = 0; column < rate.n_columns; column++)
            if (rate.weights[column] != 0)
                values[next++] = fc_rate_effect(&rate, fc_matrix_row(training, row), column);
    }
    coefficients[0] = log((fc_matrix_positives(training) + 1.0) / (double)design.n_rows);
    for (int step = 0; step < MAX_STEPS && improve(&design, coefficients) > SETTLED; step++)
        continue;

    rate.intercept = coefficients[0];
    for (size_t column = 0, term = 1; column < rate.n_columns; column++)
        if (rate.weights[column] != 0)
            rate.weights[column] *= coefficients[term++];
    return rate;
}

void fc_rate_save(const FcRate *rate, cJSON *json)
{
    fc_json_add_exact(json, "intercept", rate->intercept);
    fc_json_add_numbers(json, "centres", rate->centres, rate->n_columns);
    fc_json_add_numbers(json, "weights", rate->weights, rate->n_columns);
    fc_json_add_numbers(json, "lows", rate->lows, rate->n_columns);
    fc_json_add_numbers(json, "highs", rate->highs, rate->n_columns);
}

bool fc_rate_load(FcRate *rate, const cJSON *json, size_t n_columns)
{
    *rate = new_rate(n_columns);
    rate->intercept = fc_json_number(json, "intercept");
    return isfinite(rate->intercept) &&
           fc_json_numbers(json, "centres", rate->centres, n_columns) &&
           fc_json_numbers(json, "weights", rate->weights, n_columns) &&
           fc_json_numbers(json, "lows", rate->lows, n_columns) &&
           fc_json_numbers(json, "highs", rate->highs, n_columns);
}
