/* The program dependence graph of a whole project, after the model of scansible. */
#pragma once

#include "extract/ansible/layout.h"
#include "extract/ansible/ranges.h"

enum { FC_NIL = -1 };

/* Of a node, an edge or a task walked, where binding or finding a name is 1. */
enum { FC_WORK_TO_ADD = 8 };

/* Ansible's precedence: the higher wins. */
typedef enum {
    FC_LEVEL_UNDEFINED = -1,
    FC_LEVEL_ROLE_DEFAULTS = 1,
    FC_LEVEL_ALL_GROUPS = 4,
    FC_LEVEL_GROUP = 6,
    FC_LEVEL_HOST = 9,
    FC_LEVEL_FACT = 10,
    FC_LEVEL_PLAY = 11,
    FC_LEVEL_PROMPT = 12,
    FC_LEVEL_VARS_FILE = 13,
    FC_LEVEL_ROLE_VARS = 14,
    FC_LEVEL_BLOCK = 15,
    FC_LEVEL_TASK = 16,
    FC_LEVEL_INCLUDE_VARS = 17,
    FC_LEVEL_SET_FACT = 18,
    FC_LEVEL_ROLE_PARAMETER = 19,
    FC_LEVEL_INCLUDE_PARAMETER = 20,
    FC_LEVEL_MAGIC = 22,
} FcLevel;

typedef enum {
    FC_NODE_TASK,
    FC_NODE_VARIABLE,
    FC_NODE_EXPRESSION,
    FC_NODE_VALUE,
    FC_NODE_SCALAR,
    FC_NODE_COMPOSITE,
} FcNodeKind;

typedef enum {
    FC_EDGE_INPUT,
    FC_EDGE_DEF,
    FC_EDGE_KEYWORD,
    FC_EDGE_ARGUMENT, /* a Keyword edge whose label follows "args." */
    FC_EDGE_COMPOSITION,
    FC_EDGE_WHEN,
    FC_EDGE_LOOP,
    FC_EDGE_LOOP_ITEM,
    FC_EDGE_NOTIFIES,
    FC_EDGE_ORDER, /* never stored: see ranges.h */
} FcEdgeKind;

/* An include, and the includes that led to it. */
typedef struct FcInclusion FcInclusion;
struct FcInclusion {
    const FcFile *file;
    int line;
    const FcInclusion *outer;
};

/* A value, and where it is written. */
typedef struct {
    const FcYaml *at; /* NULL for what Ansible itself provides */
    FcFile *file;
    const FcInclusion *origin;
} FcSpot;

typedef struct {
    FcNodeKind kind;
    int last_input; /* the data edges into it are chained from here */
    int owner;      /* the written task whose slice starts from it, or FC_NIL */
    int n_readers;  /* the data edges out of it */
    FcSpot place;   /* of an expression or a literal, `at` is the thing itself */
    union {
        struct {
            const FcTask *task;
            FcRanges *predecessors;
            int rank;          /* among the Task nodes */
            int last_notified; /* the Notifies edges out of it are chained from here */
        };
        struct {
            const char *name;
            int name_number, version, value_version;
            FcLevel level;
        };
    };
} FcNode;

typedef struct {
    FcEdgeKind kind;
    int from, to;
    int previous;      /* in its chain, or FC_NIL */
    const char *label; /* a keyword, a key or index, or the lookup of a loop; or NULL */
} FcEdge;

/* A task as it is written, however often it is inlined. A file's are consecutive. */
typedef struct {
    const FcFile *file;
    const FcTask *task;
} FcWritten;

typedef enum { FC_ENTRY_PLAYBOOK, FC_ENTRY_ROLE, FC_ENTRY_TASKS } FcEntryKind;

typedef struct {
    FcEntryKind kind;
    const char *path;
    int first_node;
} FcEntryPoint;

typedef struct {
    FcLayout *layout;
    FcArena arena;
    FcPool nodes, edges, ranges;
    GArray *written, *entry_points;
    GArray *task_nodes;        /* of int, by rank */
    GHashTable *missing_roles; /* the names of those that are used, and not in the project */
    GPtrArray *indexes;        /* "0", "1" and so on */
    bool has_edges;            /* else they are only counted as work */
    int n_names;
    size_t work, allowance; /* steps taken, and the number at which to stop */
} FcGraph;

FcGraph *fc_graph_new(FcLayout *layout, bool has_edges);
void fc_graph_free(FcGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcGraph, fc_graph_free)

static inline FcNode *fc_graph_node(const FcGraph *graph, int node)
{
    return fc_pool_at(&graph->nodes, FcNode, node);
}

static inline const FcNode *fc_graph_task(const FcGraph *graph, int rank)
{
    return fc_graph_node(graph, g_array_index(graph->task_nodes, int, (size_t)rank));
}

static inline const FcWritten *fc_graph_written(const FcGraph *graph, int task)
{
    return &g_array_index(graph->written, FcWritten, (size_t)task);
}

static inline const FcEdge *fc_graph_edge(const FcGraph *graph, int edge)
{
    return edge == FC_NIL ? NULL : fc_pool_at(&graph->edges, FcEdge, edge);
}

#define fc_for_each_edge(edge, graph, last)                                                        \
    for (const FcEdge *(edge) = fc_graph_edge(graph, last); (edge);                                \
         (edge) = fc_graph_edge(graph, (edge)->previous))

static inline bool fc_graph_is_spent(const FcGraph *graph)
{
    return graph->work > graph->allowance;
}

/* The place of something else in the same file. */
static inline FcSpot fc_spot_of(const FcYaml *at, FcSpot beside)
{
    return (FcSpot){at, beside.file, beside.origin};
}

/* An array of numbers, all FC_NIL. */
int *fc_new_links(FcArena *arena, size_t n);

/* A comparison of nodes or ranks, for sorting. */
int fc_compare_numbers(const void *first, const void *second);

const char *fc_graph_index_text(FcGraph *graph, size_t index);
int fc_graph_add_node(FcGraph *graph, FcNodeKind kind, FcSpot place);
void fc_graph_add_edge(FcGraph *graph, FcEdgeKind kind, int from, int to, const char *label);
