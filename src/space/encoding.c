/* Selections as bytes: format specification, appendix D. The offset is not stored. */
#include "space/internal.h"

#include "base/checked.h"

enum { FLAG_REGULAR = 1, SLAB_FIELDS = 4 };

/* Before this many blocks, a list is shorter than version 2's regular form. */
enum { BLOCKS_WORTH_VERSION_2 = 4 };

/* How one point or hyperslab selection is laid out. */
struct scheme {
    bool is_points, is_regular;
    uint32_t version;
    size_t width; /* Of a count or a coordinate. */
};

static uint64_t largest_field(const struct space *space, bool is_regular)
{
    uint64_t largest = is_regular ? 0 : space_block_count(space, true);
    for (unsigned d = 0; d < space->extent.rank; d++) {
        if (!is_regular) {
            largest = max_u64(largest, space->bounds[d].last);
            continue;
        }
        /* A count or block of all ones would mean "unlimited". */
        struct slab slab = slab_joined(space->slabs[d]);
        largest = max_u64(max_u64(largest, max_u64(slab.count + 1, slab.block + 1)),
                          max_u64(slab.start, slab.stride));
    }
    return largest;
}

/* The bytes that version 1's length field counts, or UINT64_MAX. */
static uint64_t list_length(const struct space *space)
{
    uint64_t block_size = (space->form == FORM_POINTS ? 4U : 8U) * space->extent.rank;
    uint64_t length;
    bool fits = checked_mul(&length, space_block_count(space, true), block_size) &&
                checked_add(&length, length, 8);
    return fits ? length : UINT64_MAX;
}

static status choose_scheme(struct scheme *out, const struct space *space, H5F_libver_t low,
                            H5F_libver_t high)
{
    bool is_points = space->form == FORM_POINTS;
    bool is_regular = space_regular(space);
    bool is_large = max_u64(largest_field(space, false), list_length(space)) > UINT32_MAX;
    bool has_many = space_block_count(space, true) >= BLOCKS_WORTH_VERSION_2;
    H5F_libver_t needs = H5F_LIBVER_EARLIEST;
    if (low >= H5F_LIBVER_V112 || (is_large && !is_regular)) {
        uint64_t largest = largest_field(space, is_regular);
        size_t width = largest > UINT32_MAX ? 8 : largest > UINT16_MAX ? 4 : 2;
        *out = (struct scheme){is_points, is_regular, is_points ? 2 : 3, width};
        needs = H5F_LIBVER_V112;
    } else if (is_regular && (is_large || (low >= H5F_LIBVER_V110 && has_many))) {
        *out = (struct scheme){false, true, 2, 8};
        needs = H5F_LIBVER_V110;
    } else {
        *out = (struct scheme){is_points, false, 1, 4};
    }
    REQUIRE(needs <= high, E_LIMIT,
            "the selection is too large for the file format that the version bounds allow");
    return OK;
}

static void put_prefix(struct buffer *out, const struct space *space, struct scheme scheme)
{
    buffer_put_uint(out, scheme.version, 4);
    if (scheme.version == 1) {
        buffer_put_zeros(out, 4);
        buffer_put_uint(out, list_length(space), 4);
    } else if (scheme.is_points) {
        buffer_put_uint(out, scheme.width, 1);
    } else {
        buffer_put_uint(out, scheme.is_regular ? FLAG_REGULAR : 0, 1);
        if (scheme.version == 2)
            buffer_put_uint(out, 4 + scheme.width * SLAB_FIELDS * space->extent.rank, 4);
        else
            buffer_put_uint(out, scheme.width, 1);
    }
    buffer_put_uint(out, space->extent.rank, 4);
}

static void put_fields(struct buffer *out, const uint64_t fields[], size_t count, size_t width)
{
    for (size_t i = 0; i < count; i++)
        buffer_put_uint(out, fields[i], width);
}

static void put_list(struct buffer *out, const struct space *space, struct scheme scheme)
{
    uint64_t count = space_block_count(space, true);
    buffer_put_uint(out, count, scheme.width);
    for (uint64_t i = 0; i < count && !out->failed; i++) {
        uint64_t first[MAX_RANK], last[MAX_RANK];
        space_block(first, last, space, i, true);
        put_fields(out, first, space->extent.rank, scheme.width);
        if (!scheme.is_points)
            put_fields(out, last, space->extent.rank, scheme.width);
    }
}

status selection_encode(struct buffer *out, const struct space *space, H5F_libver_t low,
                        H5F_libver_t high)
{
    TRY(space_settle(space));
    buffer_put_uint(out, (uint64_t)space_selection_kind(space), 4);
    if (space->form == FORM_ALL || space->form == FORM_NONE) {
        buffer_put_uint(out, 1, 4);
        buffer_put_zeros(out, 8);
        return buffer_status(out);
    }
    struct scheme scheme;
    TRY(choose_scheme(&scheme, space, low, high));
    put_prefix(out, space, scheme);
    if (!scheme.is_regular)
        put_list(out, space, scheme);
    for (unsigned d = 0; scheme.is_regular && d < space->extent.rank; d++) {
        struct slab slab = slab_joined(space->slabs[d]);
        const uint64_t fields[SLAB_FIELDS] = {slab.start, slab.stride, slab.count, slab.block};
        put_fields(out, fields, SLAB_FIELDS, scheme.width);
    }
    return buffer_status(out);
}

