/* Numbered items in an arena. It grows a page at a time, so nothing is copied or moves. */
#pragma once

#include "extract/ansible/arena.h"

enum { FC_POOL_PAGE = 512 };

typedef struct {
    FcArena *arena;
    void **pages;
    unsigned len;
} FcPool;

void fc_pool_add_page(FcPool *pool, size_t item_size);

#define fc_pool_at(pool, type, i)                                                                  \
    ((type *)(pool)->pages[(unsigned)(i) / FC_POOL_PAGE] + (unsigned)(i) % FC_POOL_PAGE)

static inline void *fc_pool_take(FcPool *pool, size_t item_size)
{
    unsigned i = pool->len;

    if (i % FC_POOL_PAGE == 0)
        fc_pool_add_page(pool, item_size);
    pool->len++;
    return (char *)pool->pages[i / FC_POOL_PAGE] + i % FC_POOL_PAGE * item_size;
}

/* One more item, zeroed. All of a pool's items have one type. */
#define fc_pool_new(pool, type) ((type *)fc_pool_take(pool, sizeof(type)))
