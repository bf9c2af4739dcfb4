#include "cli/report/chart.h"

#include <math.h>

/* About a phone's width, so that text is never scaled down far. */
enum { WIDTH = 400, HEIGHT = 290, LEFT = 50, RIGHT = 382, TOP = 10, BOTTOM = 246 };
enum { MIN_TICK_GAP = 34 };

FcAxis fc_score_axis(const char *title, const char *field)
{
    return (FcAxis){.title = title, .field = field, .low = 0, .high = 1, .say = fc_words_count};
}

static double share_along(const FcAxis *axis, double value)
{
    double share = axis->follows_data ? log(value / axis->low) / log(axis->high / axis->low)
                                      : (value - axis->low) / (axis->high - axis->low);
    return CLAMP(share, 0, 1);
}

static double x_of(const FcChart *chart, double value)
{
    return (double)LEFT + (RIGHT - LEFT) * share_along(&chart->x, value);
}

static double y_of(const FcChart *chart, double value)
{
    return (double)BOTTOM - (BOTTOM - TOP) * share_along(&chart->y, value);
}

/* 1, 2 or 5 times a power of ten, giving at most six steps. */
static double tick_step(const FcAxis *axis)
{
    double least = (axis->high - axis->low) / 6, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static GArray *ticks_of(const FcAxis *axis, const GPtrArray *points)
{
    GArray *ticks = g_array_new(false, false, sizeof(double));
    double step = tick_step(axis), first = ceil(axis->low / step - 1e-9);

    for (int i = 0; !axis->follows_data && (first + i) * step <= axis->high + step / 1e6; i++)
        g_array_append_vals(ticks, &(double){(first + i) * step}, 1);
    for (size_t i = 0; axis->follows_data && i < points->len; i++)
        g_array_append_vals(ticks, &(double){fc_json_number(points->pdata[i], axis->field)}, 1);
    return ticks;
}

static void draw_axes(FcPage *page, const FcChart *chart)
{
    g_autoptr(GArray) xs = ticks_of(&chart->x, chart->series[0].points);
    g_autoptr(GArray) ys = ticks_of(&chart->y, chart->series[0].points);
    double last = -INFINITY;

    for (size_t i = 0; i < ys->len; i++) {
        double value = g_array_index(ys, double, i), y = y_of(chart, value);
        fc_page_add(page,
                    "<path class='%s' d='M%d %.1fH%d'/><text class='y' x='%d' y='%.1f'>%s</text>",
                    value == 0 ? "axis" : "grid", LEFT, y, RIGHT, LEFT - 7, y + 4,
                    chart->y.say(value).text);
    }
    for (size_t i = 0; i < xs->len; i++) {
        double value = g_array_index(xs, double, i), x = x_of(chart, value);
        if (x - last < (double)MIN_TICK_GAP)
            continue;
        fc_page_add(page, "<path class='axis' d='M%.1f %dv4'/><text x='%.1f' y='%d'>%s</text>", x,
                    BOTTOM, x, BOTTOM + 18, chart->x.say(value).text);
        last = x;
    }
    if (chart->has_diagonal)
        fc_page_add(page, "<path class='axis dashed' d='M%d %dL%d %d'/>", LEFT, BOTTOM, RIGHT, TOP);
    fc_page_add(page,
                "<text x='%d' y='%d'>%s</text>"
                "<text transform='translate(12 %d) rotate(-90)'>%s</text>\n",
                (LEFT + RIGHT) / 2, HEIGHT - 6, chart->x.title, (TOP + BOTTOM) / 2, chart->y.title);
}

typedef struct {
    double x, y, low, high; /* on the picture */
    const cJSON *finding;
} Spot;

static GArray *place(const FcChart *chart, const GPtrArray *points)
{
    GArray *spots = g_array_new(false, false, sizeof(Spot));

    for (size_t i = 0; i < points->len; i++) {
        const cJSON *point = points->pdata[i];
        FcInterval interval = fc_finding_interval(point, chart->y.field);
        Spot spot = {x_of(chart, fc_json_number(point, chart->x.field)),
                     y_of(chart, fc_json_number(point, chart->y.field)), y_of(chart, interval.low),
                     y_of(chart, interval.high), point};
        if (isnan(spot.low + spot.high))
            spot.low = spot.high = spot.y;
        if (!isnan(spot.x + spot.y))
            g_array_append_val(spots, spot);
    }
    return spots;
}

static void draw_band(FcPage *page, const Spot *spots, size_t n)
{
    fc_page_add(page, "<polygon points='");
    for (size_t i = 0; i < n; i++)
        fc_page_add(page, "%.1f,%.1f ", spots[i].x, spots[i].high);
    for (size_t i = n; i-- > 0;)
        fc_page_add(page, "%.1f,%.1f ", spots[i].x, spots[i].low);
    fc_page_add(page, "'/>");
}

static void draw_line(FcPage *page, const Spot *spots, size_t n)
{
    fc_page_add(page, "<polyline points='");
    for (size_t i = 0; i < n; i++)
        fc_page_add(page, "%.1f,%.1f ", spots[i].x, spots[i].y);
    fc_page_add(page, "'/>");
}

static void draw_series(FcPage *page, const FcChart *chart, const FcSeries *series)
{
    g_autoptr(GArray) placed = place(chart, series->points);
    const Spot *spots = (const Spot *)placed->data;

    fc_page_add(page, "<g class='%s'>", series->style);
    if (strstr(series->style, "band"))
        draw_band(page, spots, placed->len);
    draw_line(page, spots, placed->len);
    for (size_t i = 0; strstr(series->style, "whiskers") && i < placed->len; i++)
        fc_page_add(page, "<path d='M%.1f %.1fV%.1f'/>", spots[i].x, spots[i].low, spots[i].high);
    for (size_t i = 0; strstr(series->style, "dots") && i < placed->len; i++)
        fc_page_add(page, "<circle cx='%.1f' cy='%.1f' r='3.2'><title>%s, %s: %s</title></circle>",
                    spots[i].x, spots[i].y, series->name,
                    chart->x.say(fc_json_number(spots[i].finding, chart->x.field)).text,
                    FC_SCORE(spots[i].finding, chart->y.field));
    fc_page_add(page, "</g>\n");
}

static void span_data(FcAxis *axis, const GPtrArray *points)
{
    axis->low = fc_json_number(points->pdata[0], axis->field) / 1.15;
    axis->high = fc_json_number(points->pdata[points->len - 1], axis->field) * 1.15;
}

static bool is_shown(const FcSeries *series)
{
    return series->points && series->points->len > 0;
}

void fc_chart_draw(FcPage *page, FcChart *chart)
{
    if (chart->x.follows_data)
        span_data(&chart->x, chart->series[0].points);
    fc_page_add(page, "<figure>\n<h3><bdi>%s</bdi></h3>\n<p class='key'>", chart->title);
    for (const FcSeries *series = chart->series; series < chart->series + FC_MAX_SERIES; series++)
        if (is_shown(series))
            fc_page_add(page, "<span><i class='%s'></i>%s</span> ", series->style, series->name);

    fc_page_add(page, "</p>\n<svg class='chart' viewBox='0 0 %d %d' role='img' aria-label='%s'>\n",
                WIDTH, HEIGHT, chart->title);
    draw_axes(page, chart);
    for (size_t i = FC_MAX_SERIES; i-- > 0;) {
        if (is_shown(&chart->series[i]))
            draw_series(page, chart, &chart->series[i]);
        g_clear_pointer(&chart->series[i].points, g_ptr_array_unref);
    }
    fc_page_add(page, "</svg>\n");
    if (chart->caption)
        fc_page_add(page, "<figcaption>%s</figcaption>\n", chart->caption);
    fc_page_add(page, "</figure>\n");
}

static double percent_along(FcInterval scale, double value)
{
    return 100 * share_along(&(FcAxis){.low = scale.low, .high = scale.high}, value);
}

/* Unknown ends draw nothing. */
static void draw_span(FcPage *page, const char *part, FcInterval scale, double from, double to)
{
    double left = percent_along(scale, MIN(from, to)), right = percent_along(scale, MAX(from, to));
    if (!isnan(from + to + left + right))
        fc_page_add(page, "<i class='%s' style='left:%.1f%%;width:%.1f%%'></i>", part, left,
                    right - left);
}

static void open_picture(FcPage *page, const char *colour)
{
    fc_page_add(page, "<td class='bar'><div class='%s' aria-hidden='true'>", colour);
}

void fc_cell_bar(FcPage *page, const char *colour, double value, FcInterval scale)
{
    open_picture(page, colour);
    draw_span(page, "fill", scale, 0, value);
    fc_page_add(page, "</div></td>");
}

void fc_cell_range(FcPage *page, const char *colour, const cJSON *finding, const char *name,
                   double reference)
{
    FcInterval scale = {0, 1}, interval = fc_finding_interval(finding, name);
    double value = fc_json_number(finding, name);

    open_picture(page, colour);
    draw_span(page, "track", scale, 0, 1);
    draw_span(page, "mark", scale, reference, reference);
    draw_span(page, "reach", scale, interval.low, interval.high);
    draw_span(page, "dot", scale, value, value);
    fc_page_add(page, "</div></td>");
}

void fc_cell_box(FcPage *page, const char *colour, const cJSON *summary, FcInterval scale)
{
    double median = fc_json_number(summary, "median");

    open_picture(page, colour);
    draw_span(page, "mark", scale, 0, 0);
    draw_span(page, "reach", scale, fc_json_number(summary, "minimum"),
              fc_json_number(summary, "maximum"));
    draw_span(page, "box", scale, fc_json_number(summary, "lower_quartile"),
              fc_json_number(summary, "upper_quartile"));
    draw_span(page, "dot", scale, median, median);
    fc_page_add(page, "</div></td>");
}

void fc_chart_shares(FcPage *page, const char *title, const FcSlice *slices, size_t n)
{
    fc_page_add(page, "<figure>\n<h3>%s</h3>\n<div class='shares' aria-hidden='true'>", title);
    for (size_t i = 0; i < n; i++)
        if (slices[i].share > 0)
            fc_page_add(page, "<i class='%s' style='flex:%.1f'></i>", slices[i].colour,
                        100 * slices[i].share);
    fc_page_add(page, "</div>\n<p class='key'>");
    for (size_t i = 0; i < n; i++)
        fc_page_add(page, "<span><i class='%s block'></i>%s %s</span> ", slices[i].colour,
                    slices[i].name, fc_words_percent(slices[i].share).text);
    fc_page_add(page, "</p>\n</figure>\n");
}
