/* The filter pipeline of an object creation list. */
#include <string.h>

#include "api/h5z.h"
#include "api/plist_internal.h"
#include "filter/registry.h"

/* A larger capacity for values is taken, as stock takes it, for a variable that was never set. */
enum { PLAUSIBLE_CAPACITY = 256, MAX_DEFLATE_LEVEL = 9 };

static status check_settings(H5Z_filter_t filter, unsigned flags, size_t count,
                             const unsigned values[])
{
    TRY(filter_number_check(filter));
    REQUIRE((flags & ~(unsigned)H5Z_FLAG_DEFMASK) == 0, E_ARGUMENT,
            "0x%x is not a set of filter flags", flags);
    REQUIRE(values || count == 0, E_ARGUMENT, "the filter's values are NULL");
    REQUIRE(count <= UINT16_MAX, E_LIMIT, "a filter may have at most %d values", UINT16_MAX);
    return OK;
}

static herr_t append(hid_t id, unsigned part, H5Z_filter_t filter, unsigned flags, size_t count,
                     const unsigned values[])
{
    struct plist *list = plist_to_change(id, part);
    /* A missing plugin is for the dataset's creation to judge. */
    const struct filter_step optional = {.id = filter, .flags = H5Z_FLAG_OPTIONAL};
    struct filter found;
    if (!list || check_settings(filter, flags, count, values) != OK ||
        filter_for_step(&found, &optional) != OK)
        return -1;
    return api_herr(pipeline_append(&list->ocpl.pipeline, filter, flags, NULL, count, values));
}

herr_t H5Pset_filter(hid_t id, H5Z_filter_t filter, unsigned flags, size_t count,
                     const unsigned values[])
{
    API_SCOPE;
    return append(id, PART_OCPL, filter, flags, count, values);
}

herr_t H5Pset_deflate(hid_t id, unsigned level)
{
    API_SCOPE;
    if (!VALID(level <= MAX_DEFLATE_LEVEL, "the deflate level is %u, not between 0 and %d", level,
               MAX_DEFLATE_LEVEL))
        return -1;
    return append(id, PART_OCPL, H5Z_FILTER_DEFLATE, H5Z_FLAG_OPTIONAL, 1, &level);
}

herr_t H5Pset_shuffle(hid_t id)
{
    API_SCOPE;
    return append(id, PART_DCPL, H5Z_FILTER_SHUFFLE, H5Z_FLAG_OPTIONAL, 0, NULL);
}

herr_t H5Pset_fletcher32(hid_t id)
{
    API_SCOPE;
    return append(id, PART_OCPL, H5Z_FILTER_FLETCHER32, H5Z_FLAG_MANDATORY, 0, NULL);
}

herr_t H5Pset_szip(hid_t id, unsigned options, unsigned pixels_per_block)
{
    API_SCOPE;
    enum { BYTE_ORDERS = 8 | 16, NO_HEADER = 128 }; /* The dataset's type decides the order. */
    if (!VALID(pixels_per_block % 2 == 0 && pixels_per_block <= H5_SZIP_MAX_PIXELS_PER_BLOCK,
               "pixels_per_block is %u, but must be even and at most %d", pixels_per_block,
               H5_SZIP_MAX_PIXELS_PER_BLOCK))
        return -1;
    options &= ~(unsigned)(H5_SZIP_CHIP_OPTION_MASK | BYTE_ORDERS);
    const unsigned values[] = {options | H5_SZIP_ALLOW_K13_OPTION_MASK | NO_HEADER,
                               pixels_per_block};
    return append(id, PART_DCPL, H5Z_FILTER_SZIP, H5Z_FLAG_OPTIONAL, 2, values);
}

herr_t H5Pset_nbit(hid_t id)
{
    API_SCOPE;
    return append(id, PART_DCPL, H5Z_FILTER_NBIT, H5Z_FLAG_OPTIONAL, 0, NULL);
}

herr_t H5Pset_scaleoffset(hid_t id, H5Z_SO_scale_type_t kind, int factor)
{
    API_SCOPE;
    if (!VALID((unsigned)kind <= H5Z_SO_INT, "%d is not a kind of scaling", (int)kind) ||
        !VALID(factor >= 0, "the scale factor is %d, which is negative", factor))
        return -1;
    const unsigned values[] = {kind, (unsigned)factor};
    return append(id, PART_DCPL, H5Z_FILTER_SCALEOFFSET, H5Z_FLAG_OPTIONAL, 2, values);
}

/* The first step that uses the filter, or NULL with the error recorded. */
static struct filter_step *step_of(const struct plist *list, H5Z_filter_t filter)
{
    if (!list || filter_number_check(filter) != OK)
        return NULL;
    const struct pipeline *pipeline = &list->ocpl.pipeline;
    for (size_t i = 0; i < pipeline->count; i++)
        if (pipeline->steps[i].id == filter)
            return &pipeline->steps[i];
    error_record(E_NOT_FOUND, "filter %d is not in the pipeline", filter);
    return NULL;
}

