#include "cli/project.h"
#include "cli/report/run.h"
#include "cli/report/tally.h"
#include "cli/sources.h"
#include "extract/scope.h"
#include "extract/source/file.h"

#include <math.h>

static const char *const columns[] = {
    "file",
    "function",
    "line",
    "lines",
    "functions",
    "statements",
    "complexity",
    "nesting",
    "parameters",
    "S1",
    "S2",
    "S3",
    "S4",
    "S5",
    "S6",
    "S7",
    "S8",
    "S9",
    "lines_code",
    "num_tasks",
    "num_conditions",
    "verticesCount",
    "edgesCount",
    "maxPdgVertices",
    NULL,
};

static bool is_project_file(const char *path)
{
    return fc_is_c_or_header(path) || g_str_has_suffix(path, ".yml") ||
           g_str_has_suffix(path, ".yaml");
}

/* Adds the path to `runs`, unless it is a part of a project. */
static bool take_run(const FcOptions *options, const char *path, GArray *runs)
{
    FcKind kind = options->project.settings.kind;
    char head[FC_LOG_HEAD_SIZE];

    if (options->project.revision || kind == FC_KIND_C || kind == FC_KIND_ANSIBLE ||
        (kind == FC_KIND_ANY && is_project_file(path) && fc_is_file(path) &&
         !fc_is_run_text(fc_read_head(path, head, sizeof head))))
        return false;
    fc_run_inputs_add(runs, path, NULL);
    if (kind == FC_KIND_RUN || !fc_is_folder(path) ||
        !g_array_index(runs, FcRunInput, runs->len - 1).error)
        return true;
    g_array_set_size(runs, runs->len - 1);
    return false;
}

static char *common_folder(char **paths)
{
    char *common = NULL;

    for (char **path = paths; *path; path++) {
        g_autofree char *real = realpath(*path, NULL);
        const char *place = real ? real : *path;
        if (!common)
            common = fc_is_folder(place) ? g_strdup(place) : g_path_get_dirname(place);
        while (real && !fc_path_under(real, common) && strlen(common) > 1) {
            g_autofree char *inner = common;
            common = g_path_get_dirname(inner);
        }
    }
    return common;
}

/* A row that is counted has at most a guess to mention, and the summary covers those. */
static void write_row(void *data, const FcRecord *record)
{
    const FcContext *context = data;
    FcSink sink = fc_output_sink(context->output);

    context->console->hides_diagnostics =
        !g_str_equal(fc_json_text(record->fields, "kind"), "ansible") &&
        !isnan(g_array_index(record->features, FcValue, 0).value);
    sink.record(sink.data, record);
    context->console->hides_diagnostics = false;
}

static void write_failure(void *data, const GError *error)
{
    FcSink sink = fc_output_sink(((const FcContext *)data)->output);
    sink.failure(sink.data, error);
}

static FcTree *open_tree(const FcSite *site, const char *revision, char **paths, GError **error)
{
    if (site->home && !revision) {
        g_autoptr(FcTree) tree = fc_site_work_tree(site, error);
        return tree && fc_project_add_named(site->project, tree, error) ? g_steal_pointer(&tree)
                                                                        : NULL;
    }
    g_autoptr(FcTree) tree = fc_site_commit(site, revision ? revision : "HEAD", error);
    for (size_t i = 0; tree && paths[i]; i++)
        if (!fc_scope_place_is_in(site->scope[i], tree)) {
            fc_fail(error, paths[i], 0,
                    "this commit has no such path, or it is hidden or a submodule\nCheck its "
                    "spelling. A submodule has commits of its own, so name it alone.");
            return NULL;
        }
    return g_steal_pointer(&tree);
}

static bool extract_project(const FcContext *context, char **paths, GError **error)
{
    const FcOptions *options = context->options;
    const char *revision = options->project.revision;
    g_autofree char *base = common_folder(paths);
    g_auto(FcSite) site = {.notes_guesses = true};
    size_t n_before = context->output->n_records + context->output->n_failures;

    for (char **path = paths; *path && !revision; path++)
        if (!g_file_test(*path, G_FILE_TEST_EXISTS))
            return fc_fail(error, *path, 0, "there is no such file or folder\nCheck the path.");
    if (!fc_site_open(&site, context, base, paths, revision, error))
        return false;
    g_autoptr(FcTree) tree = open_tree(&site, revision, paths, error);
    context->output->look = (FcLook){.columns = columns};
    if (!tree ||
        !fc_project_rows(site.project, tree, (FcSink){write_row, write_failure, (void *)context},
                         fc_console_progress(context->console), error))
        return false;

    const FcTally *tally = fc_project_tally(site.project);
    if (tally->n_files + tally->n_failed_files + tally->n_left_out_files > 0)
        context->console->closing = fc_tally_summary(tally);
    else if (context->output->n_records + context->output->n_failures == n_before &&
             options->shard.count == 0)
        return options->project.settings.kind == FC_KIND_ANSIBLE
                   ? fc_fail(error, paths[0], 0,
                             "this holds no Ansible file that is not ignored or excluded\nGive a "
                             "playbook, a role, or a folder of them.")
                   : fc_fail(error, paths[0], 0,
                             "this holds no GenProg log, and no C or Ansible file that is not "
                             "ignored or "
                             "excluded\n" FC_HOW_TO_START
                             " For runs in subfolders, use `fixcast batch`.");
    return true;
}

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    g_autoptr(FcParser) parser = fc_open_parser(options);
    g_autoptr(GArray) runs = fc_run_inputs_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    FcRunOptions run_options = fc_run_options(options, parser);

    for (char **path = options->arguments; *path; path++) {
        guint n_before = runs->len;
        if (!take_run(options, *path, runs))
            g_ptr_array_add(others, *path);
        else if (!fc_shard_takes(options->shard, *path))
            g_array_set_size(runs, n_before);
    }
    fc_extract_runs(runs, &run_options, fc_output_sink(context->output),
                    fc_console_progress(context->console));
    g_ptr_array_add(others, NULL);
    return others->len == 1 || extract_project(context, (char **)others->pdata, error);
}

const FcCommand fc_extract_command = {
    .name = "extract",
    .summary = "The features of C, Ansible or GenProg runs",
    .arguments = "PATH...",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .lacking = "Name a checkout, as in `fixcast extract .`, or a run. " FC_HOW_TO_START,
    .help =
        "  fixcast extract . -o functions.csv\n"
        "  fixcast extract my-run/ | fixcast predict -\n\n"
        "A GenProg log, a folder that holds logs, or - for standard input gives a row for each\n"
        "log. Any other PATH gives a row for each C function and Ansible file in it.",
    .options = "kind:any by rev exclude p cflags parse-timeout at:replay counts shard format",
    .look = {.show = fc_show_run},
    .run = run,
};
