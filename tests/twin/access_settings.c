/* A dataset's access settings hold whichever call creates, opens or reads it. */
#include <sys/stat.h>
#include <unistd.h>

#include "objects.h"

static void make_external(hid_t file, hid_t access)
{
    hid_t space = MUST(H5Screate_simple(1, DIMS(2), NULL));
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_external(list, "values.raw", 0, 2 * sizeof(int)));
    hid_t dataset = MUST(H5Dcreate2(file, "d", H5T_NATIVE_INT, space, H5P_DEFAULT, list, access));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, (int[]){7, 8}));
    MUST(H5Dclose(dataset) | H5Pclose(list) | H5Sclose(space));
}

static void read_and_close(const char *how, hid_t dataset)
{
    int values[2] = {0};
    herr_t read = H5Dread(MUST(dataset), H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    printf("%s: %d, with %d and %d\n", how, read, values[0], values[1]);
    MUST(H5Dclose(dataset));
}

static void open_by_reference(void)
{
    hid_t file = create_file("external.h5", false), access = MUST(H5Pcreate(H5P_DATASET_ACCESS));
    hobj_ref_t reference;
    MUST(H5Pset_efile_prefix(access, "inner"));
    make_external(file, access);
    MUST(H5Rcreate(&reference, file, "d", H5R_OBJECT, H5I_INVALID_HID));
    read_and_close("as a dataset", H5Dopen2(file, "d", access));
    read_and_close("by reference", H5Rdereference2(file, access, H5R_OBJECT, &reference));
    read_and_close("with no list", H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, &reference));
    MUST(H5Pclose(access) | H5Fclose(file));
}

static void reopen_from_another_folder(void)
{
    hid_t file = MUST(H5Fopen("external.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t access = MUST(H5Pcreate(H5P_DATASET_ACCESS));
    MUST(H5Pset_efile_prefix(access, "${ORIGIN}/inner"));
    MUST(chdir("inner"));
    hid_t again = MUST(H5Freopen(file));
    read_and_close("reopened", H5Dopen2(again, "d", access));
    MUST(chdir(".."));
    MUST(H5Pclose(access) | H5Fclose(again) | H5Fclose(file));
}

static void measure_virtual_sequences(void)
{
    hid_t file = create_file("sequences.h5", false), type = MUST(H5Tvlen_create(H5T_NATIVE_INT));
    hid_t space = MUST(H5Screate_simple(1, DIMS(2), NULL));
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hid_t source = MUST(H5Dcreate2(file, "s", type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    const hvl_t values[] = {{2, (int[]){1, 2}}, {3, (int[]){3, 4, 5}}};
    MUST(H5Dwrite(source, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    MUST(H5Pset_virtual(list, space, ".", "s", space));
    hid_t virtual = MUST(H5Dcreate2(file, "v", type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    hsize_t size = 0;
    OBSERVE(H5Dvlen_get_buf_size(virtual, type, space, &size));
    OBSERVE(size);
    MUST(H5Dclose(virtual) | H5Dclose(source) | H5Pclose(list) | H5Sclose(space) | H5Tclose(type));
    MUST(H5Fclose(file));
}

static void create_with_a_bad_boundary(void)
{
    hid_t file = create_file("boundary.h5", true), access = MUST(H5Pcreate(H5P_DATASET_ACCESS));
    hid_t space = MUST(H5Screate_simple(1, DIMS(4), NULL)), list = chunked(1, DIMS(2));
    MUST(H5Pset_append_flush(access, 2, DIMS(1, 1), NULL, NULL));
    OPENS(H5Dcreate2(file, "d", H5T_NATIVE_INT, space, H5P_DEFAULT, list, access));
    OBSERVE(H5Lexists(file, "d", H5P_DEFAULT));
    MUST(H5Pclose(list) | H5Sclose(space) | H5Pclose(access) | H5Fclose(file));
}

int main(void)
{
    begin();
    MUST(mkdir("inner", 0700));
    open_by_reference();
    reopen_from_another_folder();
    measure_virtual_sequences();
    create_with_a_bad_boundary();
    return 0;
}
