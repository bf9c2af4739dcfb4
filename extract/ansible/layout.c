#include "extract/ansible/layout.h"

#include "extract/ansible/vocabulary.h"
#include "extract/source/file.h"

#define SCRIPT_FOLDERS "tasks handlers playbooks"

const FcEntry *fc_layout_find_stem(const FcLayout *layout, const char *stem)
{
    static const char *const extensions[] = {".yml", ".yaml", ".json", ""};
    const FcEntry *entry = NULL;

    for (size_t i = 0; !entry && i < G_N_ELEMENTS(extensions); i++) {
        g_autofree char *path = g_strconcat(stem, extensions[i], NULL);
        entry = fc_tree_find(layout->tree, path);
    }
    return entry;
}

static const FcEntry *find_main(const FcLayout *layout, const FcRole *role, const char *part)
{
    g_autofree char *stem = g_strconcat(role->folder, part, "/main", NULL);
    return fc_layout_find_stem(layout, stem);
}

static void add_role(FcLayout *layout, FcSpan folder)
{
    g_autofree char *key = fc_span_copy(folder);

    if (g_hash_table_contains(layout->role_by_folder, key))
        return;
    FcRole *role = fc_arena_new(&layout->arena, FcRole, 1);
    role->folder = fc_arena_text(&layout->arena, folder);
    folder.end -= fc_span_length(folder) > 0;
    role->name = fc_base_name(fc_arena_text(&layout->arena, folder));
    role->main_tasks = find_main(layout, role, "tasks");
    role->main_handlers = find_main(layout, role, "handlers");
    role->meta = find_main(layout, role, "meta");
    g_ptr_array_add(layout->roles, role);
    g_hash_table_insert(layout->role_by_folder, (void *)role->folder, role);

    GPtrArray *namesakes = g_hash_table_lookup(layout->roles_by_name, role->name);
    if (!namesakes)
        g_hash_table_insert(layout->roles_by_name, (void *)role->name,
                            namesakes = g_ptr_array_new());
    g_ptr_array_add(namesakes, role);
}

/* A role is a folder with a `main` in one of its parts, or with any part if it is in `roles`. */
static void note_role(FcLayout *layout, const char *path)
{
    FcSpan part = fc_nearest_folder(path, FC_ROLE_PARTS);
    FcSpan folder = {path, part.start}, rest = fc_span_of_string(part.end);

    if (fc_span_length(part) == 0)
        return;
    bool has_main = fc_span_skip(&rest, "/main") && strchr("./", *rest.start);
    /* In a role, tasks/vars/main.yml or vars/defaults/main.yml is no role of its own. */
    g_autofree char *above = fc_span_copy(folder);
    FcSpan outer = fc_nearest_folder(above, "tasks handlers defaults vars");
    bool is_in_part = fc_span_length(outer) > 0 && outer.end[1] == '\0';
    bool is_in_roles = fc_folder_go_up(above) && g_str_has_suffix(above, "roles/");
    if (is_in_roles || (has_main && (fc_span_is(part, "tasks") || !is_in_part)))
        add_role(layout, folder);
}

static FcRole *role_around(const FcLayout *layout, const char *folder)
{
    g_autofree char *place = g_strdup(folder);
    FcRole *role = NULL;

    do
        role = g_hash_table_lookup(layout->role_by_folder, place);
    while (!role && fc_folder_go_up(place));
    return role;
}

static FcFile *add_file(FcLayout *layout, const FcEntry *entry)
{
    FcFile *file = fc_arena_new(&layout->arena, FcFile, 1);

    *file = (FcFile){entry, entry->path, .index = layout->files->len};
    file->folder = fc_arena_text(&layout->arena, (FcSpan){entry->path, fc_base_name(entry->path)});
    g_ptr_array_add(layout->files, file);
    g_hash_table_insert(layout->by_entry, (void *)entry, file);
    return file;
}

/* A playbook in a role's `tests` or `molecule` lies in the role's folder, but is not part of it. */
static FcFileKind kind_in_role(FcFile *file)
{
    FcSpan rest = fc_span_of_string(file->path + strlen(file->role->folder));

    if (fc_span_starts(rest, "tasks/"))
        return FC_FILE_TASKS;
    if (fc_span_starts(rest, "handlers/"))
        return FC_FILE_HANDLERS;
    if (fc_span_starts(rest, "defaults/") || fc_span_starts(rest, "vars/"))
        return FC_FILE_VARS;
    if (fc_span_starts(rest, "meta/main") || fc_span_starts(rest, "meta/argument_specs."))
        return FC_FILE_META;
    file->role = NULL;
    return FC_FILE_OTHER;
}

static FcFileKind kind_by_place(const FcLayout *layout, FcFile *file)
{
    file->role = role_around(layout, file->folder);
    FcFileKind kind = file->role ? kind_in_role(file) : FC_FILE_OTHER;
    return kind == FC_FILE_OTHER && fc_is_in_folder(file->path, "group_vars host_vars")
               ? FC_FILE_VARS
               : kind;
}

