/* Datatypes for the tests of conversion and of the datatype message. Builders consume their parts.
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "type/definition.h"

#define assert_ok(call) assert_int_equal((call), OK)

static inline struct type *made(struct type model)
{
    struct type *type = NULL;
    assert_ok(type_create(&type, &model));
    type_release(model.base);
    return type;
}

static inline struct type *integer(size_t size, H5T_order_t order)
{
    return made(integer_model(size, H5T_SGN_2, order));
}

static inline struct type *string(size_t size)
{
    struct type *type = NULL;
    assert_ok(type_create_string(&type, size, H5T_STR_NULLTERM, H5T_CSET_UTF8));
    return type;
}

static inline struct type *sequence_of(struct type *base)
{
    return made((struct type){.class = H5T_VLEN, .size = sizeof(hvl_t), .base = base});
}

static inline struct type *array_of(struct type *base, uint64_t length)
{
    return made((struct type){.class = H5T_ARRAY, .base = base, .rank = 1, .dims = &length});
}

static inline struct type *reference(H5R_type_t kind)
{
    struct type model = {.class = H5T_REFERENCE, .atom.reference = kind};
    model.size = type_address_size(&model, LAYOUT_MEMORY);
    return made(model);
}

static inline struct type *compound(size_t size)
{
    return made((struct type){.class = H5T_COMPOUND, .size = size});
}

static inline void add(struct type *parent, const char *name, size_t offset, struct type *member)
{
    assert_ok(type_add_member(parent, name, offset, member));
    type_release(member);
}

static inline struct type *in_file(struct type *type, unsigned offset_width)
{
    struct type *stored = NULL;
    assert_ok(type_for_file(&stored, type, offset_width));
    return stored;
}
