#include "extract/c/worker/chunk.h"

enum { MAX_COPIED_NODES = 5 };

static int count_lists(char kind)
{
    return kind == 'I' ? 2 : kind == 'L' || kind == 's';
}

static bool is_instruction(char kind)
{
    return kind == 'A' || kind == 'C' || kind == 'M';
}

FcChunk fc_chunk_around(FcArena *arena, char kind, FcChunk first, FcChunk second)
{
    FcNode *node = g_new(FcNode, 1);
    *node = (FcNode){.kind = kind, .position = arena->position, .lists = {first, second}};
    g_ptr_array_add(arena->nodes, node);
    return (FcChunk){node, node};
}

FcChunk fc_chunk_of(FcArena *arena, char kind)
{
    return fc_chunk_around(arena, kind, FC_NO_NODES, FC_NO_NODES);
}

FcChunk fc_chunk_join(FcChunk front, FcChunk back)
{
    if (!front.first || !back.first)
        return front.first ? front : back;

    /* An empty statement gives its label to an instruction that has none, and vanishes. */
    if (front.last->kind == 'E' && is_instruction(back.first->kind) && !back.first->has_label) {
        *front.last = *back.first;
        front.last->has_label = true;
        return (FcChunk){front.first, back.first == back.last ? front.last : back.last};
    }
    front.last->next = back.first;
    return (FcChunk){front.first, back.last};
}

FcChunk fc_chunk_then(FcArena *arena, FcChunk front, char kind)
{
    return fc_chunk_join(front, fc_chunk_of(arena, kind));
}

FcChunk fc_chunk_label(FcArena *arena, FcChunk chunk)
{
    if (!chunk.first) {
        chunk = fc_chunk_of(arena, 'E');
        chunk.first->position.line = 0;
    }
    chunk.first->has_label = true;
    return chunk;
}

bool fc_chunk_has_label(FcChunk chunk)
{
    for (const FcNode *node = chunk.first; node; node = node->next)
        if (node->has_label || fc_chunk_has_label(node->lists[0]) ||
            fc_chunk_has_label(node->lists[1]))
            return true;
    return false;
}

static bool may_be_copied(FcChunk chunk)
{
    int n = 0;
    for (const FcNode *node = chunk.first; node; node = node->next) {
        n += node->kind != 'a';
        if (n > MAX_COPIED_NODES || node->has_label || count_lists(node->kind) > 0)
            return false;
    }
    return true;
}

FcChunk fc_chunk_share(FcArena *arena, FcChunk *chunk)
{
    FcChunk copy = FC_NO_NODES;

    if (!may_be_copied(*chunk)) {
        *chunk = fc_chunk_label(arena, *chunk);
        return fc_chunk_of(arena, 'g');
    }
    for (const FcNode *node = chunk->first; node; node = node->next) {
        copy = fc_chunk_then(arena, copy, node->kind);
        copy.last->never_returns = node->never_returns;
        copy.last->position = node->position;
    }
    return copy;
}

/* A break, reachable or not, that belongs to no inner loop or switch. */
static bool has_own_break(FcChunk chunk)
{
    for (const FcNode *node = chunk.first; node; node = node->next)
        if (node->kind == 'b' ||
            (node->kind == 'I' && (has_own_break(node->lists[0]) || has_own_break(node->lists[1]))))
            return true;
    return false;
}

static bool passes_control_on(const FcNode *node)
{
    switch (node->kind) {
    case 'R':
    case 'g':
    case 'b':
    case 'c':
        return false;
    case 'I':
        return fc_chunk_falls_through(node->lists[0]) || fc_chunk_falls_through(node->lists[1]);
    case 'L':
        return has_own_break(node->lists[0]);
    case 's':
        return !node->has_default || has_own_break(node->lists[0]) ||
               fc_chunk_falls_through(node->lists[0]);
    default:
        return !node->never_returns;
    }
}

bool fc_chunk_falls_through(FcChunk chunk)
{
    bool has_control = true;
    for (const FcNode *node = chunk.first; node; node = node->next)
        has_control = (has_control || node->has_label) && passes_control_on(node);
    return has_control;
}

void fc_chunk_write(FcChunk chunk, GString *shape, GArray *positions)
{
    const FcNode filler = {.kind = 'E', .position = {g_intern_static_string(""), 0}};

    for (const FcNode *node = chunk.first ? chunk.first : &filler; node; node = node->next) {
        int n_lists = count_lists(node->kind);
        g_string_append_c(shape, node->kind);
        g_array_append_val(positions, node->position);
        for (int i = 0; i < n_lists; i++) {
            g_string_append_c(shape, i == 0 ? '(' : '|');
            fc_chunk_write(node->lists[i], shape, positions);
        }
        if (n_lists > 0)
            g_string_append_c(shape, ')');
    }
}
