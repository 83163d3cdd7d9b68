/* Rare meetings of features, in one process. With an argument, stock checks what was left. */
#include <string.h>

#include "model.h"

enum { COUNT = 6, CLIPPED = 99, MANY = 64, OWN_FILTER = 300 };

struct record {
    int number;
    char *text;
};

static hid_t create(hid_t file, const char *name, hid_t type, hsize_t count, hid_t list)
{
    hid_t space = MUST(H5Screate_simple(1, &count, NULL));
    hid_t dataset = MUST(H5Dcreate2(file, name, type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    MUST(H5Sclose(space));
    MUST(H5Pclose(list));
    return dataset;
}

static void write_one(hid_t dataset, hid_t type, hsize_t index, const void *value)
{
    hid_t space = MUST(H5Dget_space(dataset)), one = MUST(H5Screate(H5S_SCALAR));
    MUST(H5Sselect_elements(space, H5S_SELECT_SET, 1, &index));
    MUST(H5Dwrite(dataset, type, one, space, H5P_DEFAULT, value));
    MUST(H5Sclose(space));
    MUST(H5Sclose(one));
}

static H5T_conv_ret_t flush_and_clip(H5T_conv_except_t kind, hid_t from, hid_t to, void *source,
                                     void *target, void *file)
{
    (void)kind, (void)from, (void)to, (void)source;
    MUST(H5Fflush(*(hid_t *)file, H5F_SCOPE_LOCAL));
    *(signed char *)target = CLIPPED;
    return H5T_CONV_HANDLED;
}

static void flush_in_callback(hid_t file, const char *name, bool external)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE)), transfer = MUST(H5Pcreate(H5P_DATASET_XFER));
    MUST(external ? H5Pset_external(list, "clipped.raw", 0, COUNT)
                  : H5Pset_chunk(list, 1, &(hsize_t){2}));
    hid_t dataset = create(file, name, H5T_NATIVE_SCHAR, COUNT, list);
    hid_t space = MUST(H5Dget_space(dataset));
    MUST(H5Pset_type_conv_cb(transfer, flush_and_clip, &file));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, space, space, transfer, (int[]){0, 1, 999, 3, 4, 5}));
    MUST(H5Sclose(space));
    MUST(H5Pclose(transfer));
    MUST(H5Dclose(dataset));
}

static void check_clipped(hid_t file, const char *name)
{
    int values[COUNT];
    hid_t dataset = MUST(H5Dopen2(file, name, H5P_DEFAULT));
    MUST(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    DEMAND(memcmp(values, (int[]){0, 1, CLIPPED, 3, 4, 5}, sizeof values) == 0);
    MUST(H5Dclose(dataset));
}

static hid_t record_type(bool with_text)
{
    hid_t type = MUST(H5Tcreate(H5T_COMPOUND, sizeof(struct record)));
    MUST(H5Tinsert(type, "number", HOFFSET(struct record, number), H5T_NATIVE_INT));
    if (with_text)
        MUST(H5Tinsert(type, "text", HOFFSET(struct record, text), text_type()));
    return type;
}

/* The member that is not written keeps the fill value's string. */
static void write_beside_fill(hid_t file)
{
    hid_t whole = record_type(true), part = record_type(false);
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_fill_value(list, whole, &(struct record){-1, (char[]){"none"}}));
    hid_t compact = MUST(H5Pcopy(list));
    MUST(H5Pset_layout(compact, H5D_COMPACT));
    MUST(H5Dclose(create(file, "unwritten", whole, COUNT, compact)));
    hid_t dataset = create(file, "records", whole, COUNT, list);
    for (int i = 0; i < COUNT; i++)
        write_one(dataset, part, (hsize_t)i, &(struct record){.number = i});
    MUST(H5Dclose(dataset));
    MUST(H5Tclose(whole));
    MUST(H5Tclose(part));
}

