/* Filter 5: only the significant bits of each element, packed. The client values describe the type:
 *
 *   number     1, size, big-endian?, precision, offset
 *   array      2, size, the description of an item
 *   compound   3, size, member count, and for each member its offset and description
 *   other      4, size; every bit is kept */
#include "base/checked.h"
#include "filter/bit_stream.h"
#include "type/definition.h"

/* The client values before the description. */
enum { VALUE_COUNT, STORED_PLAIN, ELEMENT_COUNT, DESCRIPTION };

enum { PART_NUMBER = 1, PART_ARRAY, PART_COMPOUND, PART_OTHER };
enum { MAX_VALUES = 4096, MAX_FIELDS = 1 << 20 };

/* `count` adjacent numbers of at most 8 bytes, in each element. */
struct field {
    size_t at, count;
    uint8_t size, shift, bits;
    bool big_endian;
};

struct packing {
    VECTOR(struct field) fields; /* In the order in which they are packed. */
    size_t element_size, element_count;
    uint64_t packed_bits; /* Of the whole chunk. */
    struct cursor values;
};

static void packing_free(struct packing *packing)
{
    VECTOR_FREE(&packing->fields);
}

#define REQUIRE_SOUND(condition) \
    REQUIRE(condition, E_FILTER, "the n-bit filter's description of the datatype is damaged")

static status add_field(struct packing *packing, struct field field)
{
    REQUIRE(packing->fields.count < MAX_FIELDS, E_FILTER,
            "the n-bit filter takes datatypes of at most %d fields", MAX_FIELDS);
    return VECTOR_PUSH(&packing->fields, field);
}

/* A wide number becomes several fields, the most significant first. */
static status read_number(struct packing *packing, size_t at, size_t size)
{
    size_t order = cursor_u32(&packing->values);
    size_t precision = cursor_u32(&packing->values);
    size_t offset = cursor_u32(&packing->values);
    REQUIRE_SOUND(order <= 1 && precision > 0 && offset + precision <= 8 * size);
    for (size_t word = (offset + precision - 1) / 64 + 1; word-- > offset / 64;) {
        size_t first = max_u64(offset, 64 * word),
               end = min_u64(offset + precision, 64 * word + 64);
        size_t bytes = min_u64(8, size - 8 * word);
        TRY(add_field(packing, (struct field){at + (order ? size - 8 * word - bytes : 8 * word), 1,
                                              (uint8_t)bytes, (uint8_t)(first % 64),
                                              (uint8_t)(end - first), order}));
    }
    return OK;
}

/* Repeats the fields from `first` on, which are those of an array's first item. */
static status repeat_fields(struct packing *packing, size_t first, size_t item_size, size_t items)
{
    size_t count = packing->fields.count - first;
    if (count == 0)
        return OK;
    struct field *only = &packing->fields.items[first];
    if (count == 1 && only->count * only->size == item_size) {
        only->count *= items;
        return OK;
    }
    for (size_t i = count; i < count * items; i++) {
        struct field field = packing->fields.items[first + i - count];
        field.at += item_size;
        TRY(add_field(packing, field));
    }
    return OK;
}

/* Adds the fields of the part at `at`, which must fit in `room` bytes, and gives its size. */
static status read_part(size_t *size, struct packing *packing, size_t at, size_t room,
                        unsigned depth)
{
    unsigned kind = cursor_u32(&packing->values);
    *size = cursor_u32(&packing->values);
    REQUIRE_SOUND(*size > 0 && *size <= room && depth <= TYPE_DEPTH_MAX);
    size_t first = packing->fields.count, inner;
    switch (kind) {
    case PART_NUMBER:
        return read_number(packing, at, *size);
    case PART_ARRAY:
        TRY(read_part(&inner, packing, at, *size, depth + 1));
        return repeat_fields(packing, first, inner, *size / inner);
    case PART_COMPOUND:
        for (size_t members = cursor_u32(&packing->values), used = 0; members > 0; members--) {
            size_t offset = cursor_u32(&packing->values);
            REQUIRE_SOUND(offset < *size);
            TRY(read_part(&inner, packing, at + offset, *size - max_u64(offset, used), depth + 1));
            used += inner;
        }
        return OK;
    default:
        REQUIRE_SOUND(kind == PART_OTHER);
        return add_field(packing, (struct field){.at = at, .count = *size, .size = 1, .bits = 8});
    }
}

/* The chunk must be no larger than `limit`. */
static status read_packing(struct packing *out, const struct filter_step *step, size_t limit)
{
    REQUIRE_SOUND(step->value_count > DESCRIPTION && step->values[ELEMENT_COUNT] > 0);
    out->element_count = step->values[ELEMENT_COUNT];
    out->values = cursor_over(step->values + DESCRIPTION,
                              (step->value_count - DESCRIPTION) * sizeof *step->values);
    TRY(read_part(&out->element_size, out, 0, limit / out->element_count, 0));
    REQUIRE_SOUND(!out->values.overrun);
    VECTOR_EACH (field, &out->fields)
        out->packed_bits += out->element_count * field->count * field->bits;
    /* A plain array of numbers is one long field, which makes for a tight loop. */
    struct field *only = out->fields.items;
    if (out->fields.count == 1 && only->count * only->size == out->element_size) {
        only->count *= out->element_count;
        out->element_size *= out->element_count;
        out->element_count = 1;
    }
    return OK;
}

