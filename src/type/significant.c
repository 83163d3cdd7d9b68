#include "type/significant.h"

#include <string.h>

#include "type/definition.h"

struct byte_range {
    size_t start, end;
};

/* The bytes that hold any of a number's bits; all of them for another class. */
static struct byte_range bytes_in_use(const struct type *type)
{
    const struct atom *atom = &type->atom;
    bool is_number = type_is_number(type) || type->class == H5T_BITFIELD;
    size_t low = atom->offset / 8, high = (atom->offset + atom->precision + 7) / 8;
    if (is_number && atom->order == H5T_ORDER_LE)
        return (struct byte_range){low, high};
    if (is_number && atom->order == H5T_ORDER_BE)
        return (struct byte_range){type->size - high, type->size - low};
    return (struct byte_range){0, type->size};
}

static void copy_atoms(uint8_t *to, const uint8_t *from, const struct type *type, size_t count)
{
    struct byte_range used = bytes_in_use(type);
    bool is_terminated =
        type->class == H5T_STRING && !type->base && type->atom.string_pad == H5T_STR_NULLTERM;
    if (!is_terminated && used.end - used.start == type->size) {
        memcpy(to, from, count * type->size);
        return;
    }
    for (; count > 0; count--, to += type->size, from += type->size) {
        size_t end = is_terminated ? strnlen((const char *)from, type->size) : used.end;
        memcpy(to + used.start, from + used.start, end - used.start);
    }
}

void type_copy_significant(uint8_t *to, const uint8_t *from, const struct type *type, size_t count)
{
    if (type->class == H5T_COMPOUND) {
        for (; count > 0; count--, to += type->size, from += type->size)
            VECTOR_EACH (member, &type->members)
                type_copy_significant(to + (*member)->offset, from + (*member)->offset,
                                      (*member)->type, 1);
    } else if (type->base && !type_is_variable(type)) {
        type_copy_significant(to, from, type->base, count * (type->size / type->base->size));
    } else {
        copy_atoms(to, from, type, count);
    }
}
