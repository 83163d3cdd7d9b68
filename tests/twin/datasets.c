/* H5D: creating, resizing and asking about datasets of each layout, and the lists that they are
 * opened with. */
#include <sys/stat.h>

#include "objects.h"

static void describe(hid_t file, const char *name)
{
    hid_t dataset = MUST(H5Dopen2(file, name, H5P_DEFAULT)),
          list = MUST(H5Dget_create_plist(dataset));
    H5D_space_status_t allocated;
    H5D_alloc_time_t alloc_time;
    H5D_fill_time_t fill_time;
    H5D_fill_value_t fill_state;
    int fill = -1;
    MUST(H5Dget_space_status(dataset, &allocated));
    MUST(H5Pget_alloc_time(list, &alloc_time));
    MUST(H5Pget_fill_time(list, &fill_time));
    MUST(H5Pfill_value_defined(list, &fill_state));
    if (fill_state != H5D_FILL_VALUE_UNDEFINED)
        MUST(H5Pget_fill_value(list, H5T_NATIVE_INT, &fill));
    printf("%s: status %d size %d offset %d times %d %d fill %d %d external %d\n", name, allocated,
           (int)H5Dget_storage_size(dataset), H5Dget_offset(dataset) != HADDR_UNDEF, alloc_time,
           fill_time, fill_state, fill, H5Pget_external_count(list));
    MUST(H5Pclose(list) | H5Dclose(dataset));
}

static void write_corner(hid_t file, const char *name)
{
    hid_t dataset = MUST(H5Dopen2(file, name, H5P_DEFAULT)), space = MUST(H5Dget_space(dataset));
    hid_t memory = MUST(H5Screate_simple(1, DIMS(2), NULL));
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0, 1), NULL, DIMS(2, 1), NULL));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, memory, space, H5P_DEFAULT, (int[]){11, 12}));
    MUST(H5Sclose(memory) | H5Sclose(space) | H5Dclose(dataset));
}

static void allocate(int step, H5D_layout_t layout, H5D_alloc_time_t alloc_time, bool filled)
{
    hid_t file = create_file("layouts.h5", filled),
          space = MUST(H5Screate_simple(2, DIMS(4, 6), NULL));
    hid_t list =
        layout == H5D_CHUNKED ? chunked(2, DIMS(2, 2)) : MUST(H5Pcreate(H5P_DATASET_CREATE));
    if (layout == H5D_COMPACT)
        MUST(H5Pset_layout(list, layout));
    MUST(H5Pset_alloc_time(list, alloc_time));
    if (filled)
        MUST(H5Pset_fill_value(list, H5T_NATIVE_DOUBLE, &(double){-3}));
    printf("-- layout %d allocation %d fill %d\n", layout, alloc_time, filled);
    hid_t dataset = H5Dcreate2(file, "d", H5T_STD_I16BE, space, H5P_DEFAULT, list, H5P_DEFAULT);
    if (dataset >= 0) {
        MUST(H5Dclose(dataset));
        file = settle(file, step);
        describe(file, "d");
        write_corner(file, "d");
        file = settle(file, step ? step : 1);
        describe(file, "d");
        print_tree("written", file);
    }
    MUST(H5Fclose(file) | H5Pclose(list) | H5Sclose(space));
}

static void refuse_bad_definitions(hid_t file)
{
    hid_t fixed = MUST(H5Screate_simple(2, DIMS(3, 5), NULL)), unset = MUST(H5Screate(H5S_SIMPLE));
    hid_t growing = MUST(H5Screate_simple(2, DIMS(3, 5), DIMS(H5S_UNLIMITED, 5)));
    hid_t scalar = MUST(H5Screate(H5S_SCALAR)),
          large = MUST(H5Screate_simple(1, DIMS(20000), NULL));
    hid_t lists[] = {chunked(1, DIMS(2)),
                     chunked(2, DIMS(2, 6)),
                     MUST(H5Pcreate(H5P_DATASET_CREATE)),
                     MUST(H5Pcreate(H5P_DATASET_CREATE)),
                     H5P_DEFAULT,
                     H5P_GROUP_CREATE_DEFAULT};
    MUST(H5Pset_layout(lists[2], H5D_COMPACT));
    MUST(H5Pset_deflate(lists[3], 1));
    const hid_t spaces[] = {fixed, unset, growing, scalar, large, H5S_ALL};
    for (int l = 0; l < 6; l++) {
        for (int s = 0; s < 6; s++) {
            printf("list %d space %d ", l, s);
            OPENS(H5Dcreate_anon(file, H5T_NATIVE_INT, spaces[s], lists[l], H5P_DEFAULT));
        }
        MUST(l < 4 ? H5Pclose(lists[l]) : 0);
    }
    OPENS(H5Dcreate2(file, "x", fixed, fixed, H5P_DEFAULT, DEFAULTS));
    OPENS(H5Dcreate2(file, "x", H5T_NATIVE_INT, fixed, DEFAULTS, H5P_FILE_ACCESS_DEFAULT));
    OPENS(H5Dcreate2(file, "", H5T_NATIVE_INT, fixed, H5P_DEFAULT, DEFAULTS));
    for (int s = 0; s < 5; s++)
        MUST(H5Sclose(spaces[s]));
}

