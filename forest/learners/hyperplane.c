#include "forest/learners/hyperplane.h"

#include "forest/lanes.h"

#include <math.h>

enum { MAX_STEPS = 200, BATCH = 4 };

/* A row's variables. margin + loss - 1 = slack and weight + room = cost, and at the solution
 * weight * slack = room * loss = 0. All four stay above 0 on the way. */
typedef struct {
    double weight, room, slack, loss;
} Point;

typedef struct {
    size_t n_rows, n; /* `n` counts the intercept */
    double *rows;     /* centred, with a 1 last, and negated for label 0; padded to whole batches */
    Point *points, *moves;
    double *plane, *plane_move;
    double *system; /* n by n; its lower half is used */
} Solver;

FC_ALWAYS_INLINE double dot(const double *a, const double *b, size_t n)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Newton's step moves a row's weight by ease * (pull - the change in its margin). */
FC_ALWAYS_INLINE double ease_of(Point point)
{
    return 1 / (point.loss / point.room + point.slack / point.weight);
}

FC_ALWAYS_INLINE double pull_of(const Solver *solver, size_t row, double aim)
{
    Point point = solver->points[row];
    return 1 - dot(solver->rows + row * solver->n, solver->plane, solver->n) + aim / point.weight -
           aim / point.room;
}

/* Leaves the right-hand side in `plane_move`. `aim` is what the products should become. */
FC_VECTORISED static void form_system(const Solver *solver, double aim)
{
    size_t n = solver->n;

    memset(solver->system, 0, n * n * sizeof(double));
    for (size_t i = 0; i < n; i++) {
        solver->system[i * n + i] = i + 1 < n;
        solver->plane_move[i] = i + 1 < n ? -solver->plane[i] : 0;
    }
    for (size_t first = 0; first < solver->n_rows; first += BATCH) {
        const double *rows = solver->rows + first * n;
        double eases[BATCH] = {0};
        for (size_t k = 0; k < MIN(BATCH, solver->n_rows - first); k++) {
            eases[k] = ease_of(solver->points[first + k]);
            double force =
                solver->points[first + k].weight + eases[k] * pull_of(solver, first + k, aim);
            for (size_t i = 0; i < n; i++)
                solver->plane_move[i] += force * rows[k * n + i];
        }
        for (size_t i = 0; i < n; i++) {
            double a = eases[0] * rows[i], b = eases[1] * rows[n + i],
                   c = eases[2] * rows[2 * n + i], d = eases[3] * rows[3 * n + i],
                   *line = solver->system + i * n;
#pragma omp simd
            for (size_t j = 0; j <= i; j++)
                line[j] +=
                    a * rows[j] + b * rows[n + j] + c * rows[2 * n + j] + d * rows[3 * n + j];
        }
    }
}

/* Cholesky's method, in place. A direction that rounding has swamped is left still. */
static void solve_system(double *system, double *x, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        double *line = system + i * n;
        for (size_t j = 0; j < i; j++)
            line[j] = (line[j] - dot(line, system + j * n, j)) / system[j * n + j];
        double square = line[i] - dot(line, line, i);
        line[i] = square > 1e-14 * line[i] ? sqrt(square) : (double)INFINITY;
        x[i] = (x[i] - dot(line, x, i)) / line[i];
    }
    for (size_t i = n; i-- > 0;) {
        x[i] /= system[i * n + i];
        for (size_t j = 0; j < i; j++)
            x[j] -= system[i * n + j] * x[i];
    }
}

/* Returns the share of them that keeps every variable above 0. */
static double find_moves(const Solver *solver, double aim)
{
    double steepest = 0;

    for (size_t row = 0; row < solver->n_rows; row++) {
        Point at = solver->points[row];
        double weight =
            ease_of(at) * (pull_of(solver, row, aim) -
                           dot(solver->rows + row * solver->n, solver->plane_move, solver->n));
        Point move = solver->moves[row] =
            (Point){weight, -weight, (aim - at.slack * weight) / at.weight - at.slack,
                    (aim + at.loss * weight) / at.room - at.loss};
        steepest = MAX(steepest, MAX(MAX(-move.weight / at.weight, -move.room / at.room),
                                     MAX(-move.slack / at.slack, -move.loss / at.loss)));
    }
    return MIN(1, 0.98 / steepest);
}

/* Returns the mean of the products. */
static double take_step(const Solver *solver, double share)
{
    double sum = 0;

    for (size_t i = 0; i < solver->n; i++)
        solver->plane[i] += share * solver->plane_move[i];
    for (size_t row = 0; row < solver->n_rows; row++) {
        Point *at = &solver->points[row], move = solver->moves[row];
        *at = (Point){at->weight + share * move.weight, at->room + share * move.room,
                      at->slack + share * move.slack, at->loss + share * move.loss};
        sum += at->weight * at->slack + at->room * at->loss;
    }
    return sum / 2 / (double)solver->n_rows;
}

double *fc_find_hyperplane(const FcMatrix *training, const double *centres, double cost)
{
    size_t n_rows = training->n_rows, n = training->n_columns + 1;
    g_autofree double *rows = g_new0(double, (n_rows + BATCH) * n), *plane_move = g_new(double, n),
                      *system = g_new(double, n *n);
    g_autofree Point *points = g_new(Point, n_rows), *moves = g_new(Point, n_rows);
    Solver solver = {n_rows, n, rows, points, moves, g_new0(double, n), plane_move, system};

    for (size_t row = 0; row < n_rows; row++) {
        double sign = rows[row * n + n - 1] = training->labels[row] ? 1 : -1;
        for (size_t i = 0; i + 1 < n; i++)
            rows[row * n + i] = sign * ((double)fc_matrix_row(training, row)[i] - centres[i]);
        points[row] = (Point){cost / 2, cost / 2, 1, 2};
    }
    double gap = cost, share = 0.5;
    for (int step = 0; step < MAX_STEPS && gap > 1e-9 * cost; step++) {
        double aim =
            gap * CLAMP((1 - share) * (1 - share), 0.05, 0.5); /* bolder after a long step */
        form_system(&solver, aim);
        solve_system(system, plane_move, n);
        share = find_moves(&solver, aim);
        gap = take_step(&solver, share);
    }
    solver.plane[n - 1] -= dot(solver.plane, centres, n - 1);
    return solver.plane;
}
