#include "extract/genprog/log.h"

#include "extract/genprog/edit.h"

#include <math.h>

static void clear_file(void *file)
{
    g_free(((FcLoggedFile *)file)->name);
}

FcLog *fc_log_new(const char *path, GString *text)
{
    FcLog *log = g_new(FcLog, 1);
    *log = (FcLog){
        .path = g_strdup(path),
        .text = text,
        .settings = fc_settings_new(),
        .n_statements = NAN,
        .n_weighted = NAN,
        .total_weight = NAN,
        .n_heavy = NAN,
        .files = g_array_new(false, false, sizeof(FcLoggedFile)),
        .members = g_array_sized_new(false, false, sizeof(FcMember), 64),
        .fitness = g_array_sized_new(false, false, sizeof(double), 1024),
        .name_starts = g_ptr_array_sized_new(1024),
        .generation_starts = g_array_new(false, false, sizeof(guint)),
        .seconds = NAN,
        .diagnostics = fc_diagnostics_new(),
    };
    g_array_set_clear_func(log->files, clear_file);
    return log;
}

FcLog *fc_log_from_configuration(const char *path, GString *text)
{
    FcLog *log = fc_log_new(path, text);
    FcLines lines = {.rest = fc_span_of(text)};

    log->is_configuration = true;
    fc_diagnose(log->diagnostics, path, 0, "GenProg has not run yet\n" FC_HOW_TO_START);
    for (FcSpan line; fc_lines_next(&lines, &line);)
        if (fc_span_starts(fc_span_trim(line), "--"))
            fc_settings_add(log->settings, fc_span_trim(line));
    return log;
}

void fc_log_free(FcLog *log)
{
    g_array_unref(log->diagnostics);
    g_array_unref(log->generation_starts);
    g_ptr_array_unref(log->name_starts);
    g_array_unref(log->fitness);
    g_array_unref(log->members);
    g_array_unref(log->files);
    g_array_unref(log->settings);
    g_string_free(log->text, true);
    g_free(log->path);
    g_free(log);
}

int fc_log_last_generation(const FcLog *log)
{
    return (int)log->generation_starts->len - 1;
}

FcSpan fc_log_name(const FcLog *log, size_t position)
{
    return fc_name_take(&(FcSpan){log->name_starts->pdata[position], fc_span_of(log->text).end});
}

bool fc_log_is_original(const FcLog *log, size_t position)
{
    return position < log->members->len &&
           fc_span_is(g_array_index(log->members, FcMember, position).name, "original");
}

size_t fc_log_count_variants(const FcLog *log, int generation)
{
    return generation < fc_log_last_generation(log)
               ? g_array_index(log->generation_starts, guint, generation + 1)
               : log->fitness->len;
}

bool fc_log_is_early_repair(const FcLog *log)
{
    return log->status == FC_REPAIRED && fc_log_last_generation(log) == 0;
}

int fc_log_count_moments(const FcLog *log)
{
    if (fc_settings_number(log->settings, "--generations", 1) < 1)
        return 0; /* as in TrpAutoRepair: the initial population is the whole search */
    if (log->status == FC_INCOMPLETE)
        return log->n_generations_done;
    return CLAMP(fc_log_last_generation(log), 0, log->n_generations_done);
}

char *fc_log_program_name(const FcLog *log)
{
    g_autofree char *program = fc_settings_text(log->settings, "--program", "");
    return g_path_get_basename(program);
}

char *fc_log_signature(const FcLog *log)
{
    if (isnan(log->n_statements))
        return NULL;
    g_autofree char *program = fc_log_program_name(log);
    return g_strdup_printf("%s:%.0f:%g:%g", program, log->n_statements,
                           fc_settings_number(log->settings, "--neg-tests", 0),
                           fc_settings_number(log->settings, "--pos-tests", 0));
}
