/* Defaults, limits and round trips of the library's own properties. */
#include <string.h>

#include "observe.h"

static const long long edges[] = {0, 1, 2, 3, 5, 6, 8, 9, 127, 128, 512, 513, 32767, 65535, 65536};
#define EACH_EDGE(v) for (const long long *v = edges; v < edges + sizeof edges / sizeof *edges; v++)

/* Shows the default, then tries each edge value below `limit` on a copy of a new list. */
#define ONE_VALUE(class, T, name, limit)                                              \
    do {                                                                              \
        hid_t list = MUST(H5Pcreate(class));                                          \
        T value;                                                                      \
        MUST(H5Pget_##name(list, &value));                                            \
        printf(#name ": %lld;", (long long)value);                                    \
        EACH_EDGE(edge)                                                               \
        {                                                                             \
            if (*edge >= (limit))                                                     \
                break;                                                                \
            hid_t changed = MUST(H5Pcopy(list));                                      \
            herr_t result = H5Pset_##name(changed, (T)*edge);                         \
            hid_t copy = MUST(H5Pcopy(changed));                                      \
            MUST(H5Pget_##name(copy, &value));                                        \
            printf(" %d/%lld/%d", result, (long long)value, H5Pequal(copy, changed)); \
            MUST(H5Pclose(changed) | H5Pclose(copy));                                 \
        }                                                                             \
        printf("; %d\n", H5Pset_##name(H5P_LST_FILE_MOUNT_ID_g, value));              \
        MUST(H5Pclose(list));                                                         \
    } while (0)

enum { ANY = 1 << 20 };

static void single_values(void)
{
    ONE_VALUE(H5P_FILE_ACCESS, size_t, sieve_buf_size, ANY);
    ONE_VALUE(H5P_FILE_ACCESS, hsize_t, meta_block_size, ANY);
    ONE_VALUE(H5P_FILE_ACCESS, hsize_t, small_data_block_size, ANY);
    ONE_VALUE(H5P_FILE_ACCESS, unsigned, gc_references, ANY);
    ONE_VALUE(H5P_FILE_ACCESS, unsigned, elink_file_cache_size, ANY);
    ONE_VALUE(H5P_FILE_ACCESS, unsigned, metadata_read_attempts, ANY);
    ONE_VALUE(H5P_FILE_ACCESS, H5F_close_degree_t, fclose_degree, 4);
    ONE_VALUE(H5P_FILE_CREATE, hsize_t, userblock, ANY);
    ONE_VALUE(H5P_FILE_CREATE, unsigned, istore_k, ANY);
    ONE_VALUE(H5P_FILE_CREATE, unsigned, link_creation_order, ANY);
    ONE_VALUE(H5P_GROUP_CREATE, size_t, local_heap_size_hint, ANY);
    ONE_VALUE(H5P_DATATYPE_CREATE, unsigned, attr_creation_order, ANY);
    ONE_VALUE(H5P_DATASET_CREATE, hbool_t, obj_track_times, 2);
    ONE_VALUE(H5P_DATASET_CREATE, H5D_alloc_time_t, alloc_time, ANY);
    ONE_VALUE(H5P_DATASET_CREATE, H5D_fill_time_t, fill_time, ANY);
    ONE_VALUE(H5P_DATASET_XFER, size_t, hyper_vector_size, ANY);
    ONE_VALUE(H5P_ATTRIBUTE_CREATE, H5T_cset_t, char_encoding, ANY);
    ONE_VALUE(H5P_LINK_CREATE, unsigned, create_intermediate_group, ANY);
    ONE_VALUE(H5P_DATASET_ACCESS, size_t, nlinks, ANY);
    ONE_VALUE(H5P_OBJECT_COPY, unsigned, copy_object, ANY);
}

static void two_values(hid_t class, herr_t (*set)(hid_t, unsigned, unsigned),
                       herr_t (*get)(hid_t, unsigned *, unsigned *), long long second_limit)
{
    EACH_EDGE(first)
    {
        hid_t list = MUST(H5Pcreate(class));
        EACH_EDGE(second)
        {
            unsigned a, b;
            herr_t result =
                *second < second_limit ? set(list, (unsigned)*first, (unsigned)*second) : 0;
            MUST(get(list, &a, &b));
            printf(" %d/%u/%u", result, a, b);
        }
        printf("\n");
        MUST(H5Pclose(list));
    }
}

static void file_access(void)
{
    hid_t list = MUST(H5Pcreate(H5P_FILE_ACCESS));
    hsize_t threshold, alignment;
    OBSERVE(H5Pset_alignment(list, 5, 0));
    MUST(H5Pget_alignment(list, &threshold, &alignment));
    OBSERVE(threshold * 100 + alignment);
    MUST(H5Pset_alignment(list, 5, 7) | H5Pget_alignment(list, &threshold, &alignment));
    OBSERVE(threshold * 100 + alignment);

    size_t slots, bytes;
    double preemption;
    OBSERVE(H5Pset_cache(list, 0, 1, 2, 1.5));
    MUST(H5Pset_cache(list, 9, 11, 22, 0.5) |
         H5Pget_cache(list, NULL, &slots, &bytes, &preemption));
    printf("cache %zu %zu %g\n", slots, bytes, preemption);

    H5F_libver_t low, high;
    OBSERVE(H5Pset_libver_bounds(list, H5F_LIBVER_EARLIEST, H5F_LIBVER_EARLIEST));
    OBSERVE(H5Pset_libver_bounds(list, H5F_LIBVER_V110, H5F_LIBVER_V18));
    OBSERVE(H5Pset_libver_bounds(list, H5F_LIBVER_V18, H5F_LIBVER_V110));
    MUST(H5Pget_libver_bounds(list, &low, &high));
    OBSERVE(low * 10 + high);

    hbool_t backed;
    OBSERVE(H5Pget_driver(list) == H5FD_SEC2);
    OBSERVE(H5Pget_fapl_core(list, &bytes, &backed));
    MUST(H5Pset_fapl_core(list, 4096, 1) | H5Pget_fapl_core(list, &bytes, &backed));
    OBSERVE(bytes + backed);
    OBSERVE(H5Pget_driver(list) == H5FD_CORE);
    MUST(H5Pset_fapl_sec2(list));
    OBSERVE(H5Pget_driver(list) == H5FD_SEC2);

    H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    MUST(H5Pget_mdc_config(list, &config));
    config.max_size *= 2;
    MUST(H5Pset_mdc_config(list, &config));
    config.min_size = config.max_size + 1;
    OBSERVE(H5Pset_mdc_config(list, &config));
    hid_t copy = MUST(H5Pcopy(list));
    MUST(H5Pclose(list) | H5Pget_mdc_config(copy, &config) | H5Pclose(copy));
    printf("metadata cache %zu %zu %g\n", config.min_size, config.max_size, config.decrement);
}

static void file_creation(void)
{
    hid_t list = MUST(H5Pcreate(H5P_FILE_CREATE));
    size_t offset, length;
    OBSERVE(H5Pset_sizes(list, 3, 4));
    MUST(H5Pset_sizes(list, 4, 0) | H5Pget_sizes(list, &offset, &length));
    OBSERVE(offset * 10 + length);
    H5F_fspace_strategy_t strategy;
    hbool_t persist;
    hsize_t threshold;
    MUST(H5Pset_file_space_strategy(list, H5F_FSPACE_STRATEGY_NONE, 1, 9));
    MUST(H5Pget_file_space_strategy(list, &strategy, &persist, &threshold));
    printf("space %d %d %d\n", strategy, persist, (int)threshold);
    MUST(H5Pclose(list));
}

static void layouts(void)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    hsize_t dims[H5S_MAX_RANK + 1] = {3, 4}, found[2] = {7, 7};
    OBSERVE(H5Pget_chunk(list, 2, found));
    OBSERVE(H5Pset_chunk(list, 0, dims));
    OBSERVE(H5Pset_chunk(list, 3, dims));
    OBSERVE(H5Pset_chunk(list, H5S_MAX_RANK + 1, dims));
    OBSERVE(H5Pset_chunk(list, 2, NULL));
    OBSERVE(H5Pget_layout(list));
    OBSERVE(H5Pset_chunk(list, 2, dims));
    OBSERVE(H5Pget_chunk(list, 1, found));
    OBSERVE(found[0] * 10 + found[1]);
    OBSERVE(H5Pequal(list, H5P_DATASET_CREATE_DEFAULT));
    for (H5D_layout_t layout = H5D_COMPACT; layout <= H5D_CHUNKED; layout++) {
        H5D_alloc_time_t time;
        MUST(H5Pset_layout(list, layout) | H5Pget_alloc_time(list, &time));
        printf("layout %d %d %d\n", H5Pget_layout(list), time, H5Pget_chunk(list, 0, NULL));
    }
    OBSERVE(H5Pget_external_count(list));
    MUST(H5Pclose(list));
}

static void show_fill(hid_t list)
{
    H5D_fill_value_t state;
    double value = -1;
    MUST(H5Pfill_value_defined(list, &state));
    herr_t result = H5Pget_fill_value(list, H5T_NATIVE_DOUBLE, &value);
    printf("fill %d %d %g\n", state, result, value);
}

static void fill_values(void)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    show_fill(list);
    MUST(H5Pset_fill_value(list, H5T_NATIVE_SHORT, &(short){-12}));
    hid_t copy = MUST(H5Pcopy(list));
    OBSERVE(H5Pequal(list, copy));
    MUST(H5Pset_fill_value(list, H5T_NATIVE_SHORT, &(short){13}));
    OBSERVE(H5Pequal(list, copy));
    MUST(H5Pset_fill_value(list, H5T_NATIVE_INT, NULL));
    show_fill(list);
    show_fill(copy);

    hid_t string = MUST(H5Tcopy(H5T_C_S1));
    char text[] = "missing", *pointer = text;
    MUST(H5Tset_size(string, H5T_VARIABLE) | H5Pset_fill_value(list, string, &pointer));
    text[0] = 'X';
    show_fill(list);
    MUST(H5Pget_fill_value(list, string, &pointer));
    printf("%s\n", pointer);
    MUST(H5free_memory(pointer) | H5Tclose(string) | H5Pclose(list) | H5Pclose(copy));
}

static void show_filters(hid_t list)
{
    for (int i = 0; i < MUST(H5Pget_nfilters(list)); i++) {
        unsigned flags, values[3] = {0};
        size_t count = 2;
        char name[8] = "?";
        H5Z_filter_t id =
            H5Pget_filter2(list, (unsigned)i, &flags, &count, values, sizeof name, name, NULL);
        printf("filter %d %u %zu %u %u %u \"%s\"\n", id, flags, count, values[0], values[1],
               values[2], name);
    }
}

static void filters(void)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_CREATE));
    unsigned values[300] = {5, 6, 7}, flags, config;
    OBSERVE(H5Pset_deflate(list, 10));
    MUST(H5Pset_shuffle(list) | H5Pset_deflate(list, 4) | H5Pset_fletcher32(list));
    OBSERVE(H5Pall_filters_avail(list));
    OBSERVE(H5Pset_filter(list, -1, 0, 0, NULL));
    OBSERVE(H5Pset_filter(list, H5Z_FILTER_MAX + 1, 0, 0, NULL));
    OBSERVE(H5Pset_filter(list, 300, 0x100, 0, NULL));
    OBSERVE(H5Pset_filter(list, 300, 0, 1, NULL));
    OBSERVE(H5Pset_filter(list, 300, H5Z_FLAG_OPTIONAL, 3, values));
    OBSERVE(H5Pall_filters_avail(list));
    hid_t copy = MUST(H5Pcopy(list));
    OBSERVE(H5Pequal(list, copy));
    OBSERVE(H5Pmodify_filter(list, H5Z_FILTER_DEFLATE, 0, 2, values));
    OBSERVE(H5Pequal(list, copy));
    OBSERVE(H5Premove_filter(list, H5Z_FILTER_SHUFFLE));
    OBSERVE(H5Premove_filter(list, H5Z_FILTER_SHUFFLE));
    show_filters(list);
    show_filters(copy);

    size_t count = 1;
    OBSERVE(
        H5Pget_filter_by_id2(copy, H5Z_FILTER_DEFLATE, &flags, &count, values, 0, NULL, &config));
    printf("deflate %u %zu %u %u\n", flags, count, values[0], config);
    OBSERVE(H5Pget_filter_by_id2(copy, 301, NULL, NULL, NULL, 0, NULL, NULL));
    OBSERVE(H5Pget_filter2(copy, 4, NULL, NULL, NULL, 0, NULL, NULL));
    OBSERVE(H5Pget_filter2(copy, 0, NULL, &count, NULL, 0, NULL, NULL));
    OBSERVE(H5Pget_filter2(copy, 0, NULL, &(size_t){257}, values, 0, NULL, NULL));
    OBSERVE(H5Premove_filter(list, H5Z_FILTER_ALL));
    OBSERVE(H5Premove_filter(list, H5Z_FILTER_DEFLATE));
    for (int i = 0; i < H5Z_MAX_NFILTERS; i++)
        MUST(H5Pset_shuffle(list));
    OBSERVE(H5Pset_shuffle(list));
    MUST(H5Pclose(list) | H5Pclose(copy));
}

