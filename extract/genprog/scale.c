#include "extract/genprog/scale.h"

#include <math.h>

enum { MAX_TRIES = 1000 };

#define LOGGED_PRECISION 0.01

static int count_members_at(const FcLog *log, double fitness)
{
    int n = 0;
    for (size_t i = 0; i < log->members->len; i++)
        n += fc_log_fitness(log, i) == fitness;
    return n;
}

/* The original should score `nominal`, one for each passing test that is run. Its own line can be
 * a fluke, even 0, so that is believed only if the population bears it out. */
static double find_original(const FcLog *log, double nominal)
{
    for (size_t i = 0; i < log->members->len; i++) {
        double logged = fc_log_fitness(log, i);
        if (fc_log_is_original(log, i))
            return logged > 0 && count_members_at(log, logged) > count_members_at(log, nominal)
                       ? logged
                       : nominal;
    }
    return nominal;
}

FcFitnessScale fc_fitness_scale(const FcLog *log)
{
    double passing = fc_settings_number(log->settings, "--pos-tests", NAN);
    double sample = fc_settings_number(log->settings, "--sample", 1);
    double headroom = passing * fc_settings_number(log->settings, "--negative-test-weight", 2);

    if (headroom <= 0 || fc_settings_flag(log->settings, "--single-fitness"))
        headroom = NAN;
    return (FcFitnessScale){find_original(log, fmax(floor(passing * fmin(sample, 1)), 1)), headroom,
                            passing + headroom, passing,
                            fc_settings_number(log->settings, "--neg-tests", NAN)};
}

/* Under --sample, a variant that passes its sample runs the other tests too, and can pass the
 * headroom without being a repair. It is then scored against a repair's whole fitness. */
double fc_fitness_gain(const FcFitnessScale *scale, double fitness)
{
    double gain = (fitness - scale->original) / scale->headroom;
    return gain >= 1 ? fmin(fitness / scale->repair, 1) : gain;
}

/* What the failing tests do not account for must be a whole number of passing ones. If no such
 * split is found, as with a fitness of the user's own, only the excess over the passing tests
 * counts. */
double fc_fitness_fixed_tests(const FcFitnessScale *scale, double fitness)
{
    double worth = scale->headroom / scale->n_failing;
    double least = fmax(ceil((fitness - scale->n_passing - LOGGED_PRECISION) / worth), 0);

    for (int more = 0; more < MAX_TRIES && least + more <= scale->n_failing; more++) {
        double kept = fitness - (least + more) * worth;
        if (kept > -LOGGED_PRECISION && fabs(kept - round(kept)) < LOGGED_PRECISION)
            return least + more;
    }
    return fmin(least, scale->n_failing);
}
