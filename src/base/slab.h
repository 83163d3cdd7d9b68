/* Memory for the many small things that a metadata call makes. Blocks of one size lie side by side,
 * so a commit walks them quickly, and neither call takes a lock: they are for the thread that holds
 * the library's, and not for workers. */
#pragma once

#include <stddef.h>

/* Any size. The block starts 8 bytes past a multiple of 16. NULL, with nothing recorded, if there
 * is no memory. */
void *slab_alloc(size_t size) __attribute__((malloc));
void slab_free(void *block); /* NULL is allowed. */

static inline void slab_free_pointee(void *pointer)
{
    slab_free(*(void **)pointer);
}

#define AUTO_SLAB __attribute__((cleanup(slab_free_pointee)))

/* Frees the empty slabs that are kept for later. */
void slabs_trim(void);