static void transfers_and_links(void)
{
    hid_t list = MUST(H5Pcreate(H5P_DATASET_XFER));
    OBSERVE(H5Pget_buffer(list, NULL, NULL));
    OBSERVE(H5Pset_buffer(list, 0, NULL, NULL));
    OBSERVE(H5Pget_edc_check(list));
    OBSERVE(H5Pset_edc_check(list, H5Z_NO_EDC));
    MUST(H5Pset_buffer(list, 99, NULL, NULL) | H5Pset_edc_check(list, H5Z_DISABLE_EDC) |
         H5Pset_preserve(list, 1));
    printf("transfer %zu %d %d\n", H5Pget_buffer(list, NULL, NULL), H5Pget_edc_check(list),
           H5Pget_preserve(list));
    OBSERVE(H5Pset_btree_ratios(list, 0, 2, 0));
    MUST(H5Pclose(list));

    list = MUST(H5Pcreate(H5P_GROUP_ACCESS));
    char prefix[4] = "old";
    OBSERVE(H5Pget_elink_prefix(list, prefix, sizeof prefix));
    MUST(H5Pset_elink_prefix(list, "/some/where"));
    hid_t copy = MUST(H5Pcopy(list));
    MUST(H5Pclose(list));
    OBSERVE(H5Pget_elink_prefix(copy, prefix, sizeof prefix));
    OBSERVE(strcmp(prefix, "/so") == 0);
    MUST(H5Pclose(copy));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    single_values();
    two_values(H5P_DATASET_CREATE, H5Pset_attr_phase_change, H5Pget_attr_phase_change, ANY);
    two_values(H5P_GROUP_CREATE, H5Pset_link_phase_change, H5Pget_link_phase_change, ANY);
    two_values(H5P_GROUP_CREATE, H5Pset_est_link_info, H5Pget_est_link_info, ANY);
    two_values(H5P_FILE_CREATE, H5Pset_sym_k, H5Pget_sym_k, 32768);
    file_access();
    file_creation();
    layouts();
    fill_values();
    filters();
    transfers_and_links();
    return 0;
}