/* Most entries must be tasks, and one must have a sign that other kinds of list lack. */
static bool resembles_tasks(const FcFile *file)
{
    const FcScript *script = &file->document->script;
    bool is_in_place = fc_is_in_folder(file->path, "tasks handlers");

    if (script->diagnostics->len > script->written->len / 2 && !is_in_place)
        return false;
    for (size_t i = 0; i < script->written->len; i++) {
        const FcTask *task = script->written->pdata[i];
        const char *dot = strchr(task->action, '.');
        bool is_qualified = dot && strchr(dot + 1, '.') && !strpbrk(task->action, " /");
        bool is_plain_word =
            fc_is_among(task->action, "user group file git hostname service package "
                                      "template command script shell uri meta");
        if (is_qualified || task->keywords.when || fc_yaml_get(task->source, "register") ||
            is_in_place ||
            (fc_is_core_module(task->action) &&
             (!is_plain_word || task->name || task->n_arguments > 1)))
            return true;
    }
    return false;
}

static bool is_payload(const FcFile *file)
{
    return fc_is_in_folder(file->path, "files templates");
}

/* There, whatever cannot be loaded was surely meant for Ansible. */
static bool is_right_in_scripts(const FcFile *file)
{
    FcSpan folder = fc_nearest_folder(file->folder, SCRIPT_FOLDERS);
    return fc_span_length(folder) > 0 && folder.end[1] == '\0' && !is_payload(file);
}

/* Whether a file that looks foreign has a document must not matter: that depends on its twins. */
static FcFileKind kind_by_content(const FcFile *file)
{
    const FcDocument *document = file->document;

    if (!document || file->kind == FC_FILE_VARS || file->kind == FC_FILE_META)
        return file->kind;
    bool is_broken = fc_file_is_broken(file);
    if (document->script.is_playbook || document->looks == FC_LOOKS_LIKE_BARE_PLAY ||
        (is_broken && document->looks == FC_LOOKS_LIKE_PLAYS))
        return FC_FILE_PLAYBOOK;
    if (file->kind != FC_FILE_OTHER || is_payload(file))
        return file->kind;
    if (!is_broken)
        return resembles_tasks(file) ? FC_FILE_TASKS : FC_FILE_OTHER;
    bool is_tasks =
        document->looks == FC_LOOKS_LIKE_TASKS || is_right_in_scripts(file) ||
        (document->looks == FC_LOOKS_LIKE_LIST && fc_is_in_folder(file->path, SCRIPT_FOLDERS));
    return is_tasks ? FC_FILE_TASKS : FC_FILE_OTHER;
}

/* Gives the reason why it cannot be read, if it cannot, with no file named. */
static char *read_document(const FcLayout *layout, FcFile *file)
{
    g_autoptr(GError) error = NULL;

    if (file->entry->link)
        return g_strdup("is a link that leads out of the project, or round in a circle\n"
                        "It is not followed.");
    file->document =
        fc_library_get(layout->library, layout->tree, file->entry,
                       file->kind == FC_FILE_OTHER && !is_right_in_scripts(file), &error);
    if (!error)
        return NULL;
    g_autofree char *place = g_strconcat(file->path, ": ", NULL);
    const char *after = strstr(error->message, place);
    return g_strdup(after ? after + strlen(place) : error->message);
}

static void read_file(const FcLayout *layout, FcFile *file)
{
    g_autofree char *reason = read_document(layout, file);

    file->is_unreadable = reason;
    file->kind = kind_by_content(file);
    if (file->kind == FC_FILE_OTHER)
        return;
    file->diagnostics = fc_diagnostics_new();
    if (reason)
        fc_diagnose(file->diagnostics, file->path, 0, "%s", reason);
}

static void copy_diagnostics(FcLayout *layout, FcFile *file, const FcDiagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->len; i++) {
        const FcDiagnostic *one = &g_array_index(diagnostics, FcDiagnostic, i);
        fc_layout_diagnose(layout, file, one->line, "%s", one->message);
    }
}

static void admit(FcLayout *layout, FcFile *file)
{
    if (file->kind == FC_FILE_OTHER || !file->document)
        return;
    const FcYaml *root = file->document->yaml.root;
    bool wants_map = file->kind == FC_FILE_VARS || file->kind == FC_FILE_META;

    layout->n_values += file->document->yaml.n_values;
    copy_diagnostics(layout, file, file->document->diagnostics);
    if (root && root->type != FC_YAML_NULL &&
        root->type != (wants_map ? FC_YAML_MAP : FC_YAML_LIST))
        fc_layout_diagnose(layout, file, root->line, "%s",
                           wants_map ? "this is not a mapping, so it defines nothing\n"
                                       "Write it as `name: value` lines."
                                     : "this is not a list, so it has no tasks\n"
                                       "Begin each task with a dash.");
    else if (file->kind != FC_FILE_VARS)
        copy_diagnostics(layout, file, file->document->script.diagnostics);
}

