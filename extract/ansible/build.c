/* Entry points: playbooks, then the roles that they do not reach, then the files that are left. */
#include "extract/ansible/build.h"

#include "extract/ansible/builder.h"

/* After one share of work, an entry point inlines no file again; without that, files that each
 * include the next twice would never end. After two, it is cut short. */
enum {
    BASE_SHARE = 10000000,
    SHARE_FOR_A_VALUE = 100,
    SHARES_WITH_REPEATS = 2, /* after which no entry point inlines what an earlier one has */
    SHARES_FOR_A_PROJECT = 8,
    LAST_SHARE = 100000,
};

static FcScopeMark begin_entry(FcGraphBuilder *builder, FcEntryKind kind, const char *path)
{
    FcGraph *graph = builder->graph;
    size_t whole = BASE_SHARE + SHARE_FOR_A_VALUE * graph->layout->n_values;
    size_t share = graph->work < SHARES_FOR_A_PROJECT * whole ? whole : LAST_SHARE;

    builder->repeats_others = graph->work < SHARES_WITH_REPEATS * whole;
    builder->end_of_repeats = graph->work + share;
    graph->allowance = graph->work + 2 * share;
    g_array_append_vals(graph->entry_points, &(FcEntryPoint){kind, path, (int)graph->nodes.len}, 1);
    builder->frontier = NULL;
    return fc_scope_mark(&builder->scope);
}

static void end_entry(FcGraphBuilder *builder, const FcScopeMark *mark)
{
    FcGraph *graph = builder->graph;
    const char *path =
        g_array_index(graph->entry_points, FcEntryPoint, graph->entry_points->len - 1).path;
    GHashTableIter touched;

    fc_end_play(builder);
    fc_scope_leave(&builder->scope, mark, FC_LEVEL_ROLE_DEFAULTS, FC_LEVEL_INCLUDE_PARAMETER);
    g_hash_table_iter_init(&touched, builder->touched);
    for (void *key; fc_graph_is_spent(graph) && g_hash_table_iter_next(&touched, &key, NULL);) {
        FcFile *file = key;
        if (!file->is_cut)
            fc_layout_diagnose(graph->layout, file, 0,
                               "the graph from %s passes the limit on size, and is cut short\n"
                               "Look for large variables that very many tasks evaluate.",
                               *path ? path : ".");
        file->is_cut = true;
    }
    g_hash_table_remove_all(builder->touched);
    g_hash_table_remove_all(builder->role_state);
}

static void build_playbook(FcGraphBuilder *builder, FcFile *file)
{
    FcScopeMark mark = begin_entry(builder, FC_ENTRY_PLAYBOOK, file->path);
    fc_build_file(builder, &(FcFrame){0}, file);
    end_entry(builder, &mark);
}

static void build_role(FcGraphBuilder *builder, FcRole *role)
{
    FcScopeMark mark = begin_entry(builder, FC_ENTRY_ROLE, role->folder);
    fc_build_role(builder, &(FcFrame){0}, role);
    end_entry(builder, &mark);
}

/* Such a file in a role still sees the role's variables, as `tasks_from` would give them. */
static void build_alone(FcGraphBuilder *builder, FcFile *file)
{
    FcFrame frame = {.role = file->role, .is_handler = file->kind == FC_FILE_HANDLERS};

    if (file->role != builder->lone_role) {
        fc_scope_leave(&builder->scope, &(FcScopeMark){0}, FC_LEVEL_ROLE_DEFAULTS,
                       FC_LEVEL_ROLE_VARS);
        builder->graph->allowance = G_MAXSIZE;
        builder->lone_role = file->role;
        if (file->role)
            fc_bind_role_variables(builder, &frame, file->role);
    }
    FcScopeMark mark = begin_entry(builder, FC_ENTRY_TASKS, file->path);
    file->is_alone = true;
    fc_build_file(builder, &frame, file);
    end_entry(builder, &mark);
}

/* The last parts of the names that any file includes. */
static GHashTable *names_included(const GPtrArray *files)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < files->len; i++) {
        const FcDocument *document = ((const FcFile *)files->pdata[i])->document;
        for (size_t k = 0; document && k < document->script.targets->len; k++)
            g_hash_table_add(names, document->script.targets->pdata[k]);
    }
    return names;
}

/* An old playbook may be nothing but `include` lines, and so looks like a file of tasks. */
static bool is_playbook(const FcFile *file)
{
    const FcScript *script = &file->document->script;

    if (file->kind != FC_FILE_TASKS || file->role || fc_is_in_folder(file->path, "tasks handlers"))
        return file->kind == FC_FILE_PLAYBOOK;
    for (size_t i = 0; i < script->entries.n; i++)
        if (!g_str_equal(script->entries.items[i].action, "include"))
            return false;
    return true;
}

enum { N_ROUNDS = 4 };

/* What something else names waits, so that it is first seen where it is used. Tests come last, so
 * that they cannot use up the steps. */
static int round_of(const FcFile *file, GHashTable *included)
{
    return 2 * fc_is_in_tests(file->path) +
           g_hash_table_contains(included, file->path + strlen(file->folder));
}

static void build_files(FcGraphBuilder *builder, const GPtrArray *files, GHashTable *included,
                        bool wants_playbooks)
{
    for (int round = 0; round < N_ROUNDS; round++) {
        for (size_t i = 0; i < files->len; i++) {
            FcFile *file = files->pdata[i];
            if (file->is_reached || fc_file_is_broken(file))
                continue;
            bool is_wanted = wants_playbooks
                                 ? is_playbook(file)
                                 : file->kind == FC_FILE_TASKS || file->kind == FC_FILE_HANDLERS;
            if (is_wanted && round_of(file, included) == round)
                (wants_playbooks ? build_playbook : build_alone)(builder, file);
        }
    }
}

static void build_roles(FcGraphBuilder *builder, GHashTable *included)
{
    const GPtrArray *roles = builder->graph->layout->roles;

    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < roles->len; i++) {
            FcRole *role = roles->pdata[i];
            if (!role->is_reached && (round > 0 || !g_hash_table_contains(included, role->name)))
                build_role(builder, role);
        }
    }
}

FcGraph *fc_graph_build(FcLayout *layout, GArray *uses)
{
    FcGraph *graph = fc_graph_new(layout, !uses);
    g_autoptr(GPtrArray) files = fc_layout_sorted(layout);
    g_autoptr(GHashTable) included = names_included(files);
    g_autoptr(GHashTable) touched = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) inventories = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) notices = g_array_new(false, false, sizeof(FcNotice));
    g_autoptr(GHashTable) listeners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) role_state = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) templates = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) inventory_folders = uses ? fc_find_inventories(graph, files) : NULL;
    FcGraphBuilder builder = {graph,
                              fc_scope_new(graph),
                              .uses = uses,
                              .templates = templates,
                              .inventory_folders = inventory_folders,
                              .touched = touched,
                              .inventories = inventories,
                              .notices = notices,
                              .listeners = listeners,
                              .role_state = role_state};

    builder.evaluator = fc_evaluator_new(&builder.scope);
    build_files(&builder, files, included, true);
    build_roles(&builder, included);
    build_files(&builder, files, included, false);
    fc_evaluator_clear(&builder.evaluator);
    fc_scope_clear(&builder.scope);
    return graph;
}
