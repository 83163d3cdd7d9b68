/* The steps of a history that involve datatypes and values. */
#include "history.h"

#include <string.h>

enum { MOST_BYTES = 1 << 20, MOST_GROWN = 1 << 16 };

hid_t history_type(struct history *history)
{
    unsigned choice = draw(history, 7);
    const char *committed = history_path(history, H5O_TYPE_NAMED_DATATYPE);
    hid_t type = choice < 2 && strstr(committed, "/t_")
                     ? H5Topen2(history->file, committed, H5P_DEFAULT)
                     : H5I_INVALID_HID;
    if (type >= 0)
        return type;
    if (choice == 2)
        return MUST(H5Tvlen_create(H5T_STD_I16LE));
    type = MUST(H5Tcopy(choice == 3 ? H5T_C_S1 : choice % 2 ? H5T_STD_I32BE : H5T_IEEE_F64LE));
    if (choice == 3)
        MUST(H5Tset_size(type, H5T_VARIABLE));
    return type;
}

static bool is_number(hid_t type)
{
    return H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT;
}

static herr_t write_values(hid_t target, hid_t type, hid_t selection, const void *values)
{
    return H5Iget_type(target) == H5I_ATTR
               ? H5Awrite(target, type, values)
               : H5Dwrite(target, type, selection, selection, H5P_DEFAULT, values);
}

/* Numbers, strings and sequences of numbers. Few distinct values make equal attributes likely. */
static herr_t write_drawn(struct history *history, hid_t target, hid_t type, hid_t space)
{
    static char words[] = "the quick brown fox jumps over the lazy dog";
    size_t count = (size_t)H5Sget_simple_extent_npoints(space);
    hvl_t *values = calloc(count + 1, sizeof *values);
    MUST(values ? 0 : -1);
    bool is_sequence = H5Tget_class(type) == H5T_VLEN;
    unsigned base = draw(history, 3);
    for (size_t i = 0; i < count; i++) {
        unsigned number = (unsigned)(base + i * (base + 1)) % 41;
        if (is_number(type))
            ((char *)values)[i] = (char)number;
        else if (is_sequence)
            values[i] = (hvl_t){number, words};
        else
            ((char **)values)[i] = words + number;
    }
    hid_t memory = is_sequence ? H5Tvlen_create(H5T_NATIVE_CHAR)
                               : H5Tcopy(is_number(type) ? H5T_NATIVE_CHAR : type);
    herr_t result = write_values(target, memory, space, values);
    free(values);
    MUST(H5Tclose(memory));
    return result;
}

/* Any other type: the values change places. */
static herr_t write_rotated(hid_t target, hid_t type, hid_t space)
{
    size_t size = H5Tget_size(type), count = (size_t)H5Sget_simple_extent_npoints(space);
    char *values = calloc(count + 1, size);
    MUST(values ? 0 : -1);
    herr_t result = H5Iget_type(target) == H5I_ATTR
                        ? H5Aread(target, type, values)
                        : H5Dread(target, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    memcpy(values + count * size, values, size);
    if (result >= 0)
        result = write_values(target, type, space, values + size);
    MUST(H5Sselect_all(space));
    H5Treclaim(type, space, H5P_DEFAULT, values);
    free(values);
    return result;
}

static bool can_draw(hid_t type)
{
    if (H5Tget_class(type) != H5T_VLEN)
        return is_number(type) ||
               (H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) > 0);
    hid_t base = MUST(H5Tget_super(type));
    bool result = is_number(base);
    MUST(H5Tclose(base));
    return result;
}

static void select_box(struct history *history, hid_t space)
{
    hsize_t dims[H5S_MAX_RANK], start[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(space, dims, NULL);
    for (int d = 0; d < rank; d++) {
        start[d] = draw(history, (unsigned)dims[d]);
        dims[d] = 1 + draw(history, (unsigned)(dims[d] - start[d]));
    }
    if (rank > 0)
        MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, dims, NULL));
}

/* Datasets may share external files, and what can be written without a filter is not defined. */
static bool is_self_contained(hid_t dataset)
{
    hid_t dcpl = H5Dget_create_plist(dataset);
    bool result = H5Pget_external_count(dcpl) == 0;
    for (int i = 0; i < H5Pget_nfilters(dcpl); i++)
        result &=
            H5Zfilter_avail(H5Pget_filter2(dcpl, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL)) > 0;
    H5Pclose(dcpl);
    return result;
}

/* In stock, the rest of a contiguous dataset that is first written in part may hold anything. */
static bool is_defined_throughout(hid_t dataset)
{
    hid_t dcpl = H5Dget_create_plist(dataset);
    bool result = H5Pget_layout(dcpl) != H5D_CONTIGUOUS || H5Dget_storage_size(dataset) > 0;
    H5Pclose(dcpl);
    return result;
}

