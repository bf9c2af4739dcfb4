/* Includes and imports: each file that a name may lead to is inlined. */
#include "extract/ansible/builder.h"
#include "extract/ansible/vocabulary.h"

/* One of the things that an include may lead to. */
typedef bool (*Follow)(FcGraphBuilder *builder, FcFrame *frame, const void *target);

static bool is_being_walked(const FcFrame *frame, const FcFile *file)
{
    for (; frame; frame = frame->includer)
        if (frame->place.file == file)
            return true;
    return false;
}

static void reach(FcGraphBuilder *builder, FcFile *file)
{
    GArray *written = builder->graph->written;

    g_hash_table_add(builder->touched, file);
    if (file->is_reached)
        return;
    file->is_reached = true;
    file->first_written = (int)written->len;
    for (size_t i = 0; file->document && i < file->document->script.written->len; i++)
        g_array_append_vals(written, &(FcWritten){file, file->document->script.written->pdata[i]},
                            1);
}

static const FcInclusion *origin_within(FcGraphBuilder *builder, const FcFrame *outer)
{
    FcSpot place = outer->place;
    return place.at ? fc_arena_copy(&builder->graph->arena,
                                    &(FcInclusion){place.file, place.at->line, place.origin},
                                    sizeof(FcInclusion))
                    : NULL;
}

static bool may_inline(const FcGraphBuilder *builder, const FcFile *file)
{
    return !file->is_reached ||
           (builder->graph->work < builder->end_of_repeats &&
            (builder->repeats_others || g_hash_table_contains(builder->touched, file)));
}

bool fc_frame_enter(FcGraphBuilder *builder, const FcFrame *outer, FcFile *file, FcFrame *inner)
{
    FcLayout *layout = builder->graph->layout;

    builder->graph->work += FC_WORK_TO_ADD + (size_t)outer->depth;
    if (is_being_walked(outer, file)) {
        fc_layout_diagnose(layout, outer->place.file, outer->place.at->line,
                           "this leads back to %s, so the cycle is followed no further\n"
                           "Check that a condition ends it.",
                           file->path);
        return false;
    }
    if (outer->depth > FC_MAX_INCLUDE_DEPTH) {
        fc_layout_diagnose(layout, outer->place.file, outer->place.at->line,
                           "includes nest more than %d deep, so %s is not followed\nFlatten them.",
                           FC_MAX_INCLUDE_DEPTH, file->path);
        return false;
    }
    if (outer->place.at && !may_inline(builder, file)) {
        fc_layout_diagnose(layout, outer->place.file, outer->place.at->line,
                           "the graph is at its limit on size, so %s is not inlined again here\n"
                           "It is analysed where it was included before.",
                           file->path);
        return false;
    }
    reach(builder, file);
    *inner = *outer;
    inner->includer = outer;
    inner->place = (FcSpot){NULL, file, origin_within(builder, outer)};
    inner->depth++;
    return true;
}

bool fc_build_file(FcGraphBuilder *builder, const FcFrame *outer, FcFile *file)
{
    FcFrame frame;

    if (!fc_frame_enter(builder, outer, file, &frame) || fc_file_is_broken(file))
        return false;
    if (file->document->script.is_playbook)
        frame.playbook_dir = file->folder;
    if (fc_yaml_is(file->document->yaml.root, FC_YAML_LIST))
        fc_build_tasks(builder, &frame, file->document->script.entries);
    return true;
}

/* Its root is NULL unless it is a mapping. */
static FcSpot open_vars(FcGraphBuilder *builder, const FcFrame *outer, const FcEntry *entry)
{
    FcFile *file = fc_layout_open(builder->graph->layout, entry, FC_FILE_VARS);
    const FcYaml *root = file->document ? file->document->yaml.root : NULL;

    return (FcSpot){fc_yaml_is(root, FC_YAML_MAP) ? root : NULL, file,
                    origin_within(builder, outer)};
}

