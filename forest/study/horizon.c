#include "forest/study/horizon.h"

#include "corpus/features.h"
#include "corpus/number.h"

#include <math.h>

FcPace fc_pace_of(const FcTable *table)
{
    return (FcPace){
        .generations = fc_table_field(table, "generation"),
        .log_generations_left = fc_table_feature(table, fc_features[FC_LOG_GENERATIONS_LEFT].name),
        .variants = fc_table_field(table, "trials_variants_so_far"),
        .variants_logged = fc_table_field(table, "trials_variants_logged"),
        .seconds = fc_table_field(table, "seconds"),
    };
}

/* A table holds the logarithm to six places, which would turn 9 into 8.999999. */
static double four_digits(double number)
{
    double unit = pow(10, fmin(floor(log10(fmax(number, 1))) - 3, 0));
    return round(number / unit) / (1 / unit);
}

double fc_generations_left(const FcPace *pace, size_t row)
{
    return four_digits(expm1(fc_column_number(pace->log_generations_left, row)));
}

FcHorizon fc_horizon_at(const FcPace *pace, size_t row, FcTimeLimit limit)
{
    double tried = fc_column_number(pace->variants, row);
    double logged = fmax(fc_column_number(pace->variants_logged, row), tried);
    double per_generation = tried / (fc_column_number(pace->generations, row) + 1);
    double elapsed = isnan(limit.elapsed) ? fc_column_number(pace->seconds, row) : limit.elapsed;
    FcHorizon horizon = {
        .generations = fc_generations_left(pace, row),
        .seconds = limit.budget < elapsed ? 0 : limit.budget - elapsed,
    };
    /* Those of the unfinished generation count too, since the forecast has not seen them. */
    double variants = logged - tried + horizon.seconds * logged / elapsed;
    double affordable = horizon.seconds == 0 ? 0 : variants / per_generation;

    horizon.is_cut_short = affordable < fmin(horizon.generations, INFINITY);
    if (horizon.is_cut_short)
        horizon.generations = four_digits(affordable);
    horizon.variants = round(horizon.generations * per_generation);
    horizon.seconds = ceil(horizon.seconds);
    return horizon;
}

char *fc_duration_words(double seconds)
{
    double whole = round(seconds), minutes = floor(whole / 60);

    if (minutes == 0)
        return g_strdup_printf("%.0fs", whole);
    if (minutes < 60)
        return g_strdup_printf("%.0fm %02.0fs", minutes, fmod(whole, 60));
    return g_strdup_printf("%.0fh %02.0fm", floor(minutes / 60), fmod(minutes, 60));
}

char *fc_horizon_words(FcHorizon horizon)
{
    if (!horizon.is_cut_short && isnan(horizon.generations))
        return NULL;
    GString *words = g_string_append(g_string_sized_new(100), "in the ");

    if (horizon.is_cut_short) {
        g_autofree char *time = fc_duration_words(horizon.seconds);
        g_string_append_printf(words, "%s left of the budget", time);
    } else {
        fc_number_append(words, round(10 * horizon.generations) / 10);
        g_string_append(words, horizon.generations == 1 ? " generation left" : " generations left");
    }
    if (horizon.variants > 0) {
        fc_number_append(g_string_append(words, " (about "), horizon.variants);
        g_string_append(words, " variants)");
    }
    return g_string_free(words, false);
}
