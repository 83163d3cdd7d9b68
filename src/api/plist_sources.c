/* Datasets whose elements are kept elsewhere: in external files, or in other datasets. */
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

void sources_free(struct dcpl *dcpl)
{
    VECTOR_EACH (file, &dcpl->external)
        free(file->name);
    VECTOR_FREE(&dcpl->external);
    mappings_release(TAKE(dcpl->mappings));
}

status sources_copy(struct dcpl *copy, const struct dcpl *original)
{
    VECTOR_EACH (file, &original->external)
        TRY(plist_add_external(copy, file));
    copy->mappings = mappings_retain(original->mappings);
    return OK;
}

bool sources_equal(const struct dcpl *a, const struct dcpl *b)
{
    bool equal = a->external.count == b->external.count;
    for (size_t i = 0; equal && i < a->external.count; i++) {
        const struct external_file *x = &a->external.items[i], *y = &b->external.items[i];
        equal = x->offset == y->offset && x->size == y->size && strcmp(x->name, y->name) == 0;
    }
    return equal && mappings_equal(a->mappings, b->mappings);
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

herr_t H5Pset_virtual(hid_t id, hid_t virtual_space, const char *file, const char *dataset,
                      hid_t source_space)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DCPL);
    const struct space *target = list ? id_space(virtual_space) : NULL;
    const struct space *source = target ? id_space(source_space) : NULL;
    if (!source || !VALID(file && dataset, "the name of the source file or dataset is NULL") ||
        mappings_add(&list->dcpl.mappings, target, file, dataset, source) != OK)
        return -1;
    if (list->dcpl.layout == H5D_VIRTUAL)
        return 0;
    struct mappings *mappings = TAKE(list->dcpl.mappings);
    layout_reset(&list->dcpl, H5D_VIRTUAL);
    list->dcpl.implied_virtual = true;
    list->dcpl.mappings = mappings;
    return 0;
}

static const struct dcpl *virtual_layout(hid_t id)
{
    const struct plist *list = plist_to_read(id, PART_DCPL);
    return list && VALID(list->dcpl.layout == H5D_VIRTUAL, "the layout is not virtual")
               ? &list->dcpl
               : NULL;
}

static const struct mapping *mapping_at(hid_t id, size_t index)
{
    const struct dcpl *dcpl = virtual_layout(id);
    if (!dcpl || !EXPECT(index < mappings_count(dcpl->mappings), E_RANGE,
                         "there is no mapping at index %zu: the list has %zu", index,
                         mappings_count(dcpl->mappings)))
        return NULL;
    return &dcpl->mappings->list.items[index];
}

herr_t H5Pget_virtual_count(hid_t id, size_t *count)
{
    API_SCOPE;
    const struct dcpl *dcpl = virtual_layout(id);
    if (dcpl)
        GIVE(count, mappings_count(dcpl->mappings));
    return dcpl ? 0 : -1;
}

hid_t H5Pget_virtual_vspace(hid_t id, size_t index)
{
    API_SCOPE;
    const struct mapping *mapping = mapping_at(id, index);
    return mapping ? space_register_copy(mapping->virtual) : H5I_INVALID_HID;
}

hid_t H5Pget_virtual_srcspace(hid_t id, size_t index)
{
    API_SCOPE;
    const struct mapping *mapping = mapping_at(id, index);
    return mapping ? space_register_copy(mapping->source) : H5I_INVALID_HID;
}

ssize_t H5Pget_virtual_filename(hid_t id, size_t index, char *name, size_t capacity)
{
    API_SCOPE;
    const struct mapping *mapping = mapping_at(id, index);
    return mapping ? api_copy_text(name, capacity, mapping->file) : -1;
}

ssize_t H5Pget_virtual_dsetname(hid_t id, size_t index, char *name, size_t capacity)
{
    API_SCOPE;
    const struct mapping *mapping = mapping_at(id, index);
    return mapping ? api_copy_text(name, capacity, mapping->dataset) : -1;
}
