/* Datasets whose elements are kept elsewhere: in external files, or in other datasets. */
#include <inttypes.h>

#include "api/h5s.h"
#include "api/plist_internal.h"
#include "base/checked.h"

status plist_add_external(struct dcpl *dcpl, const struct external_file *file)
{
    TRY(VECTOR_RESERVE(&dcpl->external, dcpl->external.count + 1));
    char *name = strdup(file->name);
    REQUIRE_MEMORY(name);
    dcpl->external.items[dcpl->external.count++] =
        (struct external_file){name, file->offset, file->size};
    return OK;
}

static void mapping_free(struct virtual_mapping *mapping)
{
    space_free(mapping->virtual_space);
    space_free(mapping->source_space);
    free(mapping->file);
    free(mapping->dataset);
}

status plist_add_mapping(struct dcpl *dcpl, const struct virtual_mapping *mapping)
{
    CLEANUP(mapping_free) struct virtual_mapping copy = {0};
    TRY(space_copy(&copy.virtual_space, mapping->virtual_space));
    TRY(space_copy(&copy.source_space, mapping->source_space));
    TRY(plist_set_text(&copy.file, mapping->file));
    TRY(plist_set_text(&copy.dataset, mapping->dataset));
    TRY(VECTOR_PUSH(&dcpl->mappings, copy));
    copy = (struct virtual_mapping){0};
    return OK;
}

void mappings_free(struct dcpl *dcpl)
{
    VECTOR_EACH (mapping, &dcpl->mappings)
        mapping_free(mapping);
    VECTOR_FREE(&dcpl->mappings);
}

void sources_free(struct dcpl *dcpl)
{
    VECTOR_EACH (file, &dcpl->external)
        free(file->name);
    VECTOR_FREE(&dcpl->external);
    mappings_free(dcpl);
}

status sources_copy(struct dcpl *copy, const struct dcpl *original)
{
    VECTOR_EACH (file, &original->external)
        TRY(plist_add_external(copy, file));
    VECTOR_EACH (mapping, &original->mappings)
        TRY(plist_add_mapping(copy, mapping));
    return OK;
}

status spaces_equal(bool *out, const struct space *a, const struct space *b)
{
    *out = a && b ? extent_equal(space_extent(a), space_extent(b)) : a == b;
    if (!a || !*out)
        return OK;
    CLEANUP(buffer_free) struct buffer x = {0};
    CLEANUP(buffer_free) struct buffer y = {0};
    TRY(selection_encode(&x, a, H5F_LIBVER_V112, H5F_LIBVER_V112));
    TRY(selection_encode(&y, b, H5F_LIBVER_V112, H5F_LIBVER_V112));
    *out = bytes_equal(buffer_bytes(&x), buffer_bytes(&y));
    return OK;
}

status sources_equal(bool *out, const struct dcpl *a, const struct dcpl *b)
{
    *out = a->external.count == b->external.count && a->mappings.count == b->mappings.count;
    for (size_t i = 0; *out && i < a->external.count; i++) {
        const struct external_file *x = &a->external.items[i], *y = &b->external.items[i];
        *out = x->offset == y->offset && x->size == y->size && strcmp(x->name, y->name) == 0;
    }
    for (size_t i = 0; *out && i < a->mappings.count; i++) {
        const struct virtual_mapping *x = &a->mappings.items[i], *y = &b->mappings.items[i];
        *out = strcmp(x->file, y->file) == 0 && strcmp(x->dataset, y->dataset) == 0;
        if (*out)
            TRY(spaces_equal(out, x->virtual_space, y->virtual_space));
        if (*out)
            TRY(spaces_equal(out, x->source_space, y->source_space));
    }
    return OK;
}

static status set_external(struct dcpl *dcpl, const char *name, HDoff_t offset, hsize_t size)
{
    REQUIRE(name && name[0], E_ARGUMENT, "the external file's name is NULL or empty");
    REQUIRE(offset >= 0, E_ARGUMENT, "the offset in the external file is negative");
    REQUIRE(dcpl->external.count < UINT16_MAX, E_LIMIT,
            "a dataset may have at most %d external files", UINT16_MAX);
    uint64_t total = size == H5F_UNLIMITED ? 0 : size;
    VECTOR_EACH (file, &dcpl->external) {
        REQUIRE(file->size != H5F_UNLIMITED, E_ARGUMENT,
                "the previous external file is of unlimited size");
        REQUIRE(checked_add(&total, total, file->size), E_ARGUMENT,
                "the sizes of the external files add up to 2^64 or more");
    }
    return plist_add_external(dcpl, &(struct external_file){(char *)name, (uint64_t)offset, size});
}

herr_t H5Pset_external(hid_t id, const char *name, HDoff_t offset, hsize_t size)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DCPL);
    return list ? api_herr(set_external(&list->dcpl, name, offset, size)) : -1;
}

int H5Pget_external_count(hid_t id)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DCPL);
    return list ? (int)list->dcpl.external.count : -1;
}

/* This call is documented not to terminate a name that fills the buffer. */
herr_t H5Pget_external(hid_t id, unsigned index, size_t capacity, char *name, HDoff_t *offset,
                       hsize_t *size)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DCPL);
    if (!list || !EXPECT(index < list->dcpl.external.count, E_RANGE,
                         "there is no external file at index %u: the list has %zu", index,
                         list->dcpl.external.count))
        return -1;
    const struct external_file *file = &list->dcpl.external.items[index];
    if (name)
        memcpy(name, file->name, min_u64(capacity, strlen(file->name) + 1));
    GIVE(offset, (HDoff_t)file->offset);
    GIVE(size, file->size);
    return 0;
}

