#include "extract/ansible/tasks.h"

#include "extract/ansible/vocabulary.h"

const char *const fc_keyword_names[FC_N_KEYWORDS] = {
    "become",      "become_user", "become_method", "check_mode",  "delegate_to",
    "environment", "until",       "changed_when",  "failed_when",
};

typedef struct {
    FcArena *arena;
    FcScript *script;
    GArray *arguments; /* of the task being read */
} Reader;

typedef bool (*ReadEntry)(Reader *reader, const FcYaml *source, FcTask *task);

static bool read_task(Reader *reader, const FcYaml *source, FcTask *task);

#define complain(reader, node, ...)                                                                \
    fc_diagnose((reader)->script->diagnostics, NULL, (node)->line, __VA_ARGS__)

/* A copy in which each string is a bare expression. */
static const FcYaml *as_conditions(FcArena *arena, const FcYaml *node)
{
    if (!fc_yaml_is(node, FC_YAML_LIST) && !(fc_yaml_is(node, FC_YAML_STRING) && *node->text))
        return node;
    FcYaml *copy = fc_arena_copy(arena, node, sizeof *node);

    if (node->type == FC_YAML_STRING) {
        copy->template = fc_condition_parse(arena, node->text);
        copy->has_template = true;
        return copy;
    }
    copy->items = fc_arena_new(arena, const FcYaml *, node->n);
    for (size_t i = 0; i < node->n; i++) {
        copy->items[i] = as_conditions(arena, node->items[i]);
        copy->has_template |= copy->items[i]->has_template;
    }
    return copy;
}

static FcKeywords read_keywords(Reader *reader, const FcYaml *map)
{
    FcKeywords keywords = {0};

    for (size_t i = 0; i < map->n; i++) {
        const char *key = fc_yaml_key(map, i)->text;
        const FcYaml *value = fc_yaml_value(map, i);

        if (value->type == FC_YAML_NULL)
            continue;
        if (g_str_equal(key, "when"))
            keywords.when = as_conditions(reader->arena, value);
        else if (g_str_equal(key, "vars"))
            keywords.vars = value;
        else if (g_str_equal(key, "notify"))
            keywords.notify = value;
        else if (fc_is_among(key, "sudo su"))
            keywords.values[FC_BECOME] = value;
        else if (fc_is_among(key, "sudo_user su_user"))
            keywords.values[FC_BECOME_USER] = value;
        for (int k = 0; k < FC_N_KEYWORDS; k++)
            if (*key == *fc_keyword_names[k] && g_str_equal(key, fc_keyword_names[k]))
                keywords.values[k] = k < FC_UNTIL ? value : as_conditions(reader->arena, value);
    }
    return keywords;
}

static FcTasks read_list(Reader *reader, const FcYaml *list, ReadEntry read_entry)
{
    FcTask *items = fc_arena_new(reader->arena, FcTask, fc_yaml_count(list));
    unsigned n = 0;

    for (size_t i = 0; i < fc_yaml_count(list); i++) {
        const FcYaml *source = fc_yaml_item(list, i), *name = fc_yaml_get(source, "name");
        items[n] = (FcTask){.index = -1, .source = source, .action = ""};
        items[n].name = name && *name->text ? name->text : NULL;
        if (source->type == FC_YAML_MAP)
            items[n].keywords = read_keywords(reader, source);
        n += read_entry(reader, source, &items[n]);
    }
    return (FcTasks){items, n};
}

static void add_argument(Reader *reader, const FcYaml *key, const FcYaml *value)
{
    FcArgument argument = {key->text, key, value};
    g_array_append_val(reader->arguments, argument);
}

static void add_words(Reader *reader, const FcTask *task, const char *text, const FcYaml *source)
{
    if (!fc_split_arguments(reader->arena, task->action, text, source, reader->arguments))
        complain(reader, source,
                 "the arguments leave a quote or a Jinja tag open\n"
                 "Close it, or write them as a mapping.");
}

static void add_arguments(Reader *reader, const FcTask *task, const FcYaml *value)
{
    if (value->type == FC_YAML_STRING) {
        add_words(reader, task, value->text, value);
    } else if (value->type == FC_YAML_MAP) {
        for (size_t i = 0; i < value->n; i++)
            add_argument(reader, fc_yaml_key(value, i), fc_yaml_value(value, i));
    } else if (value->type != FC_YAML_NULL) {
        FcArgument argument = {FC_RAW_PARAMS, value, value};
        g_array_append_val(reader->arguments, argument);
    }
}

