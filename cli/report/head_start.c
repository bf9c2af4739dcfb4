#include "cli/report/head_start.h"

#include "cli/report/text.h"

#include <math.h>

enum { MAX_PLACES = 4 };

static void append_place(GString *text, const cJSON *item, const char *file, const char *line)
{
    g_string_append(text, fc_json_text(item, file) ? fc_json_text(item, file) : "?");
    if (!isnan(fc_json_number(item, line)))
        g_string_append_printf(text, ":%.0f", fc_json_number(item, line));
}

static void show_function(GString *out, const cJSON *function, int width)
{
    g_autoptr(GString) text = g_string_new(NULL);
    double n = fc_json_number(function, "suspicious_statements");

    append_place(text, function, "file", "line");
    g_string_append_printf(text, " in %s (%.0f statement%s)", fc_json_text(function, "function"), n,
                           fc_plural(n));
    fc_text_append_wrapped(out, text->str, 4, width);
}

static void show_place(GString *out, const cJSON *place, int width)
{
    char kind = fc_json_text(place, "edit")[0];
    g_autoptr(GString) text = g_string_new(NULL);

    append_place(text, place, "file", "line");
    g_string_append_printf(text, " in %s: ", fc_json_text(place, "function"));
    if (fc_json_text(place, "donor_function")) {
        g_string_append(text, kind == 'a'   ? "add after it a copy of "
                              : kind == 's' ? "swap it with "
                                            : "replace it with ");
        append_place(text, place, "donor_file", "donor_line");
    } else {
        g_string_append(text, kind == 'd' ? "delete it" : "change an expression");
    }
    fc_text_append_wrapped(out, text->str, 6, width);
}

static void show_variant(GString *out, const cJSON *variant, int width)
{
    const cJSON *places = fc_json_member(variant, "places");
    g_autofree char *text =
        g_strdup_printf("%s gets %.0f%% of the way to a repair", fc_json_text(variant, "edit"),
                        100 * fc_json_number(variant, "gain"));
    int n_places = cJSON_GetArraySize(places);

    fc_text_append_wrapped(out, text, 4, width);
    for (int i = 0; i < MIN(n_places, MAX_PLACES); i++)
        show_place(out, cJSON_GetArrayItem(places, i), width);
    if (n_places > MAX_PLACES)
        g_string_append_printf(out, "      and %d more\n", n_places - MAX_PLACES);
}

void fc_show_head_start(GString *out, const cJSON *head_start, int width)
{
    const cJSON *functions = fc_json_member(head_start, "functions");
    const cJSON *variants = fc_json_member(head_start, "edits"), *item = NULL;

    if (!head_start)
        return;
    if (cJSON_GetArraySize(functions) > 0)
        g_string_append(out, "  The most suspicious functions:\n");
    cJSON_ArrayForEach (item, functions)
        show_function(out, item, width);
    g_string_append(out, cJSON_GetArraySize(variants) > 0 ? "  The best partial edits:\n"
                                                          : "  No edit has beaten the original.\n");
    cJSON_ArrayForEach (item, variants)
        show_variant(out, item, width);
}
