/* The high-level API, in libhdf5_hl. */
#pragma once

#include "hdf5.h"

H5_API_BEGIN

/* H5LT: whole datasets and attributes in one call. */
#define H5LT_FILE_IMAGE_OPEN_RW      0x1
#define H5LT_FILE_IMAGE_DONT_COPY    0x2
#define H5LT_FILE_IMAGE_DONT_RELEASE 0x4
#define H5LT_FILE_IMAGE_ALL          0x7

typedef enum H5LT_lang_t {
    H5LT_LANG_ERR = -1,
    H5LT_DDL,
    H5LT_C,
    H5LT_FORTRAN,
    H5LT_NO_LANG
} H5LT_lang_t;

herr_t H5LTdtype_to_text(hid_t type, char *text, H5LT_lang_t lang_type, size_t *length);
herr_t H5LTfind_attribute(hid_t location, const char *name);
herr_t H5LTfind_dataset(hid_t location, const char *name);
herr_t H5LTmake_dataset(hid_t location, const char *dataset_name, int rank, const hsize_t *dims,
                        hid_t type, const void *buffer);
herr_t H5LTmake_dataset_char(hid_t location, const char *dataset_name, int rank,
                             const hsize_t *dims, const char *buffer);
herr_t H5LTmake_dataset_double(hid_t location, const char *dataset_name, int rank,
                               const hsize_t *dims, const double *buffer);
herr_t H5LTmake_dataset_float(hid_t location, const char *dataset_name, int rank,
                              const hsize_t *dims, const float *buffer);
herr_t H5LTmake_dataset_int(hid_t location, const char *dataset_name, int rank, const hsize_t *dims,
                            const int *buffer);
herr_t H5LTmake_dataset_long(hid_t location, const char *dataset_name, int rank,
                             const hsize_t *dims, const long *buffer);
herr_t H5LTmake_dataset_short(hid_t location, const char *dataset_name, int rank,
                              const hsize_t *dims, const short *buffer);
herr_t H5LTmake_dataset_string(hid_t location, const char *dataset_name, const char *buffer);
hid_t H5LTopen_file_image(void *buffer, size_t buffer_size, unsigned flags);
htri_t H5LTpath_valid(hid_t location, const char *path, bool check_object_valid);
herr_t H5LTread_dataset(hid_t location, const char *dataset_name, hid_t type, void *buffer);
herr_t H5LTread_dataset_char(hid_t location, const char *dataset_name, char *buffer);
herr_t H5LTread_dataset_double(hid_t location, const char *dataset_name, double *buffer);
herr_t H5LTread_dataset_float(hid_t location, const char *dataset_name, float *buffer);
herr_t H5LTread_dataset_int(hid_t location, const char *dataset_name, int *buffer);
herr_t H5LTread_dataset_long(hid_t location, const char *dataset_name, long *buffer);
herr_t H5LTread_dataset_short(hid_t location, const char *dataset_name, short *buffer);
herr_t H5LTread_dataset_string(hid_t location, const char *dataset_name, char *buffer);
hid_t H5LTtext_to_dtype(const char *text, H5LT_lang_t lang_type);
herr_t H5LTget_attribute(hid_t location, const char *object_name, const char *attribute_name,
                         hid_t memory_type, void *data);
herr_t H5LTset_attribute_char(hid_t location, const char *object_name, const char *attribute_name,
                              const char *buffer, size_t size);
herr_t H5LTget_attribute_char(hid_t location, const char *object_name, const char *attribute_name,
                              char *data);
herr_t H5LTset_attribute_double(hid_t location, const char *object_name, const char *attribute_name,
                                const double *buffer, size_t size);
herr_t H5LTget_attribute_double(hid_t location, const char *object_name, const char *attribute_name,
                                double *data);
herr_t H5LTset_attribute_float(hid_t location, const char *object_name, const char *attribute_name,
                               const float *buffer, size_t size);
herr_t H5LTget_attribute_float(hid_t location, const char *object_name, const char *attribute_name,
                               float *data);