void fc_build_vars_file(FcGraphBuilder *builder, const FcFrame *outer, const FcEntry *entry,
                        FcLevel level, GPtrArray *defined)
{
    fc_build_variables(builder, open_vars(builder, outer, entry), level, (FcGuards){0}, defined);
}

static void suppose_fact(FcGraphBuilder *builder, FcFrame *frame, const char *fact,
                         const char *value)
{
    FcArena *arena = &builder->graph->arena;

    if (!value)
        return;
    const char *text = fc_arena_printf(arena, "%s == \"%s\"", fact, value);
    FcYaml *condition = fc_yaml_template(arena, fc_condition_parse(arena, text), frame->place.at);
    fc_frame_suppose(builder, frame, (FcPremise){fc_frame_spot(frame, condition), .value = FC_NIL});
}

static void suppose_platform(FcGraphBuilder *builder, FcFrame *frame, FcPlatform platform)
{
    suppose_fact(builder, frame, "ansible_os_family", platform.family);
    suppose_fact(builder, frame, "ansible_distribution", platform.distribution);
}

static bool follow_vars_file(FcGraphBuilder *builder, FcFrame *frame, const void *target)
{
    const FcMatch *match = target;
    const FcYaml *name = fc_task_argument(frame->task, "name");
    FcSpot root = open_vars(builder, frame, match->entry);
    FcLevel level = frame->task->kind == FC_TASK_PLAY ? FC_LEVEL_VARS_FILE : FC_LEVEL_INCLUDE_VARS;

    suppose_platform(builder, frame, match->platform);
    FcGuards guards = fc_build_guards(builder, frame, false);
    if (!name || !*name->text || !root.at) {
        fc_build_variables(builder, root, level, guards, NULL);
        return true;
    }
    FcDefinition *whole = fc_define(&builder->evaluator, name->text, name, root, level, guards);
    fc_graph_node(builder->graph, whole->node)->place = fc_frame_spot(frame, name);
    fc_scope_bind(&builder->scope, whole, true);
    return true;
}

static bool follow_file(FcGraphBuilder *builder, FcFrame *frame, const void *target)
{
    const FcMatch *match = target;
    FcFile *file = fc_layout_open(builder->graph->layout, match->entry, FC_FILE_TASKS);

    /* Were each guess to follow all the others again, n such files would be walked n! times. */
    if (match->is_guess && (is_being_walked(frame, file) ||
                            (frame->is_guess && g_hash_table_contains(builder->touched, file))))
        return false;
    frame->is_guess |= match->is_guess;
    suppose_platform(builder, frame, match->platform);
    if (match->platform.family || match->platform.distribution)
        fc_build_guards(builder, frame, true);
    return fc_build_file(builder, frame, file);
}

static bool follow_role(FcGraphBuilder *builder, FcFrame *frame, const void *target)
{
    return fc_build_role(builder, frame, *(FcRole *const *)target);
}

typedef struct {
    const void *items;
    size_t n, item_size;
    bool are_alternatives; /* else they run in turn */
} Targets;

static bool follow_each(FcGraphBuilder *builder, const FcFrame *frame, Targets targets,
                        Follow follow)
{
    FcArena *arena = &builder->graph->arena;
    FcScope *scope = &builder->scope;
    FcChoice *choice =
        targets.are_alternatives && targets.n > 1 ? fc_arena_new(arena, FcChoice, 1) : NULL;
    const FcChoice *outer_choice = scope->choice;
    FcScopeMark mark = fc_scope_mark(scope);
    FcRanges *before = builder->frontier, *ends = NULL;
    bool is_any_followed = false;

    for (size_t i = 0; i < targets.n && !fc_graph_is_spent(builder->graph); i++) {
        FcFrame branch = *frame;
        if (choice) {
            scope->choice = choice;
            fc_scope_turn(scope, choice, (int)i, &mark);
            fc_frame_suppose(builder, &branch, (FcPremise){.choice = choice, .branch = (int)i});
            builder->frontier = before;
        }
        if (!follow(builder, &branch, (const char *)targets.items + i * targets.item_size))
            continue;
        ends = choice ? fc_ranges_unite(&builder->graph->ranges, builder->frontier, ends)
                      : builder->frontier;
        is_any_followed = true;
    }
    if (choice)
        fc_scope_turn(scope, choice, FC_NIL, &mark);
    scope->choice = outer_choice;
    builder->frontier = is_any_followed ? ends : before;
    return is_any_followed;
}

