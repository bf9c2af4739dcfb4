#include "extract/ansible/scalar.h"

#include "extract/ansible/vocabulary.h"

#include <math.h>

#define DIGITS "0123456789_"

enum { LONGEST_NUMBER = 100 };

static bool is_made_of(const char *text, const char *characters)
{
    return *text && text[strspn(text, characters)] == '\0';
}

static double value_in_base(const char *digits, const char *end, int base)
{
    double value = 0;
    for (; digits < end; digits++)
        if (*digits != '_')
            value = value * base + g_ascii_xdigit_value(*digits);
    return value;
}

/* [0-9][0-9_]* (":" [0-5]?[0-9])*, which is in base 60. Moves past it. */
static double take_whole_part(const char **text)
{
    const char *at = *text + strspn(*text, DIGITS);
    double value = value_in_base(*text, at, 10);

    while (at[0] == ':' && g_ascii_isdigit(at[1])) {
        const char *end = at + 2 + (at[1] <= '5' && g_ascii_isdigit(at[2]));
        value = value * 60 + value_in_base(at + 1, end, 10);
        at = end;
    }
    *text = at;
    return value;
}

/* Without its sign; NaN if it is not an integer. */
static double read_integer(const char *text)
{
    const char *end = text + strlen(text);

    if (g_str_has_prefix(text, "0b") && is_made_of(text + 2, "01_"))
        return value_in_base(text + 2, end, 2);
    if (g_str_has_prefix(text, "0x") && is_made_of(text + 2, DIGITS "abcdefABCDEF"))
        return value_in_base(text + 2, end, 16);
    if (*text == '0')
        return is_made_of(text, "01234567_") ? value_in_base(text, end, 8) : NAN;
    if (!g_ascii_isdigit(*text))
        return NAN;
    double value = take_whole_part(&text);
    return text == end ? value : NAN;
}

/* Without its sign; NaN if it is not a float. YAML 1.1 wants a point, and a sign in an exponent. */
static double read_float(const char *text)
{
    if (!g_ascii_isdigit(text[*text == '.']))
        return NAN;
    double whole = take_whole_part(&text);
    if (*text != '.')
        return NAN;

    const char *fraction = text + 1, *end = fraction + strspn(fraction, DIGITS);
    double value = whole, unit = 1;
    for (; fraction < end; fraction++)
        if (*fraction != '_')
            value += (unit /= 10) * g_ascii_digit_value(*fraction);
    if (g_ascii_tolower(end[0]) == 'e' && (end[1] == '-' || end[1] == '+') &&
        is_made_of(end + 2, "0123456789"))
        return value * pow(10, g_ascii_strtod(end + 1, NULL));
    return *end ? NAN : value;
}

static void resolve_number(FcArena *arena, FcYaml *node)
{
    const char *digits = node->text + (*node->text == '-' || *node->text == '+');
    const char *sign = *node->text == '-' ? "-" : "";
    double integer = read_integer(digits), real = isnan(integer) ? read_float(digits) : NAN;
    char printed[G_ASCII_DTOSTR_BUF_SIZE];

    if (!isnan(integer)) {
        node->type = FC_YAML_INT;
        if (*node->text == '0' || !is_made_of(node->text, "0123456789"))
            node->text = integer == 0 ? "0" : fc_arena_printf(arena, "%s%.0f", sign, integer);
    } else if (isfinite(real)) {
        node->type = FC_YAML_FLOAT;
        g_ascii_formatd(printed, sizeof printed, "%.15g", real);
        node->text =
            fc_arena_printf(arena, "%s%s%s", sign, printed, strpbrk(printed, ".e") ? "" : ".0");
    }
}

void fc_scalar_resolve(FcArena *arena, FcYaml *node)
{
    size_t length = strnlen(node->text, LONGEST_NUMBER);
    bool is_word = length <= strlen("false");

    if (length == 0 || (is_word && fc_is_among(node->text, "~ null Null NULL"))) {
        node->type = FC_YAML_NULL;
        node->text = "";
    } else if (is_word && fc_is_among(node->text, "true yes True Yes TRUE YES on On ON")) {
        node->type = FC_YAML_BOOL;
        node->text = "True";
    } else if (is_word && fc_is_among(node->text, "false no False No FALSE NO off Off OFF")) {
        node->type = FC_YAML_BOOL;
        node->text = "False";
    } else if (length < LONGEST_NUMBER && strchr("0123456789+-.", *node->text)) {
        resolve_number(arena, node);
    }
}
