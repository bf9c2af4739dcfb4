/* A self-contained HTML page. Whatever is passed through a format is escaped, so it stays text. */
#pragma once

#include "cli/report/text.h"
#include "forest/study/findings.h"

typedef struct {
    GString *html;
    const FcFindings *findings;
} FcPage;

/* A number in words, good until the end of the statement that makes it. Unknown is a dash. */
typedef struct {
    char text[48];
} FcWords;

FcWords fc_words_score(double score);                              /* 0.73 */
FcWords fc_words_change(double change);                            /* +0.04 */
FcWords fc_words_count(double count);                              /* 1,419 */
FcWords fc_words_tally(double count);                              /* the same, but 0 is "none" */
FcWords fc_words_percent(double share);                            /* 27% */
FcWords fc_words_duration(double seconds);                         /* 5 min */
FcWords fc_words_p(double p);                                      /* 0.012, or < 0.001 */
FcWords fc_words_interval(const cJSON *finding, const char *name); /* 0.61 to 0.80 */

/* A finding's field in words. */
#define FC_SCORE(finding, name) fc_words_score(fc_json_number(finding, name)).text
#define FC_CHANGE(finding, name) fc_words_change(fc_json_number(finding, name)).text
#define FC_COUNT(finding, name) fc_words_count(fc_json_number(finding, name)).text
#define FC_PERCENT(finding, name) fc_words_percent(fc_json_number(finding, name)).text
#define FC_INTERVAL(finding, name) fc_words_interval(finding, name).text

/* The format is markup, and its arguments are text. */
void fc_page_add(FcPage *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Up to the heading, which is the finding. */
void fc_page_open(FcPage *page, const char *study, const char *table, const char *finding);
void fc_page_close(FcPage *page);

typedef struct {
    const char *question; /* as records name it */
    const char *label;    /* in the list of contents */
    const char *heading;
    void (*write)(FcPage *page); /* not called if the question is unanswered */
} FcSection;

/* A list of contents, then the sections. They end with one that has no question. */
void fc_page_sections(FcPage *page, const FcSection *sections);

/* Says why a question, or a part of one, has no answer. False if it has one. */
bool fc_page_excuse(FcPage *page, const char *question);

/* A headline figure, with what it is above it and what to compare it with below. */
void fc_page_tile(FcPage *page, const char *label, const char *figure, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Headings are parted by `|`. One that starts with `<` is set left, and an empty one is a bar's. */
void fc_rows_open(FcPage *page, const char *headings);
void fc_rows_close(FcPage *page);

/* `style` is NULL, "lead", "baseline" or "paper". */
void fc_row_open(FcPage *page, const char *style, const char *name, const char *remark);
void fc_row_heading(FcPage *page, const char *heading, int n_columns);
void fc_cell(FcPage *page, const char *text);

/* A score, above its interval if it has one. */
void fc_cell_score(FcPage *page, const cJSON *finding, const char *name);

/* The scores of these names, up to a NULL. */
void fc_cell_scores(FcPage *page, const cJSON *finding, const char *const *names);