static void read_files(FcLayout *layout, FcProgress progress)
{
    size_t n = layout->files->len, n_done = 0;

#pragma omp parallel for schedule(dynamic) if (n >= FC_FILES_WORTH_THREADS)
    for (size_t i = 0; i < n; i++) {
        FcFile *file = layout->files->pdata[i];
        file->kind = kind_by_place(layout, file);
        read_file(layout, file);
#pragma omp critical(fc_ansible_progress)
        fc_progress_report(progress, ++n_done, n);
    }

    for (size_t i = 0; i < n; i++)
        admit(layout, layout->files->pdata[i]);
}

/* Beside playbooks, a `vars` folder is theirs even if no name leads to it, and a file that cannot
 * be read, or a list that cannot be loaded, may be another of them. */
static void admit_neighbours(FcLayout *layout)
{
    bool has_playbook = false;

    for (size_t i = 0; i < layout->files->len; i++)
        has_playbook |= ((const FcFile *)layout->files->pdata[i])->kind == FC_FILE_PLAYBOOK;
    for (size_t i = 0; has_playbook && i < layout->files->len; i++) {
        const FcFile *file = layout->files->pdata[i];
        if (file->is_unreadable || (file->document && fc_file_is_broken(file) &&
                                    file->document->looks != FC_LOOKS_FOREIGN && !is_payload(file)))
            fc_layout_open(layout, file->entry, FC_FILE_PLAYBOOK);
        else if (fc_is_in_folder(file->path, "vars") &&
                 !(file->document && fc_yaml_is(file->document->yaml.root, FC_YAML_LIST)))
            fc_layout_open(layout, file->entry, FC_FILE_VARS);
    }
}

FcLayout *fc_layout_new(FcLibrary *library, const FcTree *tree, FcProgress progress)
{
    FcLayout *layout = g_new(FcLayout, 1);

    *layout = (FcLayout){
        .tree = tree,
        .library = library,
        .files = g_ptr_array_new(),
        .roles = g_ptr_array_new(),
        .by_entry = g_hash_table_new(NULL, NULL),
        .role_by_folder = g_hash_table_new(g_str_hash, g_str_equal),
        .roles_by_name =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        .said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    for (size_t i = 0; i < tree->entries->len; i++) {
        const FcEntry *entry = tree->entries->pdata[i];
        if (!fc_ansible_may_read(entry->path))
            continue;
        note_role(layout, entry->path);
        /* A link within the tree is another name for a file that has its own row. */
        g_autofree char *target = entry->link ? fc_tree_resolve(tree, entry->path) : NULL;
        if (!target)
            add_file(layout, entry);
    }
    read_files(layout, progress);
    admit_neighbours(layout);
    return layout;
}

void fc_layout_free(FcLayout *layout)
{
    for (size_t i = 0; i < layout->files->len; i++)
        g_clear_pointer(&((FcFile *)layout->files->pdata[i])->diagnostics, g_array_unref);
    g_ptr_array_unref(layout->files);
    g_ptr_array_unref(layout->roles);
    g_hash_table_unref(layout->by_entry);
    g_hash_table_unref(layout->role_by_folder);
    g_hash_table_unref(layout->roles_by_name);
    g_hash_table_unref(layout->said);
    fc_arena_clear(&layout->arena);
    g_free(layout);
}

FcFile *fc_layout_open(FcLayout *layout, const FcEntry *entry, FcFileKind kind)
{
    FcFile *file = g_hash_table_lookup(layout->by_entry, entry);

    file = file ? file : add_file(layout, entry);
    if (file->kind == FC_FILE_OTHER) {
        file->kind = kind;
        read_file(layout, file);
        admit(layout, file);
    }
    return file;
}

static int compare_paths(const void *first, const void *second)
{
    return strcmp((*(FcFile *const *)first)->path, (*(FcFile *const *)second)->path);
}

GPtrArray *fc_layout_sorted(const FcLayout *layout)
{
    GPtrArray *files = g_ptr_array_new();

    for (size_t i = 0; i < layout->files->len; i++)
        if (((FcFile *)layout->files->pdata[i])->kind != FC_FILE_OTHER)
            g_ptr_array_add(files, layout->files->pdata[i]);
    g_ptr_array_sort(files, compare_paths);
    return files;
}

bool fc_file_is_broken(const FcFile *file)
{
    return !file->document || (!file->document->yaml.root && !file->document->is_encrypted);
}

void fc_layout_diagnose(FcLayout *layout, FcFile *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    if (g_hash_table_add(layout->said, g_strdup_printf("%u:%d:%s", file->index, line, message)))
        fc_diagnose(file->diagnostics, file->path, line, "%s", message);
}
