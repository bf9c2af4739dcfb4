#include "cli/adviser.h"
#include "cli/rank.h"
#include "cli/report/run.h"
#include "cli/sources.h"
#include "corpus/read.h"
#include "extract/source/file.h"

#include <fcntl.h>
#include <math.h>
#include <omp.h>
#include <unistd.h>

enum { HEAD_SIZE = 32768 };

typedef struct {
    GPtrArray *records;
    FcSink output;
} Collector;

static void collect_record(void *data, const FcRecord *record)
{
    const Collector *collector = data;
    g_ptr_array_add(collector->records, fc_record_copy(record));
}

static void pass_failure_on(void *data, const GError *error)
{
    const Collector *collector = data;
    collector->output.failure(collector->output.data, error);
}

/* A head start needs the log itself, so these are kept. */
static GPtrArray *read_logs(GArray *inputs, const FcRunOptions *reading, Collector *collector)
{
    GPtrArray *logs = g_ptr_array_new_with_free_func((GDestroyNotify)fc_log_free);

    for (size_t i = 0; i < inputs->len; i++) {
        FcRunInput *input = &g_array_index(inputs, FcRunInput, i);
        g_autoptr(GError) error = NULL;
        FcLog *log = fc_run_input_read(input, reading->stop_after, &error);
        if (!log) {
            pass_failure_on(collector, error);
            continue;
        }
        g_ptr_array_add(logs, log);
        g_ptr_array_add(collector->records, fc_run_record(log, input->bug, reading));
    }
    return logs;
}

static bool predict_runs(const FcContext *context, const FcAdviser *adviser, GArray *inputs,
                         GError **error)
{
    g_autoptr(GPtrArray) records = fc_records_new(), logs = NULL;
    Collector collector = {records, fc_output_sink(context->output)};

    if (adviser->gives_head_start)
        logs = read_logs(inputs, &adviser->reading, &collector);
    else
        fc_extract_runs(inputs, &adviser->reading,
                        (FcSink){collect_record, pass_failure_on, &collector},
                        fc_console_progress(context->console));
    return fc_advise(adviser, records, logs, collector.output, error);
}

static bool is_table(const char *path, const GString *text, const FcModel *model)
{
    if (fc_is_run_text(fc_span_of(text)))
        return false;
    return fc_table_is_recognised(text->str, text->len) || strstr(text->str, model->features[0]) ||
           g_str_has_suffix(path, ".csv") || (text->len == 0 && g_str_equal(path, "-"));
}

static bool predict_table(const FcContext *context, const FcAdviser *adviser, const GString *text,
                          GError **error)
{
    const char *path = context->options->arguments[0];

    if (context->options->at != FC_AT_UNSET)
        return fc_fail(
            error, path, 0,
            "--at replays a log, but this is a table\nGive --at to the command that made it.");
    g_autoptr(FcTable) table = fc_table_parse(path, text->str, text->len, error);
    if (table && fc_is_code_table(table))
        return fc_predict_code(context, table,
                               context->options->forecast.model ? adviser->model : NULL, error);
    return table &&
           fc_forecast(&adviser->forecaster, table, fc_output_sink(context->output), error);
}

static bool has_features(const FcTable *table, const FcModel *model)
{
    g_autoptr(GPtrArray) columns =
        fc_bind_columns(table, (const char *const *)model->features, "", NULL);
    return columns;
}

/* Rows of code are ranked together. Others are forecast one by one, so a long table of them need
 * not be held whole, unless a user's own rows may bring a feature in later. */
static bool starts_long_table(const char *path, const GString *head, const FcModel *model)
{
    const char *last_newline = memrchr(head->str, '\n', head->len);

    if (head->len < HEAD_SIZE || !last_newline || fc_is_run_text(fc_span_of(head)))
        return false;
    g_autoptr(FcTable) table =
        fc_table_parse(path, head->str, (size_t)(last_newline - head->str), NULL);
    return table && (g_strcmp0(fc_column_text(fc_table_field(table, "kind"), 0), "run") == 0 ||
                     (!fc_is_code_table(table) && has_features(table, model)));
}

typedef struct {
    FcTableReader *reader;
    GError *failure;
} Reading;

static void *read_part(void *data)
{
    Reading *reading = data;
    return fc_table_reader_next(reading->reader, &reading->failure);
}

