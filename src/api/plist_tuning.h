/* Properties that only tune stock's caches, buffers and MPI strategies. They are stored and
 * returned. The only one that Tutti acts on is `cache_bytes`, which can enlarge its chunk cache. */
#pragma once

#include <hdf5.h>

/* Those with one value: part, field, type, default, test of a new value `v`, setter, getter. */
#define TUNING_SCALARS(X)                                                                         \
    X(PART_FAPL, sieve_size, size_t, 65536, true, H5Pset_sieve_buf_size, H5Pget_sieve_buf_size)   \
    X(PART_FAPL, meta_block, hsize_t, 2048, true, H5Pset_meta_block_size, H5Pget_meta_block_size) \
    X(PART_FAPL, small_block, hsize_t, 2048, true, H5Pset_small_data_block_size,                  \
      H5Pget_small_data_block_size)                                                               \
    X(PART_FAPL, collect_references, unsigned, 0, true, H5Pset_gc_references,                     \
      H5Pget_gc_references)                                                                       \
    X(PART_FAPL, linked_files, unsigned, 0, true, H5Pset_elink_file_cache_size,                   \
      H5Pget_elink_file_cache_size)                                                               \
    X(PART_FAPL, evict_on_close, bool, false, true, H5Pset_evict_on_close, H5Pget_evict_on_close) \
    X(PART_FAPL, collective_writes, bool, false, true, H5Pset_coll_metadata_write,                \
      H5Pget_coll_metadata_write)                                                                 \
    X(PART_FAPL | PART_LAPL, collective_reads, bool, false, true, H5Pset_all_coll_metadata_ops,   \
      H5Pget_all_coll_metadata_ops)                                                               \
    X(PART_FAPL, relaxed_checks, uint64_t, 0, (v & ~(uint64_t)H5F_RFIC_ALL) == 0,                 \
      H5Pset_relax_file_integrity_checks, H5Pget_relax_file_integrity_checks)                     \
    X(PART_GCPL, heap_size_hint, size_t, 0, true, H5Pset_local_heap_size_hint,                    \
      H5Pget_local_heap_size_hint)                                                                \
    X(PART_DCPL, no_attributes, bool, false, true, H5Pset_dset_no_attrs_hint,                     \
      H5Pget_dset_no_attrs_hint)                                                                  \
    X(PART_DAPL, spatial_tree, bool, true, true, H5Pset_virtual_spatial_tree,                     \
      H5Pget_virtual_spatial_tree)                                                                \
    X(PART_DXPL, vector_size, size_t, 1024, v > 0, H5Pset_hyper_vector_size,                      \
      H5Pget_hyper_vector_size)                                                                   \
    X(PART_DXPL, may_modify_source, bool, false, true, H5Pset_modify_write_buf,                   \
      H5Pget_modify_write_buf)                                                                    \
    X(PART_DXPL, selection_io, H5D_selection_io_mode_t, H5D_SELECTION_IO_MODE_DEFAULT, true,      \
      H5Pset_selection_io, H5Pget_selection_io)

/* Those that have a setter and no getter: part, field, type, default, setter. */
#define TUNING_SET_ONLY(X)                                                               \
    X(PART_DXPL, collective_option, H5FD_mpio_collective_opt_t, H5FD_MPIO_COLLECTIVE_IO, \
      H5Pset_dxpl_mpio_collective_opt)                                                   \
    X(PART_DXPL, chunk_option, H5FD_mpio_chunk_opt_t, H5FD_MPIO_CHUNK_DEFAULT,           \
      H5Pset_dxpl_mpio_chunk_opt)                                                        \
    X(PART_DXPL, chunks_per_rank, unsigned, 0, H5Pset_dxpl_mpio_chunk_opt_num)           \
    X(PART_DXPL, ranks_per_chunk, unsigned, 60, H5Pset_dxpl_mpio_chunk_opt_ratio)

/* Those whose calls are written out: part, field, type, default, setter. */
#define TUNING_OTHERS(X)                                                                         \
    X(PART_FAPL | PART_DAPL, cache_slots, size_t, H5D_CHUNK_CACHE_NSLOTS_DEFAULT, H5Pset_cache)  \
    X(PART_FAPL | PART_DAPL, cache_bytes, size_t, H5D_CHUNK_CACHE_NBYTES_DEFAULT, H5Pset_cache)  \
    X(PART_FAPL | PART_DAPL, cache_preemption, double, H5D_CHUNK_CACHE_W0_DEFAULT, H5Pset_cache) \
    X(PART_FAPL, page_buffer_size, size_t, 0, H5Pset_page_buffer_size)                           \
    X(PART_FAPL, page_metadata_percent, unsigned, 0, H5Pset_page_buffer_size)                    \
    X(PART_FAPL, page_raw_percent, unsigned, 0, H5Pset_page_buffer_size)                         \
    X(PART_FAPL, read_attempts, unsigned, 0, H5Pset_metadata_read_attempts)                      \
    X(PART_FAPL, log_enabled, bool, false, H5Pset_mdc_log_options)                               \
    X(PART_FAPL, log_at_once, bool, false, H5Pset_mdc_log_options)                               \
    X(PART_FAPL, cache_image, bool, false, H5Pset_mdc_image_config)                              \
    X(PART_DXPL, buffer_size, size_t, 1048576, H5Pset_buffer)                                    \
    X(PART_DXPL, conversion_buffer, void *, NULL, H5Pset_buffer)                                 \
    X(PART_DXPL, background_buffer, void *, NULL, H5Pset_buffer)                                 \
    X(PART_DXPL, split_left, double, 0.1, H5Pset_btree_ratios)                                   \
    X(PART_DXPL, split_middle, double, 0.5, H5Pset_btree_ratios)                                 \
    X(PART_DXPL, split_right, double, 0.9, H5Pset_btree_ratios)                                  \
    X(PART_DXPL, preserve, bool, false, H5Pset_preserve)

#define TUNING_FIELDS(X) TUNING_SCALARS(X) TUNING_SET_ONLY(X) TUNING_OTHERS(X)

#define DEFAULT_PREEMPTION 0.75

struct tuning {
#define AS_FIELD(part, field, T, ...) T field;
    TUNING_FIELDS(AS_FIELD)
#undef AS_FIELD
    H5AC_cache_config_t *metadata_cache; /* Owned. It is large, so NULL stands for the default. */
    char *log_location;                  /* Owned; may be NULL. */
};

static inline bool is_fraction(double value)
{
    return value >= 0 && value <= 1;
}

/* plist_metadata_cache.c */
bool metadata_cache_equal(const struct tuning *a, const struct tuning *b);
herr_t metadata_cache_set(struct tuning *tuning, const H5AC_cache_config_t *config);

/* The caller has set the version in *config. */
herr_t metadata_cache_get(H5AC_cache_config_t *config, const struct tuning *tuning);
