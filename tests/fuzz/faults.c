/* The first part is read as a failing path, a fault file of each scheme and a diagnosis.json.
 * The second is the passing path. */
#include "extract/genprog/faults.h"
#include "extract/genprog/diagnosis.h"
#include "tests/fuzz/harness.h"

#include <sys/mman.h>
#include <unistd.h>

static int file_of(FcSpan text)
{
    int file = memfd_create("input", 0);
    ssize_t n_written = write(file, text.start, fc_span_length(text));

    g_assert(n_written == (ssize_t)fc_span_length(text));
    return file;
}

static void localise(const char *scheme, int first, int second, FcDiagnostics *diagnostics)
{
    static const char *const files[] = {"rules.c", "src/count.c", "count.c"};
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(FcPlace));
    g_autoptr(FcIds) targets = fc_ids_new();
    GString *options = g_string_new(NULL);

    for (int id = 1; id <= 12; id++)
        g_array_append_val(places, ((FcPlace){id, files[id % 3], id / 4 * 5}));
    g_string_printf(options, "--fault-scheme %s\n--fault-file %d\n--fault-path %d\n--fix-path %d\n",
                    scheme, first, first, second);
    g_autoptr(FcLog) log = fc_log_from_configuration("/proc/self/fd/configuration", options);
    g_auto(FcFaults) faults = fc_faults_of(log, NULL, targets, places, diagnostics);
    for (size_t i = 0; faults.ids && i < faults.ids->len; i++)
        g_assert(!(fc_faults_weight(&faults, fc_ids_at(faults.ids, i)) <= 0));
}

void fuzz(FcSpan text)
{
    int first = file_of(fuzz_take_part(&text)), second = file_of(text);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", first);
    g_autoptr(FcDiagnostics) diagnostics = fc_diagnostics_new();
    FcDiagnosis diagnosis = fc_diagnosis_read(path, diagnostics);

    fc_diagnosis_clear(&diagnosis);
    localise("path", first, second, diagnostics);
    localise("line", first, second, diagnostics);
    localise("weight", first, second, diagnostics);
    close(first);
    close(second);
}
