/* A role runs its dependencies, its tasks and then its handlers. */
#include "extract/ansible/builder.h"

/* What an entry point has done with a role. */
typedef struct {
    FcDefinitions definitions; /* its defaults and vars */
    int play;                  /* that the rest concerns */
    bool has_run, has_handlers;
} RoleState;

static void add_fitting_roles(FcGraph *graph, const char *pattern, GPtrArray *roles)
{
    const GPtrArray *all = graph->layout->roles;
    FcPlatform platform;

    /* With no letter of its own, a pattern fits too much to mean anything. */
    if (pattern[strspn(pattern, "\1/.-_")] == '\0')
        return;
    graph->work += all->len;
    for (size_t i = 0; i < all->len; i++)
        if (fc_pattern_matches(pattern, ((const FcRole *)all->pdata[i])->name, &platform))
            g_ptr_array_add(roles, all->pdata[i]);
}

GPtrArray *fc_find_roles(FcGraphBuilder *builder, const FcFrame *frame)
{
    const char *role_path = frame->role ? frame->role->folder : NULL;
    g_auto(FcPatterns) names = fc_frame_patterns(builder, frame, frame->task->target);
    GPtrArray *roles = g_ptr_array_new();

    for (size_t i = 0; i < names.texts->len; i++) {
        const char *name = names.texts->pdata[i];
        FcRole *role = NULL;
        if (strpbrk(name, FC_WILDCARDS))
            add_fitting_roles(builder->graph, name, roles);
        else
            role = fc_search_role(builder->graph->layout, name,
                                  role_path ? role_path : frame->place.file->folder,
                                  frame->playbook_dir);
        if (role && !g_ptr_array_find(roles, role, NULL))
            g_ptr_array_add(roles, role);
    }
    if (roles->len == 0 && !frame->task->target->has_template)
        g_hash_table_add(builder->graph->missing_roles, (void *)frame->task->target->text);
    return roles;
}

static void define_part(FcGraphBuilder *builder, const FcFrame *frame, const FcRole *role,
                        FcLevel level, const char *name, GPtrArray *defined)
{
    g_autofree char *stem =
        g_strconcat(role->folder, level == FC_LEVEL_ROLE_VARS ? "vars/" : "defaults/", name, NULL);
    const FcEntry *entry = fc_layout_find_stem(builder->graph->layout, stem);
    g_autoptr(GArray) files = entry ? NULL : fc_search_folder(builder->graph->layout, stem);

    if (entry)
        fc_build_vars_file(builder, frame, entry, level, defined);
    for (size_t i = 0; files && i < files->len; i++)
        fc_build_vars_file(builder, frame, g_array_index(files, FcListed, i).entry, level, defined);
}

static RoleState *state_of(FcGraphBuilder *builder, const FcFrame *frame, FcRole *role)
{
    FcArena *arena = &builder->graph->arena;
    RoleState *state = g_hash_table_lookup(builder->role_state, role);

    if (state && state->play != builder->play)
        *state = (RoleState){state->definitions, .play = builder->play};
    if (state)
        return state;
    g_autoptr(GPtrArray) defined = g_ptr_array_new();
    define_part(builder, frame, role, FC_LEVEL_ROLE_DEFAULTS, "main", defined);
    define_part(builder, frame, role, FC_LEVEL_ROLE_VARS, "main", defined);
    state = fc_arena_new(arena, RoleState, 1);
    state->definitions = fc_keep_definitions(arena, defined);
    state->play = builder->play;
    g_hash_table_insert(builder->role_state, role, state);
    return state;
}

void fc_bind_role_variables(FcGraphBuilder *builder, const FcFrame *frame, FcRole *role)
{
    fc_scope_bind_all(&builder->scope, state_of(builder, frame, role)->definitions, true);
}