static void refuse_bad_transfers(hid_t dataset)
{
    int values[64] = {0};
    hid_t space = MUST(H5Dget_space(dataset)), few = MUST(H5Screate_simple(1, DIMS(2), NULL));
    OBSERVE(H5Dread(dataset, H5T_NATIVE_INT, few, H5S_ALL, H5P_DEFAULT, values));
    OBSERVE(H5Dread(dataset, H5T_C_S1, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OBSERVE(H5Dread(dataset, space, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    OBSERVE(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, NULL));
    OBSERVE(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_FILE_ACCESS_DEFAULT, values));
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(2, 4), NULL, DIMS(1, 2), NULL));
    OBSERVE(H5Dwrite(dataset, H5T_NATIVE_INT, few, space, H5P_DEFAULT, values));
    MUST(H5Sselect_none(space));
    OBSERVE(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, space, H5P_DEFAULT, NULL));
    OBSERVE(H5Dset_extent(dataset, DIMS(3, 7)));
    OBSERVE(H5Dset_extent(dataset, NULL));
    MUST(H5Sclose(space) | H5Sclose(few));
}

static void resize(int step)
{
    hid_t file = create_file("resize.h5", step == 1), list = chunked(2, DIMS(2, 2));
    MUST(H5Pset_fill_value(list, H5T_NATIVE_INT, &(int){-1}));
    MUST(H5Pset_shuffle(list));
    make_counting(file, "d", H5T_NATIVE_INT, 2, DIMS(3, 5), DIMS(H5S_UNLIMITED, 6), list, 0);
    make_row(file, "row", 3, 0);
    refuse_bad_definitions(file);
    const hsize_t sizes[][2] = {{3, 3}, {4, 6}, {1, 6}, {0, 2}, {2, 2}};
    for (int i = 0; i < 5; i++) {
        file = settle(file, step);
        hid_t dataset = MUST(H5Dopen2(file, "d", H5P_DEFAULT));
        if (i == 0)
            refuse_bad_transfers(dataset);
        OBSERVE(H5Dset_extent(dataset, sizes[i]));
        print_dataset(&(struct tree){0}, dataset);
        MUST(H5Dclose(dataset));
    }
    hid_t row = MUST(H5Dopen2(file, "row", H5P_DEFAULT));
    OBSERVE(H5Dset_extent(row, DIMS(2)));
    MUST(H5Dclose(row) | H5Fclose(file));
    print_by_stock("resize.h5");
}

static void keep_data_outside(int step)
{
    hid_t file = create_file("external.h5", false), access = MUST(H5Pcreate(H5P_DATASET_ACCESS));
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE)),
          space = MUST(H5Screate_simple(1, DIMS(4), NULL));
    int values[4] = {0};
    MUST(H5Pset_external(list, "first.bin", 8, 6));
    MUST(H5Pset_external(list, "second.bin", 0, 10));
    MUST(H5Pset_efile_prefix(access, "${ORIGIN}/raw"));
    hid_t dataset = MUST(H5Dcreate2(file, "d", H5T_NATIVE_INT, space, H5P_DEFAULT, list, access));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, (int[]){1, 2, 3, 4}));
    MUST(H5Dclose(dataset));
    file = settle(file, step);
    describe(file, "d");
    for (int i = 0; i < 2; i++) {
        dataset = MUST(H5Dopen2(file, "d", i ? access : H5P_DEFAULT));
        OBSERVE(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
        MUST(H5Dclose(dataset));
    }
    print_ints("outside", values, 4);
    MUST(H5Fclose(file) | H5Pclose(access) | H5Pclose(list) | H5Sclose(space));
}