static status modify(struct filter_step *step, unsigned flags, size_t count,
                     const unsigned values[])
{
    TRY(check_settings(step->id, flags, count, values));
    TRY(step_resize_values(step, count));
    if (count > 0)
        memcpy(step->values, values, count * sizeof *values);
    step->flags = flags;
    return OK;
}

herr_t H5Pmodify_filter(hid_t id, H5Z_filter_t filter, unsigned flags, size_t count,
                        const unsigned values[])
{
    API_SCOPE;
    struct filter_step *step = step_of(plist_to_change(id, PART_OCPL), filter);
    return step ? api_herr(modify(step, flags, count, values)) : -1;
}

herr_t H5Premove_filter(hid_t id, H5Z_filter_t filter)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_OCPL);
    if (!list)
        return -1;
    struct pipeline *pipeline = &list->ocpl.pipeline;
    if (filter == H5Z_FILTER_ALL || pipeline->count == 0) {
        pipeline_free(pipeline);
        return 0;
    }
    struct filter_step *step = step_of(list, filter);
    if (!step)
        return -1;
    free(step->name);
    free(step->values);
    pipeline->count--;
    memmove(step, step + 1, (size_t)(pipeline->steps + pipeline->count - step) * sizeof *step);
    return 0;
}

int H5Pget_nfilters(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_OCPL);
    return list ? (int)list->ocpl.pipeline.count : -1;
}

htri_t H5Pall_filters_avail(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_OCPL);
    if (!list)
        return -1;
    for (size_t i = 0; i < list->ocpl.pipeline.count; i++)
        if (!filter_config(list->ocpl.pipeline.steps[i].id))
            return false;
    return true;
}

/* Where the caller wants a filter described. Any pointer may be NULL. */
struct description {
    unsigned *flags;
    size_t *count; /* The capacity of `values` on entry, and the filter's count on return. */
    unsigned *values;
    size_t name_capacity;
    char *name;
    unsigned *config;
};

static H5Z_filter_t describe(const struct filter_step *step, struct description out)
{
    size_t capacity = out.count ? *out.count : 0;
    if (!step ||
        !VALID(capacity <= PLAUSIBLE_CAPACITY || capacity <= step->value_count,
               "*cd_nelmts is %zu: set it to the length of cd_values, at most %d", capacity,
               PLAUSIBLE_CAPACITY) ||
        !VALID(out.values || capacity == 0, "cd_values is NULL"))
        return H5Z_FILTER_ERROR;
    for (size_t i = 0; i < capacity && i < step->value_count; i++)
        out.values[i] = step->values[i];
    GIVE(out.count, step->value_count);
    GIVE(out.flags, step->flags);
    GIVE(out.config, filter_config(step->id));
    const char *name = step->name ? step->name : filter_name(step->id);
    api_copy_text(out.name, out.name_capacity, name ? name : "");
    return step->id;
}

static H5Z_filter_t describe_at(hid_t id, unsigned index, struct description out)
{
    const struct plist *list = plist_to_read(id, PART_OCPL);
    if (!list || !VALID(index < list->ocpl.pipeline.count,
                        "there is no filter at index %u: the pipeline has %zu", index,
                        list->ocpl.pipeline.count))
        return H5Z_FILTER_ERROR;
    return describe(&list->ocpl.pipeline.steps[index], out);
}

static herr_t describe_filter(hid_t id, H5Z_filter_t filter, struct description out)
{
    return describe(step_of(plist_to_read(id, PART_OCPL), filter), out) < 0 ? -1 : 0;
}

H5Z_filter_t H5Pget_filter2(hid_t id, unsigned index, unsigned *flags, size_t *count,
                            unsigned values[], size_t name_capacity, char name[], unsigned *config)
{
    API_SCOPE;
    return describe_at(id, index,
                       (struct description){flags, count, values, name_capacity, name, config});
}

H5Z_filter_t H5Pget_filter1(hid_t id, unsigned index, unsigned *flags, size_t *count,
                            unsigned values[], size_t name_capacity, char name[])
{
    API_SCOPE;
    return describe_at(id, index,
                       (struct description){flags, count, values, name_capacity, name, NULL});
}

herr_t H5Pget_filter_by_id2(hid_t id, H5Z_filter_t filter, unsigned *flags, size_t *count,
                            unsigned values[], size_t name_capacity, char name[], unsigned *config)
{
    API_SCOPE;
    return describe_filter(id, filter,
                           (struct description){flags, count, values, name_capacity, name, config});
}

herr_t H5Pget_filter_by_id1(hid_t id, H5Z_filter_t filter, unsigned *flags, size_t *count,
                            unsigned values[], size_t name_capacity, char name[])
{
    API_SCOPE;
    return describe_filter(id, filter,
                           (struct description){flags, count, values, name_capacity, name, NULL});
}
