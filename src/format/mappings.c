#include "format/mappings.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/checksum.h"
#include "format/field.h"

enum { SHARED_FILE = 1, SHARED_DATASET = 2, SAME_FILE = 4, ALL_FLAGS = 7 };

struct mappings *mappings_retain(struct mappings *mappings)
{
    if (mappings)
        mappings->references++;
    return mappings;
}

void mappings_release(struct mappings *mappings)
{
    if (!mappings || --mappings->references > 0)
        return;
    VECTOR_EACH (mapping, &mappings->list) {
        space_free(mapping->virtual);
        space_free(mapping->source);
    }
    VECTOR_FREE(&mappings->list);
    pool_free(&mappings->names);
    free(mappings);
}

static bool same_selection(const struct space *a, const struct space *b)
{
    if (!extent_equal(space_extent(a), space_extent(b)) || !space_same_shape(a, b))
        return false;
    uint64_t a_first[MAX_RANK] = {0}, b_first[MAX_RANK] = {0}, last[MAX_RANK];
    return space_selected(a) == 0 ||
           (space_bounds(a_first, last, a) == OK && space_bounds(b_first, last, b) == OK &&
            memcmp(a_first, b_first, sizeof a_first) == 0);
}

bool mappings_equal(const struct mappings *a, const struct mappings *b)
{
    if (mappings_count(a) != mappings_count(b))
        return false;
    for (size_t i = 0; a != b && i < mappings_count(a); i++) {
        const struct mapping *x = &a->list.items[i], *y = &b->list.items[i];
        if (strcmp(x->file, y->file) != 0 || strcmp(x->dataset, y->dataset) != 0 ||
            !same_selection(x->virtual, y->virtual) || !same_selection(x->source, y->source))
            return false;
    }
    return true;
}

static status check_name(bool *is_numbered, const char *name)
{
    for (const char *sign = name; (sign = strchr(sign, '%')); sign += 2) {
        REQUIRE(sign[1] == 'b' || sign[1] == '%', E_ARGUMENT,
                "in the source name \"%s\", only b or %% may follow a percent sign", name);
        *is_numbered |= sign[1] == 'b';
    }
    return OK;
}

void mapping_name_print(struct buffer *out, const char *name, uint64_t block)
{
    for (const char *sign; (sign = strchr(name, '%')); name = sign + 2) {
        buffer_print(out, "%.*s", (int)(sign - name) + (sign[1] == '%'), name);
        if (sign[1] == 'b')
            buffer_print(out, "%" PRIu64, block);
    }
    buffer_print(out, "%s", name);
}

bool mapping_is_series(const struct mapping *mapping)
{
    return space_endless_dimension(mapping->virtual) >= 0 &&
           space_endless_dimension(mapping->source) < 0;
}

/* In a block that has been decoded, "all" stands for a number of elements that is not yet known. */
static status check_counts(const struct mapping *mapping, bool extents_known)
{
    const struct space *virtual = mapping->virtual, *source = mapping->source;
    int endless = space_endless_dimension(virtual);
    uint64_t wanted = space_selected(virtual), given = space_selected(source);
    if (mapping_is_series(mapping)) {
        struct slab slab = space_regular(virtual)[endless];
        REQUIRE(slab.count == UNLIMITED &&
                    checked_mul(&wanted, space_slice_size(virtual), slab.block),
                E_ARGUMENT, "a numbered source needs a virtual selection with an unlimited count");
    } else if (endless >= 0) {
        wanted = space_slice_size(virtual);
        given = space_slice_size(source);
    } else {
        REQUIRE(space_endless_dimension(source) < 0, E_ARGUMENT,
                "an unlimited source selection needs an unlimited virtual selection");
    }
    bool has_all =
        space_selection_kind(virtual) == H5S_SEL_ALL || space_selection_kind(source) == H5S_SEL_ALL;
    REQUIRE(wanted == given || (has_all && !extents_known), E_ARGUMENT,
            "the virtual and source selections have different numbers of elements: %" PRIu64
            " and %" PRIu64,
            wanted, given);
    return OK;
}

