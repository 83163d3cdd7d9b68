/* H5LD: reading what has been added to a dataset. A list of fields such as "a,b.c" picks members of
 * a compound type; a backslash takes the next character literally. */
#include <string.h>

#include "highlevel/scope.h"

static herr_t get_dims(struct scope *scope, hid_t dataset, hsize_t *dims)
{
    DEMAND(dims, "the array for the dimensions is NULL");
    return H5Sget_simple_extent_dims(HOLD(H5Dget_space(dataset)), dims, NULL) < 0 ? -1 : 0;
}

herr_t H5LDget_dset_dims(hid_t dataset, hsize_t *dims)
{
    return SCOPED(get_dims(scope, dataset, dims));
}

/* Some bytes of each element. */
struct slice {
    size_t offset, size;
};

struct slices {
    struct slice *items;
    size_t count;
    size_t size; /* Of them all. */
};

/* Narrows `slice` to the member of `type` that *text names, and moves *text past the name. */
static herr_t find_member(struct scope *scope, struct slice *slice, hid_t type, const char **text)
{
    AUTO_FREE char *name = malloc(strlen(*text) + 1);
    if (!name)
        return OUT_OF_MEMORY();
    size_t length = 0;
    for (; **text && **text != ',' && **text != '.'; ++*text) {
        *text += **text == '\\' && (*text)[1];
        name[length++] = **text;
    }
    name[length] = '\0';
    int index = CHECK(H5Tget_class(type)) == H5T_COMPOUND ? H5Tget_member_index(type, name) : -1;
    DEMAND(index >= 0, "the datatype has no field \"%s\"", name);
    hid_t member = HOLD(H5Tget_member_type(type, (unsigned)index));
    *slice = (struct slice){slice->offset + H5Tget_member_offset(type, (unsigned)index),
                            H5Tget_size(member)};
    if (**text != '.')
        return 0;
    ++*text;
    return NESTED(find_member(scope, slice, member, text));
}

/* With no list, the one slice is the whole element. */
static herr_t find_slices(struct scope *scope, struct slices *out, hid_t type, const char *fields)
{
    out->items = calloc(fields ? strlen(fields) + 1 : 1, sizeof *out->items);
    if (!out->items)
        return OUT_OF_MEMORY();
    do {
        struct slice *slice = &out->items[out->count++];
        slice->size = H5Tget_size(type);
        if (fields)
            CHECK(NESTED(find_member(scope, slice, type, &fields)));
        out->size += slice->size;
    } while (fields && *fields++ == ',');
    return 0;
}

static hid_t native_type_of(struct scope *scope, hid_t dataset)
{
    hid_t stored = HOLD(H5Dget_type(dataset));
    return scope_hold(scope, H5Tget_native_type(stored, H5T_DIR_DEFAULT));
}

static ssize_t measure(struct scope *scope, hid_t dataset, const char *fields)
{
    AUTO_FREE struct slices slices = {0};
    CHECK(find_slices(scope, &slices, CHECK(native_type_of(scope, dataset)), fields));
    return (ssize_t)slices.size;
}

size_t H5LDget_dset_type_size(hid_t dataset, const char *fields)
{
    ssize_t size = SCOPED(measure(scope, dataset, fields));
    return size < 0 ? 0 : (size_t)size;
}

/* The dataset's space, with what lies within `now` but not within `before` selected. */
static hid_t select_added(struct scope *scope, hid_t dataset, const hsize_t before[],
                          const hsize_t now[])
{
    static const hsize_t origin[H5S_MAX_RANK];
    hid_t space = HOLD(H5Dget_space(dataset));
    bool grew = false;
    for (int i = CHECK(H5Sget_simple_extent_ndims(space)); i-- > 0;)
        grew |= now[i] > before[i];
    DEMAND(grew, "no dimension has grown");
    CHECK(H5Sselect_hyperslab(space, H5S_SELECT_SET, origin, NULL, now, NULL));
    CHECK(H5Sselect_hyperslab(space, H5S_SELECT_NOTB, origin, NULL, before, NULL));
    return space;
}

static herr_t read_added(struct scope *scope, hid_t dataset, const hsize_t before[],
                         const hsize_t now[], const char *fields, char *out)
{
    DEMAND(before && now && out, "the dimensions or the buffer are NULL");
    hid_t space = CHECK(select_added(scope, dataset, before, now));
    hid_t type = CHECK(native_type_of(scope, dataset));
    hsize_t count = (hsize_t)CHECK(H5Sget_select_npoints(space));
    hid_t memory = HOLD(H5Screate_simple(1, &count, NULL));
    if (!fields)
        return H5Dread(dataset, type, memory, space, H5P_DEFAULT, out);
    AUTO_FREE struct slices slices = {0};
    CHECK(find_slices(scope, &slices, type, fields));
    size_t size = H5Tget_size(type);
    char *elements = CHECK_POINTER(scope_elements(scope, type, memory));
    CHECK(H5Dread(dataset, type, memory, space, H5P_DEFAULT, elements));
    for (char *element = elements; element < elements + count * size; element += size) {
        for (size_t i = 0; i < slices.count; i++)
            out = mempcpy(out, element + slices.items[i].offset, slices.items[i].size);
        /* Any variable-length contents of those fields now belong to the caller. */
        for (size_t i = 0; i < slices.count; i++)
            memset(element + slices.items[i].offset, 0, slices.items[i].size);
    }
    return 0;
}

herr_t H5LDget_dset_elmts(hid_t dataset, const hsize_t *before, const hsize_t *now,
                          const char *fields, void *out)
{
    return SCOPED(read_added(scope, dataset, before, now, fields, out));
}
