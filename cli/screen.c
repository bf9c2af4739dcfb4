#include "cli/screen.h"

#include "cli/report/live.h"
#include "cli/report/run.h"
#include "cli/report/text.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_HEIGHT = 24, LINES_FOR_WORDS = 14, MIN_ROWS = 3 };

struct FcScreen {
    FcOutput *output;
    bool is_live;
    GString *drawn;     /* the live view, as it stands on the terminal */
    GHashTable *states; /* id -> what was last said of it */
    GHashTable *told;   /* the messages given so far */
};

FcScreen *fc_screen_new(FcOutput *output)
{
    FcScreen screen = {
        .output = output,
        .is_live = output->format == FC_FORMAT_TABLE &&
                   isatty(fileno(output->destination->stream)) &&
                   g_strcmp0(g_getenv("TERM"), "dumb") != 0,
        .drawn = g_string_new(NULL),
        .states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    output->withholds_diagnostics = true;
    output->is_uniform = true;
    return g_memdup2(&screen, sizeof screen);
}

void fc_screen_free(FcScreen *screen)
{
    g_hash_table_unref(screen->told);
    g_hash_table_unref(screen->states);
    g_string_free(screen->drawn, true);
    g_free(screen);
}

static struct winsize size_of(const FcScreen *screen)
{
    struct winsize size = {0};
    ioctl(fileno(screen->output->destination->stream), TIOCGWINSZ, &size);
    return size;
}

/* A terminal that has become narrower has folded the long lines. */
static void append_erasure(GString *out, const FcScreen *screen)
{
    glong columns = size_of(screen).ws_col, n_lines = 0;
    FcLines lines = {.rest = fc_span_of(screen->drawn)};

    for (FcSpan line; fc_lines_next(&lines, &line);) {
        glong length = g_utf8_strlen(line.start, (gssize)fc_span_length(line));
        n_lines += columns > 0 && length > columns ? (length + columns - 1) / columns : 1;
    }
    if (n_lines > 0)
        g_string_append_printf(out, "\r\033[%ldA\033[J", n_lines);
}

static void draw(FcScreen *screen, const char *view)
{
    g_autoptr(GString) out = g_string_new(NULL);

    if (g_str_equal(view, screen->drawn->str))
        return;
    append_erasure(out, screen);
    fc_destination_write(screen->output->destination, g_string_append(out, view));
    fflush(screen->output->destination->stream);
    g_string_assign(screen->drawn, view);
}

void fc_screen_clear(FcScreen *screen)
{
    draw(screen, "");
}

void fc_screen_keep(FcScreen *screen)
{
    g_string_truncate(screen->drawn, 0);
}

static void tell_news(FcScreen *screen, const FcDiagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->len; i++) {
        char *text = fc_diagnostic_text(&g_array_index(diagnostics, FcDiagnostic, i));
        if (g_hash_table_add(screen->told, text)) {
            fc_screen_clear(screen);
            fc_console_note(screen->output->console, "%s", text);
        }
    }
}

/* Under a budget the chance creeps down with the clock, so it counts only as a person reads it. */
static bool is_change(FcScreen *screen, const cJSON *fields)
{
    g_autofree char *chance = fc_text_of_chance(fc_json_number(fields, "probability"));
    g_autofree char *verdict = fc_text_of_field(fc_json_member(fields, "verdict"));
    char *state =
        g_strdup_printf("%s %s %g %g %g", verdict, chance, fc_json_number(fields, "generation"),
                        fc_json_number(fields, "best_fitness"), fc_json_number(fields, "seeds"));
    bool is_new =
        g_strcmp0(state, g_hash_table_lookup(screen->states, fc_json_text(fields, "id"))) != 0;

    g_hash_table_insert(screen->states, g_strdup(fc_json_text(fields, "id")), state);
    return is_new;
}

void fc_screen_show(FcScreen *screen, const GPtrArray *forecasts)
{
    FcSink sink = fc_output_sink(screen->output);
    FILE *stream = screen->output->destination->stream;

    for (size_t i = 0; i < forecasts->len; i++) {
        const FcRecord *forecast = forecasts->pdata[i];
        tell_news(screen, forecast->diagnostics);
        if (!screen->is_live && is_change(screen, forecast->fields))
            sink.record(sink.data, forecast);
    }
    if (screen->is_live && forecasts->len > 0) {
        g_autoptr(GString) view = g_string_new(NULL);
        int height = size_of(screen).ws_row > 0 ? size_of(screen).ws_row : USUAL_HEIGHT;

        fc_show_live(view, forecasts, fc_text_width(fileno(stream)),
                     MAX(height - LINES_FOR_WORDS, MIN_ROWS));
        draw(screen, view->str);
        screen->output->n_records++;
    }
    fflush(stream);
}
