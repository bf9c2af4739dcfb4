#include "cli/report/changes.h"

#include "cli/report/text.h"

#include <math.h>

enum { N_SHOWN = 3, CELL_WIDTH = 13, BAR_WIDTH = 16, MAX_NAME_WIDTH = 28 };

#define GREEN "\033[32m"
#define RED "\033[31m"
#define CYAN "\033[36m"
#define BOLD "\033[1m"

typedef struct {
    GString *out;
    bool has_colour;
    int name_width;
    double largest; /* change in size */
} Page;

/* The last is the size, which the bar draws. */
static const char *const *shown_for(const FcRecord *change)
{
    static const char *const c[N_SHOWN] = {"complexity", "nesting", "statements"};
    static const char *const ansible[N_SHOWN] = {"num_tasks", "edgesCount", "lines_code"};

    return g_str_equal(g_array_index(change->features, FcValue, 0).name, "S1") ? c : ansible;
}

static double side_of(const FcRecord *change, const char *side, const char *feature)
{
    const cJSON *values = fc_json_member(change->fields, side);
    return cJSON_IsObject(values) ? fc_json_number(values, feature) : 0;
}

static double growth_of(const FcRecord *change, const char *feature)
{
    return side_of(change, "after", feature) - side_of(change, "before", feature);
}

static void paint(const Page *page, const char *colour, const char *text, int width)
{
    g_autofree char *safe = fc_text_printable(text);
    int padding = MAX(abs(width) - (int)g_utf8_strlen(safe, -1), 0);
    bool is_painted = page->has_colour && colour;

    g_string_append_printf(page->out, "%*s%s%s%s%*s", width > 0 ? padding : 0, "",
                           is_painted ? colour : "", safe, is_painted ? "\033[0m" : "",
                           width < 0 ? padding : 0, "");
}

static char *label_of(const FcRecord *change)
{
    const char *function = fc_json_text(change->fields, "function");
    const char *origin = fc_json_text(change->fields, "previous_function");

    if (!origin && g_str_equal(fc_json_text(change->fields, "change"), "renamed"))
        origin = fc_json_text(change->fields, "previous_file");
    return g_strconcat(function ? function : fc_json_text(change->fields, "file"),
                       origin ? " ← " : NULL, origin, NULL);
}

static char *number_text(double number)
{
    return isnan(number) ? g_strdup("?") : fc_text_of_number(number);
}

static void show_cell(const Page *page, const FcRecord *change, const char *feature)
{
    bool has_before = cJSON_IsObject(fc_json_member(change->fields, "before"));
    bool has_after = cJSON_IsObject(fc_json_member(change->fields, "after"));
    g_autofree char *before = number_text(side_of(change, "before", feature));
    g_autofree char *after = number_text(side_of(change, "after", feature));
    bool shows_both = has_before && has_after && !g_str_equal(before, after);
    g_autofree char *text =
        shows_both ? g_strconcat(before, " → ", after, NULL) : g_strdup(has_after ? after : before);

    paint(page, shows_both ? BOLD : NULL, text, CELL_WIDTH);
}

/* For a row whose columns show no difference. */
static void show_other_changes(const Page *page, const FcRecord *change)
{
    for (size_t i = 0, n = 0; i < change->features->len && n < N_SHOWN; i++) {
        FcValue difference = g_array_index(change->features, FcValue, i);
        if (difference.value != 0 && !isnan(difference.value))
            g_string_append_printf(page->out, "%s %s %+g", n++ > 0 ? "," : "", difference.name,
                                   difference.value);
    }
}

static void show_change(const Page *page, const FcRecord *change)
{
    const char *word = fc_json_text(change->fields, "change"), *const *shown = shown_for(change);
    bool is_modified = g_str_equal(word, "modified");
    const char *colour = is_modified                    ? NULL
                         : g_str_equal(word, "added")   ? GREEN
                         : g_str_equal(word, "removed") ? RED
                                                        : CYAN;
    g_autofree char *label = label_of(change);
    double growth = growth_of(change, shown[N_SHOWN - 1]);

    g_string_append(page->out, "  ");
    paint(page, colour, word, -(int)strlen("modified "));
    paint(page, NULL, label, -page->name_width);
    for (size_t i = 0; i < N_SHOWN; i++)
        show_cell(page, change, shown[i]);
    if (growth != 0 && !isnan(growth)) {
        g_autofree char *bar =
            g_strnfill((size_t)ceil(fabs(growth) * fmin((double)BAR_WIDTH / page->largest, 1)),
                       growth > 0 ? '+' : '-');
        g_string_append_c(page->out, ' ');
        paint(page, growth > 0 ? GREEN : RED, bar, 0);
    } else if (is_modified && growth_of(change, shown[0]) == 0 &&
               growth_of(change, shown[1]) == 0) {
        show_other_changes(page, change);
    }
    g_string_append_c(page->out, '\n');
}

static void show_totals(GString *out, const GPtrArray *changes)
{
    static const char *const words[] = {"modified", "added", "removed", "renamed"};
    const char *gap = "";

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        size_t n = 0;
        for (size_t k = 0; k < changes->len; k++)
            n += g_str_equal(fc_json_text(((const FcRecord *)changes->pdata[k])->fields, "change"),
                             words[i]);
        if (n > 0) {
            g_string_append_printf(out, "%s%zu %s", gap, n, words[i]);
            gap = ", ";
        }
    }
    g_string_append(out, changes->len > 0 ? "\n" : "no feature has changed\n");
}

void fc_show_changes(GString *out, const GPtrArray *changes, bool has_colour)
{
    Page page = {out, has_colour, 0, 1};
    const char *const *shown = NULL, *file = NULL;

    for (size_t i = 0; i < changes->len; i++) {
        g_autofree char *label = label_of(changes->pdata[i]);
        page.name_width = MAX(page.name_width, MIN((int)g_utf8_strlen(label, -1), MAX_NAME_WIDTH));
        page.largest =
            fmax(page.largest,
                 fabs(growth_of(changes->pdata[i], shown_for(changes->pdata[i])[N_SHOWN - 1])));
    }
    for (size_t i = 0; i < changes->len; i++) {
        const FcRecord *change = changes->pdata[i];
        if (shown != shown_for(change)) {
            shown = shown_for(change);
            paint(&page, NULL, "", page.name_width + (int)strlen("  modified "));
            for (size_t k = 0; k < N_SHOWN; k++)
                paint(&page, NULL, shown[k], CELL_WIDTH);
            g_string_append_c(out, '\n');
        }
        if (fc_json_text(change->fields, "function") &&
            g_strcmp0(file, fc_json_text(change->fields, "file")) != 0) {
            paint(&page, BOLD, file = fc_json_text(change->fields, "file"), 0);
            g_string_append_c(out, '\n');
        }
        show_change(&page, change);
    }
    show_totals(out, changes);
}
