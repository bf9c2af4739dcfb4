#include "cli/report/run.h"

#include "cli/report/head_start.h"
#include "cli/report/text.h"
#include "corpus/features.h"

#include <math.h>

enum { MAIN_REASONS = 3 };

static void append_heading(GString *out, const cJSON *fields, const char *last_word)
{
    g_autofree char *id = fc_text_of_field(fc_json_member(fields, "id"));
    g_string_append_printf(out, "%s: %s\n", id, last_word);
}

/* Features `first` up to `end`, as a paragraph of name=value. */
static void append_features(GString *out, const FcRecord *record, FcFeatureId first,
                            FcFeatureId end, int width)
{
    g_autoptr(GString) pairs = g_string_new(NULL);

    for (size_t i = first; i < end; i++) {
        const FcValue *feature = &g_array_index(record->features, FcValue, i);
        g_autofree char *value = fc_text_of_number(feature->value);
        g_string_append_printf(pairs, "%s%s=%s", i > first ? " " : "", feature->name, value);
    }
    fc_text_append_wrapped(out, pairs->str, 2, width);
}

static void append_mutated(GString *out, const cJSON *functions, int width)
{
    g_autoptr(GString) text = g_string_new("Mutated functions, with their statements:");
    const cJSON *function = NULL;

    cJSON_ArrayForEach (function, functions)
        g_string_append_printf(text, " %s (%g)%s", fc_json_text(function, "function"),
                               fc_json_number(function, "statements"), function->next ? "," : "");
    fc_text_append_wrapped(out, text->str, 2, width);
}

void fc_show_run(GString *out, const FcRecord *record, int width)
{
    static const FcFeatureId starts[] = {FC_IP1, FC_L1, FC_E1, FC_S1, FC_BEST_GAIN, FC_N_FEATURES};
    const cJSON *functions = fc_json_member(record->fields, "mutated_functions");
    double generation = fc_json_number(record->fields, "generation");

    append_heading(out, record->fields, fc_json_text(record->fields, "status"));
    for (size_t i = 0; i + 1 < G_N_ELEMENTS(starts); i++) {
        if (starts[i] == FC_BEST_GAIN && functions)
            append_mutated(out, functions, width);
        if (starts[i] == FC_BEST_GAIN && isnan(generation))
            break;
        if (starts[i] == FC_BEST_GAIN)
            g_string_append_printf(out, "  The search after generation %g:\n", generation);
        append_features(out, record, starts[i], starts[i + 1], width);
    }
}

/* Two significant digits, since the cutoff is among the small chances. */
char *fc_text_of_chance(double probability)
{
    if (probability < 0.0001)
        return g_strdup(probability > 0 ? "under 0.01%" : "0%");
    return g_strdup_printf("%.*f%%", (probability < 0.0995) + (probability < 0.00995),
                           100 * probability);
}

static void append_percent(GString *text, double probability)
{
    g_autofree char *chance = fc_text_of_chance(probability);
    g_string_append(text, chance);
}

static void append_moment(GString *text, double generation)
{
    if (generation == 0)
        g_string_append(text, " After the initial population, the");
    else if (generation > 0)
        g_string_append_printf(text, " After generation %g, the", generation);
    else
        g_string_append(text, " The");
}

static const char *meaning_of(const char *verdict)
{
    static const char *const meanings[][2] = {
        {"delegate", "Keep the search running."},
        {"hand-over", "Give the bug to a developer."},
        {"wait", "It is too early for a forecast, which needs the whole initial population."},
        {"repaired", "A variant passes every test, which does not make it correct."},
        {"not-repaired", "The search ended without a repair."},
        {"aborted", "GenProg stopped with an error."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (g_strcmp0(verdict, meanings[i][0]) == 0)
            return meanings[i][1];
    return "The model cannot judge this run.";
}

static void append_cutoff(GString *text, const cJSON *fields)
{
    double max_loss = fc_json_number(fields, "max_loss");

    g_string_append(text, " Hand-over starts below ");
    append_percent(text, fc_json_number(fields, "cutoff"));
    if (!isnan(max_loss))
        g_string_append_printf(text, ", to keep %g%% of the repairs still to come",
                               100 - 100 * max_loss);
    g_string_append_c(text, '.');
}

static void append_chance(GString *text, const cJSON *fields)
{
    const char *first_verdict = fc_json_text(fields, "first_verdict");
    bool is_bug = g_str_equal(fc_json_text(fields, "scope"), "bug");
    bool is_live = g_str_equal(fc_json_text(fields, "status"), "incomplete");

    append_moment(text, fc_json_number(fields, "generation"));
    g_string_append_printf(text, " %s of a repair%s %s %s ", is_live ? "chance" : "first forecast",
                           is_bug ? " by any seed" : "", fc_json_text(fields, "horizon"),
                           is_live ? "is" : "was");
    append_percent(text, fc_json_number(fields, "probability"));
    if (first_verdict)
        g_string_append_printf(text, " (%s)", first_verdict);
    g_string_append_c(text, '.');
    if (is_live && !is_bug)
        append_cutoff(text, fields);
}

/* The sentence above has said how many generations are spent, so that is not a main reason. */
static void append_reasons(GString *out, const cJSON *reasons, bool shows_all)
{
    const cJSON *reason = NULL;
    int n_shown = 0;

    cJSON_ArrayForEach (reason, reasons) {
        g_autofree char *words = fc_text_of_field(fc_json_member(reason, "text"));
        bool is_moment =
            g_str_equal(fc_json_text(reason, "feature"), fc_features[FC_LOG_GENERATIONS_DONE].name);
        if (shows_all || (!is_moment && n_shown++ < MAIN_REASONS))
            g_string_append_printf(out, "    %-7s  %s\n",
                                   fc_json_number(reason, "effect") > 0 ? "for" : "against", words);
    }
}

static void show_forecast(GString *out, const cJSON *fields, bool shows_all, int width)
{
    const char *verdict = fc_json_text(fields, "verdict");
    g_autoptr(GString) heading = g_string_new(verdict ? verdict : "no forecast");
    g_autoptr(GString) text = g_string_new(meaning_of(verdict));

    if (fc_json_number(fields, "seeds") > 1)
        g_string_append_printf(heading, " (the bug, over %g seeds)",
                               fc_json_number(fields, "seeds"));
    append_heading(out, fields, heading->str);
    bool is_spent = fc_json_number(fields, "seconds_left") == 0;
    if (is_spent)
        g_string_append(text, " The budget is spent.");
    else if (!isnan(fc_json_number(fields, "probability")))
        append_chance(text, fields);
    else if (cJSON_IsTrue(fc_json_member(fields, "early_repair")))
        g_string_append(text, " It came inside the initial population, before any forecast.");
    if (fc_json_text(fields, "unfamiliar"))
        g_string_append_printf(text,
                               " Trust this less, since the run is unlike those that the "
                               "model learned from: %s.",
                               fc_json_text(fields, "unfamiliar"));
    fc_text_append_wrapped(out, text->str, 2, width);
    if (!is_spent)
        append_reasons(out, fc_json_member(fields, "reasons"), shows_all);
    fc_show_head_start(out, fc_json_member(fields, "head_start"), width);
}

void fc_show_forecast(GString *out, const FcRecord *record, int width)
{
    show_forecast(out, record->fields, false, width);
}

void fc_show_explained_forecast(GString *out, const FcRecord *record, int width)
{
    show_forecast(out, record->fields, true, width);
}