static status check_mapping(const struct mapping *mapping, bool extents_known)
{
    REQUIRE(space_selection_kind(mapping->virtual) != H5S_SEL_POINTS &&
                space_selection_kind(mapping->source) != H5S_SEL_POINTS,
            E_ARGUMENT, "a virtual dataset cannot be mapped with point selections");
    bool is_numbered = false;
    TRY(check_name(&is_numbered, mapping->file));
    TRY(check_name(&is_numbered, mapping->dataset));
    REQUIRE(is_numbered == mapping_is_series(mapping), E_ARGUMENT,
            "a source name has %%b if, and only if, the virtual selection alone is unlimited");
    return check_counts(mapping, extents_known);
}

static status mappings_new(struct mappings **out)
{
    *out = calloc(1, sizeof **out);
    REQUIRE_MEMORY(*out);
    (*out)->references = 1;
    return OK;
}

/* Offsets are not stored, so they have no effect. */
static status append_copy(struct mappings *mappings, const struct mapping *mapping)
{
    AUTO_SPACE struct space *virtual = NULL, *source = NULL;
    TRY(space_copy(&virtual, mapping->virtual));
    TRY(space_copy(&source, mapping->source));
    space_set_offset(virtual, NULL);
    space_set_offset(source, NULL);
    const char *file = pool_text(&mappings->names, mapping->file, strlen(mapping->file));
    const char *dataset = pool_text(&mappings->names, mapping->dataset, strlen(mapping->dataset));
    REQUIRE_MEMORY(file && dataset);
    TRY(VECTOR_PUSH(&mappings->list, (struct mapping){file, dataset, virtual, source}));
    virtual = source = NULL;
    return OK;
}

status mappings_add(struct mappings **mappings, const struct space *virtual, const char *file,
                    const char *dataset, const struct space *source)
{
    REQUIRE(file && dataset, E_ARGUMENT, "the name of the source %s is NULL",
            file ? "dataset" : "file");
    const struct mapping mapping = {file, dataset, (struct space *)virtual, (struct space *)source};
    TRY(check_mapping(&mapping, true));
    if (!*mappings || (*mappings)->references > 1) {
        AUTO_MAPPINGS struct mappings *own = NULL;
        TRY(mappings_new(&own));
        for (size_t i = 0; i < mappings_count(*mappings); i++)
            TRY(append_copy(own, &(*mappings)->list.items[i]));
        mappings_release(*mappings);
        *mappings = TAKE(own);
    }
    return append_copy(*mappings, &mapping);
}

static status check_fits(const struct space *virtual, const struct extent *extent)
{
    if (space_selection_kind(virtual) != H5S_SEL_HYPERSLABS)
        return OK;
    REQUIRE(space_extent(virtual)->rank == extent->rank, E_ARGUMENT,
            "its virtual selection has %u dimensions, but the dataset has %u",
            space_extent(virtual)->rank, extent->rank);
    uint64_t first[MAX_RANK], last[MAX_RANK];
    TRY(space_bounds(first, last, virtual));
    for (unsigned d = 0; d < extent->rank; d++)
        REQUIRE(last[d] < extent->dims[d] || (int)d == space_endless_dimension(virtual), E_RANGE,
                "it reaches coordinate %" PRIu64 " of dimension %u, whose size is %" PRIu64,
                last[d], d, extent->dims[d]);
    return OK;
}

status mappings_check_extent(const struct mappings *mappings, const struct extent *extent)
{
    for (size_t i = 0; i < mappings_count(mappings); i++)
        TRY_IN(check_fits(mappings->list.items[i].virtual, extent), "mapping %zu", i);
    return OK;
}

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
    TRY(check_mapping(&mapping, false));
    if (extent) {
        TRY(check_fits(virtual, extent));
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
