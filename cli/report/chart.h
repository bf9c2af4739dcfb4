/* Charts of findings, as inline SVG that the page's style sheet colours. */
#pragma once

#include "cli/report/page.h"

typedef struct {
    const char *title;
    const char *field;
    double low, high;
    FcWords (*say)(double value);

    /* Ticks stand at the first series' values, on a logarithmic scale that spans them. */
    bool follows_data;
} FcAxis;

typedef struct {
    const char *name;

    /* A colour (blue, orange, green, grey or paper), and any of: dots, dashed, unjoined, and band
     * or whiskers for the interval. */
    const char *style;
    GPtrArray *points; /* of findings; the chart takes the array */
} FcSeries;

enum { FC_MAX_SERIES = 5 };

typedef struct {
    const char *title, *caption;
    FcAxis x, y;
    bool has_diagonal;
    FcSeries series[FC_MAX_SERIES]; /* those without points are left out */
} FcChart;

void fc_chart_draw(FcPage *page, FcChart *chart);

/* From 0 to 1. */
FcAxis fc_score_axis(const char *title, const char *field);

/* Pictures in a table's cells. Each spans `scale`. */
void fc_cell_bar(FcPage *page, const char *colour, double value, FcInterval scale);

/* A score on its interval, with a mark at `reference`. */
void fc_cell_range(FcPage *page, const char *colour, const cJSON *finding, const char *name,
                   double reference);

/* A summary's extremes, quartiles and median. */
void fc_cell_box(FcPage *page, const char *colour, const cJSON *summary, FcInterval scale);

typedef struct {
    const char *name, *colour;
    double share;
} FcSlice;

/* One bar, parted into shares, and its key. */
void fc_chart_shares(FcPage *page, const char *title, const FcSlice *slices, size_t n);