/* The next part is read meanwhile, outside OpenMP, whose threads the model may want. */
static bool predict_stream(const FcContext *context, const FcAdviser *adviser, const GString *head,
                           int descriptor, GError **error)
{
    g_autoptr(FcTableReader) reader =
        fc_table_reader_new(context->options->arguments[0], head->str, head->len, descriptor);
    Reading reading = {reader, NULL};
    bool is_done = true;

    for (g_autoptr(FcTable) part = read_part(&reading); part && is_done;) {
        GThread *ahead =
            omp_get_max_threads() > 1 ? g_thread_try_new(NULL, read_part, &reading, NULL) : NULL;
        is_done = fc_forecast(&adviser->forecaster, part, fc_output_sink(context->output), error);
        fc_table_free(part);
        part = ahead ? g_thread_join(ahead) : read_part(&reading);
    }
    if (!reading.failure)
        return is_done;
    g_propagate_error(is_done ? error : NULL, reading.failure);
    return false;
}

/* Empty unless the input is a regular file or standard input. */
static GString *read_head(int descriptor)
{
    GString *head = g_string_sized_new(HEAD_SIZE);

    for (ssize_t n; descriptor >= 0 && head->len < HEAD_SIZE &&
                    (n = read(descriptor, head->str + head->len, HEAD_SIZE - head->len)) > 0;)
        g_string_set_size(head, head->len + (size_t)n);
    return head;
}

/* A lone file may be a log or a table, and a pipe must be read to tell. */
static bool predict_file(const FcContext *context, const FcAdviser *adviser, GError **error)
{
    const char *path = context->options->arguments[0];
    bool is_piped = g_str_equal(path, "-");
    int descriptor = is_piped           ? dup(STDIN_FILENO)
                     : fc_is_file(path) ? open(path, O_RDONLY | O_CLOEXEC)
                                        : -1;
    g_autoptr(GString) head = read_head(descriptor);
    bool streams =
        context->options->at == FC_AT_UNSET && starts_long_table(path, head, adviser->model);
    bool is_done = streams && predict_stream(context, adviser, head, descriptor, error);

    if (descriptor >= 0)
        close(descriptor);
    if (streams)
        return is_done;
    g_autoptr(GString) text = fc_read_input(path, error);
    if (!text)
        return false;
    if (is_piped)
        g_string_prepend_len(text, head->str, (gssize)head->len);
    if (is_table(path, text, adviser->model))
        return predict_table(context, adviser, text, error);
    g_autoptr(GArray) inputs = fc_run_inputs_new();
    fc_run_inputs_add(inputs, path, g_steal_pointer(&text));
    return predict_runs(context, adviser, inputs, error);
}

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    g_autoptr(FcAdviser) adviser = fc_adviser_new(context, error);

    if (!adviser)
        return false;
    if (!isnan(options->forecast.budget) && isnan(options->forecast.elapsed))
        return fc_fail(error, NULL, 0,
                       "a log does not say how fast its search goes, which --budget needs\n"
                       "Add --elapsed with the time that it has run, or use `fixcast watch`.");
    if (options->forecast.explains)
        context->output->look.show = fc_show_explained_forecast;
    if (!options->arguments[1] && !fc_is_folder(options->arguments[0]))
        return predict_file(context, adviser, error);
    for (char **path = options->arguments; *path; path++)
        if (g_str_has_suffix(*path, ".csv") || g_str_has_suffix(*path, ".arff") ||
            g_str_has_suffix(*path, ".jsonl"))
            return fc_fail(
                error, *path, 0,
                "a table cannot be mixed with other inputs\nForecast one table at a time.");
    g_autoptr(GArray) inputs = fc_find_runs(options);
    return predict_runs(context, adviser, inputs, error);
}

const FcCommand fc_predict_command = {
    .name = "predict",
    .summary = "Keep waiting for GenProg, or give the bug to a developer?",
    .arguments = "RUN... | TABLE",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .lacking = FC_HOW_TO_START,
    .help = "  fixcast predict my-run/\n\n"
            "Gives the chance of a repair and a verdict: delegate (keep the search running),\n"
            "hand-over (give the bug to a developer), or wait. A RUN is a log or a folder of\n"
            "logs. A TABLE holds rows from `extract` or `batch`. Either may be -.",
    .options = "at:replay parse-timeout model max-loss budget:forecast elapsed explain format",
    .look = {.show = fc_show_forecast},
    .run = run,
};