/* `action: copy src=a`, or `action: {module: copy, src: a}` */
static bool read_action_keyword(Reader *reader, const FcYaml *value, FcTask *task)
{
    const FcYaml *call = value->type == FC_YAML_MAP ? fc_yaml_get(value, "module") : value;

    if (!fc_yaml_is(call, FC_YAML_STRING))
        return false;
    const char *start = call->text + strspn(call->text, " \t\n");
    start += g_str_has_prefix(start, "module=") ? strlen("module=") : 0;
    const char *tag_end = g_str_has_prefix(start, "{{") ? strstr(start, "}}") : NULL;
    const char *end = tag_end ? tag_end : start;

    end += strcspn(end, " \t\n");
    task->action = fc_without_builtin(fc_arena_text(reader->arena, (FcSpan){start, end}));
    if (tag_end)
        task->target = fc_yaml_string(reader->arena, task->action, call);
    add_words(reader, task, end, call);
    for (size_t i = 0; value->type == FC_YAML_MAP && i < value->n; i++) {
        const FcYaml *key = fc_yaml_key(value, i);
        if (g_str_equal(key->text, "args"))
            add_arguments(reader, task, fc_yaml_value(value, i));
        else if (!g_str_equal(key->text, "module"))
            add_argument(reader, key, fc_yaml_value(value, i));
    }
    return *task->action;
}

/* How surely a key names the action. The first of the surest is taken. */
static int rank_as_action(const char *key)
{
    if (fc_is_task_keyword(key))
        return fc_is_among(key, "action local_action") ? 3 : 0;
    return strchr(key, '.') || fc_is_core_module(key) ? 2 : 1;
}

static bool read_action(Reader *reader, const FcYaml *map, FcTask *task)
{
    size_t best = 0, n_candidates = 0;
    int best_rank = 0;

    for (size_t i = 0; i < map->n; i++) {
        int rank = rank_as_action(fc_yaml_key(map, i)->text);
        n_candidates += rank > 0;
        best = rank > best_rank ? i : best;
        best_rank = MAX(rank, best_rank);
    }
    if (best_rank == 0 ||
        (best_rank == 3 && !read_action_keyword(reader, fc_yaml_value(map, best), task)))
        return false;
    if (best_rank < 3) {
        task->action = fc_without_builtin(fc_yaml_key(map, best)->text);
        add_arguments(reader, task, fc_yaml_value(map, best));
    }
    for (size_t i = 0; n_candidates > 1 && i < map->n; i++) {
        const FcYaml *key = fc_yaml_key(map, i);
        if (i == best || rank_as_action(key->text) == 0)
            continue;
        if (g_str_equal(task->action, "include"))
            add_argument(reader, key, fc_yaml_value(map, i));
        else
            complain(reader, key,
                     "'%s' is no task keyword, and the task already calls %s, so it is left out\n"
                     "Check its spelling and its indentation.",
                     key->text, task->action);
    }
    return true;
}

/* Keeps the arguments that were gathered. Of two with one name, the later wins. */
static void keep_arguments(Reader *reader, FcTask *task)
{
    size_t n = reader->arguments->len, first = n;
    FcArgument *all = fc_arena_copy(reader->arena, reader->arguments->data, n * sizeof *all);
    g_autoptr(GHashTable) seen = n > 1 ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;

    for (size_t i = n; i-- > 0;) {
        FcArgument argument = all[i];
        if (seen && !g_hash_table_add(seen, (void *)argument.name))
            continue;
        if ((g_str_equal(task->action, "assert") && g_str_equal(argument.name, "that")) ||
            (g_str_equal(task->action, "debug") && g_str_equal(argument.name, "var")))
            argument.value = as_conditions(reader->arena, argument.value);
        all[--first] = argument;
    }
    task->arguments = all + first;
    task->n_arguments = (unsigned)(n - first);
    g_array_set_size(reader->arguments, 0);
}

static bool is_dotted_name(const char *text)
{
    if (!g_ascii_isalpha(*text) && *text != '_')
        return false;
    while (g_ascii_isalnum(*text) || *text == '_' || *text == '.')
        text++;
    return *text == '\0';
}

static void read_loop(Reader *reader, const FcYaml *map, FcTask *task)
{
    for (size_t i = 0; i < map->n; i++) {
        const char *key = fc_yaml_key(map, i)->text;
        const FcYaml *value = fc_yaml_value(map, i);
        bool is_with = g_str_has_prefix(key, "with_");

        if ((!is_with && !g_str_equal(key, "loop")) || value->type == FC_YAML_NULL)
            continue;
        task->loop_with = is_with ? fc_without_builtin(key + strlen("with_")) : NULL;
        /* Before Ansible 2.2, `with_items: users` named a variable. */
        bool is_bare = fc_is_among(key, "with_items with_dict") && is_dotted_name(value->text);
        task->loop = is_bare ? as_conditions(reader->arena, value) : value;
    }
}

