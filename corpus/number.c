#include "corpus/number.h"

#include <math.h>
#include <stdint.h>

#define MILLION 1e6

/* A double holds every integer of this many digits. */
enum { EXACT_DIGITS = 15 };

double fc_number_round(double number)
{
    return nearbyint(number * MILLION) / MILLION + 0.0; /* adding zero turns -0 into 0 */
}

/* Nearly every value has at most six places, and printf is ten times slower on those. */
void fc_number_append(GString *out, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double millionths = nearbyint(fabs(number) * MILLION);

    if (millionths >= 1e15 || millionths / MILLION != fabs(number)) {
        g_string_append(out, g_ascii_dtostr(digits, sizeof digits, number));
        return;
    }
    uint64_t rest = (uint64_t)millionths;
    int places = 6;
    for (; places > 0 && rest % 10 == 0; places--)
        rest /= 10;

    char *end = digits + sizeof digits, *start = end;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
        if (--places == 0)
            *--start = '.';
    } while (rest > 0 || places >= 0);
    if (number < 0)
        *--start = '-';
    g_string_append_len(out, start, end - start);
}

/* Digits and a point: an exact integer over an exact power of ten is correctly rounded. */
static bool parse_plain(const char *text, size_t length, double *number)
{
    uint64_t digits = 0, scale = 1;
    bool after_point = false;

    if (length > EXACT_DIGITS || !g_ascii_isdigit(text[0]))
        return false;
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '.' && !after_point) {
            after_point = true;
        } else if (text[i] >= '0' && text[i] <= '9') {
            digits = digits * 10 + (uint64_t)(text[i] - '0');
            scale *= after_point ? 10 : 1;
        } else {
            return false;
        }
    }
    *number = (double)digits / (double)scale;
    return true;
}

bool fc_number_parse(const char *text, size_t length, double *number)
{
    if (length == 0)
        return false;
    if (parse_plain(text, length, number))
        return true;

    g_autofree char *copy = g_strndup(text, length);
    char *end = NULL;
    *number = g_ascii_strtod(copy, &end);
    return strspn(copy, "0123456789+-.eE") == length && end == copy + length && isfinite(*number);
}

int fc_number_compare(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}
