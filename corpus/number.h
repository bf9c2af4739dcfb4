/* Numbers as text, the same in every locale. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Computed values keep six decimal places, so a row is the same before and after a pipe. */
double fc_number_round(double number);

/* Appends a finite number so that it reads back exactly. */
void fc_number_append(GString *out, double number);

/* Reads the whole of `text`, which need not end in a NUL, as one finite decimal number. */
bool fc_number_parse(const char *text, size_t length, double *number);

/* A comparison of doubles for qsort. */
int fc_number_compare(const void *first, const void *second);
