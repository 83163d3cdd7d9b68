#include "filter/shuffle.h"

#include "base/checked.h"
#include "filter/codec.h"

/* Elements taken at a time, so that they stay in the cache while each plane visits them. */
enum { TILE = 256 };

void transpose_portable(struct transposition t, size_t first)
{
    for (size_t start = first; start < t.count; start += TILE) {
        size_t end = min_u64(start + TILE, t.count);
        for (size_t plane = 0; plane < t.width; plane++) {
            if (t.to_planes)
                for (size_t i = start; i < end; i++)
                    t.out[plane * t.count + i] = t.in[i * t.width + plane];
            else
                for (size_t i = start; i < end; i++)
                    t.out[i * t.width + plane] = input_plane(t, plane)[i];
        }
    }
}

static void transpose(uint8_t *out, const uint8_t *in, size_t size, size_t width, bool to_planes)
{
    struct transposition t = {out, in, width > 1 ? size / width : 0, width, to_planes, NULL};
    transpose_portable(t, transpose_vector(t));
    size_t moved = t.count * width;
    if (moved < size)
        memcpy(out + moved, in + moved, size - moved);
}

void shuffle_bytes(uint8_t *out, const uint8_t *in, size_t size, size_t width)
{
    transpose(out, in, size, width, true);
}

void unshuffle_bytes(uint8_t *out, const uint8_t *in, size_t size, size_t width)
{
    transpose(out, in, size, width, false);
}

void unshuffle_planes(uint8_t *out, const uint8_t *const planes[], size_t count, size_t width)
{
    struct transposition t = {.out = out, .count = count, .width = width, .in_planes = planes};
    transpose_portable(t, transpose_vector(t));
}

static status check_values(const struct filter_step *step)
{
    REQUIRE(step->value_count == 1 && step->values[0] > 0, E_FILTER,
            "the shuffle filter needs one client value, the element size");
    return OK;
}

static status encode(struct buffer *out, struct bytes in, const struct codec_call *call)
{
    TRY(check_values(call->step));
    uint8_t *planes = buffer_extend(out, in.size);
    REQUIRE_MEMORY(planes);
    shuffle_bytes(planes, in.data, in.size, call->step->values[0]);
    return OK;
}

static status decode(struct bytes *out, struct room room, struct bytes in,
                     const struct codec_call *call)
{
    TRY(check_values(call->step));
    REQUIRE_ROOM(room, in.size);
    unshuffle_bytes(room.data, in.data, in.size, call->step->values[0]);
    *out = (struct bytes){room.data, in.size};
    return OK;
}

static status localise(struct filter_step *step, const struct chunk_traits *traits)
{
    TRY(step_resize_values(step, 1));
    step->values[0] = (unsigned)traits->element_size;
    return OK;
}

const struct codec shuffle_codec = {.id = H5Z_FILTER_SHUFFLE,
                                    .name = "shuffle",
                                    .encode = encode,
                                    .decode = decode,
                                    .localise = localise};
