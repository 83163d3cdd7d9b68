/* The global heap block that holds a virtual dataset's mappings. */
#include "format/mappings.h"

#include <inttypes.h>

#include "format/checksum.h"
#include "format/field.h"

enum { SHARED_FILE = 1, SHARED_DATASET = 2, SAME_FILE = 4, ALL_FLAGS = 7 };

/* The mapping that last spelt out a name, for those after it to share. */
struct spelling {
    const char *name;
    size_t index;
};

static bool is_worth_sharing(const struct spelling *last, const char *name, struct widths widths)
{
    return last->name && strlen(name) >= widths.length && strcmp(last->name, name) == 0;
}

static void put_name(struct buffer *out, struct spelling *last, struct spelling name, bool shared,
                     struct widths widths)
{
    if (shared) {
        buffer_put_uint(out, last->index, widths.length);
    } else {
        buffer_put_string(out, name.name);
        *last = name;
    }
}

status mappings_encode(struct buffer *out, const struct mappings *mappings, struct widths widths,
                       H5F_libver_t low, H5F_libver_t high)
{
    REQUIRE(
        high >= H5F_LIBVER_V110, E_LIMIT,
        "a virtual dataset needs the file format of HDF5 1.10, which the version bounds forbid");
    REQUIRE(field_holds(mappings_count(mappings), widths.length), E_LIMIT,
            "there are more mappings than the file's lengths can count");
    low = low > H5F_LIBVER_V110 ? low : H5F_LIBVER_V110;
    bool has_flags = low >= H5F_LIBVER_V200;
    size_t start = out->size;
    buffer_put_uint(out, has_flags, 1);
    buffer_put_uint(out, mappings_count(mappings), widths.length);
    struct spelling file = {0}, dataset = {0};
    for (size_t i = 0; i < mappings_count(mappings); i++) {
        const struct mapping *mapping = &mappings->list.items[i];
        unsigned flags = 0;
        if (has_flags) {
            flags = (strcmp(mapping->file, ".") == 0 ? SAME_FILE : 0U) |
                    (is_worth_sharing(&file, mapping->file, widths) ? SHARED_FILE : 0U) |
                    (is_worth_sharing(&dataset, mapping->dataset, widths) ? SHARED_DATASET : 0U);
            buffer_put_uint(out, flags, 1);
        }
        if (!(flags & SAME_FILE))
            put_name(out, &file, (struct spelling){mapping->file, i}, flags & SHARED_FILE, widths);
        put_name(out, &dataset, (struct spelling){mapping->dataset, i}, flags & SHARED_DATASET,
                 widths);
        TRY(selection_encode(out, mapping->source, low, high));
        TRY(selection_encode(out, mapping->virtual, low, high));
    }
    buffer_put_checksum(out, start);
    return buffer_status(out);
}

static status take_name(const char **out, struct cursor *c, struct mappings *mappings,
                        unsigned shared, struct widths widths)
{
    if (!shared) {
        const char *name = cursor_string(c);
        *out = pool_text(&mappings->names, name, strlen(name));
        REQUIRE_MEMORY(*out);
        return OK;
    }
    uint64_t index = cursor_uint(c, widths.length);
    REQUIRE(index < mappings->list.count, E_CORRUPT, "it shares a name with a later mapping");
    const struct mapping *earlier = &mappings->list.items[index];
    *out = shared == SHARED_FILE ? earlier->file : earlier->dataset;
    return OK;
}

static status take_mapping(struct mappings *mappings, struct cursor *c, bool has_flags,
                           struct widths widths, const struct extent *extent)
{
    unsigned flags = has_flags ? cursor_u8(c) : 0;
    REQUIRE(flags <= ALL_FLAGS, E_CORRUPT, "it has the unknown flags %#x", flags);
    struct mapping mapping = {.file = "."};
    if (!(flags & SAME_FILE))
        TRY(take_name(&mapping.file, c, mappings, flags & SHARED_FILE, widths));
    TRY(take_name(&mapping.dataset, c, mappings, flags & SHARED_DATASET, widths));
    AUTO_SPACE struct space *virtual = NULL, *source = NULL;
    TRY(selection_decode_alone(&source, c));
    TRY(selection_decode_alone(&virtual, c));
    mapping.virtual = virtual;
    mapping.source = source;
    TRY(mapping_check(&mapping, false));
    if (extent) {
        TRY(mapping_check_fits(virtual, extent));
        TRY(space_set_extent(virtual, extent));
    }
    TRY(VECTOR_PUSH(&mappings->list, mapping));
    virtual = source = NULL;
    return OK;
}

status mappings_decode(struct mappings **out, struct bytes block, struct widths widths,
                       const struct extent *extent)
{
    *out = NULL;
    if (block.size == 0)
        return OK;
    REQUIRE(block.size > CHECKSUM_BYTES && checksum_ends_block(block, NULL), E_CORRUPT,
            "the block of virtual mappings fails its checksum");
    struct cursor c = cursor_over(block.data, block.size - CHECKSUM_BYTES);
    uint8_t version = cursor_u8(&c);
    REQUIRE(version <= 1, E_UNSUPPORTED, "version %u of the block of virtual mappings", version);
    uint64_t count = cursor_uint(&c, widths.length);
    REQUIRE(!c.overrun, E_CORRUPT, "the block of virtual mappings is truncated");
    AUTO_MAPPINGS struct mappings *mappings = NULL;
    TRY(mappings_new(&mappings));
    for (uint64_t i = 0; i < count; i++)
        TRY_IN(take_mapping(mappings, &c, version == 1, widths, extent), "virtual mapping %" PRIu64,
               i);
    *out = TAKE(mappings);
    return OK;
}
