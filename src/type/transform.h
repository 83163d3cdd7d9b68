/* Data transforms: arithmetic such as "(5/9.0)*(x-32)", applied to each element of a transfer.
 *
 * An expression has numbers, one-letter names that all stand for the element, + - * /, signs and
 * brackets. As in stock, the result of each operation is cast to the type of the element; an
 * operation with a constant is made in double; and integer constants divide as integers. */
#pragma once

#include "base/memory.h"
#include "type/type.h"

enum { TRANSFORM_DEPTH_MAX = 256 }; /* Of brackets and signs. */

struct transform;

/* Fails with E_ARGUMENT, saying where, unless the text is an expression. */
MUST_CHECK status transform_check(const char *text);

/* The type must be an integer or a float of C, unless the expression is just a name. */
MUST_CHECK status transform_plan(struct transform **out, const char *text,
                                 const struct type *memory_type);

/* In place, on packed elements that need no alignment. Several threads may run one transform at
 * once. It fails if an integer element is divided by one that is zero. */
MUST_CHECK status transform_run(const struct transform *transform, void *elements, size_t count);

void transform_free(struct transform *transform); /* NULL is allowed. */

static inline void transform_free_pointee(struct transform **transform)
{
    transform_free(*transform);
}

#define AUTO_TRANSFORM CLEANUP(transform_free_pointee)
