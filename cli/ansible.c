#include "cli/ansible.h"

#include "cli/project.h"
#include "extract/ansible/build.h"
#include "extract/ansible/rows.h"
#include "extract/ansible/vocabulary.h"

#include "extract/source/file.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_NAMES_SHOWN = 5 };

/* Absolute, with no link in it; a folder ends with a slash. */
static char *real_path(const char *path, GError **error)
{
    g_autofree char *real = realpath(path, NULL);

    if (!real) {
        fc_fail(error, path, 0, "cannot be read: %s\nGive a playbook, a role, or a folder of them.",
                g_strerror(errno));
        return NULL;
    }
    return fc_is_folder(real) ? g_build_filename(real, "/", NULL) : g_steal_pointer(&real);
}

/* The folder that holds the projects of all the arguments. */
static char *find_top(char **arguments, GPtrArray *paths, GError **error)
{
    g_autofree char *top = NULL;

    for (; *arguments; arguments++) {
        char *path = real_path(*arguments, error);
        if (!path)
            return NULL;
        g_ptr_array_add(paths, path);
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *roles = g_build_filename(path, "../roles", NULL);
        bool is_project = g_str_has_suffix(path, "/") && !fc_is_among(name, FC_ROLE_PARTS) &&
                          !(g_str_equal(name, "playbooks") && fc_is_folder(roles));
        g_autofree char *own = is_project ? g_strdup(path) : fc_ansible_top(path);
        top = top ? top : g_strdup(own);
        while (!g_str_has_prefix(own, top))
            fc_folder_go_up(top);
    }
    for (size_t i = 0; top && i < paths->len; i++) {
        char *path = paths->pdata[i];
        memmove(path, path + strlen(top), strlen(path) - strlen(top) + 1);
    }
    return g_steal_pointer(&top);
}

static GString *read_standard_input(G_GNUC_UNUSED const FcTree *tree,
                                    G_GNUC_UNUSED const FcEntry *entry, GError **error)
{
    return fc_read_input("-", error);
}

/* Standard input is a project of one file, a playbook or a list of tasks. */
static FcTree *open_tree(const FcContext *context, GPtrArray *paths, GError **error)
{
    char **arguments = context->options->arguments;

    if (g_str_equal(arguments[0], "-") && !arguments[1]) {
        FcTree *tree = fc_tree_new(read_standard_input, NULL);
        fc_tree_add(tree, "stdin.yml");
        g_ptr_array_add(paths, g_strdup(""));
        return tree;
    }
    g_autofree char *top = find_top(arguments, paths, error);
    return top ? fc_open_checkout(context, top, error) : NULL;
}

bool fc_analysis_covers(const FcAnalysis *analysis, const char *path)
{
    for (size_t i = 0; i < analysis->paths->len; i++) {
        const char *given = analysis->paths->pdata[i];
        if (!*given || (g_str_has_suffix(given, "/") ? g_str_has_prefix(path, given)
                                                     : g_str_equal(path, given)))
            return true;
    }
    return false;
}

static void note_names(FcConsole *console, const char *what, GPtrArray *names, const char *advice)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (size_t i = 0; i < MIN(names->len, MAX_NAMES_SHOWN); i++)
        g_string_append_printf(list, "%s%s", i > 0 ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > MAX_NAMES_SHOWN)
        g_string_append_printf(list, " and %u more", names->len - MAX_NAMES_SHOWN);
    if (names->len > 0)
        fc_console_note(console, "%s: %s%s", what, list->str, advice);
}

/* Gives how many of the files could be analysed. */
static size_t report_files(const FcContext *context, FcAnalysis *analysis, const GPtrArray *files)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    size_t n_analysed = 0;

    for (size_t i = 0; i < files->len; i++) {
        const FcFile *file = files->pdata[i];
        fc_diagnostics_extend(analysis->diagnostics, file->diagnostics);
        for (size_t k = 0; k < file->diagnostics->len; k++) {
            g_autofree char *text =
                fc_diagnostic_text(&g_array_index(file->diagnostics, FcDiagnostic, k));
            fc_console_note(context->console, "%s", text);
        }
        fc_report_failure(file, fc_output_sink(context->output));
        n_analysed += !fc_file_is_broken(file);
        if (file->is_alone && file->document->script.written->len > 0)
            g_ptr_array_add(alone, (void *)file->path);
    }
    for (size_t i = 0; i < analysis->graph->task_nodes->len; i++) {
        const FcNode *node = fc_graph_task(analysis->graph, (int)i);
        const FcTask *task = node->task;
        if ((task->kind == FC_TASK_ROLE || task->kind == FC_TASK_INCLUDE_ROLE) && task->target &&
            g_hash_table_remove(analysis->graph->missing_roles, task->target->text) &&
            fc_analysis_covers(analysis, node->place.file->path))
            g_ptr_array_add(missing, (void *)task->target->text);
    }
    note_names(context->console, "reached by no playbook or role, and so analysed alone", alone,
               "");
    note_names(context->console, "roles that are not in the project, and so not followed", missing,
               "\nTo follow them, give a folder that holds them too.");
    return n_analysed;
}

bool fc_analyse(const FcContext *context, FcAnalysis *analysis, GArray *uses, GError **error)
{
    *analysis = (FcAnalysis){.library = fc_library_new(false),
                             .paths = g_ptr_array_new_with_free_func(g_free),
                             .diagnostics = fc_diagnostics_new()};
    analysis->tree = open_tree(context, analysis->paths, error);
    if (!analysis->tree)
        return false;
    analysis->layout =
        fc_layout_new(analysis->library, analysis->tree, fc_console_progress(context->console));
    analysis->graph = fc_graph_build(analysis->layout, uses);

    g_autoptr(GPtrArray) all = fc_layout_sorted(analysis->layout);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (size_t i = 0; i < all->len; i++)
        if (fc_analysis_covers(analysis, ((const FcFile *)all->pdata[i])->path))
            g_ptr_array_add(files, all->pdata[i]);
    if (files->len == 0)
        return fc_fail(error, context->options->arguments[0], 0,
                       "has no Ansible in it\nGive a playbook, a role, or a folder of them.");
    /* With any file analysed, a broken one makes the result partial, and not an error. */
    context->output->n_records += report_files(context, analysis, files);
    return true;
}

void fc_analysis_clear(FcAnalysis *analysis)
{
    g_clear_pointer(&analysis->graph, fc_graph_free);
    g_clear_pointer(&analysis->layout, fc_layout_free);
    g_clear_pointer(&analysis->tree, fc_tree_free);
    g_clear_pointer(&analysis->library, fc_library_free);
    g_clear_pointer(&analysis->paths, g_ptr_array_unref);
    g_clear_pointer(&analysis->diagnostics, g_array_unref);
}
