/* Printing a dataset or its attributes whole, to show that both libraries wrote the same. */
#pragma once

#include <hdf5_hl.h>

#include "observe.h"

static inline void dump_shape(hid_t type, hid_t space)
{
    char text[4096];
    hsize_t dims[H5S_MAX_RANK], max_dims[H5S_MAX_RANK];
    MUST(H5LTdtype_to_text(type, text, H5LT_DDL, &(size_t){sizeof text}));
    printf("%s, %zu bytes,", text, H5Tget_size(type));
    for (int i = 0; i < MUST(H5Sget_simple_extent_dims(space, dims, max_dims)); i++)
        printf(" %llu/%lld", (unsigned long long)dims[i], (long long)max_dims[i]);
    printf("\n");
}

/* Bytes are printed only for numbers and fixed strings: other types hold padding or addresses. */
static inline herr_t dump_attribute(hid_t object, const char *name, const H5A_info_t *info,
                                    void *data)
{
    (void)info;
    (void)data;
    hid_t attribute = MUST(H5Aopen(object, name, H5P_DEFAULT));
    hid_t type = MUST(H5Aget_type(attribute)), space = MUST(H5Aget_space(attribute));
    printf("attribute %s: ", name);
    dump_shape(type, space);
    H5T_class_t class = H5Tget_class(type);
    unsigned char bytes[256];
    size_t size = H5Tget_size(type) * (size_t)H5Sget_simple_extent_npoints(space);
    if (size <= sizeof bytes && (class == H5T_INTEGER || class == H5T_FLOAT ||
                                 (class == H5T_STRING && !H5Tis_variable_str(type)))) {
        MUST(H5Aread(attribute, type, bytes));
        for (size_t i = 0; i < size; i++)
            printf("%02x%s", bytes[i], i + 1 < size ? "" : "\n");
    }
    return H5Tclose(type) | H5Sclose(space) | H5Aclose(attribute);
}

static inline void dump_dataset(hid_t location, const char *name, hbool_t with_attributes)
{
    hid_t dataset = MUST(H5Dopen2(location, name, H5P_DEFAULT));
    hid_t type = MUST(H5Dget_type(dataset)), space = MUST(H5Dget_space(dataset));
    printf("dataset %s: ", name);
    dump_shape(type, space);
    if (with_attributes)
        MUST(H5Aiterate2(dataset, H5_INDEX_NAME, H5_ITER_INC, NULL, dump_attribute, NULL));
    MUST(H5Tclose(type) | H5Sclose(space) | H5Dclose(dataset));
}
