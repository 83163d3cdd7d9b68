/* A list of mappings in memory, and the rules that each must keep. */
#include "format/mappings.h"

#include <inttypes.h>

#include "base/checked.h"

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

status mapping_check(const struct mapping *mapping, bool extents_known)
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

status mappings_new(struct mappings **out)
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
    TRY(mapping_check(&mapping, true));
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

status mapping_check_fits(const struct space *virtual, const struct extent *extent)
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
        TRY_IN(mapping_check_fits(mappings->list.items[i].virtual, extent), "mapping %zu", i);
    return OK;
}
