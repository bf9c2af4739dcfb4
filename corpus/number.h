/* Numbers as text, the same in every locale. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Computed values keep six decimal places, so a row is the same before and after a pipe. */
double fc_number_round(double number);

/* Appends a finite number so that it reads back exactly. */
void fc_number_append(GString *out, double number);

/* The same into FC_NUMBER_SIZE bytes, with no NUL. Returns where it ends. */
enum { FC_NUMBER_SIZE = G_ASCII_DTOSTR_BUF_SIZE };
char *fc_number_write(char *out, double number);

/* For writing straight into a string: room for `size` more bytes, and then where they ended. */
static inline char *fc_string_reserve(GString *string, size_t size)
{
    size_t length = string->len;
    if (string->allocated_len - length <= size)
        g_string_truncate(g_string_set_size(string, length + size), length);
    return string->str + length;
}

static inline void fc_string_end_at(GString *string, char *end)
{
    *end = '\0';
    string->len = (size_t)(end - string->str);
}

typedef struct {
    const char *end; /* NULL if the text starts with no plain number, or with one too long */
    double number;
    bool has_point;
} FcScan;

/* digits / 10^places, correctly rounded, or NaN if that takes more care. */
double fc_number_of_digits(uint64_t digits, size_t places);

/* plain = ["-"] digits ["." digits]. Inline, since reading a table is little else. */
static inline FcScan fc_number_scan(const char *text, const char *end)
{
    bool is_negative = text < end && *text == '-';
    const char *first = text += is_negative, *point = NULL;
    uint64_t digits = 0;

    for (; text < end; text++) {
        unsigned digit = (unsigned)(*text - '0');
        if (digit <= 9)
            digits = digits * 10 + digit;
        else if (*text == '.' && !point && text > first)
            point = text;
        else
            break;
    }
    size_t n_digits = (size_t)(text - first) - (point != NULL);
    if (n_digits == 0 || n_digits > 19) /* more may overflow */
        return (FcScan){0};
    double number =
        point ? fc_number_of_digits(digits, (size_t)(text - point) - 1) : (double)digits;
    return (FcScan){number >= 0 ? text : NULL, is_negative ? -number : number, point != NULL};
}

/* Reads the whole of `text`, which need not end in a NUL, as one finite decimal number. */
bool fc_number_parse(const char *text, size_t length, double *number);

/* A comparison of doubles for qsort. */
int fc_number_compare(const void *first, const void *second);
