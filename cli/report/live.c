#include "cli/report/live.h"

#include "cli/report/head_start.h"
#include "cli/report/run.h"
#include "cli/report/text.h"
#include "forest/study/forecast.h"

#include <math.h>

enum { RUN, GENERATION, BEST, CHANCE, TREND, VERDICT, N_CELLS };
enum { MIN_NAME_WIDTH = 8, GAP = 2 };

typedef struct {
    char *cells[N_CELLS];
} Row;

static void clear_row(void *data)
{
    for (size_t i = 0; i < N_CELLS; i++)
        g_free(((Row *)data)->cells[i]);
}

static char *out_of(const cJSON *fields, const char *part_name, const char *whole_name)
{
    double part = fc_json_number(fields, part_name), whole = fc_json_number(fields, whole_name);

    if (isnan(part))
        return g_strdup("-");
    return isnan(whole) ? g_strdup_printf("%g", part) : g_strdup_printf("%g of %g", part, whole);
}

/* Each step of the bars doubles the chance, from the highest down. */
static char *draw_trend(const cJSON *fields)
{
    static const char *const bars[] = {"█", "▇", "▆", "▅", "▄", "▃", "▂", "▁"};
    const cJSON *history = fc_json_member(fields, "history"), *chance = NULL;
    const char *trend = fc_json_text(fields, "trend");
    GString *text = g_string_new(NULL);
    double highest = 0;

    if (!trend)
        return g_string_free(g_string_append_c(text, '-'), false);
    cJSON_ArrayForEach (chance, history)
        highest = fmax(highest, chance->valuedouble);
    cJSON_ArrayForEach (chance, history)
        g_string_append(text, bars[(int)fmin(round(log2(highest / chance->valuedouble)), 7)]);
    g_string_append_printf(text, " %s", trend);
    return g_string_free(text, false);
}

static Row describe(const FcRecord *forecast)
{
    const cJSON *fields = forecast->fields;
    bool is_live = g_strcmp0(fc_json_text(fields, "status"), "incomplete") == 0;
    double probability = fc_json_number(fields, "probability");

    return (Row){{
        [RUN] = fc_is_run_forecast(forecast) ? fc_text_of_field(fc_json_member(fields, "id"))
                                             : g_strdup("any seed"),
        [GENERATION] = out_of(fields, "last_generation", "generations"),
        [BEST] = out_of(fields, "best_fitness", "repair_fitness"),
        [CHANCE] = is_live && !isnan(probability) ? fc_text_of_chance(probability) : g_strdup("-"),
        [TREND] = draw_trend(fields),
        [VERDICT] = fc_text_of_field(fc_json_member(fields, "verdict")),
    }};
}

void fc_show_change(GString *out, const FcRecord *forecast, int width)
{
    Row row = describe(forecast);
    const char *trend = fc_json_text(forecast->fields, "trend");

    g_string_append_printf(out, "%s: %s", row.cells[RUN], row.cells[VERDICT]);
    if (!g_str_equal(row.cells[GENERATION], "-"))
        g_string_append_printf(out, ", generation %s, best fitness %s", row.cells[GENERATION],
                               row.cells[BEST]);
    if (!g_str_equal(row.cells[CHANCE], "-"))
        g_string_append_printf(out, ", chance %s%s%s", row.cells[CHANCE], trend ? " and " : "",
                               trend ? trend : "");
    if (g_str_equal(row.cells[VERDICT], "repaired") && fc_is_run_forecast(forecast))
        g_string_append(out, " (passing the tests does not make it correct)");
    g_string_append_c(out, '\n');
    fc_show_head_start(out, fc_json_member(forecast->fields, "head_start"), width);
    clear_row(&row);
}

/* The end of a path says most, so a long one loses its start. */
static void append_cell(GString *line, const char *text, glong width)
{
    glong length = g_utf8_strlen(text, -1);

    if (length > width)
        g_string_append_printf(line, "…%s", g_utf8_offset_to_pointer(text, length - width + 1));
    else
        g_string_append(line, text);
    g_string_append_printf(line, "%*s", (int)MAX(width - length, 0) + GAP, "");
}

static void append_rows(GString *out, const GArray *rows, int width)
{
    glong widths[N_CELLS] = {0}, rest = 0;

    for (size_t cell = 0; cell < N_CELLS; cell++) {
        for (size_t i = 0; i < rows->len; i++)
            widths[cell] =
                MAX(widths[cell], g_utf8_strlen(g_array_index(rows, Row, i).cells[cell], -1));
        rest += cell == RUN ? 0 : widths[cell] + GAP;
    }
    bool shows_trend = rest + MIN_NAME_WIDTH <= width;
    rest -= shows_trend ? 0 : widths[TREND] + GAP;
    widths[RUN] = MIN(widths[RUN], MAX(width - rest, MIN_NAME_WIDTH));

    for (size_t i = 0; i < rows->len; i++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t cell = 0; cell < N_CELLS; cell++)
            if (cell != TREND || shows_trend)
                append_cell(line, g_array_index(rows, Row, i).cells[cell], widths[cell]);
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    }
}

/* A bug's forecast comes last. Without one, a live run says more than a failed one. */
static const FcRecord *most_telling(const GPtrArray *forecasts)
{
    for (size_t i = forecasts->len; i-- > 0;) {
        const FcRecord *forecast = forecasts->pdata[i];
        const char *status = fc_json_text(forecast->fields, "status");
        if (!fc_is_run_forecast(forecast) || g_strcmp0(status, "incomplete") == 0 ||
            g_strcmp0(status, "repaired") == 0)
            return forecast;
    }
    return forecasts->pdata[forecasts->len - 1];
}

void fc_show_live(GString *out, const GPtrArray *forecasts, int width, int max_rows)
{
    static const char *const headings[N_CELLS] = {"run",    "generation", "best fitness",
                                                  "chance", "trend",      "verdict"};
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    guint n_hidden = forecasts->len - MIN(forecasts->len, (guint)max_rows);
    Row row;

    g_array_set_clear_func(rows, clear_row);
    for (size_t cell = 0; cell < N_CELLS; cell++)
        row.cells[cell] = g_strdup(headings[cell]);
    g_array_append_val(rows, row);
    for (size_t i = n_hidden; i < forecasts->len; i++) {
        row = describe(forecasts->pdata[i]);
        g_array_append_val(rows, row);
    }
    append_rows(out, rows, width);
    if (n_hidden > 0)
        g_string_append_printf(out, "and %u more, which do not fit\n", n_hidden);
    g_string_append_c(out, '\n');
    fc_show_forecast(out, most_telling(forecasts), width);
}
