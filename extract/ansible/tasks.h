/* Plays, blocks and tasks as they are written, with their many spellings made one. */
#pragma once

#include "extract/ansible/arguments.h"

/* The keywords whose values become edges. Those before FC_UNTIL pass to what is inside. */
typedef enum {
    FC_BECOME,
    FC_BECOME_USER,
    FC_BECOME_METHOD,
    FC_CHECK_MODE,
    FC_DELEGATE_TO,
    FC_ENVIRONMENT,
    FC_UNTIL,
    FC_CHANGED_WHEN,
    FC_FAILED_WHEN,
    FC_N_KEYWORDS
} FcKeyword;

extern const char *const fc_keyword_names[FC_N_KEYWORDS];

/* What a play, a use of a role, a block and a task can all have. Any may be NULL. */
typedef struct {
    const FcYaml *when; /* one condition or a list, like the values from FC_UNTIL on */
    const FcYaml *vars, *notify;
    const FcYaml *values[FC_N_KEYWORDS];
} FcKeywords;

typedef enum {
    FC_TASK_MODULE,
    FC_TASK_BLOCK,
    FC_TASK_SET_FACT,
    FC_TASK_INCLUDE_TASKS,
    FC_TASK_INCLUDE_ROLE,
    FC_TASK_INCLUDE_VARS,
    FC_TASK_IMPORT_PLAYBOOK,
    FC_TASK_ROLE, /* an entry of `roles` or `dependencies` */
    FC_TASK_PLAY,
} FcTaskKind;

typedef struct FcTask FcTask;

typedef struct {
    const FcTask *items;
    unsigned n;
} FcTasks;

enum { FC_BODY, FC_RESCUE, FC_ALWAYS };
enum { FC_PRE_TASKS, FC_ROLES, FC_TASKS, FC_POST_TASKS, FC_HANDLERS, FC_N_SECTIONS };

struct FcTask {
    FcTaskKind kind;
    int index; /* among the file's written tasks; -1 for what is not one */
    const FcYaml *source;
    const char *name, *action; /* the first may be NULL */
    const FcArgument *arguments;
    unsigned n_arguments;
    FcKeywords keywords;
    const FcYaml *loop;
    const char *loop_with;   /* "items" for `with_items`; NULL for `loop` */
    const FcYaml *target;    /* what an include or a role entry names */
    const FcKeywords *apply; /* of an include */
    const FcTasks *sections; /* of a block or a play */
};

typedef struct {
    FcTasks entries;     /* of a list of plays or tasks, or a role's dependencies */
    GPtrArray *written;  /* of FcTask: all but blocks, plays and roles, flattened */
    GPtrArray *compound; /* of FcTask: blocks and plays */
    GPtrArray *targets;  /* of char: the last part of each name that is included */
    bool is_playbook;
    FcDiagnostics *diagnostics; /* they name no file */
} FcScript;

FcScript fc_script_read(FcArena *arena, const FcYaml *root);
void fc_script_clear(FcScript *script);

/* The value of that argument, or NULL. */
const FcYaml *fc_task_argument(const FcTask *task, const char *name);

/* Whether Ansible decides on an include as it runs, and not as it loads the playbook. */
bool fc_task_is_dynamic(const FcTask *task);
