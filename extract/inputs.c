#include "extract/inputs.h"

#include "extract/genprog/trials.h"
#include "extract/ordered.h"

static void clear_input(void *data)
{
    FcRunInput *input = data;
    g_free(input->path);
    g_free(input->bug);
    g_clear_error(&input->error);
    if (input->text)
        g_string_free(input->text, true);
}

GArray *fc_run_inputs_new(void)
{
    GArray *inputs = g_array_new(false, false, sizeof(FcRunInput));
    g_array_set_clear_func(inputs, clear_input);
    return inputs;
}

static void add_trials(GArray *inputs, const FcTrials *trials)
{
    for (size_t i = 0; i < trials->trials->len; i++) {
        FcRunInput input = {
            .path = g_strdup(g_array_index(trials->trials, FcTrial, i).path),
            .bug = g_build_filename(trials->folder, trials->suite, NULL),
        };
        g_array_append_val(inputs, input);
    }
}

/* Returns false, and adds nothing, if the folder holds no log. `*unstarted` then says why. */
static bool add_folder(GArray *inputs, const char *folder, FcRunInput *unstarted)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)fc_trials_free);
    g_auto(FcListing) listing = {0};

    if (!fc_list_folder(folder, &listing, &unstarted->error))
        return false;
    fc_trials_in(folder, &listing, found);
    if (found->len > 0 || fc_trials_in_seed_folders(folder, &listing, found)) {
        for (size_t i = 0; i < found->len; i++)
            add_trials(inputs, found->pdata[i]);
        return true;
    }
    unstarted->path = fc_find_configuration(folder, &listing);
    if (!unstarted->path)
        fc_fail(&unstarted->error, folder, 0,
                "this folder holds no GenProg log (repair.debug.SEED)\n" FC_HOW_TO_START
                " For runs in subfolders, use `fixcast batch`.");
    return false;
}

void fc_run_inputs_add(GArray *inputs, const char *path, GString *text)
{
    FcRunInput input = {.text = text};

    if (text || g_str_equal(path, "-") || !fc_is_folder(path))
        input.path = g_strdup(path);
    else if (add_folder(inputs, path, &input))
        return;
    g_array_append_val(inputs, input);
}

bool fc_is_run_text(FcSpan text)
{
    text.end = text.start + MIN(fc_span_length(text), FC_LOG_HEAD_SIZE);
    return fc_log_is_recognised(text) || fc_is_configuration(text);
}

FcLog *fc_run_input_read(FcRunInput *input, int stop_after, GError **error)
{
    if (input->error) {
        g_propagate_error(error, g_steal_pointer(&input->error));
        return NULL;
    }
    GString *text = input->text ? g_steal_pointer(&input->text) : fc_read_input(input->path, error);
    if (!text)
        return NULL;
    if (fc_is_configuration(fc_span_of(text)))
        return fc_log_from_configuration(input->path, text);
    return fc_log_parse(input->path, text, stop_after, error);
}

typedef struct {
    GArray *inputs;
    const FcRunOptions *options;
} Extraction;

static void extract_one(size_t index, const void *data, FcResults *results)
{
    const Extraction *extraction = data;
    FcRunInput *input = &g_array_index(extraction->inputs, FcRunInput, index);
    GError *error = NULL;
    g_autoptr(FcLog) log = fc_run_input_read(input, extraction->options->stop_after, &error);

    if (log)
        g_ptr_array_add(results->records, fc_run_record(log, input->bug, extraction->options));
    else
        g_ptr_array_add(results->failures, error);
}

void fc_extract_runs(GArray *inputs, const FcRunOptions *options, FcSink sink, FcProgress progress)
{
    if (options->parser && inputs->len > 1)
        fc_parser_scratch(options->parser, NULL); /* without it, parsing is only slower */
    fc_run_in_order(inputs->len, extract_one, &(Extraction){inputs, options}, sink, progress);
}
