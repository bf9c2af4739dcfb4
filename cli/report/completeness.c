#include "cli/report/completeness.h"

#include "corpus/features.h"
#include "extract/benchmark.h"

#include <math.h>

struct FcCompleteness {
    FcSink onward;
    int n_rows, n_labels[2];
    int n_sized, n_with_population, n_whole;
    GPtrArray *lacking[FC_N_LACKS]; /* the program of each row that lacks it, interned */
};

FcCompleteness *fc_completeness_new(FcSink onward)
{
    FcCompleteness *completeness = g_new0(FcCompleteness, 1);
    completeness->onward = onward;
    for (FcLack lack = 0; lack < FC_N_LACKS; lack++)
        completeness->lacking[lack] = g_ptr_array_new();
    return completeness;
}

void fc_completeness_free(FcCompleteness *completeness)
{
    for (FcLack lack = 0; lack < FC_N_LACKS; lack++)
        g_ptr_array_unref(completeness->lacking[lack]);
    g_free(completeness);
}

static bool has_features(const FcRecord *record, FcFeatureId first, FcFeatureId last)
{
    for (FcFeatureId feature = first; feature <= last; feature++)
        if (isnan(g_array_index(record->features, FcValue, feature).value))
            return false;
    return true;
}

static void count_row(void *data, const FcRecord *record)
{
    FcCompleteness *completeness = data;
    const char *lacks = fc_json_text(record->fields, "lacks");
    double label = fc_json_number(record->fields, "label");

    completeness->n_rows++;
    completeness->n_labels[label == 1] += !isnan(label);
    completeness->n_sized += has_features(record, FC_IP1, FC_IP1);
    completeness->n_with_population += has_features(record, FC_E1, FC_S9);
    completeness->n_whole += has_features(record, FC_IP1, FC_S9);
    for (FcLack lack = 0; lacks && lack < FC_N_LACKS; lack++)
        if (strstr(lacks, fc_lacks[lack].word))
            g_ptr_array_add(completeness->lacking[lack],
                            (void *)g_intern_string(fc_json_text(record->fields, "program")));
    completeness->onward.record(completeness->onward.data, record);
}

static void pass_failure_on(void *data, const GError *error)
{
    const FcCompleteness *completeness = data;
    completeness->onward.failure(completeness->onward.data, error);
}

FcSink fc_completeness_sink(FcCompleteness *completeness)
{
    return (FcSink){count_row, pass_failure_on, completeness};
}

/* As in "fbc 3, gmp 2". The rows of a program are neighbours. */
static char *count_programs(const GPtrArray *programs)
{
    GString *text = g_string_new(NULL);

    for (guint first = 0, end = 1; end <= programs->len; end++) {
        if (end < programs->len && programs->pdata[end] == programs->pdata[first])
            continue;
        g_string_append_printf(text, "%s%s %u", first > 0 ? ", " : "",
                               (const char *)programs->pdata[first], end - first);
        first = end;
    }
    return g_string_free(text, false);
}

void fc_completeness_report(const FcCompleteness *completeness, const char *labels,
                            FcConsole *console)
{
    const int *n_labels = completeness->n_labels;

    fc_console_note(console,
                    "%d rows, labelled by %s: %d repaired, %d not, %d unknown\n"
                    "%d have IP1, %d have E and S, and %d have all 27 features.",
                    completeness->n_rows, labels, n_labels[1], n_labels[0],
                    completeness->n_rows - n_labels[0] - n_labels[1], completeness->n_sized,
                    completeness->n_with_population, completeness->n_whole);
    for (FcLack lack = 0; lack < FC_N_LACKS; lack++) {
        const GPtrArray *lacking = completeness->lacking[lack];
        g_autofree char *programs = count_programs(lacking);
        if (lacking->len > 0)
            fc_console_note(console, "%u %s `%s` (%s)\nAdd %s.", lacking->len,
                            lacking->len == 1 ? "lacks" : "lack", fc_lacks[lack].word, programs,
                            fc_lacks[lack].files);
    }
    if (completeness->n_whole < completeness->n_rows)
        fc_console_note(console, "each row's `lacks` and `diagnostics` say why a feature is null\n"
                                 "docs/benchmark.md says where the public files are.");
}
