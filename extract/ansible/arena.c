#include "extract/ansible/arena.h"

#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 8, SMALLEST_BLOCK = 2 << 10, LARGEST_BLOCK = 1 << 20 };

/* A large graph would spend a third of its time in page faults, which cost less in one batch. */
static void *new_block(size_t size, bool is_soon_filled)
{
    if (!is_soon_filled)
        return g_malloc0(size);
    char *block = g_malloc(size);
    size_t lead = (size_t)block % (size_t)getpagesize();

    madvise(block - lead, lead + size, MADV_POPULATE_WRITE);
    return memset(block, 0, size);
}

void *fc_arena_take(FcArena *arena, size_t size)
{
    size_t padded = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    if (padded > arena->n_free) {
        size_t room = MAX(padded, CLAMP(arena->n_taken / 2, SMALLEST_BLOCK, LARGEST_BLOCK));
        void **block = new_block(sizeof *block + room, room == LARGEST_BLOCK);
        *block = arena->blocks;
        *arena = (FcArena){block, (char *)(block + 1), room, arena->n_taken + room};
    }
    void *piece = arena->free;
    arena->free += padded;
    arena->n_free -= padded;
    return piece;
}

void *fc_arena_copy(FcArena *arena, const void *data, size_t size)
{
    void *copy = fc_arena_take(arena, size);
    return size > 0 ? memcpy(copy, data, size) : copy;
}

const char *fc_arena_text(FcArena *arena, FcSpan text)
{
    return memcpy(fc_arena_take(arena, fc_span_length(text) + 1), text.start, fc_span_length(text));
}

const char *fc_arena_join(FcArena *arena, const char *head, const char *between, const char *tail)
{
    char *text = fc_arena_take(arena, strlen(head) + strlen(between) + strlen(tail) + 1);
    stpcpy(stpcpy(stpcpy(text, head), between), tail);
    return text;
}

const char *fc_arena_printf(FcArena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fc_arena_text(arena, fc_span_of_string(text));
}

void fc_arena_clear(FcArena *arena)
{
    while (arena->blocks) {
        void **block = arena->blocks;
        arena->blocks = *block;
        g_free(block);
    }
    *arena = (FcArena){0};
}
