/* cJSON with the guards that it lacks: unknown numbers, invalid UTF-8 and trailing text. */
#pragma once

#include <cjson/cJSON.h>
#include <glib.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* One whole JSON value. On NULL, `*stop` is the offset at which the text stopped being JSON. */
cJSON *fc_json_parse(const char *text, size_t length, size_t *stop);
void fc_json_append(GString *out, const cJSON *value);
void fc_json_append_text(GString *out, const char *text);

/* A copy with each byte that is not UTF-8 written as \xe9 is, so that two names stay two. */
char *fc_valid_text(const char *text);

/* The same, but NULL if no copy is needed. */
char *fc_mend_text(const char *text);

/* NULL and NaN become `null`, and text is made valid. */
cJSON *fc_json_new_text(const char *text);
void fc_json_add_text(cJSON *object, const char *name, const char *text);
void fc_json_add_number(cJSON *object, const char *name, double number);

/* Finite numbers that read back bit for bit, which cJSON's own do not. */
void fc_json_add_exact(cJSON *object, const char *name, double number);
void fc_json_add_numbers(cJSON *object, const char *name, const double *numbers, size_t n);

/* An object that allocates nothing, and so can only be lent. It borrows its members, and they their
 * names and their text, which must be valid. */
cJSON fc_json_lend_text(const char *name, const char *text);
cJSON fc_json_lend_number(const char *name, double number);
cJSON fc_json_lend_flag(const char *name, double flag); /* 1, 0 or NaN */
cJSON fc_json_lend_object(cJSON *members, size_t n);

/* Appends an empty object to `array`, and lends it. */
cJSON *fc_json_push_object(cJSON *array);

/* NULL or NaN when the member is absent or of another type. */
const cJSON *fc_json_member(const cJSON *object, const char *name);
const char *fc_json_text(const cJSON *object, const char *name);
double fc_json_number(const cJSON *object, const char *name);

/* False unless the member is an array of exactly `n` finite numbers. */
bool fc_json_numbers(const cJSON *object, const char *name, double *numbers, size_t n);