/* An argument of include_role or import_role, or NULL. */
static const FcYaml *option_of(const FcFrame *frame, const char *name)
{
    const FcYaml *value = frame->task && frame->task->kind == FC_TASK_INCLUDE_ROLE
                              ? fc_task_argument(frame->task, name)
                              : NULL;
    return value && *value->text ? value : NULL;
}

static void bind_variables(FcGraphBuilder *builder, const FcFrame *frame)
{
    const FcYaml *defaults = option_of(frame, "defaults_from"),
                 *vars = option_of(frame, "vars_from");

    fc_bind_role_variables(builder, frame, frame->role);
    if (defaults)
        define_part(builder, frame, frame->role, FC_LEVEL_ROLE_DEFAULTS, defaults->text, NULL);
    if (vars)
        define_part(builder, frame, frame->role, FC_LEVEL_ROLE_VARS, vars->text, NULL);
}

/* A play runs a role once, unless it is included, given something new, or allows duplicates. */
static bool is_repeat(const FcFrame *frame, const RoleState *state, const FcFile *meta)
{
    const FcTask *task = frame->task;
    const FcYaml *root = meta && meta->document ? meta->document->yaml.root : NULL;

    return state->has_run && task && task->kind == FC_TASK_ROLE && task->n_arguments == 0 &&
           !task->keywords.vars && !task->keywords.when &&
           !fc_yaml_is_true(fc_yaml_get(root, "allow_duplicates"));
}

/* Its tasks or its handlers. False if a file cannot be followed. */
static bool run_part(FcGraphBuilder *builder, const FcFrame *frame, bool is_handler)
{
    const FcYaml *name = option_of(frame, is_handler ? "handlers_from" : "tasks_from");
    const FcEntry *entry = is_handler ? frame->role->main_handlers : frame->role->main_tasks;

    if (name)
        return fc_follow_in_role(builder, frame, name, is_handler ? "handlers/" : "tasks/");
    return !entry || fc_build_file(builder, frame,
                                   fc_layout_open(builder->graph->layout, entry,
                                                  is_handler ? FC_FILE_HANDLERS : FC_FILE_TASKS));
}

static void run_handlers(FcGraphBuilder *builder, const FcFrame *role_frame, RoleState *state)
{
    FcFrame frame = *role_frame;

    if (state->has_handlers && !option_of(&frame, "handlers_from"))
        return;
    state->has_handlers |= !option_of(&frame, "handlers_from");
    frame.is_handler = true;
    frame.premises = NULL;
    frame.notify = NULL;
    run_part(builder, &frame, true);
}

bool fc_build_role(FcGraphBuilder *builder, const FcFrame *outer, FcRole *role)
{
    FcScopeMark mark = fc_scope_mark(&builder->scope);
    FcFile *meta =
        role->meta ? fc_layout_open(builder->graph->layout, role->meta, FC_FILE_META) : NULL;
    RoleState *state = state_of(builder, outer, role);
    FcFrame frame = *outer, in_meta;

    frame.role = role;
    if (meta && !fc_frame_enter(builder, &frame, meta, &in_meta))
        return false;
    if (is_repeat(&frame, state, meta))
        return true;
    role->is_reached |= !option_of(&frame, "tasks_from");
    state->has_run |= !option_of(&frame, "tasks_from");
    bind_variables(builder, &frame);
    if (meta && meta->document && meta->document->script.entries.n > 0 &&
        fc_yaml_is(meta->document->yaml.root, FC_YAML_MAP)) {
        fc_build_tasks(builder, &in_meta, meta->document->script.entries);
        bind_variables(builder, &frame); /* its own win over those of its dependencies */
    }
    bool is_followed = run_part(builder, &frame, false);
    run_handlers(builder, &frame, state);

    if (outer->task && g_str_equal(outer->task->action, "include_role") &&
        !fc_yaml_is_true(option_of(outer, "public")))
        fc_scope_leave(&builder->scope, &mark, FC_LEVEL_ROLE_DEFAULTS, FC_LEVEL_ROLE_VARS);
    return is_followed;
}