static void set_target(Reader *reader, FcTask *task, const FcYaml *target)
{
    task->target = fc_yaml_is_scalar(target) && *target->text ? target : NULL;
    if (task->target) {
        const char *slash = strrchr(target->text, '/');
        const char *name = slash ? slash + 1 : target->text;
        bool is_role = task->kind == FC_TASK_ROLE || task->kind == FC_TASK_INCLUDE_ROLE;
        g_ptr_array_add(reader->script->targets, (void *)(is_role ? fc_short_name(name) : name));
    }
}

static void read_include(Reader *reader, FcTask *task)
{
    static const char *const file_names[] = {FC_RAW_PARAMS, "file", "dir", NULL};
    static const char *const role_names[] = {"name", "role", FC_RAW_PARAMS, NULL};
    const char *const *names = task->kind == FC_TASK_INCLUDE_ROLE ? role_names : file_names;
    const FcYaml *apply = fc_task_argument(task, "apply");

    for (; *names && !task->target; names++)
        set_target(reader, task, fc_task_argument(task, *names));
    if (!task->target)
        complain(reader, task->source, "%s names nothing to include\nGive it a name.",
                 task->action);
    if (fc_yaml_is(apply, FC_YAML_MAP)) {
        FcKeywords keywords = read_keywords(reader, apply);
        task->apply = fc_arena_copy(reader->arena, &keywords, sizeof keywords);
    }
}

static FcTaskKind kind_of(const char *action)
{
    return g_str_equal(action, "set_fact")                             ? FC_TASK_SET_FACT
           : *action != 'i'                                            ? FC_TASK_MODULE
           : fc_is_among(action, "include include_tasks import_tasks") ? FC_TASK_INCLUDE_TASKS
           : fc_is_among(action, "include_role import_role")           ? FC_TASK_INCLUDE_ROLE
           : g_str_equal(action, "include_vars")                       ? FC_TASK_INCLUDE_VARS
           : g_str_equal(action, "import_playbook")                    ? FC_TASK_IMPORT_PLAYBOOK
                                                                       : FC_TASK_MODULE;
}

static bool read_call(Reader *reader, const FcYaml *source, FcTask *task)
{
    const FcYaml *extra = fc_yaml_get(source, "args");

    g_array_set_size(reader->arguments, 0);
    if (fc_yaml_is(extra, FC_YAML_STRING)) {
        FcArgument argument = {"_variable_params", extra, extra};
        g_array_append_val(reader->arguments, argument);
    } else if (extra) {
        add_arguments(reader, task, extra);
    }
    if (!read_action(reader, source, task)) {
        complain(reader, source,
                 "this task calls no module, and is left out\nCheck its indentation.");
        return false;
    }
    keep_arguments(reader, task);
    read_loop(reader, source, task);
    task->kind = kind_of(task->action);
    if (task->kind != FC_TASK_MODULE && task->kind != FC_TASK_SET_FACT)
        read_include(reader, task);
    return true;
}

static bool read_block(Reader *reader, const FcYaml *source, FcTask *task)
{
    static const char *const keys[] = {"block", "rescue", "always"};
    FcTasks *sections = fc_arena_new(reader->arena, FcTasks, G_N_ELEMENTS(keys));

    task->kind = FC_TASK_BLOCK;
    task->sections = sections;
    g_ptr_array_add(reader->script->compound, task);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        sections[i] = read_list(reader, fc_yaml_get(source, keys[i]), read_task);
    for (size_t i = 0; i < source->n; i++)
        if (rank_as_action(fc_yaml_key(source, i)->text) > 0)
            complain(reader, fc_yaml_key(source, i),
                     "'%s' is no keyword of a block, and is left out\n"
                     "Make it a task inside the block.",
                     fc_yaml_key(source, i)->text);
    return true;
}

static bool read_task(Reader *reader, const FcYaml *source, FcTask *task)
{
    /* An alias of a list of tasks makes a list within a list, which old versions flattened. */
    if (source->type == FC_YAML_LIST) {
        FcTasks sections[] = {read_list(reader, source, read_task), {0}, {0}};
        task->kind = FC_TASK_BLOCK;
        task->sections = fc_arena_copy(reader->arena, sections, sizeof sections);
        return true;
    }
    if (source->type != FC_YAML_MAP) {
        complain(reader, source, "this is not a task, and is left out\nWrite a task as a mapping.");
        return false;
    }
    if (fc_yaml_get(source, "block") || fc_yaml_get(source, "rescue") ||
        fc_yaml_get(source, "always"))
        return read_block(reader, source, task);
    if (!read_call(reader, source, task))
        return false;
    task->index = (int)reader->script->written->len;
    g_ptr_array_add(reader->script->written, task);
    return true;
}

