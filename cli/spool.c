#include "cli/spool.h"

#include "cli/report/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { MEMORY_BYTES = 1 << 20 };

struct FcSpool {
    FcSheet *sheet;
    FcDestination *destination;
    GString *drafts, *text;
    FILE *file;       /* of earlier drafts; NULL until there are many */
    int error_number; /* of the first use of it that failed */
    bool has_header, is_for_terminal;
    size_t n_columns; /* in that header */
};

FcSpool *fc_spool_new(FcSheetFormat format, FcDestination *destination)
{
    FcSpool spool = {fc_sheet_new(format), destination, g_string_new(NULL),
                     .text = g_string_new(NULL),
                     .is_for_terminal = isatty(fileno(destination->stream))};
    return g_memdup2(&spool, sizeof spool);
}

void fc_spool_free(FcSpool *spool)
{
    g_clear_pointer(&spool->file, fclose);
    g_string_free(spool->text, true);
    g_string_free(spool->drafts, true);
    fc_sheet_free(spool->sheet);
    g_free(spool);
}

static FILE *open_nameless(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "fixcast-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);

    if (descriptor < 0)
        return NULL;
    unlink(path);
    return fdopen(descriptor, "w+");
}

static void spill(FcSpool *spool)
{
    if (!spool->file && !spool->error_number)
        spool->file = open_nameless();
    if (!spool->error_number && (!spool->file || fwrite(spool->drafts->str, 1, spool->drafts->len,
                                                        spool->file) < spool->drafts->len))
        spool->error_number = errno;
    g_string_truncate(spool->drafts, 0);
}

void fc_spool_add(FcSpool *spool, const FcRecord *record)
{
    fc_sheet_draft(spool->sheet, record, spool->drafts);
    if (spool->drafts->len > MEMORY_BYTES)
        spill(spool);
}

static void write_drafts(FcSpool *spool)
{
    fc_sheet_write_rows(spool->sheet, spool->drafts, spool->text);
    if (spool->is_for_terminal)
        fc_text_make_lines_printable(spool->text);
    fc_destination_write(spool->destination, spool->text);
    g_string_truncate(spool->text, 0);
}

static void write_spilled(FcSpool *spool)
{
    GString *drafts = spool->drafts;

    spill(spool);
    if (!spool->error_number && fseek(spool->file, 0, SEEK_SET) != 0)
        spool->error_number = errno;
    while (!spool->error_number && !feof(spool->file)) {
        size_t kept = drafts->len;
        g_string_set_size(drafts, kept + MEMORY_BYTES);
        g_string_truncate(drafts, kept + fread(drafts->str + kept, 1, MEMORY_BYTES, spool->file));
        spool->error_number = ferror(spool->file) ? errno : 0;
        write_drafts(spool);
    }
    g_clear_pointer(&spool->file, fclose);
}

bool fc_spool_flush(FcSpool *spool, GError **error)
{
    if (!spool->has_header) {
        fc_sheet_write_header(spool->sheet, spool->text);
        spool->n_columns = fc_sheet_count_columns(spool->sheet);
        spool->has_header = true;
    }
    if (fc_sheet_count_columns(spool->sheet) != spool->n_columns)
        return fc_fail(error, NULL, 0,
                       "a row has columns that the header, which is written already, lacks\n"
                       "Use --format jsonl.");
    if (spool->file)
        write_spilled(spool);
    if (spool->error_number)
        return fc_fail(
            error, g_get_tmp_dir(), 0,
            "cannot hold the rows: %s\nSet TMPDIR to a folder with room, or use --format jsonl.",
            g_strerror(spool->error_number));
    write_drafts(spool);
    return true;
}
