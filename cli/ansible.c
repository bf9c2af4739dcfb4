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

/* Whether a role is a project of its own: a repository, or ignored by the one around it. */
static bool stands_apart(const char *folder, const char *top)
{
    g_autofree char *place = g_strdup(folder);

    for (; strlen(place) > strlen(top); fc_folder_go_up(place)) {
        g_autofree char *git = g_strconcat(place, ".git", NULL);
        if (g_file_test(git, G_FILE_TEST_EXISTS))
            return true;
    }
    g_autoptr(git_repository) repository = fc_repository_owning(top);
    g_autofree char *prefix = repository ? fc_repository_prefix(repository, folder) : NULL;
    return prefix && fc_repository_ignores(repository, prefix);
}

static bool has_folder(const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, name, NULL);
    return fc_is_folder(path);
}

/* The `roles` that a folder is or lies in, perhaps in a group, as roles/network/calico; or NULL. */
static char *roles_around(const char *folder)
{
    enum { MAX_STEPS = 3 };
    g_autofree char *place = g_strdup(folder);

    for (int n = 0; !g_str_has_suffix(place, "/roles/"); n++)
        if (n == MAX_STEPS || !fc_folder_go_up(place))
            return NULL;
    return g_steal_pointer(&place);
}

static bool is_role(const char *folder)
{
    g_auto(GStrv) parts = g_strsplit(FC_ROLE_PARTS, " ", -1);

    for (char **part = parts; *part; part++)
        if (has_folder(folder, *part))
            return true;
    return g_str_has_suffix(folder, "/roles/");
}

/* `known` spares asking Git about each of a thousand files. It may be NULL. */
static char *project_of_role(const char *folder, const char *known)
{
    g_autofree char *roles = roles_around(folder), *top = g_strdup(roles);

    if (!roles || !fc_folder_go_up(top) || (known && g_str_has_prefix(top, known)) ||
        !is_role(folder) || stands_apart(folder, top))
        return g_strdup(folder);
    /* A home folder holds too much else. */
    return fc_path_under(g_get_home_dir(), top) ? g_steal_pointer(&roles) : g_steal_pointer(&top);
}

void fc_take_in_project(char **top, const char *path, bool widens_roles)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = fc_is_folder(path) ? g_build_filename(path, "/", NULL) : NULL;
    bool is_part = !folder || fc_is_among(name, FC_ROLE_PARTS) ||
                   (g_str_equal(name, "playbooks") && has_folder(folder, "../roles"));
    g_autofree char *nearest = is_part ? fc_ansible_top(folder ? folder : path) : g_strdup(folder);
    g_autofree char *own =
        is_part || widens_roles ? project_of_role(nearest, *top) : g_strdup(nearest);

    *top = *top ? *top : g_strdup(own);
    while (!g_str_has_prefix(own, *top))
        fc_folder_go_up(*top);
}

/* The folder that holds the projects of all the arguments. */
static char *find_top(char **arguments, bool widens_roles, GPtrArray *paths, GError **error)
{
    g_autofree char *top = NULL;

    for (; *arguments; arguments++) {
        char *path = real_path(*arguments, error);
        if (!path)
            return NULL;
        g_ptr_array_add(paths, path);
        fc_take_in_project(&top, path, widens_roles);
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
static FcTree *open_tree(const FcContext *context, bool widens_roles, GPtrArray *paths,
                         GError **error)
{
    char **arguments = context->options->arguments;

    if (g_str_equal(arguments[0], "-") && !arguments[1]) {
        FcTree *tree = fc_tree_new(read_standard_input, NULL);
        fc_tree_add(tree, "stdin.yml");
        g_ptr_array_add(paths, g_strdup(""));
        return tree;
    }
    g_autofree char *top = find_top(arguments, widens_roles, paths, error);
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

/* A file that was named may be too broken to be known as Ansible's. */
static bool explain_nothing(const char *argument, const FcAnalysis *analysis, GError **error)
{
    const char *path = analysis->paths->pdata[0];
    const FcEntry *entry = fc_ansible_may_read(path) ? fc_tree_find(analysis->tree, path) : NULL;
    const FcFile *file = entry ? fc_layout_open(analysis->layout, entry, FC_FILE_TASKS) : NULL;

    if (!file || !fc_file_is_broken(file))
        return fc_fail(error, argument, 0,
                       "has no Ansible in it\nGive a playbook, a role, or a folder of them.");
    FcDiagnostic cause = g_array_index(file->diagnostics, FcDiagnostic, file->diagnostics->len - 1);
    return fc_fail(error, argument, cause.line, "%s", cause.message);
}

bool fc_analyse(const FcContext *context, FcAnalysis *analysis, GArray *uses, GError **error)
{
    *analysis = (FcAnalysis){.library = fc_library_new(),
                             .paths = g_ptr_array_new_with_free_func(g_free),
                             .diagnostics = fc_diagnostics_new()};
    analysis->tree = open_tree(context, uses != NULL, analysis->paths, error);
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
        return explain_nothing(context->options->arguments[0], analysis, error);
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
