#include "cli/output.h"

#include "cli/report/text.h"
#include "corpus/writer.h"

#include <unistd.h>

static FcFormat usual_format(const FcDestination *destination)
{
    const char *extension = destination->path ? strrchr(destination->path, '.') : NULL;

    if (extension && g_ascii_strcasecmp(extension, ".csv") == 0)
        return FC_FORMAT_CSV;
    if (extension && g_ascii_strcasecmp(extension, ".arff") == 0)
        return FC_FORMAT_ARFF;
    return isatty(fileno(destination->stream)) ? FC_FORMAT_TABLE : FC_FORMAT_JSONL;
}

FcOutput *fc_output_open(const char *path, FcFormat format, FcLook look, FcConsole *console,
                         GError **error)
{
    FcDestination *destination = fc_destination_open(path, error);
    if (!destination)
        return NULL;

    FcOutput *output = g_new(FcOutput, 1);
    *output = (FcOutput){
        .destination = destination,
        .console = console,
        .format = format == FC_FORMAT_USUAL ? usual_format(destination) : format,
        .look = look,
        .buffer = g_string_new(NULL),
    };
    if (output->format == FC_FORMAT_CSV || output->format == FC_FORMAT_ARFF)
        output->spool = fc_spool_new(output->format == FC_FORMAT_CSV ? FC_SHEET_CSV : FC_SHEET_ARFF,
                                     destination);
    return output;
}

static int width_of(const FcOutput *output)
{
    return fc_text_width(fileno(output->destination->stream));
}

static void show_record(FcOutput *output, const FcRecord *record)
{
    if (output->look.show) {
        g_string_append(output->buffer, output->n_records > 0 ? "\n" : "");
        output->look.show(output->buffer, record, width_of(output));
        fc_console_hide_bar(output->console);
        return;
    }
    if (!output->grid)
        output->grid = fc_grid_new(output->look.columns);
    fc_grid_add(output->grid, record);
}

static void write_record(void *data, const FcRecord *record)
{
    FcOutput *output = data;

    if (!output->withholds_diagnostics)
        fc_console_diagnose(output->console, record->diagnostics);
    g_string_truncate(output->buffer, 0);
    if (output->format == FC_FORMAT_JSONL)
        fc_write_jsonl(output->buffer, record);
    else if (output->spool)
        fc_spool_add(output->spool, record);
    else
        show_record(output, record);
    fc_destination_write(output->destination, output->buffer);
    if (output->is_uniform && output->format == FC_FORMAT_CSV)
        fc_spool_flush(output->spool, NULL); /* the commit fails in the same way */
    output->n_records++;
}

static void write_failure(void *data, const GError *error)
{
    FcOutput *output = data;
    fc_console_error(output->console, error->message);
    output->n_failures++;
}

FcSink fc_output_sink(FcOutput *output)
{
    return (FcSink){write_record, write_failure, output};
}

bool fc_output_commit(FcOutput *output, GError **error)
{
    if (output->spool && !fc_spool_flush(output->spool, error))
        return false;
    if (output->grid) {
        fc_grid_write(output->grid, g_string_truncate(output->buffer, 0));
        fc_destination_write(output->destination, output->buffer);
        g_clear_pointer(&output->grid, fc_grid_free);
    }
    return fc_destination_commit(output->destination, error);
}

void fc_output_free(FcOutput *output)
{
    g_clear_pointer(&output->grid, fc_grid_free);
    g_clear_pointer(&output->spool, fc_spool_free);
    g_string_free(output->buffer, true);
    fc_destination_free(output->destination);
    g_free(output);
}