/* Notes whether the name has a %b, which stands for the number of a block. */
static status check_pattern(bool *numbered, const char *name)
{
    REQUIRE(name, E_ARGUMENT, "the name of the source file or dataset is NULL");
    for (const char *mark = strchr(name, '%'); mark; mark = strchr(mark + 2, '%')) {
        REQUIRE(mark[1] == 'b' || mark[1] == '%', E_ARGUMENT,
                "in the source name \"%s\", a %% must be followed by b or %%", name);
        *numbered |= mark[1] == 'b';
    }
    return OK;
}

/* The dimension in which a selection has no end, or -1. */
static int endless_dimension(const struct space *space)
{
    const struct slab *slabs = space_regular(space);
    for (unsigned i = 0; slabs && i < space_extent(space)->rank; i++)
        if (slabs[i].count == UNLIMITED || slabs[i].block == UNLIMITED)
            return (int)i;
    return -1;
}

/* The elements that an endless selection has across its endless dimension. */
static uint64_t cross_section(const struct space *space, int endless)
{
    const struct slab *slabs = space_regular(space);
    uint64_t count = 1;
    for (int i = 0; i < (int)space_extent(space)->rank; i++)
        count *= i == endless ? 1 : slabs[i].count * slabs[i].block;
    return count;
}

static status check_mapping(const struct virtual_mapping *mapping)
{
    const struct space *target = mapping->virtual_space, *source = mapping->source_space;
    bool numbered = false;
    TRY(check_pattern(&numbered, mapping->file));
    TRY(check_pattern(&numbered, mapping->dataset));
    REQUIRE(!space_points(target) && !space_points(source), E_ARGUMENT,
            "a virtual dataset cannot map point selections");
    int along = endless_dimension(target), from = endless_dimension(source);
    REQUIRE(along >= 0 || from < 0, E_ARGUMENT,
            "the source selection is unlimited, but the virtual one is not");
    REQUIRE(numbered == (along >= 0 && from < 0), E_ARGUMENT,
            "a source name must have %%b exactly when only the virtual selection is unlimited");
    uint64_t wanted = along < 0 ? space_selected(target) : cross_section(target, along);
    uint64_t given = from < 0 ? space_selected(source) : cross_section(source, from);
    if (numbered)
        wanted *= space_regular(target)[along].block;
    REQUIRE(wanted == given, E_ARGUMENT,
            "the virtual and source selections have different numbers of elements: %" PRIu64
            " and %" PRIu64,
            wanted, given);
    return OK;
}

herr_t H5Pset_virtual(hid_t id, hid_t virtual_space, const char *file, const char *dataset,
                      hid_t source_space)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DCPL);
    struct virtual_mapping mapping = {.file = (char *)file, .dataset = (char *)dataset};
    if (!list || !(mapping.virtual_space = id_space(virtual_space)) ||
        !(mapping.source_space = id_space(source_space)) || check_mapping(&mapping) != OK)
        return -1;
    if (list->dcpl.layout != H5D_VIRTUAL)
        layout_reset(&list->dcpl, H5D_VIRTUAL);
    return api_herr(plist_add_mapping(&list->dcpl, &mapping));
}

static const struct dcpl *virtual_layout(hid_t id)
{
    const struct plist *list = plist_to_read(id, PART_DCPL);
    return list && VALID(list->dcpl.layout == H5D_VIRTUAL, "the layout is not virtual")
               ? &list->dcpl
               : NULL;
}

static const struct virtual_mapping *mapping_at(hid_t id, size_t index)
{
    const struct dcpl *dcpl = virtual_layout(id);
    if (!dcpl ||
        !EXPECT(index < dcpl->mappings.count, E_RANGE,
                "there is no mapping at index %zu: the list has %zu", index, dcpl->mappings.count))
        return NULL;
    return &dcpl->mappings.items[index];
}

herr_t H5Pget_virtual_count(hid_t id, size_t *count)
{
    API_SCOPE;
    const struct dcpl *dcpl = virtual_layout(id);
    if (dcpl)
        GIVE(count, dcpl->mappings.count);
    return dcpl ? 0 : -1;
}

static hid_t register_copy(const struct space *space)
{
    struct space *copy;
    return space_copy(&copy, space) == OK ? space_register(copy) : H5I_INVALID_HID;
}

hid_t H5Pget_virtual_vspace(hid_t id, size_t index)
{
    API_SCOPE;
    const struct virtual_mapping *mapping = mapping_at(id, index);
    return mapping ? register_copy(mapping->virtual_space) : H5I_INVALID_HID;
}

hid_t H5Pget_virtual_srcspace(hid_t id, size_t index)
{
    API_SCOPE;
    const struct virtual_mapping *mapping = mapping_at(id, index);
    return mapping ? register_copy(mapping->source_space) : H5I_INVALID_HID;
}

ssize_t H5Pget_virtual_filename(hid_t id, size_t index, char *name, size_t capacity)
{
    API_SCOPE;
    const struct virtual_mapping *mapping = mapping_at(id, index);
    return mapping ? api_copy_text(name, capacity, mapping->file) : -1;
}

ssize_t H5Pget_virtual_dsetname(hid_t id, size_t index, char *name, size_t capacity)
{
    API_SCOPE;
    const struct virtual_mapping *mapping = mapping_at(id, index);
    return mapping ? api_copy_text(name, capacity, mapping->dataset) : -1;
}