herr_t H5LTget_attribute_info(hid_t location, const char *object_name, const char *attribute_name,
                              hsize_t *dims, H5T_class_t *type_class, size_t *type_size);
herr_t H5LTset_attribute_int(hid_t location, const char *object_name, const char *attribute_name,
                             const int *buffer, size_t size);
herr_t H5LTget_attribute_int(hid_t location, const char *object_name, const char *attribute_name,
                             int *data);
herr_t H5LTset_attribute_long(hid_t location, const char *object_name, const char *attribute_name,
                              const long *buffer, size_t size);
herr_t H5LTget_attribute_long(hid_t location, const char *object_name, const char *attribute_name,
                              long *data);
herr_t H5LTset_attribute_long_long(hid_t location, const char *object_name,
                                   const char *attribute_name, const long long *buffer,
                                   size_t size);
herr_t H5LTget_attribute_long_long(hid_t location, const char *object_name,
                                   const char *attribute_name, long long *data);
herr_t H5LTget_attribute_ndims(hid_t location, const char *object_name, const char *attribute_name,
                               int *rank);
herr_t H5LTset_attribute_short(hid_t location, const char *object_name, const char *attribute_name,
                               const short *buffer, size_t size);
herr_t H5LTget_attribute_short(hid_t location, const char *object_name, const char *attribute_name,
                               short *data);
herr_t H5LTset_attribute_string(hid_t location, const char *object_name, const char *attribute_name,
                                const char *attribute_data);
herr_t H5LTget_attribute_string(hid_t location, const char *object_name, const char *attribute_name,
                                char *data);
herr_t H5LTset_attribute_uchar(hid_t location, const char *object_name, const char *attribute_name,
                               const unsigned char *buffer, size_t size);
herr_t H5LTget_attribute_uchar(hid_t location, const char *object_name, const char *attribute_name,
                               unsigned char *data);
herr_t H5LTset_attribute_uint(hid_t location, const char *object_name, const char *attribute_name,
                              const unsigned *buffer, size_t size);
herr_t H5LTget_attribute_uint(hid_t location, const char *object_name, const char *attribute_name,
                              unsigned *data);
herr_t H5LTset_attribute_ullong(hid_t location, const char *object_name, const char *attribute_name,
                                const unsigned long long *buffer, size_t size);
herr_t H5LTget_attribute_ullong(hid_t location, const char *object_name, const char *attribute_name,
                                unsigned long long *data);
herr_t H5LTset_attribute_ulong(hid_t location, const char *object_name, const char *attribute_name,
                               const unsigned long *buffer, size_t size);
herr_t H5LTget_attribute_ulong(hid_t location, const char *object_name, const char *attribute_name,
                               unsigned long *data);
herr_t H5LTset_attribute_ushort(hid_t location, const char *object_name, const char *attribute_name,
                                const unsigned short *buffer, size_t size);
herr_t H5LTget_attribute_ushort(hid_t location, const char *object_name, const char *attribute_name,
                                unsigned short *data);
herr_t H5LTget_dataset_info(hid_t location, const char *dataset_name, hsize_t *dims,
                            H5T_class_t *type_class, size_t *type_size);
herr_t H5LTget_dataset_ndims(hid_t location, const char *dataset_name, int *rank);

/* H5TB: tables of records. */
#define HLTB_MAX_FIELD_LEN 255

herr_t H5TBadd_records_from(hid_t location, const char *dataset_name1, hsize_t start1,
                            hsize_t record_count, const char *dataset_name2, hsize_t start2);
herr_t H5TBappend_records(hid_t location, const char *dataset_name, hsize_t record_count,
                          size_t type_size, const size_t *field_offset, const size_t *target_sizes,
                          const void *buffer);
herr_t H5TBcombine_tables(hid_t location1, const char *dataset_name1, hid_t location2,
                          const char *dataset_name2, const char *dataset_name3);
