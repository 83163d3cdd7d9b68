/* Scope-bound memory and growing arrays. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"

#define CLEANUP(function) __attribute__((cleanup(function)))

static inline void free_pointee(void *pointer)
{
    free(*(void **)pointer);
}

/* AUTO_FREE char *text = malloc(n); frees it at the end of the scope unless TAKE moved it out. */
#define AUTO_FREE CLEANUP(free_pointee)
#define TAKE(pointer)                           \
    ({                                          \
        __typeof__(pointer) taken_ = (pointer); \
        (pointer) = NULL;                       \
        taken_;                                 \
    })

/* Spares a large new block most of its page faults, and returns it. It may be NULL. */
void *about_to_fill(void *block, size_t size);

/* A growing array; all zeros is empty. `items` comes first, so AUTO_FREE frees a local one. */
#define VECTOR(type)            \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

MUST_CHECK status vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* Makes room for `total` items in all. */
#define VECTOR_RESERVE(v, total) \
    ((total) <= (v)->capacity    \
         ? OK                    \
         : vector_grow(&(v)->items, &(v)->capacity, (total), sizeof(__typeof__(*(v)->items))))

#define VECTOR_PUSH(v, ...)                                   \
    ({                                                        \
        status pushed_ = VECTOR_RESERVE((v), (v)->count + 1); \
        if (pushed_ == OK)                                    \
            (v)->items[(v)->count++] = (__VA_ARGS__);         \
        pushed_;                                              \
    })

/* Points `item` at each element in turn. The vector must not grow meanwhile. */
#define VECTOR_EACH(item, v) \
    for (__typeof__(&*(v)->items) item = (v)->items; item && item < (v)->items + (v)->count; item++)

#define VECTOR_SORT(v, compare)                                                               \
    ((v)->count > 1 ? qsort((v)->items, (v)->count, sizeof(__typeof__(*(v)->items)), compare) \
                    : (void)0)

#define VECTOR_FREE(v) (free((v)->items), (v)->items = NULL, (v)->count = (v)->capacity = 0)