static void check_records(hid_t file, const char *name, bool numbered)
{
    struct record records[COUNT];
    hid_t type = record_type(true), dataset = MUST(H5Dopen2(file, name, H5P_DEFAULT));
    write_one(dataset, type, 0, &(struct record){0, (char[]){"some"}});
    MUST(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, records));
    for (int i = 0; i < COUNT; i++) {
        DEMAND(records[i].number == (numbered || i == 0 ? i : -1));
        DEMAND(strcmp(records[i].text, i ? "none" : "some") == 0);
        MUST(H5free_memory(records[i].text));
    }
    MUST(H5Dclose(dataset));
    MUST(H5Tclose(type));
}

/* A program that has a chunk's address may read it by itself, without a flush. */
static void read_at_address(hid_t file)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(list, 1, &(hsize_t){MANY}));
    hid_t dataset = create(file, "listed", H5T_NATIVE_INT, MANY, list);
    int written[MANY], found[MANY];
    for (int i = 0; i < MANY; i++) {
        written[i] = i + 1;
        write_one(dataset, H5T_NATIVE_INT, (hsize_t)i, &written[i]);
    }
    haddr_t address;
    MUST(H5Dget_chunk_info(dataset, H5S_ALL, 0, NULL, NULL, &address, NULL));
    FILE *raw = fopen("cases.h5", "rb");
    DEMAND(raw && fseek(raw, (long)address, SEEK_SET) == 0);
    DEMAND(fread(found, sizeof found, 1, raw) == 1 && memcmp(found, written, sizeof found) == 0);
    DEMAND(fclose(raw) == 0);
    MUST(H5Dclose(dataset));
}

static size_t change_nothing(unsigned flags, size_t count, const unsigned values[], size_t size,
                             size_t *capacity, void **bytes)
{
    (void)flags, (void)count, (void)values, (void)capacity, (void)bytes;
    return size;
}

/* A shrink that cuts no chunk has no need of the filters. */
static void shrink_without_filter(void)
{
    const H5Z_class2_t filter = {H5Z_CLASS_T_VERS, OWN_FILTER, 1, 1, .filter = change_nothing};
    MUST(H5Zregister(&filter));
    hid_t file = MUST(H5Fcreate("filter.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(list, 1, &(hsize_t){2}));
    MUST(H5Pset_filter(list, OWN_FILTER, H5Z_FLAG_MANDATORY, 0, NULL));
    hid_t dataset = create(file, "shrunk", H5T_NATIVE_INT, COUNT, list);
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, (int[COUNT]){0}));
    MUST(H5Dclose(dataset));
    MUST(H5Fclose(file));
    MUST(H5Zunregister(OWN_FILTER));
    file = MUST(H5Fopen("filter.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    dataset = MUST(H5Dopen2(file, "shrunk", H5P_DEFAULT));
    MUST(H5Dset_extent(dataset, &(hsize_t){2}));
    MUST(H5Dclose(dataset));
    MUST(H5Fclose(file));
}

static void check_shrunk(void)
{
    hid_t file = MUST(H5Fopen("filter.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t dataset = MUST(H5Dopen2(file, "shrunk", H5P_DEFAULT));
    DEMAND(H5Dget_storage_size(dataset) == 2 * sizeof(int));
    MUST(H5Dclose(dataset));
    MUST(H5Fclose(file));
}

int main(int count, char *arguments[])
{
    (void)snprintf(context, sizeof context, "%s", arguments[0]);
    hid_t file = MUST(count > 1 ? H5Fopen("cases.h5", H5F_ACC_RDWR, H5P_DEFAULT)
                                : H5Fcreate("cases.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    if (count > 1) {
        check_clipped(file, "chunked");
        check_clipped(file, "external");
        check_records(file, "unwritten", false);
        check_records(file, "records", true);
        check_shrunk();
    } else {
        shrink_without_filter();
        write_beside_fill(file);
        read_at_address(file);
        flush_in_callback(file, "chunked", false);
        flush_in_callback(file, "external", true);
    }
    MUST(H5Fclose(file));
    return EXIT_SUCCESS;
}
