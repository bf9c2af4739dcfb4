/* The lowered tree: lists of nodes, which CIL calls chunks. shape.h names the kinds of node. */
#pragma once

#include "extract/c/unit.h"

/* A short initialiser such as `char big[1 << 30] = {}` can stand for any number of nodes. */
enum { FC_MAX_NODES = 2000000 };

typedef struct FcNode FcNode;

/* A value that the functions below use up: a chunk goes into one place only. */
typedef struct {
    FcNode *first, *last;
} FcChunk;

struct FcNode {
    char kind;
    bool has_label;
    bool never_returns; /* a call */
    bool has_default;   /* a switch */
    FcPosition position;
    FcChunk lists[2];
    FcNode *next;
};

/* Owns the nodes of one function. */
typedef struct {
    GPtrArray *nodes;
    FcPosition position; /* given to new nodes */
} FcArena;

#define FC_NO_NODES ((FcChunk){NULL, NULL})

FcChunk fc_chunk_of(FcArena *arena, char kind);
FcChunk fc_chunk_around(FcArena *arena, char kind, FcChunk first, FcChunk second);
FcChunk fc_chunk_join(FcChunk front, FcChunk back);

/* `front`, then one new node. */
FcChunk fc_chunk_then(FcArena *arena, FcChunk front, char kind);

/* Labels the first node, or makes an empty statement to bear the label. */
FcChunk fc_chunk_label(FcArena *arena, FcChunk chunk);
bool fc_chunk_has_label(FcChunk chunk);

/* A second way into `*chunk`: a copy if it is short and simple, or else a goto to it. */
FcChunk fc_chunk_share(FcArena *arena, FcChunk *chunk);

/* Whether control can run off its end. */
bool fc_chunk_falls_through(FcChunk chunk);

/* Appends the shape, and each node's position. An empty list becomes an empty statement. */
void fc_chunk_write(FcChunk chunk, GString *shape, GArray *positions);