herr_t history_overwrite(struct history *history, hid_t target)
{
    bool is_dataset = H5Iget_type(target) == H5I_DATASET;
    hid_t type = is_dataset ? H5Dget_type(target) : H5Aget_type(target);
    hid_t space = is_dataset ? H5Dget_space(target) : H5Aget_space(target);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    herr_t result = -1;
    if (count > 0 && H5Tget_size(type) > 0 && (size_t)count <= MOST_BYTES / H5Tget_size(type) &&
        (!is_dataset || is_self_contained(target))) {
        if (is_dataset && draw(history, 2) && is_defined_throughout(target))
            select_box(history, space);
        result = can_draw(type) ? write_drawn(history, target, type, space)
                                : write_rotated(target, type, space);
    }
    H5Sclose(space);
    H5Tclose(type);
    return result;
}

static void draw_chunks(struct history *history, hid_t dcpl, hid_t type, int rank,
                        const hsize_t dims[], hsize_t max_dims[])
{
    hsize_t chunk[2];
    for (int d = 0; d < rank; d++) {
        chunk[d] = draw(history, 4) ? 1 + draw(history, (unsigned)dims[d]) / 4 : dims[d];
        max_dims[d] = draw(history, 2) ? H5S_UNLIMITED : dims[d] * (1 + draw(history, 2));
    }
    MUST(H5Pset_chunk(dcpl, rank, chunk));
    if (draw(history, 2) && is_number(type))
        MUST(H5Pset_shuffle(dcpl) | H5Pset_deflate(dcpl, 1));
    if (draw(history, 4) == 0)
        MUST(H5Pset_alloc_time(dcpl, H5D_ALLOC_TIME_EARLY));
}

hid_t history_create_dataset(struct history *history, const char *path)
{
    hid_t type = history_type(history), dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
    int rank = 1 + (int)draw(history, 2);
    hsize_t dims[2], max_dims[2];
    for (int d = 0; d < rank; d++)
        dims[d] = max_dims[d] = 1 + draw(history, 24);
    unsigned layout = draw(history, 5);
    if (layout == 0)
        MUST(H5Pset_layout(dcpl, H5D_COMPACT));
    else if (layout > 1)
        draw_chunks(history, dcpl, type, rank, dims, max_dims);
    if (draw(history, 2) && is_number(type))
        MUST(H5Pset_fill_value(dcpl, H5T_NATIVE_INT, &(int){-3}));
    hid_t space = MUST(H5Screate_simple(rank, dims, max_dims));
    hid_t dataset = H5Dcreate2(history->file, path, type, space, H5P_DEFAULT, dcpl, H5P_DEFAULT);
    MUST(H5Sclose(space) | H5Pclose(dcpl) | H5Tclose(type));
    if (dataset >= 0)
        MUST(history_overwrite(history, dataset));
    return dataset;
}

herr_t history_resize(struct history *history, hid_t dataset)
{
    hsize_t dims[H5S_MAX_RANK], max_dims[H5S_MAX_RANK];
    hid_t space = H5Dget_space(dataset), dcpl = H5Dget_create_plist(dataset);
    int rank = H5Sget_simple_extent_dims(space, dims, max_dims);
    bool suits = rank > 0 && !history->shares_dataspaces && H5Pget_layout(dcpl) == H5D_CHUNKED &&
                 is_self_contained(dataset) && H5Sget_simple_extent_npoints(space) < MOST_GROWN;
    H5Sclose(space);
    H5Pclose(dcpl);
    if (!suits)
        return -1;
    unsigned d = draw(history, (unsigned)rank);
    dims[d] = draw(history, 3) ? dims[d] + 1 + draw(history, 9) : dims[d] * 2 / 3;
    dims[d] = dims[d] < max_dims[d] ? dims[d] : max_dims[d];
    return H5Dset_extent(dataset, dims) < 0 ? -1 : history_overwrite(history, dataset);
}

herr_t history_add_attribute(struct history *history, hid_t owner)
{
    char name[16];
    (void)snprintf(name, sizeof name, "a_%u", draw(history, 30));
    hid_t type = history_type(history);
    hsize_t count = draw(history, 12) ? 4 : 600;
    if (draw(history, 60) == 0 && history->allows_large_attributes && is_number(type))
        count = 20000;
    hid_t space = MUST(H5Screate_simple(1, &count, NULL));
    hid_t attribute = H5Aexists(owner, name) != 0
                          ? H5I_INVALID_HID
                          : H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    MUST(H5Sclose(space) | H5Tclose(type));
    return attribute < 0 ? -1 : history_overwrite(history, attribute) | H5Aclose(attribute);
}
