/* Plays: their variables, their sections and their handlers. */
#include "extract/ansible/builder.h"

static void bind_prompts(FcGraphBuilder *builder, const FcFrame *frame)
{
    const FcYaml *prompts = fc_yaml_get(frame->task->source, "vars_prompt");

    for (size_t i = 0; i < fc_yaml_count(prompts); i++) {
        const FcYaml *name = fc_yaml_get(fc_yaml_item(prompts, i), "name");
        if (name)
            fc_scope_bind(&builder->scope,
                          fc_scope_declare(&builder->scope, name->text, fc_frame_spot(frame, name),
                                           FC_LEVEL_PROMPT),
                          true);
    }
}

/* The variables of every role in `roles` can be seen all through the play. */
static void bind_roles(FcGraphBuilder *builder, const FcFrame *play)
{
    FcTasks entries = play->task->sections[FC_ROLES];

    for (size_t i = 0; i < entries.n && !fc_graph_is_spent(builder->graph); i++) {
        FcFrame frame = fc_frame_within(builder, play, &entries.items[i], &(FcKeywords){0});
        g_autoptr(GPtrArray) roles = fc_find_roles(builder, &frame);
        for (size_t k = 0; k < roles->len; k++)
            fc_bind_role_variables(builder, &frame, roles->pdata[k]);
    }
}

void fc_build_play(FcGraphBuilder *builder, const FcFrame *outer, const FcTask *play)
{
    FcScopeMark mark = fc_scope_mark(&builder->scope);
    FcFrame frame = fc_frame_within(builder, outer, play, &play->keywords);
    const FcYaml *files = fc_yaml_get(play->source, "vars_files");

    fc_bind_inventories(builder, &frame);
    fc_build_variables(builder, fc_frame_spot(&frame, play->keywords.vars), FC_LEVEL_PLAY,
                       (FcGuards){0}, NULL);
    bind_prompts(builder, &frame);
    for (size_t i = 0; i < fc_yaml_count(files); i++)
        fc_follow_vars(builder, &frame, fc_yaml_item(files, i));
    bind_roles(builder, &frame);
    for (size_t section = 0; section < FC_N_SECTIONS; section++) {
        frame.is_handler = section == FC_HANDLERS;
        fc_build_tasks(builder, &frame, play->sections[section]);
    }
    fc_end_play(builder);
    fc_scope_leave(&builder->scope, &mark, FC_LEVEL_ROLE_DEFAULTS, FC_LEVEL_ROLE_VARS);
}

typedef struct Listener Listener;
struct Listener {
    int node;
    Listener *next;
};

/* The handlers that one name notifies. */
typedef struct {
    int written; /* the latest that has it as its own name, or FC_NIL */
    Listener *named, *listening;
} Listeners;

static Listeners *listeners_to(FcGraphBuilder *builder, const char *name)
{
    Listeners *listeners = g_hash_table_lookup(builder->listeners, name);

    if (!listeners) {
        listeners = fc_arena_copy(&builder->graph->arena, &(Listeners){.written = FC_NIL},
                                  sizeof *listeners);
        g_hash_table_insert(builder->listeners, (void *)name, listeners);
    }
    return listeners;
}

static void add_listener(FcGraphBuilder *builder, Listener **list, int node)
{
    *list = fc_arena_copy(&builder->graph->arena, &(Listener){node, *list}, sizeof **list);
}

/* Of two handlers with one name Ansible runs the later, unless only one of them is included. */
static void name_handler(FcGraphBuilder *builder, const FcFrame *frame, const char *name, int node)
{
    Listeners *listeners = listeners_to(builder, name);
    int written = fc_frame_written(frame);

    if (listeners->written != written && !builder->scope.choice)
        listeners->named = NULL;
    listeners->written = written;
    add_listener(builder, &listeners->named, node);
}

static void listen_as(FcGraphBuilder *builder, const FcFrame *frame, int node)
{
    const FcYaml *topics = fc_yaml_get(frame->task->source, "listen");
    const char *name = frame->task->name;

    if (name)
        name_handler(builder, frame, name, node);
    if (name && frame->role)
        name_handler(builder, frame,
                     fc_arena_join(&builder->graph->arena, frame->role->name, " : ", name), node);
    for (size_t i = 0; i < fc_yaml_count(topics); i++)
        add_listener(builder, &listeners_to(builder, fc_yaml_item(topics, i)->text)->listening,
                     node);
    builder->graph->work += fc_yaml_count(topics);
}

/* A handler that is an include stands for the tasks that it leads to. */
void fc_note_handler(FcGraphBuilder *builder, const FcFrame *frame, int node)
{
    for (; frame && frame->is_handler; frame = frame->includer)
        if (frame->task && frame->task->index >= 0)
            listen_as(builder, frame, node);
}

static void link_to(FcGraph *graph, int task, const Listener *handlers, GHashTable *linked)
{
    for (; handlers; handlers = handlers->next, graph->work++)
        if (g_hash_table_add(linked, fc_graph_node(graph, handlers->node)))
            fc_graph_add_edge(graph, FC_EDGE_NOTIFIES, task, handlers->node, NULL);
}

static void link_notice(FcGraphBuilder *builder, FcNotice notice)
{
    g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < fc_yaml_count(notice.names) && !fc_graph_is_spent(builder->graph); i++) {
        const Listeners *listeners = listeners_to(builder, fc_yaml_item(notice.names, i)->text);
        link_to(builder->graph, notice.node, listeners->named, linked);
        link_to(builder->graph, notice.node, listeners->listening, linked);
        builder->graph->work++;
    }
}

void fc_end_play(FcGraphBuilder *builder)
{
    for (size_t i = 0; i < builder->notices->len; i++)
        link_notice(builder, g_array_index(builder->notices, FcNotice, i));
    g_array_set_size(builder->notices, 0);
    g_hash_table_remove_all(builder->listeners);
    builder->play++;
}
