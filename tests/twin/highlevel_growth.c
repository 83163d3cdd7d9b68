/* H5PT, H5DO and H5LD: datasets that grow. */
#include <string.h>

#include "dump.h"

static void print_numbers(const int numbers[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        printf("%d%s", numbers[i], i + 1 < count ? " " : "\n");
}

static void read_packets(hid_t table)
{
    int back[8];
    hsize_t place;
    MUST(H5PTget_num_packets(table, &place));
    OBSERVE(place);
    MUST(H5PTget_next(table, 2, back));
    MUST(H5PTget_next(table, 3, back + 2));
    MUST(H5PTread_packets(table, 1, 2, back + 5));
    MUST(H5PTget_index(table, &place));
    print_numbers(back, 7);
    OBSERVE(place);
    OBSERVE(H5PTget_next(table, 3, back));
    OBSERVE(H5PTread_packets(table, 6, 2, back));
    OBSERVE(H5PTset_index(table, 8));
    OBSERVE(H5PTset_index(table, 7));
    OBSERVE(H5PTset_index(table, 6));
    MUST(H5PTget_next(table, 1, back));
    MUST(H5PTcreate_index(table));
    MUST(H5PTget_next(table, 1, back + 1));
    print_numbers(back, 2);
    OBSERVE(H5Tget_order(H5PTget_type(table)));
    OBSERVE(H5PTis_varlen(table));
    OBSERVE(H5PTis_valid(table));
    MUST(H5PTclose(table));
    OBSERVE(H5PTis_valid(table));
    OBSERVE(H5PTclose(table));
}

static void packets(hid_t file)
{
    hid_t table = MUST(H5PTcreate_fl(file, "packets", H5T_STD_I32BE, 3, 5));
    OBSERVE(H5PTset_index(table, 0));
    OBSERVE(H5PTappend(table, 4, (int[]){1, 2, 3, 4}));
    OBSERVE(H5PTappend(table, 3, (int[]){5, 6, 7}));
    OBSERVE(H5PTappend(table, 0, NULL));
    hid_t dcpl = MUST(H5Dget_create_plist(H5PTget_dataset(table)));
    OBSERVE(H5Pget_nfilters(dcpl));
    read_packets(table);
    dump_dataset(file, "packets", 1);
    read_packets(MUST(H5PTopen(file, "packets")));
    OBSERVE(H5PTopen(file, "absent"));
    OBSERVE(H5PTis_valid(file));
    OBSERVE(H5PTcreate(file, "unchunked", H5T_NATIVE_INT, 0, H5P_DEFAULT));

    hid_t sequence = MUST(H5Tvlen_create(H5T_NATIVE_INT));
    table = MUST(H5PTcreate(file, "ragged", sequence, 0, dcpl));
    hvl_t ragged[] = {{1, (int[]){8}}, {3, (int[]){9, 10, 11}}};
    MUST(H5PTappend(table, 2, ragged));
    MUST(H5PTget_next(table, 2, ragged));
    print_numbers(ragged[1].p, ragged[1].len);
    OBSERVE(H5PTis_varlen(table));
    MUST(H5PTfree_vlen_buff(table, 2, ragged));
    MUST(H5PTclose(table) | H5Tclose(sequence) | H5Pclose(dcpl));
}

static hid_t make_growing(hid_t file, const char *name, hid_t type, hid_t dapl)
{
    hid_t space = MUST(H5Screate_simple(2, (hsize_t[]){0, 2}, (hsize_t[]){H5S_UNLIMITED, 4}));
    hid_t dcpl = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(dcpl, 2, (hsize_t[]){2, 2}));
    hid_t dataset = MUST(H5Dcreate2(file, name, type, space, H5P_DEFAULT, dcpl, dapl));
    MUST(H5Sclose(space) | H5Pclose(dcpl));
    return dataset;
}

static int counting[64];

static void rows(hid_t file)
{
    hid_t dataset = make_growing(file, "rows", H5T_STD_I32LE, H5P_DEFAULT);
    OBSERVE(H5DOappend(dataset, H5P_DEFAULT, 0, 3, H5T_NATIVE_INT, counting));
    OBSERVE(H5DOappend(dataset, H5P_DEFAULT, 1, 1, H5T_NATIVE_INT, counting + 10));
    OBSERVE(H5DOappend(dataset, H5P_DEFAULT, 1, 2, H5T_NATIVE_INT, counting));
    OBSERVE(H5DOappend(dataset, H5P_DEFAULT, 2, 1, H5T_NATIVE_INT, counting));
    OBSERVE(H5DOwrite_chunk(dataset, H5P_DEFAULT, 0, (hsize_t[]){0, 0}, 16, counting + 20));
    hsize_t dims[2];
    int back[16];
    MUST(H5LDget_dset_dims(dataset, dims));
    printf("%d by %d\n", (int)dims[0], (int)dims[1]);
    MUST(H5LDget_dset_elmts(dataset, (hsize_t[]){0, 0}, dims, NULL, back));
    print_numbers(back, 9);
    MUST(H5LDget_dset_elmts(dataset, (hsize_t[]){2, 1}, dims, NULL, back));
    print_numbers(back, 7);
    MUST(H5LDget_dset_elmts(dataset, (hsize_t[]){1, 3}, (hsize_t[]){3, 2}, NULL, back));
    print_numbers(back, 4);
    OBSERVE(H5LDget_dset_elmts(dataset, dims, dims, NULL, back));
    OBSERVE(H5LDget_dset_type_size(dataset, NULL));
    OBSERVE(H5LDget_dset_type_size(dataset, "a"));
    MUST(H5Dclose(dataset));
}

static void fields(hid_t file)
{
    hid_t type = MUST(
        H5LTtext_to_dtype("H5T_COMPOUND { H5T_NATIVE_INT \"a\"; H5T_NATIVE_INT \"odd,name.\";"
                          "  H5T_COMPOUND { H5T_NATIVE_INT \"x\"; H5T_NATIVE_INT \"y\"; } \"b\"; }",
                          H5LT_DDL));
    hid_t dataset = make_growing(file, "records", type, H5P_DEFAULT);
    MUST(H5DOappend(dataset, H5P_DEFAULT, 0, 2, type, counting));
    const char *lists[] = {"a", "b.y,a", "b,b.x", "odd\\,name\\.", "c", "a.x", "a,", ".", "b..x"};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        int back[16];
        size_t size = H5LDget_dset_type_size(dataset, lists[i]);
        printf("%s: %zu bytes\n", lists[i], size);
        OBSERVE(H5LDget_dset_elmts(dataset, (hsize_t[]){1, 2}, (hsize_t[]){2, 2}, lists[i], back));
        print_numbers(back, 2 * size / sizeof *back);
    }
    MUST(H5Dclose(dataset) | H5Tclose(type));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    for (int i = 0; i < 64; i++)
        counting[i] = i;
    hid_t file = MUST(H5Fcreate("growth.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    rows(file);
    fields(file);
    packets(file);
    OBSERVE(H5Fget_obj_count(file, H5F_OBJ_DATASET));
    return MUST(H5Fclose(file)) != 0;
}
