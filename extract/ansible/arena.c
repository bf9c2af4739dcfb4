#include "extract/ansible/arena.h"

#include <sys/mman.h>

enum { ALIGNMENT = 8, SMALLEST_BLOCK = 2 << 10, LARGEST_BLOCK = 256 << 10, HUGE_PAGE = 2 << 20 };

/* A large graph spends a third of its time in page faults, unless its pages are huge. */
static void *new_block(size_t size, bool is_huge)
{
    if (!is_huge)
        return g_malloc0(size);
    void *block = g_aligned_alloc(1, size, HUGE_PAGE);
    madvise(block, size, MADV_HUGEPAGE);
    return memset(block, 0, size);
}

static void add_block(FcArena *arena, size_t least)
{
    bool is_huge = arena->n_taken >= HUGE_PAGE;
    size_t size =
        MAX(sizeof(void *) + least,
            is_huge ? HUGE_PAGE : CLAMP(arena->n_taken / 2, SMALLEST_BLOCK, LARGEST_BLOCK));
    void **block = new_block(size, is_huge);

    *block = arena->blocks;
    *arena = (FcArena){block, (char *)(block + 1), size - sizeof *block, arena->n_taken + size};
}

void *fc_arena_take(FcArena *arena, size_t size)
{
    size_t padded = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    if (padded > arena->n_free)
        add_block(arena, padded);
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
