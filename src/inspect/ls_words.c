/* Short names for datatypes, filters and layouts. */
#include "filter/registry.h"
#include "inspect/ls.h"
#include "inspect/text.h"
#include "type/definition.h"

static void put_number_type(struct buffer *out, const struct type *type)
{
    const struct atom *atom = &type->atom;
    if (type->class == H5T_INTEGER)
        text_put(out, atom->sign == H5T_SGN_NONE ? "uint" : "int");
    else
        text_put(out, type->class == H5T_FLOAT  ? "float"
                      : type->class == H5T_TIME ? "time"
                                                : "bits");
    text_put_number(out, 8 * type->size);
    if (type->size > 1 && atom->order != H5T_ORDER_LE)
        text_put(out, atom->order == H5T_ORDER_VAX ? "vax" : "be");
    if (atom->precision != 8 * type->size)
        buffer_print(out, "(%zu bits)", atom->precision);
    else if (type->class == H5T_FLOAT && type->size == 2 && atom->fields.exponent_bits != 5)
        buffer_print(out, "(e%um%u)", atom->fields.exponent_bits, atom->fields.mantissa_bits);
}

static void put_members(struct buffer *out, const struct type *type, size_t most)
{
    text_put(out, "{");
    for (size_t i = 0; i < type->members.count && i < most; i++) {
        const struct member *member = type->members.items[i];
        text_put(out, i > 0 ? ", " : "");
        text_put(out, member->name);
        if (type->class == H5T_COMPOUND) {
            text_put(out, ": ");
            type_put_name(out, member->type, most);
        }
    }
    if (type->members.count > most)
        buffer_print(out, ", and %zu more", type->members.count - most);
    text_put(out, "}");
}

static void put_derived(struct buffer *out, const struct type *type, size_t most)
{
    if (type->class == H5T_ARRAY) {
        type_put_name(out, type->base, most);
        text_put_list(out, type->dims, type->rank, "?");
        return;
    }
    text_put(out, type->class == H5T_ENUM   ? "enum("
                  : type->class == H5T_VLEN ? "vlen("
                                            : "complex(");
    type_put_name(out, type->base, most);
    text_put(out, ")");
    if (type->class == H5T_ENUM)
        put_members(out, type, most);
}

void type_put_name(struct buffer *out, const struct type *type, size_t most)
{
    if (type->class == H5T_COMPOUND) {
        put_members(out, type, most);
    } else if (type->class == H5T_STRING) {
        text_put(out, type->atom.charset == H5T_CSET_UTF8 ? "utf8" : "string");
        if (!type->base)
            buffer_print(out, "(%zu)", type->size);
    } else if (type->base) {
        put_derived(out, type, most);
    } else if (type->class == H5T_OPAQUE) {
        buffer_print(out, "opaque(%zu)", type->size);
    } else if (type->class == H5T_REFERENCE) {
        text_put(out, type_is_new_reference(type)           ? "reference"
                      : type->atom.reference == H5R_OBJECT1 ? "reference(object)"
                                                            : "reference(region)");
    } else {
        put_number_type(out, type);
    }
}

/* Many filters are registered under a whole sentence, so only its start is a name. */
void filter_put_name(struct buffer *out, const struct filter_step *step)
{
    const char *name = step->id == FILTER_LZ4    ? "lz4"
                       : step->id == FILTER_ZSTD ? "zstd"
                                                 : filter_name(step->id);
    if (!name)
        name = step->name;
    if (name && strcspn(name, ";:") > 0)
        buffer_put(out, name, strcspn(name, ";:"));
    else
        buffer_print(out, "filter %d", step->id);
}

const char *layout_name(const struct dataset *dataset)
{
    static const char *const names[] = {[H5D_COMPACT] = "compact",
                                        [H5D_CONTIGUOUS] = "contiguous",
                                        [H5D_CHUNKED] = "chunked",
                                        [H5D_VIRTUAL] = "virtual"};
    return dataset->external.count > 0 ? "external" : names[dataset->layout.kind];
}