static void add_folder(GPtrArray *folders, const char *base, const char *part)
{
    if (!base)
        return;
    g_autofree char *folder = g_strconcat(base, part, NULL);
    if (!g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, NULL))
        g_ptr_array_add(folders, g_steal_pointer(&folder));
}

GPtrArray *fc_search_path(const FcFrame *frame, const char *data)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    const char *role = frame->role ? frame->role->folder : NULL, *here = frame->place.file->folder;
    const char *part = data ? data : frame->is_handler ? "handlers/" : "tasks/";

    add_folder(folders, data ? role : here, data ? part : "");
    add_folder(folders, role, data ? "" : part);
    add_folder(folders, data ? here : NULL, part);
    for (const FcFrame *outer = frame; outer && outer->place.file; outer = outer->includer)
        add_folder(folders, outer->place.file->folder, "");
    add_folder(folders, role, "tasks/");
    add_folder(folders, role, "");
    add_folder(folders, frame->playbook_dir, part);
    add_folder(folders, frame->playbook_dir, "");
    /* A file that nothing includes most often belongs to a playbook one folder up. */
    g_autofree char *above = role || frame->playbook_dir ? NULL : g_strconcat(here, "../", NULL);
    add_folder(folders, above, "");
    add_folder(folders, data ? above : NULL, part);
    return folders;
}

static void report_outcome(FcGraphBuilder *builder, const FcFrame *frame, const FcYaml *name,
                           FcSearchResult outcome)
{
    /* With a computed name, the value that was tried is only one that it can have. */
    if (name->has_template || !fc_yaml_is_scalar(name))
        return;
    if (outcome == FC_MISSING)
        fc_layout_diagnose(
            builder->graph->layout, frame->place.file, name->line,
            "there is no file '%s' in the project, so it is not followed\nCheck the name.",
            name->text);
    else if (outcome == FC_OUTSIDE)
        fc_layout_diagnose(builder->graph->layout, frame->place.file, name->line,
                           "'%s' leads out of the project, so it is not followed\n"
                           "To analyse it too, give a folder that holds both.",
                           name->text);
}

/* Globs, folders of variables and a collection's playbooks become patterns of files. */
static void respell(FcGraphBuilder *builder, const FcFrame *frame, bool is_folder, char **pattern)
{
    char *other = NULL;

    if (g_strcmp0(frame->task->loop_with, "fileglob") == 0)
        g_strdelimit(*pattern, "*?", FC_ANY_TEXT);
    else if (is_folder)
        other = g_strdup_printf("%s/%c.%c", *pattern, FC_ANY_TEXT, FC_ANY_TEXT);
    else if (frame->task->kind == FC_TASK_IMPORT_PLAYBOOK)
        other = fc_search_playbook(builder->graph->layout, *pattern, frame->place.file->folder);
    if (other) {
        g_free(*pattern);
        *pattern = other;
    }
}

