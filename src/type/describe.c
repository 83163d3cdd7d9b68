/* Datatypes in words, for messages. */
#include <inttypes.h>
#include <stdio.h>

#include "base/buffer.h"
#include "type/definition.h"

enum { MEMBERS_NAMED = 4 };

static void describe(struct buffer *out, const struct type *type);

static void describe_number(struct buffer *out, const struct type *type)
{
    const struct atom *atom = &type->atom;
    buffer_print(out, "%zu-bit ", atom->precision);
    if (type->size > 1 && atom->order == H5T_ORDER_VAX)
        buffer_print(out, "VAX-order ");
    else if (type->size > 1)
        buffer_print(out, "%s-endian ", atom->order == H5T_ORDER_BE ? "big" : "little");

    if (type->class == H5T_INTEGER)
        buffer_print(out, "%sinteger", atom->sign == H5T_SGN_NONE ? "unsigned " : "");
    else if (type->class == H5T_FLOAT)
        buffer_print(out, "float");
    else
        buffer_print(out, "%s", type->class == H5T_TIME ? "time" : "bitfield");
    if (atom->precision != 8 * type->size)
        buffer_print(out, " in %zu bytes", type->size);
}

static void describe_members(struct buffer *out, const struct type *type)
{
    buffer_print(out, "%zu-byte %s {", type->size,
                 type->class == H5T_ENUM ? "enumeration" : "compound");
    for (size_t i = 0; i < type->members.count && i < MEMBERS_NAMED; i++)
        buffer_print(out, "%s%s", i > 0 ? ", " : "", type->members.items[i]->name);
    buffer_print(out, "%s}", type->members.count > MEMBERS_NAMED ? ", ..." : "");
}

static void describe_string(struct buffer *out, const struct type *type)
{
    if (type->base)
        buffer_print(out, "variable-length");
    else
        buffer_print(out, "%zu-byte", type->size);
    buffer_print(out, " %s string", type->atom.charset == H5T_CSET_UTF8 ? "UTF-8" : "ASCII");
}

static void describe_derived(struct buffer *out, const struct type *type)
{
    for (unsigned i = 0; i < type->rank; i++)
        buffer_print(out, "%" PRIu64 "%s", type->dims[i], i + 1 < type->rank ? "x" : " array of ");
    if (type->class != H5T_ARRAY)
        buffer_print(out, "%s of ", type->class == H5T_VLEN ? "sequence" : "complex number");
    describe(out, type->base);
}

static void describe(struct buffer *out, const struct type *type)
{
    if (type->class == H5T_COMPOUND || type->class == H5T_ENUM)
        describe_members(out, type);
    else if (type->class == H5T_STRING)
        describe_string(out, type);
    else if (type->base)
        describe_derived(out, type);
    else if (type->class == H5T_OPAQUE)
        buffer_print(out, "%zu-byte opaque \"%s\"", type->size, type->tag);
    else if (type_is_new_reference(type))
        buffer_print(out, "H5R_ref_t reference");
    else if (type->class == H5T_REFERENCE)
        buffer_print(out, "%s reference",
                     type->atom.reference == H5R_OBJECT1 ? "object" : "region");
    else
        describe_number(out, type);
}

void type_describe(char *text, size_t capacity, const struct type *type)
{
    CLEANUP(buffer_free) struct buffer words = {0};
    describe(&words, type);
    (void)snprintf(text, capacity, "%s", buffer_text(&words));
}