static void pack(uint8_t *out, const uint8_t *element, const struct packing *packing)
{
    struct bit_writer writer = {.next = out};
    for (size_t i = 0; i < packing->element_count; i++, element += packing->element_size) {
        VECTOR_EACH (each, &packing->fields) {
            struct field f = *each;
            for (size_t j = 0; j < f.count; j++)
                bits_put(&writer,
                         load_number(element + f.at + j * f.size, f.size, f.big_endian) >> f.shift,
                         f.bits);
        }
    }
    bits_finish(&writer);
}

static void unpack(uint8_t *element, struct bytes in, const struct packing *packing)
{
    struct bit_reader reader = {.bytes = in};
    for (size_t i = 0; i < packing->element_count; i++, element += packing->element_size) {
        VECTOR_EACH (each, &packing->fields) {
            struct field f = *each;
            for (size_t j = 0; j < f.count; j++)
                store_number(element + f.at + j * f.size, bits_get(&reader, f.bits) << f.shift,
                             f.size, f.big_endian);
        }
    }
}

static status encode(struct buffer *out, struct bytes in, const struct codec_call *call)
{
    if (step_value(call->step, STORED_PLAIN, false)) {
        buffer_put(out, in.data, in.size);
        return buffer_status(out);
    }
    CLEANUP(packing_free) struct packing packing = {0};
    TRY(read_packing(&packing, call->step, in.size));
    REQUIRE(in.size == packing.element_size * packing.element_count, E_FILTER,
            "the n-bit filter must come before any filter that changes a chunk's size");
    size_t size = packed_size(packing.packed_bits);
    uint8_t *packed = buffer_reserve(out, size + BIT_WRITER_SLACK);
    REQUIRE_MEMORY(packed);
    pack(packed, in.data, &packing);
    out->size += size;
    return OK;
}

static status decode(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call)
{
    if (step_value(call->step, STORED_PLAIN, false))
        return decode_plain(out, room, in);
    CLEANUP(packing_free) struct packing packing = {0};
    TRY(read_packing(&packing, call->step, room.size));
    REQUIRE(divide_up(packing.packed_bits, 8) <= in.size, E_CORRUPT,
            "a chunk's n-bit data is truncated");
    *out = (struct bytes){room.data, packing.element_size * packing.element_count};
    memset(room.data, 0, out->size);
    unpack(room.data, in, &packing);
    return OK;
}

struct description {
    unsigned values[MAX_VALUES];
    size_t count;
    bool has_padding;
};

static status add_values(struct description *out, size_t count, const size_t values[])
{
    REQUIRE(
        count <= MAX_VALUES - out->count, E_LIMIT,
        "the datatype is too intricate for the n-bit filter, which has %d values to describe it",
        MAX_VALUES);
    for (size_t i = 0; i < count; i++)
        out->values[out->count++] = (unsigned)values[i];
    return OK;
}

#define ADD_VALUES(out, ...) \
    add_values(out, COUNT_OF(((size_t[]){__VA_ARGS__})), (size_t[]){__VA_ARGS__})

static status describe(struct description *out, const struct type *type)
{
    const struct atom *atom = &type->atom;
    if (type_is_number(type)) {
        REQUIRE(atom->order == H5T_ORDER_LE || atom->order == H5T_ORDER_BE, E_ARGUMENT,
                "the n-bit filter needs numbers that are little-endian or big-endian");
        out->has_padding |= atom->precision < 8 * type->size;
        return ADD_VALUES(out, PART_NUMBER, type->size, atom->order == H5T_ORDER_BE,
                          atom->precision, atom->offset);
    }
    if (type->class == H5T_ARRAY) {
        TRY(ADD_VALUES(out, PART_ARRAY, type->size));
        return describe(out, type->base);
    }
    if (type->class != H5T_COMPOUND)
        return ADD_VALUES(out, PART_OTHER, type->size);
    TRY(ADD_VALUES(out, PART_COMPOUND, type->size, type->members.count));
    VECTOR_EACH (member, &type->members) {
        TRY(ADD_VALUES(out, (*member)->offset));
        TRY(describe(out, (*member)->type));
    }
    return OK;
}

static status localise(struct filter_step *step, const struct chunk_traits *traits)
{
    const struct type *type = traits->type;
    REQUIRE(traits->element_count <= UINT32_MAX, E_LIMIT,
            "the n-bit filter takes chunks of fewer than 2^32 elements");
    struct description description = {.count = DESCRIPTION};
    if (type_is_number(type) || type->class == H5T_ARRAY || type->class == H5T_COMPOUND)
        TRY(describe(&description, type));
    description.values[VALUE_COUNT] = (unsigned)description.count;
    /* Where the members lie in a type that holds addresses depends on the file. */
    description.values[STORED_PLAIN] = !description.has_padding || type->in_file;
    description.values[ELEMENT_COUNT] = (unsigned)traits->element_count;
    TRY(step_resize_values(step, description.count));
    memcpy(step->values, description.values, description.count * sizeof *step->values);
    return OK;
}

const struct codec nbit_codec = {.id = H5Z_FILTER_NBIT,
                                 .name = "nbit",
                                 .encode = encode,
                                 .decode = decode,
                                 .localise = localise,
                                 .compresses = true};
