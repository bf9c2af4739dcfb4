/* Turns cells into a table. Every format goes through here, so a table reads the same in all. */
#pragma once

#include "corpus/table.h"

enum { FC_MAX_COLUMNS = 10000 };

typedef struct FcBuilder FcBuilder;

/* Open, so that a reader's inner loop can store a feature's number without a call. */
typedef struct {
    double *numbers;
    const char **texts;        /* fields only */
    size_t n_numbers, n_words; /* so far, in all parts */
    bool is_field;
    bool is_shared; /* drafted as a field, such as `rank`, but its rows may show it to be a feature
                     */
    bool is_listed; /* among some row's `features` */
    bool is_name;   /* a field such as `release`, whose "1.10" or "none" is text like any other */
    bool must_be_numeric;
    char *name;
    char *first_word; /* the first cell that is no number */
    int first_word_line;
} FcDraftColumn;

typedef struct {
    const char *text;
    int line;
} FcRowStart;

FcBuilder *fc_builder_new(const char *name);
void fc_builder_free(FcBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcBuilder, fc_builder_free)

/* Whether the name, in any letter case, may be of a field; or is surely of a field or a feature. */
bool fc_builder_knows_field(const char *name);
bool fc_builder_knows(const char *name);

/* The column of that name, made on first use. NULL past FC_MAX_COLUMNS. */
FcDraftColumn *fc_builder_column(FcBuilder *builder, const char *name, int line, GError **error);

/* The same for a member of a row's `features`. */
FcDraftColumn *fc_builder_feature(FcBuilder *builder, const char *name, int line, GError **error);

/* The same for a header, in which a name may stand once. Adds the column to `header`, or NULL if
 * it has no name. */
bool fc_builder_add_to_header(FcBuilder *builder, GPtrArray *header, const char *name, int line,
                              GError **error);

/* Returns the row's position. */
size_t fc_builder_start_row(FcBuilder *builder, FcRowStart start);
size_t fc_builder_count_rows(const FcBuilder *builder);

/* Ends a row that came from a file, and drops it if it repeats a header's function. */
void fc_builder_end_row(FcBuilder *builder);
void fc_builder_drop_row(FcBuilder *builder);

/* Drops the last rows that have one text in this field, unless that is all of them.
 * Returns where the first began, or zeros. */
FcRowStart fc_builder_drop_last_run(FcBuilder *builder, const char *field);

/* Cells of the current row. A cell that is never set is unknown. */
void fc_builder_set_number(FcBuilder *builder, FcDraftColumn *column, double number);
void fc_builder_set_text(FcBuilder *builder, FcDraftColumn *column, const char *text, size_t length,
                         bool is_quoted);

static inline void fc_draft_set_feature(FcDraftColumn *column, size_t row, double number)
{
    column->numbers[row] = number;
    column->n_numbers++;
}

/* Whether tables use this word for a number, or for none, which is NaN. */
bool fc_parse_table_word(const char *word, size_t length, double *number);

/* The same for the names of the two classes, which are numbers only as labels. */
bool fc_parse_class_name(const char *word, size_t length, double *label);

/* The rows since the last call. Fails on text among a column's numbers, and on a label that is not
 * 1, 0 or unknown. */
FcTable *fc_builder_take(FcBuilder *builder, GError **error);
