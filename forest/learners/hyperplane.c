#include "forest/learners/hyperplane.h"

#include "forest/learners/equations.h"

#include <math.h>

enum { MAX_STEPS = 200 };

/* A row's variables. margin + loss - 1 = slack and weight + room = cost, and at the solution
 * weight * slack = room * loss = 0. All four stay above 0 on the way. */
typedef struct {
    double weight, room, slack, loss;
} Point;

typedef struct {
    size_t n_rows, n; /* `n` counts the intercept */
    double *rows;     /* centred, with a 1 last, and negated for label 0 */
    Point *points, *moves;
    double *plane, *plane_move;
} Solver;

/* Newton's step moves a row's weight by ease * (pull - the change in its margin). */
static double ease_of(Point point)
{
    return 1 / (point.loss / point.room + point.slack / point.weight);
}

static double pull_of(const Solver *solver, size_t row, double aim)
{
    Point point = solver->points[row];
    return 1 - fc_dot(solver->rows + row * solver->n, solver->plane, solver->n) +
           aim / point.weight - aim / point.room;
}

/* `aim` is what the products should become. */
static void find_plane_move(const Solver *solver, double aim)
{
    size_t n = solver->n;
    g_autofree double *matrix = g_new(double, n *n), *eases = g_new(double, solver->n_rows);

    for (size_t i = 0; i < n; i++)
        solver->plane_move[i] = i + 1 < n ? -solver->plane[i] : 0;
    for (size_t row = 0; row < solver->n_rows; row++) {
        eases[row] = ease_of(solver->points[row]);
        double force = solver->points[row].weight + eases[row] * pull_of(solver, row, aim);
        for (size_t i = 0; i < n; i++)
            solver->plane_move[i] += force * solver->rows[row * n + i];
    }
    fc_sum_products(matrix, solver->rows, eases, solver->n_rows, n);
    for (size_t i = 0; i + 1 < n; i++)
        matrix[i * n + i]++;
    fc_solve_equations(matrix, solver->plane_move, n);
}

/* Returns the share of them that keeps every variable above 0. */
static double find_moves(const Solver *solver, double aim)
{
    double steepest = 0;

    for (size_t row = 0; row < solver->n_rows; row++) {
        Point at = solver->points[row];
        double weight =
            ease_of(at) * (pull_of(solver, row, aim) -
                           fc_dot(solver->rows + row * solver->n, solver->plane_move, solver->n));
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
    g_autofree double *rows = g_new(double, n_rows *n), *plane_move = g_new(double, n);
    g_autofree Point *points = g_new(Point, n_rows), *moves = g_new(Point, n_rows);
    Solver solver = {n_rows, n, rows, points, moves, g_new0(double, n), plane_move};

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
        find_plane_move(&solver, aim);
        share = find_moves(&solver, aim);
        gap = take_step(&solver, share);
    }
    solver.plane[n - 1] -= fc_dot(solver.plane, centres, n - 1);
    return solver.plane;
}
