/* The properties of virtual, external and appended datasets, and the facts of an open file. */
#include "../../twin/observe.h"

static void sources(void)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    char name[8] = "-------";
    off_t offset;
    hsize_t size;
    unsigned options;
    size_t count;
    OBSERVE(H5Pset_chunk_opts(list, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS));
    OBSERVE(H5Pget_virtual_count(list, &count));
    OBSERVE(H5Pset_external(list, "", 0, 1));
    OBSERVE(H5Pset_external(list, "first", -1, 1));
    OBSERVE(H5Pset_external(list, "first", 3, H5F_UNLIMITED));
    OBSERVE(H5Pset_external(list, "second", 0, 1));
    OBSERVE(H5Pget_external(list, 0, 3, name, &offset, &size));
    printf("%s %lld %llu\n", name, (long long)offset, (unsigned long long)size);
    OBSERVE(H5Pget_external(list, 1, 3, name, &offset, &size));
    MUST(H5Pset_chunk(list, 1, (hsize_t[]){4}));
    OBSERVE(H5Pset_chunk_opts(list, 64));
    OBSERVE(H5Pset_chunk_opts(list, H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS));
    OBSERVE(H5Pget_chunk_opts(list, &options));
    OBSERVE(options);
    hid_t four = MUST(H5Screate_simple(1, (hsize_t[]){4}, NULL));
    hid_t five = MUST(H5Screate_simple(1, (hsize_t[]){5}, NULL));
    OBSERVE(H5Pset_virtual(list, four, "f", "d", five));
    OBSERVE(H5Pset_virtual(list, four, "file", "d", four));
    OBSERVE(H5Pget_layout(list));
    MUST(H5Pset_layout(list, H5D_CONTIGUOUS) | H5Pset_virtual(list, four, "file", "d", four));
    H5D_alloc_time_t time;
    MUST(H5Pget_alloc_time(list, &time));
    OBSERVE(time);
    OBSERVE(H5Pget_virtual_filename(list, 0, name, sizeof name));
    puts(name);
    hid_t copy = MUST(H5Pcopy(list));
    OBSERVE(H5Pequal(copy, list));
    MUST(H5Pset_virtual(copy, five, "file", "d", five));
    OBSERVE(H5Pequal(copy, list));
    MUST(H5Pget_virtual_count(list, &count));
    OBSERVE(count);
    MUST(H5Sclose(four) | H5Sclose(five) | H5Pclose(copy) | H5Pclose(list));
}

static void filters(void)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    OBSERVE(H5Pset_szip(list, H5_SZIP_NN_OPTION_MASK, 7));
    OBSERVE(H5Pset_scaleoffset(list, H5Z_SO_INT, -1));
    MUST(H5Pset_szip(list, H5_SZIP_NN_OPTION_MASK | H5_SZIP_CHIP_OPTION_MASK, 8));
    MUST(H5Pset_nbit(list) | H5Pset_scaleoffset(list, H5Z_SO_FLOAT_DSCALE, 3));
    for (unsigned i = 0; i < 3; i++) {
        unsigned flags, values[2] = {0};
        size_t count = 2;
        OBSERVE(H5Pget_filter2(list, i, &flags, &count, values, 0, NULL, NULL));
        printf("%u %zu %u %u\n", flags, count, values[0], values[1]);
    }
    MUST(H5Pclose(list));
}

static void access_and_transfer(void)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_ACCESS)), file = MUST(H5Pcreate(H5P_FILE_ACCESS));
    hsize_t boundary[3];
    char text[8];
    OBSERVE(H5Pset_append_flush(list, 2, (hsize_t[]){4, 5}, NULL, text));
    OBSERVE(H5Pset_append_flush(list, 2, (hsize_t[]){4, 5}, NULL, NULL));
    MUST(H5Pget_append_flush(list, 3, boundary, NULL, NULL));
    OBSERVE(boundary[0] * 100 + boundary[1] * 10 + boundary[2]);
    OBSERVE(H5Pset_elink_acc_flags(list, H5F_ACC_TRUNC));
    OBSERVE(H5Pget_elink_fapl(list));
    MUST(H5Pset_fapl_core(file, 77, false) | H5Pset_elink_fapl(list, file));
    hid_t copy = MUST(H5Pcopy(list));
    MUST(H5Pclose(list));
    hid_t kept = MUST(H5Pget_elink_fapl(copy));
    OBSERVE(H5Pequal(kept, file));
    MUST(H5Pclose(kept) | H5Pclose(copy) | H5Pclose(file));

    list = MUST(H5Pcreate(H5P_DATASET_XFER));
    OBSERVE(H5Pget_data_transform(list, text, sizeof text));
    OBSERVE(H5Pset_data_transform(list, "2*(x"));
    OBSERVE(H5Pset_data_transform(list, "2*(x+1)/3"));
    OBSERVE(H5Pget_data_transform(list, text, sizeof text));
    puts(text);
    MUST(H5Pclose(list));
}

static void open_file(void)
{
    hid_t creation = MUST(H5Pcreate(H5P_FILE_CREATE)), access = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_LATEST));
    MUST(H5Pset_page_buffer_size(access, 9000, 0, 0));
    OBSERVE(H5Fcreate("facts.h5", H5F_ACC_TRUNC, creation, access));
    MUST(H5Pset_file_space_strategy(creation, H5F_FSPACE_STRATEGY_PAGE, false, 1));
    hid_t file = MUST(H5Fcreate("facts.h5", H5F_ACC_TRUNC, creation, access));
    H5F_info2_t info;
    hsize_t before, after;
    bool flag;
    OBSERVE(H5Fstart_swmr_write(file));
    OBSERVE(H5Fget_mpi_atomicity(file, &flag));
    OBSERVE(H5Freset_page_buffering_stats(file));
    MUST(H5Fset_dset_no_attrs_hint(file, true) | H5Fclear_elink_file_cache(file));
    hid_t again = MUST(H5Freopen(file));
    MUST(H5Fget_dset_no_attrs_hint(again, &flag) | H5Fget_info2(again, &info));
    printf("%d %u %d %d\n", flag, info.super.version, (int)info.super.super_size,
           info.super.super_ext_size > 0);
    MUST(H5Fget_filesize(file, &before));
    MUST(H5Fincrement_filesize(file, 8192));
    MUST(H5Fget_filesize(file, &after));
    OBSERVE(after - before);
    MUST(H5Pset_file_locking(access, false, false));
    OBSERVE(H5Fopen("facts.h5", H5F_ACC_RDONLY, access));
    MUST(H5Fclose(again) | H5Fclose(file) | H5Pclose(creation) | H5Pclose(access));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    sources();
    filters();
    access_and_transfer();
    open_file();
    return 0;
}
