#include "extract/ansible/pool.h"

void fc_pool_add_page(FcPool *pool, size_t item_size)
{
    size_t n = pool->len / FC_POOL_PAGE;

    /* The list of pages is full at each power of two. */
    if ((n & (n - 1)) == 0) {
        void **pages = fc_arena_new(pool->arena, void *, MAX(2 * n, 1));
        pool->pages = n > 0 ? memcpy(pages, pool->pages, n * sizeof *pages) : pages;
    }
    pool->pages[n] = fc_arena_take(pool->arena, FC_POOL_PAGE * item_size);
}
