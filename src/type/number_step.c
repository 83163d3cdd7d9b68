/* The step for integers, floats, bitfields and complex numbers. */
#include <string.h>

#include "base/checked.h"
#include "type/numbers.h"

enum { SWAP_BLOCK = 256 }; /* Values whose bytes are reversed at once, on the stack. */

/* The conversion of a real number, or of one part of a complex one. */
struct real_step {
    const struct type *to, *from;
    number_loop *loop;
};

static bool needs_swap(const struct type *type)
{
    return type->atom.order == H5T_ORDER_BE && type->size > 1;
}

/* Runs a little-endian loop on at most SWAP_BLOCK values of either byte order. */
static void loop_swapped(struct real_step real, struct strip strip)
{
    _Alignas(64) uint8_t source[SWAP_BLOCK * sizeof(long double)];
    _Alignas(64) uint8_t result[SWAP_BLOCK * sizeof(long double)];
    size_t to_size = real.to->size, from_size = real.from->size;
    struct strip middle = strip;
    if (needs_swap(real.from)) {
        swap_bytes(&(struct strip){source, strip.from, from_size, strip.from_stride, strip.count},
                   from_size);
        middle.from = source;
        middle.from_stride = from_size;
    }
    if (needs_swap(real.to)) {
        middle.to = result;
        middle.to_stride = to_size;
    }
    real.loop(&middle);
    if (needs_swap(real.to))
        swap_bytes(&(struct strip){strip.to, result, strip.to_stride, to_size, strip.count},
                   to_size);
}

static void convert_reals(struct real_step real, struct strip strip)
{
    if (!real.loop)
        convert_general(real.to, real.from, strip);
    else if (!needs_swap(real.to) && !needs_swap(real.from))
        real.loop(&strip);
    else
        for (size_t i = 0; i < strip.count; i += SWAP_BLOCK)
            loop_swapped(real, strip_part(strip, i, min_u64(SWAP_BLOCK, strip.count - i)));
}

static bool both_complex(const struct step *step)
{
    return step->to->class == H5T_COMPLEX && step->from->class == H5T_COMPLEX;
}

static void convert_numbers(const struct step *step, struct real_step real, struct strip strip)
{
    size_t to_size = real.to->size, from_size = real.from->size;
    if (both_complex(step) && strip.to_stride == 2 * to_size &&
        strip.from_stride == 2 * from_size) {
        convert_reals(real,
                      (struct strip){strip.to, strip.from, to_size, from_size, 2 * strip.count});
        return;
    }
    convert_reals(real, strip);
    if (both_complex(step)) {
        strip.to += to_size;
        strip.from += from_size;
        convert_reals(real, strip);
    } else if (step->to->class == H5T_COMPLEX) {
        for (size_t i = 0; i < strip.count; i++)
            memset(strip.to + i * strip.to_stride + to_size, 0, to_size);
    }
}

/* Adds the exception of an imaginary part. A native number has one at most, and a NaN or an
 * infinity in both parts counts once. */
static void add_imaginary(struct exceptions *found, H5T_conv_except_t kind, bool native)
{
    bool too_high = kind == H5T_CONV_EXCEPT_RANGE_HI;
    if (found->count == 0 || (!native && (too_high || kind != found->kinds[0])))
        found->kinds[found->count++] = kind;
    else if (too_high)
        found->kinds[0] = kind;
}

static status convert_watched(const struct step *step, struct real_step real, struct strip value,
                              bool native, const struct pass *pass)
{
    struct exceptions found = find_exceptions(real.to, real.from, value.from, native);
    if (both_complex(step)) {
        const uint8_t *imaginary = value.from + real.from->size;
        struct exceptions more = find_exceptions(real.to, real.from, imaginary, native);
        if (more.count > 0)
            add_imaginary(&found, more.kinds[0], native);
    }
    bool handled = false;
    for (size_t i = 0; i < found.count && !handled; i++)
        TRY(raise_exception(&handled, found.kinds[i], step, value, pass));
    if (!handled)
        convert_numbers(step, real, value);
    return OK;
}

status step_number(const struct step *step, struct strip strip, struct pass *pass)
{
    struct real_step real = {real_part(step->to), real_part(step->from), step->loop};
    if (!pass->context->on_exception) {
        convert_numbers(step, real, strip);
        return OK;
    }
    bool native = conversion_is_native(real.to, real.from);
    for (size_t i = 0; i < strip.count; i++)
        TRY(convert_watched(step, real, strip_part(strip, i, 1), native, pass));
    return OK;
}
