#include "cli/options/family.h"

#include "corpus/number.h"

bool fc_option_int(const char *text, int least, int most, int *number)
{
    gint64 value = 0;
    bool is_valid = g_ascii_string_to_signed(text, 10, least, most, &value, NULL);
    *number = (int)value;
    return is_valid;
}

/* duration = seconds | {number unit}, as in 90, 45s, 1.5h and 1h30m */
bool fc_option_duration(const char *text, double *seconds)
{
    static const struct {
        const char *names;
        double seconds;
    } units[] = {{" s sec secs second seconds ", 1},
                 {" m min mins minute minutes ", 60},
                 {" h hr hrs hour hours ", 3600},
                 {" d day days ", 86400}};

    if (fc_number_parse(text, strlen(text), seconds))
        return *seconds > 0;
    for (*seconds = 0; *text; text += strspn(text, " ")) {
        size_t n_digits = strspn(text, "0123456789."), unit = 0;
        const char *word = text + n_digits + strspn(text + n_digits, " ");
        size_t n_letters = strcspn(word, "0123456789. ");
        g_autofree char *lower = g_ascii_strdown(word, (gssize)n_letters);
        g_autofree char *key = g_strdup_printf(" %s ", lower);
        double number = 0;

        while (unit < G_N_ELEMENTS(units) && !strstr(units[unit].names, key))
            unit++;
        if (unit == G_N_ELEMENTS(units) || !fc_number_parse(text, n_digits, &number))
            return false;
        *seconds += number * units[unit].seconds;
        text = word + n_letters;
    }
    return *seconds > 0;
}

bool fc_option_is(const char *value, const char *word)
{
    return g_ascii_strcasecmp(value, word) == 0;
}

bool fc_option_text(const char **slot, const char *value)
{
    *slot = g_intern_string(value);
    return !value || value[0];
}