herr_t H5TBdelete_field(hid_t location, const char *dataset_name, const char *field_name);
herr_t H5TBdelete_record(hid_t location, const char *dataset_name, hsize_t start,
                         hsize_t record_count);
herr_t H5TBinsert_field(hid_t location, const char *dataset_name, const char *field_name,
                        hid_t field_type, hsize_t position, const void *fill_data,
                        const void *buffer);
herr_t H5TBinsert_record(hid_t location, const char *dataset_name, hsize_t start,
                         hsize_t record_count, size_t target_size, const size_t *target_offset,
                         const size_t *target_sizes, void *buffer);
herr_t H5TBmake_table(const char *table_title, hid_t location, const char *dataset_name,
                      hsize_t field_count, hsize_t record_count, size_t type_size,
                      const char *field_names[], const size_t *field_offset,
                      const hid_t *field_types, hsize_t chunk_size, void *fill_data, int compress,
                      const void *buffer);
herr_t H5TBread_fields_index(hid_t location, const char *dataset_name, hsize_t field_count,
                             const int *field_index, hsize_t start, hsize_t record_count,
                             size_t type_size, const size_t *field_offset,
                             const size_t *target_sizes, void *buffer);
herr_t H5TBread_fields_name(hid_t location, const char *dataset_name, const char *field_names,
                            hsize_t start, hsize_t record_count, size_t type_size,
                            const size_t *field_offset, const size_t *target_sizes, void *buffer);
herr_t H5TBread_records(hid_t location, const char *dataset_name, hsize_t start,
                        hsize_t record_count, size_t type_size, const size_t *target_offset,
                        const size_t *target_sizes, void *buffer);
herr_t H5TBread_table(hid_t location, const char *dataset_name, size_t target_size,
                      const size_t *target_offset, const size_t *target_sizes, void *target_buffer);
herr_t H5TBwrite_fields_index(hid_t location, const char *dataset_name, hsize_t field_count,
                              const int *field_index, hsize_t start, hsize_t record_count,
                              size_t type_size, const size_t *field_offset,
                              const size_t *target_sizes, const void *buffer);
herr_t H5TBwrite_fields_name(hid_t location, const char *dataset_name, const char *field_names,
                             hsize_t start, hsize_t record_count, size_t type_size,
                             const size_t *field_offset, const size_t *target_sizes,
                             const void *buffer);
herr_t H5TBwrite_records(hid_t location, const char *dataset_name, hsize_t start,
                         hsize_t record_count, size_t type_size, const size_t *field_offset,
                         const size_t *target_sizes, const void *buffer);
herr_t H5TBget_field_info(hid_t location, const char *dataset_name, char *field_names[],
                          size_t *field_sizes, size_t *field_offsets, size_t *type_size);
herr_t H5TBget_table_info(hid_t location, const char *dataset_name, hsize_t *field_count,
                          hsize_t *record_count);
htri_t H5TBAget_fill(hid_t location, const char *dataset_name, hid_t dataset,
                     unsigned char *target_buffer);
herr_t H5TBAget_title(hid_t location, char *table_title);

/* H5DS: dimension scales. */
#define DIMENSION_SCALE_CLASS "DIMENSION_SCALE"
#define DIMENSION_LIST        "DIMENSION_LIST"
#define REFERENCE_LIST        "REFERENCE_LIST"
#define DIMENSION_LABELS      "DIMENSION_LABELS"

typedef herr_t (*H5DS_iterate_t)(hid_t dataset, unsigned dim, hid_t scale, void *context);

herr_t H5DSattach_scale(hid_t dataset, hid_t scale, unsigned position);
herr_t H5DSdetach_scale(hid_t dataset, hid_t scale, unsigned position);
htri_t H5DSis_attached(hid_t dataset, hid_t scale, unsigned position);
htri_t H5DSis_scale(hid_t dataset);
herr_t H5DSiterate_scales(hid_t dataset, unsigned dim, int *position, H5DS_iterate_t visit,
                          void *context);
