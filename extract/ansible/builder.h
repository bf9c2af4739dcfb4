/* What the walks of entry points, plays and roles, includes, and tasks share. */
#pragma once

#include "extract/ansible/evaluate.h"
#include "extract/ansible/search.h"
#include "extract/ansible/uses.h"

enum { FC_MAX_INCLUDE_DEPTH = 100 };

/* A keyword's value that passes to the tasks inside. A constant has one node for them all. */
typedef struct {
    FcSpot place;
    int node;
} FcInherited;

/* Where the walk is. Each play, role, include, block and task makes a changed copy. */
typedef struct FcFrame FcFrame;
struct FcFrame {
    const FcFrame *includer; /* the frame that entered this file, or NULL */
    FcSpot place;            /* of the innermost of those things */
    const FcTask *task;
    FcRole *role;
    const char *playbook_dir; /* NULL outside a playbook */
    const FcPremise *premises;
    FcInherited *keywords[FC_UNTIL];
    const FcYaml *notify;
    int depth;
    bool is_handler, is_guess;
};

typedef struct {
    int node;
    const FcYaml *names;
} FcNotice;

/* A folder with group_vars or host_vars, and the folder of the playbooks that may run with it. */
typedef struct {
    const char *folder, *users;
} FcInventory;

typedef struct {
    FcGraph *graph;
    FcScope scope;
    FcEvaluator evaluator;
    GArray *uses;              /* NULL unless they are sought */
    GHashTable *templates;     /* what each template file reads, by its FcEntry */
    GArray *inventory_folders; /* of FcInventory; NULL unless uses are sought */
    FcRanges *frontier;        /* the tasks that may have run last */
    GHashTable *touched;       /* the files that this entry point has reached */
    GHashTable *inventories;   /* by folder */
    const FcRole *lone_role;   /* whose variables are bound for the files that nothing reaches */

    GHashTable *role_state; /* by FcRole, in this entry point */
    size_t end_of_repeats;  /* the step after which no file is inlined again */
    bool repeats_others;    /* whether a file that another entry point reached is */

    /* Of the play: */
    int play;              /* its number */
    GArray *notices;       /* of FcNotice */
    GHashTable *listeners; /* by the name that notifies them */
} FcGraphBuilder;

static inline FcSpot fc_frame_spot(const FcFrame *frame, const FcYaml *at)
{
    return fc_spot_of(at, frame->place);
}

/* The number of the frame's written task, or FC_NIL. */
static inline int fc_frame_written(const FcFrame *frame)
{
    return frame->task->index < 0 ? FC_NIL : frame->place.file->first_written + frame->task->index;
}

/* What a name of a file or a role may come to there. */
static inline FcPatterns fc_frame_patterns(FcGraphBuilder *builder, const FcFrame *frame,
                                           const FcYaml *name)
{
    return fc_patterns_of(&builder->scope, name, frame->role ? frame->role->folder : NULL,
                          frame->playbook_dir);
}

/* build_task.c */

/* The frame inside a task, block, role or play, with what its keywords pass on. */
FcFrame fc_frame_within(FcGraphBuilder *builder, const FcFrame *outer, const FcTask *task,
                        const FcKeywords *keywords);
void fc_frame_suppose(FcGraphBuilder *builder, FcFrame *frame, FcPremise premise);

/* Evaluates the frame's conditions. With `are_fixed`, the frame keeps those values. */
FcGuards fc_build_guards(FcGraphBuilder *builder, FcFrame *frame, bool are_fixed);

/* Defines each name of a mapping, or of a list of them. They are bound, unless `defined` is there
 * to take them. */
void fc_build_variables(FcGraphBuilder *builder, FcSpot map, FcLevel level, FcGuards guards,
                        GPtrArray *defined);
void fc_build_tasks(FcGraphBuilder *builder, const FcFrame *frame, FcTasks tasks);

/* A use at that place in the frame's task. */
FcUse fc_frame_use(const FcGraphBuilder *builder, const FcFrame *frame, FcSpot place);

/* build_template.c */

/* If the frame's task renders a template file, notes the uses in that file. */
void fc_note_rendered_uses(FcGraphBuilder *builder, const FcFrame *frame);

/* build_inventory.c */

/* Of FcInventory. */
GArray *fc_find_inventories(FcGraph *graph, const GPtrArray *files);
void fc_bind_inventories(FcGraphBuilder *builder, const FcFrame *play);

/* build_include.c */

/* The folders where Ansible looks, in order. `data` is "vars/" or "templates/", or NULL for tasks.
 */
GPtrArray *fc_search_path(const FcFrame *frame, const char *data);

/* Marks a file as reached, and makes the frame inside it. False, with a diagnostic, for a cycle or
 * past a limit. */
bool fc_frame_enter(FcGraphBuilder *builder, const FcFrame *outer, FcFile *file, FcFrame *inner);

/* Runs a file of tasks or of plays. */
bool fc_build_file(FcGraphBuilder *builder, const FcFrame *outer, FcFile *file);
void fc_build_vars_file(FcGraphBuilder *builder, const FcFrame *outer, const FcEntry *entry,
                        FcLevel level, GPtrArray *defined);

/* Follows a name in `vars_files` or `include_vars`. False if it leads to no file. */
bool fc_follow_vars(FcGraphBuilder *builder, const FcFrame *frame, const FcYaml *name);

/* Follows the frame's include, of any kind. False if it leads nowhere. */
bool fc_follow_include(FcGraphBuilder *builder, FcFrame *frame);

/* Follows `tasks_from` or `handlers_from` into that part of the frame's role. */
bool fc_follow_in_role(FcGraphBuilder *builder, const FcFrame *frame, const FcYaml *name,
                       const char *part);

/* build_role.c */

/* The roles that the frame's include or role entry names. */
GPtrArray *fc_find_roles(FcGraphBuilder *builder, const FcFrame *frame);
void fc_bind_role_variables(FcGraphBuilder *builder, const FcFrame *frame, FcRole *role);
bool fc_build_role(FcGraphBuilder *builder, const FcFrame *outer, FcRole *role);

/* build_play.c */

void fc_build_play(FcGraphBuilder *builder, const FcFrame *outer, const FcTask *play);

/* Links the play's tasks to its handlers, and forgets both. */
void fc_end_play(FcGraphBuilder *builder);
void fc_note_handler(FcGraphBuilder *builder, const FcFrame *frame, int node);