static status check_complete(const struct cursor *c)
{
    REQUIRE(!c->overrun, E_CORRUPT, "the encoded selection is truncated");
    return OK;
}

/* Reads what follows the version, up to and including the rank. */
static status take_prefix(struct scheme *scheme, unsigned *rank, struct cursor *c)
{
    uint8_t flags = 0;
    if (scheme->version == 1) {
        cursor_take(c, 8);
        scheme->width = 4;
    } else if (scheme->is_points) {
        scheme->width = cursor_u8(c);
    } else {
        flags = cursor_u8(c);
        scheme->width = scheme->version == 2 ? 8 : cursor_u8(c);
        cursor_take(c, scheme->version == 2 ? 4 : 0);
    }
    scheme->is_regular = flags & FLAG_REGULAR;
    *rank = cursor_u32(c);
    TRY(check_complete(c));
    REQUIRE(flags <= FLAG_REGULAR, E_CORRUPT, "the encoded selection has unknown flags");
    REQUIRE(scheme->width == 2 || scheme->width == 4 || scheme->width == 8, E_CORRUPT,
            "the encoded selection has fields of %zu bytes", scheme->width);
    REQUIRE(*rank > 0 && *rank <= MAX_RANK, E_CORRUPT, "the encoded selection has rank %u", *rank);
    return OK;
}

static status take_regular(struct space *space, struct cursor *c, size_t width)
{
    struct slab slabs[MAX_RANK];
    for (unsigned d = 0; d < space->extent.rank; d++) {
        slabs[d].start = cursor_uint(c, width);
        slabs[d].stride = cursor_uint(c, width);
        slabs[d].count = cursor_addr(c, width); /* All ones is UNLIMITED at any width. */
        slabs[d].block = cursor_addr(c, width);
    }
    TRY(check_complete(c));
    return space_select_hyperslab(space, H5S_SELECT_SET, slabs);
}

static status take_list_item(struct space *space, struct cursor *c, struct scheme scheme)
{
    unsigned rank = space->extent.rank;
    uint64_t fields[2 * MAX_RANK] = {0};
    for (unsigned i = 0; i < (scheme.is_points ? rank : 2 * rank); i++)
        fields[i] = cursor_uint(c, scheme.width);
    TRY(check_complete(c));
    if (scheme.is_points)
        return space_select_points(space, H5S_SELECT_APPEND, 1, fields);
    struct slab box[MAX_RANK];
    for (unsigned d = 0; d < rank; d++) {
        REQUIRE(fields[d] <= fields[rank + d] && fields[rank + d] < UINT64_MAX, E_CORRUPT,
                "the encoded selection has a block with impossible corners");
        box[d] = (struct slab){fields[d], 1, 1, fields[rank + d] - fields[d] + 1};
    }
    return space_select_hyperslab(space, H5S_SELECT_OR, box);
}

/* With `takes_rank`, the space gets the rank that is stored, and no elements. */
static status decode(struct space *space, struct cursor *c, bool takes_rank)
{
    static const uint32_t newest[] = {
        [H5S_SEL_NONE] = 1, [H5S_SEL_POINTS] = 2, [H5S_SEL_HYPERSLABS] = 3, [H5S_SEL_ALL] = 1};
    uint32_t kind = cursor_u32(c);
    struct scheme scheme = {.is_points = kind == H5S_SEL_POINTS, .version = cursor_u32(c)};
    TRY(check_complete(c));
    REQUIRE(kind < COUNT_OF(newest), E_CORRUPT, "the encoded selection has unknown type %u", kind);
    REQUIRE(scheme.version >= 1 && scheme.version <= newest[kind], E_UNSUPPORTED,
            "the encoded selection has unknown version %u", scheme.version);
    space_select_none(space);
    if (kind == H5S_SEL_ALL)
        space_select_all(space);
    if (kind == H5S_SEL_ALL || kind == H5S_SEL_NONE) {
        cursor_take(c, 8);
        return check_complete(c);
    }
    unsigned rank;
    TRY(take_prefix(&scheme, &rank, c));
    if (takes_rank)
        TRY(space_set_extent(space, &(struct extent){.kind = H5S_SIMPLE, .rank = rank}));
    REQUIRE(rank == space->extent.rank, E_CORRUPT,
            "the encoded selection has rank %u, but its dataspace has rank %u", rank,
            space->extent.rank);
    if (scheme.is_regular)
        return take_regular(space, c, scheme.width);
    for (uint64_t left = cursor_uint(c, scheme.width); left > 0; left--)
        TRY(take_list_item(space, c, scheme));
    TRY(check_complete(c));
    return space_settle(space);
}

status selection_decode(struct space *space, struct cursor *c)
{
    return decode(space, c, false);
}

status selection_decode_alone(struct space **out, struct cursor *c)
{
    AUTO_SPACE struct space *space = NULL;
    TRY(space_create(&space, &(struct extent){.kind = H5S_SIMPLE}));
    TRY(decode(space, c, true));
    if (space->form != FORM_NONE && space->form != FORM_ENDLESS) {
        struct extent extent = space->extent;
        for (unsigned d = 0; d < extent.rank; d++)
            extent.dims[d] = extent.max_dims[d] = space->bounds[d].last + 1;
        TRY(space_set_extent(space, &extent));
    }
    *out = TAKE(space);
    return OK;
}