static bool follow_files(FcGraphBuilder *builder, const FcFrame *frame, const FcYaml *name,
                         Follow follow)
{
    const FcTask *task = frame->task;
    g_auto(FcPatterns) patterns = fc_frame_patterns(builder, frame, name);
    g_autoptr(GPtrArray) folders =
        fc_search_path(frame, follow == follow_vars_file ? "vars/" : NULL);
    g_autoptr(GArray) matches = g_array_new(false, false, sizeof(FcMatch));
    bool is_folder = name == fc_task_argument(task, "dir");

    patterns.takes_first |=
        g_strcmp0(task->loop_with, "first_found") == 0 || name->type == FC_YAML_LIST;
    for (size_t i = 0; i < patterns.texts->len; i++)
        respell(builder, frame, is_folder, (char **)&patterns.texts->pdata[i]);
    report_outcome(builder, frame, name,
                   fc_search_files(builder->graph, &patterns, folders, matches));
    Targets targets = {matches->data, matches->len, sizeof(FcMatch),
                       patterns.takes_first || !(task->loop || is_folder)};
    return follow_each(builder, frame, targets, follow);
}

bool fc_follow_vars(FcGraphBuilder *builder, const FcFrame *frame, const FcYaml *name)
{
    return follow_files(builder, frame, name, follow_vars_file);
}

/* A role entry's own keys, or the words after the name in a bare `include`. */
static void define_parameters(FcGraphBuilder *builder, const FcFrame *frame)
{
    const FcTask *task = frame->task;
    bool is_role = task->kind == FC_TASK_ROLE;

    if (!is_role && !fc_is_among(task->action, "include import_playbook"))
        return;
    for (size_t i = 0; i < task->n_arguments; i++) {
        const FcArgument *argument = &task->arguments[i];
        if (argument->value != task->target)
            fc_scope_bind(&builder->scope,
                          fc_define(&builder->evaluator, argument->name, argument->place,
                                    fc_frame_spot(frame, argument->value),
                                    is_role ? FC_LEVEL_ROLE_PARAMETER : FC_LEVEL_INCLUDE_PARAMETER,
                                    (FcGuards){0}),
                          true);
    }
}

bool fc_follow_include(FcGraphBuilder *builder, FcFrame *frame)
{
    const FcTask *task = frame->task;

    if (!task->target)
        return false;
    define_parameters(builder, frame);
    if (fc_task_is_dynamic(task))
        fc_build_guards(builder, frame, true);
    if (task->kind == FC_TASK_INCLUDE_VARS)
        return fc_follow_vars(builder, frame, task->target);

    FcFrame inner = task->apply ? fc_frame_within(builder, frame, task, task->apply) : *frame;
    if (task->apply)
        fc_build_variables(builder, fc_frame_spot(frame, task->apply->vars), FC_LEVEL_BLOCK,
                           (FcGuards){0}, NULL);
    if (task->kind != FC_TASK_ROLE && task->kind != FC_TASK_INCLUDE_ROLE)
        return follow_files(builder, &inner, task->target, follow_file);

    g_autoptr(GPtrArray) roles = fc_find_roles(builder, frame);
    return follow_each(builder, &inner,
                       (Targets){roles->pdata, roles->len, sizeof(FcRole *), !task->loop},
                       follow_role);
}

bool fc_follow_in_role(FcGraphBuilder *builder, const FcFrame *frame, const FcYaml *name,
                       const char *part)
{
    g_auto(FcPatterns) patterns = fc_frame_patterns(builder, frame, name);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) matches = g_array_new(false, false, sizeof(FcMatch));

    add_folder(folders, frame->role->folder, part);
    for (size_t i = 0, n = patterns.texts->len; i < n; i++) {
        const char *stem = patterns.texts->pdata[i];
        g_ptr_array_add(patterns.texts, g_strconcat(stem, ".yml", NULL));
        g_ptr_array_add(patterns.texts, g_strconcat(stem, ".yaml", NULL));
    }
    if (fc_search_files(builder->graph, &patterns, folders, matches) != FC_FOUND)
        report_outcome(builder, frame, name, FC_MISSING);
    return follow_each(builder, frame,
                       (Targets){matches->data, matches->len, sizeof(FcMatch), !frame->task->loop},
                       follow_file);
}