static herr_t on_flush(hid_t object, void *verdict)
{
    print_name("flushed", object);
    return *(int *)verdict;
}

static void print_access(hid_t dataset)
{
    size_t slots, bytes;
    double preemption;
    hsize_t boundary[2] = {0};
    hid_t list = MUST(H5Dget_access_plist(dataset));
    MUST(H5Pget_chunk_cache(list, &slots, &bytes, &preemption));
    MUST(H5Pget_append_flush(list, 2, boundary, NULL, NULL));
    printf("cache %zu %zu %g, boundary %d\n", slots, bytes, preemption, (int)boundary[0]);
    MUST(H5Pclose(list));
}

static void heed_lists(void)
{
    int verdict = 0, values[6];
    hid_t list = MUST(H5Pcreate(H5P_FILE_ACCESS)), access = MUST(H5Pcreate(H5P_DATASET_ACCESS));
    hid_t transfer = MUST(H5Pcreate(H5P_DATASET_XFER));
    MUST(H5Pset_cache(list, 0, 101, 2000, 0.5));
    MUST(H5Pset_object_flush_cb(list, on_flush, &verdict));
    hid_t file = MUST(H5Fcreate("lists.h5", H5F_ACC_TRUNC, H5P_DEFAULT, list));
    make_counting(file, "d", H5T_NATIVE_INT, 2, DIMS(2, 3), DIMS(H5S_UNLIMITED, 3),
                  chunked(2, DIMS(1, 3)), 1);
    MUST(H5Pset_append_flush(access, 2, DIMS(0, 1), NULL, NULL));
    OPENS(H5Dopen2(file, "d", access));
    MUST(H5Pset_append_flush(access, 1, DIMS(1), NULL, NULL));
    OPENS(H5Dopen2(file, "d", access));
    MUST(H5Pset_append_flush(access, 2, DIMS(4, 0), NULL, NULL));
    MUST(H5Pset_chunk_cache(access, H5D_CHUNK_CACHE_NSLOTS_DEFAULT, 5000,
                            H5D_CHUNK_CACHE_W0_DEFAULT));
    hid_t dataset = MUST(H5Dopen2(file, "d", access)),
          root = MUST(H5Gopen2(file, "/", H5P_DEFAULT));
    print_access(dataset);
    MUST(H5Pset_data_transform(transfer, "2*x+1"));
    MUST(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, transfer, values));
    print_ints("transformed", values, 6);
    OBSERVE(H5Dflush(dataset));
    OBSERVE(H5Gflush(root));
    OBSERVE(H5Gflush(dataset));
    verdict = -1;
    OBSERVE(H5Oflush(dataset));
    hbool_t held = true;
    OBSERVE(H5Oenable_mdc_flushes(dataset));
    OBSERVE(H5Odisable_mdc_flushes(dataset));
    OBSERVE(H5Odisable_mdc_flushes(dataset));
    OBSERVE(H5Oare_mdc_flushes_disabled(dataset, &held) >= 0 && held);
    OBSERVE(H5Oare_mdc_flushes_disabled(root, &held) >= 0 && held);
    OBSERVE(H5Oenable_mdc_flushes(dataset));
    OBSERVE(H5Odisable_mdc_flushes(file));
    MUST(H5Dclose(dataset) | H5Gclose(root) | H5Fclose(file));
    MUST(H5Pclose(list) | H5Pclose(access) | H5Pclose(transfer));
}

int main(void)
{
    begin();
    MUST(mkdir("raw", 0700));
    for (int step = 0; step < SETTLINGS; step++) {
        printf("==== step %d\n", step);
        for (H5D_layout_t layout = H5D_COMPACT; layout <= H5D_CHUNKED; layout++)
            for (H5D_alloc_time_t time = H5D_ALLOC_TIME_DEFAULT; time <= H5D_ALLOC_TIME_INCR;
                 time++)
                if (layout != H5D_CHUNKED || time != H5D_ALLOC_TIME_LATE) /* Tutti's is by chunk. */
                    allocate(step, layout, time, (step + time) % 2);
        resize(step);
        keep_data_outside(step);
    }
    heed_lists();
    return 0;
}