herr_t H5DSwith_new_ref(hid_t object, bool *with_new_reference);
herr_t H5DSset_label(hid_t dataset, unsigned position, const char *label);
ssize_t H5DSget_label(hid_t dataset, unsigned position, char *label, size_t size);
int H5DSget_num_scales(hid_t dataset, unsigned position);
herr_t H5DSset_scale(hid_t scale, const char *name);
ssize_t H5DSget_scale_name(hid_t dataset, char *name, size_t size);

/* H5IM: images and palettes. */
herr_t H5IMis_image(hid_t location, const char *dataset_name);
herr_t H5IMis_palette(hid_t location, const char *dataset_name);
herr_t H5IMlink_palette(hid_t location, const char *image_name, const char *palette_name);
herr_t H5IMmake_image_24bit(hid_t location, const char *dataset_name, hsize_t width, hsize_t height,
                            const char *interlace, const unsigned char *buffer);
herr_t H5IMmake_image_8bit(hid_t location, const char *dataset_name, hsize_t width, hsize_t height,
                           const unsigned char *buffer);
herr_t H5IMmake_palette(hid_t location, const char *palette_name, const hsize_t *palette_dims,
                        const unsigned char *palette_data);
herr_t H5IMread_image(hid_t location, const char *dataset_name, unsigned char *buffer);
herr_t H5IMunlink_palette(hid_t location, const char *image_name, const char *palette_name);
herr_t H5IMget_image_info(hid_t location, const char *dataset_name, hsize_t *width, hsize_t *height,
                          hsize_t *planes, char *interlace, hssize_t *palette_count);
herr_t H5IMget_npalettes(hid_t location, const char *image_name, hssize_t *palette_count);
herr_t H5IMget_palette(hid_t location, const char *image_name, int palette_number,
                       unsigned char *palette_data);
herr_t H5IMget_palette_info(hid_t location, const char *image_name, int palette_number,
                            hsize_t *palette_dims);

/* H5PT: packet tables. */
herr_t H5PTappend(hid_t table, size_t record_count, const void *data);
herr_t H5PTclose(hid_t table);
hid_t H5PTcreate(hid_t location, const char *dataset_name, hid_t type, hsize_t chunk_size,
                 hid_t list);
hid_t H5PTcreate_fl(hid_t location, const char *dataset_name, hid_t type, hsize_t chunk_size,
                    int compression);
herr_t H5PTcreate_index(hid_t table);
herr_t H5PTfree_vlen_buff(hid_t table, size_t size, void *buffer);
herr_t H5PTis_valid(hid_t table);
herr_t H5PTis_varlen(hid_t table);
hid_t H5PTopen(hid_t location, const char *dataset_name);
herr_t H5PTread_packets(hid_t table, hsize_t start, size_t record_count, void *data);
hid_t H5PTget_dataset(hid_t table);
herr_t H5PTset_index(hid_t table, hsize_t position);
herr_t H5PTget_index(hid_t table, hsize_t *position);
herr_t H5PTget_next(hid_t table, size_t record_count, void *data);
herr_t H5PTget_num_packets(hid_t table, hsize_t *record_count);
hid_t H5PTget_type(hid_t table);

/* H5DO: appending, and chunks as they are stored. */
herr_t H5DOappend(hid_t dataset, hid_t dxpl, unsigned axis, size_t extension, hid_t memory_type,
                  const void *buffer);
herr_t H5DOread_chunk(hid_t dataset, hid_t dxpl, const hsize_t *offset, uint32_t *filters,
                      void *buffer);
herr_t H5DOwrite_chunk(hid_t dataset, hid_t dxpl, uint32_t filters, const hsize_t *offset,
                       size_t data_size, const void *buffer);

/* H5LD: watching a dataset grow. */
herr_t H5LDget_dset_dims(hid_t dataset, hsize_t *current_dims);
herr_t H5LDget_dset_elmts(hid_t dataset, const hsize_t *previous_dims, const hsize_t *current_dims,
                          const char *fields, void *buffer);
size_t H5LDget_dset_type_size(hid_t dataset, const char *fields);

H5_API_END
