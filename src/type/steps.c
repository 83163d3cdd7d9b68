/* The steps for values of fixed size. */
#include "type/steps.h"

#include <string.h>

#include "base/checked.h"
#include "type/numbers.h"

static inline __attribute__((always_inline)) void copy_each(struct strip strip, size_t size)
{
    for (size_t i = 0; i < strip.count; i++)
        memcpy(strip.to + i * strip.to_stride, strip.from + i * strip.from_stride, size);
}

/* Any size from `size` to twice that, as two moves that may overlap. */
static inline __attribute__((always_inline)) void copy_ends(struct strip strip, size_t whole,
                                                            size_t size)
{
    for (size_t i = 0; i < strip.count; i++) {
        struct strip one = strip_part(strip, i, 1);
        memcpy(one.to, one.from, size);
        memcpy(one.to + whole - size, one.from + whole - size, size);
    }
}

status step_copy(const struct step *step, struct strip strip, struct pass *pass)
{
    (void)pass;
    size_t size = min_u64(step->to_size, step->from_size);
    if (strip.to_stride == size && strip.from_stride == size)
        memcpy(strip.to, strip.from, size * strip.count);
    else if (size == 1)
        copy_each(strip, 1);
    else if (size >= 2 && size <= 4)
        copy_ends(strip, size, 2);
    else if (size > 4 && size <= 8)
        copy_ends(strip, size, 4);
    else if (size > 8 && size <= 16)
        copy_ends(strip, size, 8);
    else if (size > 16 && size <= 32)
        copy_ends(strip, size, 16);
    else
        copy_each(strip, size);
    for (size_t i = 0; size < step->to_size && i < strip.count; i++)
        memset(strip.to + i * strip.to_stride + size, 0, step->to_size - size);
    return OK;
}

status step_swap(const struct step *step, struct strip strip, struct pass *pass)
{
    (void)pass;
    swap_bytes(&strip, step->to_size);
    return OK;
}

status raise_exception(bool *handled, H5T_conv_except_t kind, const struct step *step,
                       struct strip value, const struct pass *pass)
{
    const struct convert_context *context = pass->context;
    H5T_conv_ret_t answer = H5T_CONV_UNHANDLED;
    struct converter_call call = {.to = step->to, .from = step->from, .values = value.to};
    if (context->on_exception)
        TRY(type_services.ask_about_exception(&answer, kind, &call, (void *)value.from, context));
    REQUIRE(answer != H5T_CONV_ABORT, E_CALLBACK, "the exception callback stopped the conversion");
    *handled = answer == H5T_CONV_HANDLED;
    return OK;
}

static size_t string_length(const struct type *type, const uint8_t *text)
{
    if (type->atom.string_pad != H5T_STR_SPACEPAD)
        return strnlen((const char *)text, type->size);
    size_t length = type->size;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return length;
}

status step_string(const struct step *step, struct strip strip, struct pass *pass)
{
    (void)pass;
    H5T_str_t pad = step->to->atom.string_pad;
    size_t room = step->to_size - (pad == H5T_STR_NULLTERM);
    for (size_t i = 0; i < strip.count; i++) {
        struct strip value = strip_part(strip, i, 1);
        size_t length = min_u64(string_length(step->from, value.from), room);
        memcpy(value.to, value.from, length);
        memset(value.to + length, pad == H5T_STR_SPACEPAD ? ' ' : 0, step->to_size - length);
    }
    return OK;
}

static inline bool same_value(const uint8_t *a, const uint8_t *b, size_t size)
{
    return size == sizeof(int) ? memcmp(a, b, sizeof(int)) == 0 : memcmp(a, b, size) == 0;
}

static inline __attribute__((always_inline)) status
convert_enum(const struct step *step, struct strip strip, struct pass *pass, size_t to_size)
{
    const struct enum_map *map = step->names;
    size_t from_size = step->from_size;
    for (size_t i = 0; i < strip.count; i++) {
        struct strip value = strip_part(strip, i, 1);
        const struct member *member = map->by_low_byte[value.from[map->low_byte_at]];
        if (from_size > 1 && (!member || !same_value(member->value, value.from, from_size)))
            member = type_member_valued(step->from, value.from);
        const uint8_t *result = member ? map->values[member->index] : NULL;
        if (result) {
            memcpy(value.to, result, to_size);
            continue;
        }
        bool handled;
        TRY(raise_exception(&handled, H5T_CONV_EXCEPT_RANGE_HI, step, value, pass));
        if (!handled)
            memset(value.to, 0xff, to_size);
    }
    return OK;
}

/* A value with no name in both types becomes all ones. */
status step_enum(const struct step *step, struct strip strip, struct pass *pass)
{
    if (step->to_size == sizeof(int))
        return convert_enum(step, strip, pass, sizeof(int));
    return step->to_size == 1 ? convert_enum(step, strip, pass, 1)
                              : convert_enum(step, strip, pass, step->to_size);
}

status step_inner(const struct step *step, struct strip strip, struct pass *pass)
{
    return run_steps(step->inner, strip, pass);
}
