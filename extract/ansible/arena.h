/* Memory that is taken piece by piece and freed all at once. */
#pragma once

#include "extract/source/span.h"

typedef struct {
    void *blocks; /* each starts with a pointer to the one before */
    char *free;
    size_t n_free, n_taken;
} FcArena;

/* Zeroed, and aligned for pointers and doubles. */
void *fc_arena_take(FcArena *arena, size_t size);
#define fc_arena_new(arena, type, n) ((type *)fc_arena_take(arena, sizeof(type) * (n)))

void *fc_arena_copy(FcArena *arena, const void *data, size_t size);
const char *fc_arena_text(FcArena *arena, FcSpan text);
const char *fc_arena_join(FcArena *arena, const char *head, const char *between, const char *tail);
const char *fc_arena_printf(FcArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

void fc_arena_clear(FcArena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcArena, fc_arena_clear)