/* `- common`, or `- {role: web, port: 80, when: wanted}` */
static bool read_role(Reader *reader, const FcYaml *source, FcTask *task)
{
    const FcYaml *name = fc_yaml_get(source, "role");

    task->kind = FC_TASK_ROLE;
    task->action = "role";
    name = name ? name : fc_yaml_get(source, "name");
    name = name ? name : fc_yaml_get(source, "src");
    set_target(reader, task, name ? name : source);
    g_array_set_size(reader->arguments, 0);
    for (size_t i = 0; source->type == FC_YAML_MAP && i < source->n; i++) {
        const FcYaml *key = fc_yaml_key(source, i);
        /* Of the keywords that a role does not take, these are common as parameters. */
        if (fc_yaml_value(source, i) != name &&
            (!fc_is_task_keyword(key->text) || fc_is_among(key->text, "port action delay retries")))
            add_argument(reader, key, fc_yaml_value(source, i));
    }
    keep_arguments(reader, task);
    if (!task->target)
        complain(reader, source, "this names no role, and is left out\nGive it a `role`.");
    return task->target;
}

static bool imports_playbook(const FcYaml *entry)
{
    return fc_yaml_get(entry, "import_playbook") ||
           fc_yaml_get(entry, "ansible.builtin.import_playbook") ||
           fc_yaml_get(entry, "ansible.legacy.import_playbook");
}

/* An event-driven rulebook has `hosts` too, and a play may have lost them to a slip. */
static bool is_play(const FcYaml *entry)
{
    if (fc_yaml_get(entry, "hosts"))
        return !fc_yaml_get(entry, "rules");
    return fc_yaml_is(fc_yaml_get(entry, "tasks"), FC_YAML_LIST) &&
           (fc_yaml_get(entry, "host") || fc_yaml_get(entry, "gather_facts") ||
            fc_yaml_get(entry, "become"));
}

static bool read_play(Reader *reader, const FcYaml *source, FcTask *task)
{
    static const char *const keys[] = {"pre_tasks", "roles", "tasks", "post_tasks", "handlers"};
    bool has_hosts = fc_yaml_get(source, "hosts");

    if (imports_playbook(source) || (fc_yaml_get(source, "include") && !has_hosts))
        return read_call(reader, source, task);
    for (size_t i = 0; has_hosts && i < source->n; i++)
        if (!fc_is_play_keyword(fc_yaml_key(source, i)->text))
            complain(reader, fc_yaml_key(source, i),
                     "'%s' is no keyword of a play, and is left out\n"
                     "Check its spelling and its indentation.",
                     fc_yaml_key(source, i)->text);
    if (!has_hosts)
        complain(reader, source,
                 "this is in a playbook, but has no `hosts`\n"
                 "Add them, or move it into a play's `tasks`.");
    if (source->type != FC_YAML_MAP)
        return false;

    FcTasks *sections = fc_arena_new(reader->arena, FcTasks, FC_N_SECTIONS);
    task->kind = FC_TASK_PLAY;
    task->sections = sections;
    g_ptr_array_add(reader->script->compound, task);
    for (size_t i = 0; i < FC_N_SECTIONS; i++)
        sections[i] =
            read_list(reader, fc_yaml_get(source, keys[i]), i == FC_ROLES ? read_role : read_task);
    return true;
}

FcScript fc_script_read(FcArena *arena, const FcYaml *root)
{
    FcScript script = {.written = g_ptr_array_new(),
                       .compound = g_ptr_array_new(),
                       .targets = g_ptr_array_new(),
                       .diagnostics = fc_diagnostics_new()};
    g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(FcArgument));
    Reader reader = {arena, &script, arguments};

    if (!fc_yaml_is(root, FC_YAML_LIST)) {
        script.entries = read_list(&reader, fc_yaml_get(root, "dependencies"), read_role);
        return script;
    }
    for (size_t i = 0; i < root->n; i++)
        script.is_playbook |= is_play(root->items[i]) || imports_playbook(root->items[i]);
    script.entries = read_list(&reader, root, script.is_playbook ? read_play : read_task);
    return script;
}

void fc_script_clear(FcScript *script)
{
    g_ptr_array_unref(script->written);
    g_ptr_array_unref(script->compound);
    g_ptr_array_unref(script->targets);
    g_array_unref(script->diagnostics);
}

const FcYaml *fc_task_argument(const FcTask *task, const char *name)
{
    for (size_t i = 0; i < task->n_arguments; i++)
        if (g_str_equal(task->arguments[i].name, name))
            return task->arguments[i].value;
    return NULL;
}

bool fc_task_is_dynamic(const FcTask *task)
{
    return g_str_has_prefix(task->action, "include_") || task->loop;
}
