#include "cli/report/page.h"

#include <math.h>

extern const unsigned char fc_page_css[];

#define UNKNOWN "–"
#define MINUS "−"

G_GNUC_PRINTF(2, 3) static FcWords words(double number, const char *format, ...)
{
    FcWords result = {UNKNOWN};
    va_list arguments;

    va_start(arguments, format);
    if (!isnan(number))
        g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

FcWords fc_words_score(double score)
{
    return words(score, "%s%.2f", score <= -0.005 ? MINUS : "", fabs(score));
}

FcWords fc_words_change(double change)
{
    return words(change, "%s%s", change >= 0.005 ? "+" : "", fc_words_score(change).text);
}

FcWords fc_words_count(double count)
{
    double size = fabs(count), whole = round(size);
    const char *sign = count < 0 ? MINUS : "";

    if (whole >= 1000 && whole < 1e15)
        return words(count, "%s%s,%03.0f", sign, fc_words_count(floor(whole / 1000)).text,
                     fmod(whole, 1000));
    return words(count, "%s%.3g", sign, size);
}

FcWords fc_words_tally(double count)
{
    return count == 0 ? (FcWords){"none"} : fc_words_count(count);
}

FcWords fc_words_percent(double share)
{
    return words(share, "%.0f%%", 100 * share);
}

FcWords fc_words_duration(double seconds)
{
    if (seconds >= 3600 && fmod(seconds, 1800) == 0)
        return words(seconds, "%g h", seconds / 3600);
    if (seconds >= 60 && fmod(seconds, 60) == 0)
        return words(seconds, "%g min", seconds / 60);
    return words(seconds, "%g s", seconds);
}

FcWords fc_words_p(double p)
{
    return p < 0.001 ? words(p, "< 0.001") : words(p, "%.3f", p);
}

FcWords fc_words_interval(const cJSON *finding, const char *name)
{
    FcInterval interval = fc_finding_interval(finding, name);
    return words(interval.low, "%s to %s", fc_words_score(interval.low).text,
                 fc_words_score(interval.high).text);
}

G_GNUC_PRINTF(2, 0) static void add_list(FcPage *page, const char *format, va_list arguments)
{
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    g_string_append(page->html, markup);
}

void fc_page_add(FcPage *page, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_list(page, format, arguments);
    va_end(arguments);
}

void fc_page_open(FcPage *page, const char *study, const char *table, const char *finding)
{
    fc_page_add(page,
                "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
                "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
                "<meta http-equiv='Content-Security-Policy' "
                "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                "<title>%s: %s</title>\n<style>\n",
                study, table);
    g_string_append(page->html, (const char *)fc_page_css);
    fc_page_add(page,
                "</style>\n</head>\n<body>\n<main>\n"
                "<p class='kicker'>%s · <bdi>%s</bdi></p>\n<h1>%s</h1>\n",
                study, table, finding);
}

void fc_page_close(FcPage *page)
{
    fc_page_add(page,
                "<footer>Made by fixcast " FC_VERSION ". <code>--records FILE</code> writes "
                "every number on this page as records.</footer>\n</main>\n</body>\n</html>\n");
}

/* Messages mark commands and fields with backticks. */
static void add_message(FcPage *page, const char *message)
{
    g_auto(GStrv) parts = g_strsplit(message, "`", -1);

    for (size_t i = 0; parts[i]; i++)
        fc_page_add(page, i % 2 ? "<code>%s</code>" : "%s", parts[i]);
}

bool fc_page_excuse(FcPage *page, const char *question)
{
    g_autoptr(GPtrArray) excuses =
        fc_findings_where(page->findings, "unanswered", "question", question);

    for (size_t i = 0; i < excuses->len; i++) {
        g_autoptr(GString) message = g_string_new(fc_json_text(excuses->pdata[i], "message"));
        g_string_replace(message, "\n", ". ", 1);
        fc_page_add(page, "<p class='excuse'><strong>Not answered:</strong> ");
        add_message(page, message->str);
        fc_page_add(page, "</p>\n");
    }
    return excuses->len > 0;
}

void fc_page_sections(FcPage *page, const FcSection *sections)
{
    fc_page_add(page, "<nav aria-label='Contents'>");
    for (const FcSection *section = sections; section->question; section++)
        fc_page_add(page, "<a href='#%s'>%s</a> ", section->question, section->label);
    fc_page_add(page, "</nav>\n");

    for (const FcSection *section = sections; section->question; section++) {
        fc_page_add(page, "<section id='%s'>\n<h2><small>%s</small> %s</h2>\n", section->question,
                    section->label, section->heading);
        if (!fc_page_excuse(page, section->question))
            section->write(page);
        fc_page_add(page, "</section>\n");
    }
}

void fc_page_tile(FcPage *page, const char *label, const char *figure, const char *format, ...)
{
    va_list arguments;

    fc_page_add(page, "<div class='tile'><span>%s</span> <strong>%s</strong> <small>", label,
                figure);
    va_start(arguments, format);
    add_list(page, format, arguments);
    va_end(arguments);
    fc_page_add(page, "</small></div>\n");
}

void fc_rows_open(FcPage *page, const char *headings)
{
    g_auto(GStrv) names = g_strsplit(headings, "|", -1);

    fc_page_add(page, "<div class='scroll'><table>\n<thead><tr>");
    for (char **name = names; *name; name++) {
        bool is_left = **name == '<';
        fc_page_add(page, "<th scope='col' class='%s'>%s</th>",
                    is_left  ? "left"
                    : **name ? ""
                             : "bar",
                    *name + is_left);
    }
    fc_page_add(page, "</tr></thead>\n<tbody>");
}

void fc_rows_close(FcPage *page)
{
    fc_page_add(page, "\n</tbody></table></div>\n");
}

void fc_row_open(FcPage *page, const char *style, const char *name, const char *remark)
{
    fc_page_add(page, "\n<tr class='%s'><th scope='row'><bdi>%s</bdi>", style ? style : "",
                name ? name : UNKNOWN);
    if (remark)
        fc_page_add(page, " <small>%s</small>", remark);
    fc_page_add(page, "</th>");
}

void fc_row_heading(FcPage *page, const char *heading, int n_columns)
{
    fc_page_add(page, "\n<tr class='part'><th colspan='%d'>%s</th>", n_columns, heading);
}

void fc_cell(FcPage *page, const char *text)
{
    fc_page_add(page, "<td>%s</td>", text ? text : UNKNOWN);
}

void fc_cell_score(FcPage *page, const cJSON *finding, const char *name)
{
    fc_page_add(page, "<td>%s", FC_SCORE(finding, name));
    if (!isnan(fc_finding_interval(finding, name).low))
        fc_page_add(page, " <small>%s</small>", FC_INTERVAL(finding, name));
    fc_page_add(page, "</td>");
}

void fc_cell_scores(FcPage *page, const cJSON *finding, const char *const *names)
{
    for (; *names; names++)
        fc_cell_score(page, finding, *names);
}
