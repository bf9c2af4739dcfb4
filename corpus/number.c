#include "corpus/number.h"

#include <float.h>
#include <math.h>

#define MILLION 1e6

double fc_number_round(double number)
{
    return nearbyint(number * MILLION) / MILLION + 0.0; /* adding zero turns -0 into 0 */
}

static char *write_digits(char *out, uint64_t digits, int n)
{
    for (int i = n; i-- > 0; digits /= 10)
        out[i] = (char)('0' + digits % 10);
    return out + n;
}

/* Nearly every value has at most six places, and printf is ten times slower on those. */
char *fc_number_write(char *out, double number)
{
    double size = fabs(number);
    uint64_t millionths = size < 1e9 ? (uint64_t)(int64_t)(size * MILLION + 0.5) : 0;

    if ((double)(int64_t)millionths / MILLION != size)
        return out + strlen(g_ascii_dtostr(out, FC_NUMBER_SIZE, number));

    uint64_t whole = millionths / 1000000, fraction = millionths % 1000000;
    int n_whole = 1;
    for (uint64_t rest = whole; rest >= 10; rest /= 10)
        n_whole++;
    if (number < 0)
        *out++ = '-';
    out = write_digits(out, whole, n_whole);
    if (fraction == 0)
        return out;
    *out++ = '.';
    for (out = write_digits(out, fraction, 6); out[-1] == '0';)
        out--;
    return out;
}

void fc_number_append(GString *out, double number)
{
    fc_string_end_at(out, fc_number_write(fc_string_reserve(out, FC_NUMBER_SIZE), number));
}

/* One exact number over another is correctly rounded. Where a double cannot hold the digits, a
 * wider quotient is rounded twice, which is safe unless it lies next to a tie. */
double fc_number_of_digits(uint64_t digits, size_t places)
{
    static const double powers[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};

    if (digits >> DBL_MANT_DIG == 0)
        return (double)(int64_t)digits / powers[places];
    long double quotient = (long double)digits / powers[places];
    double below = (double)(quotient * (1 - 2 * LDBL_EPSILON));
    return below == (double)(quotient * (1 + 2 * LDBL_EPSILON)) ? below : NAN;
}

bool fc_number_parse(const char *text, size_t length, double *number)
{
    FcScan scan = fc_number_scan(text, text + length);

    if (scan.end == text + length) {
        *number = scan.number;
        return true;
    }
    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isdigit(text[i]) && !(text[i] && strchr("+-.eE", text[i])))
            return false;

    g_autofree char *copy = g_strndup(text, length);
    char *end = NULL;
    *number = g_ascii_strtod(copy, &end);
    return length > 0 && end == copy + length && isfinite(*number);
}

int fc_number_compare(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}
