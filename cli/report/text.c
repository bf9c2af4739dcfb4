#include "cli/report/text.h"

#include <math.h>
#include <sys/ioctl.h>

enum { MIN_WIDTH = 40, MAX_WIDTH = 100 };

/* The embeddings, overrides and isolates, which reorder what follows them. */
static bool changes_direction(gunichar character)
{
    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

char *fc_text_printable(const char *text)
{
    g_autofree char *valid = fc_valid_text(text);
    GString *safe = g_string_new(NULL);

    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        if (g_unichar_iscntrl(character))
            g_string_append_printf(safe, "\\x%02x", character);
        else if (changes_direction(character))
            g_string_append_printf(safe, "\\u%04x", character);
        else
            g_string_append_unichar(safe, character);
    }
    return g_string_free(safe, false);
}

void fc_text_make_lines_printable(GString *text)
{
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);

    g_string_truncate(text, 0);
    for (char **line = lines; *line; line++) {
        g_autofree char *safe = fc_text_printable(*line);
        g_string_append(g_string_append(text, safe), line[1] ? "\n" : "");
    }
}

char *fc_text_of_number(double number)
{
    if (isnan(number))
        return g_strdup("-");
    return g_strdup_printf("%.*f", number == floor(number) ? 0 : 3, number);
}

char *fc_text_of_field(const cJSON *field)
{
    if (cJSON_IsString(field))
        return fc_text_printable(field->valuestring);
    if (cJSON_IsBool(field))
        return g_strdup(cJSON_IsTrue(field) ? "yes" : "no");
    return fc_text_of_number(cJSON_IsNumber(field) ? field->valuedouble : NAN);
}

const char *fc_plural(double count)
{
    return count == 1 ? "" : "s";
}

void fc_text_append_wrapped(GString *out, const char *text, int indent, int width)
{
    g_autofree char *safe = fc_text_printable(text);
    g_auto(GStrv) words = g_strsplit(safe, " ", -1);
    glong column = 0;

    for (char **word = words; *word; word++) {
        glong length = g_utf8_strlen(*word, -1);
        if (column > 0 && column + 1 + length > width) {
            g_string_append_c(out, '\n');
            column = 0;
        }
        int gap = column == 0 ? indent : 1;
        g_string_append_printf(out, "%*s%s", gap, "", *word);
        column += gap + length;
    }
    g_string_append_c(out, '\n');
}

int fc_text_width(int descriptor)
{
    struct winsize size = {0};
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return MAX_WIDTH;
    return CLAMP(size.ws_col, MIN_WIDTH, MAX_WIDTH);
}
