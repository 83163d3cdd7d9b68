/* H5TB: reading, writing, adding and deleting records. */
#include "base/checked.h"
#include "highlevel/table.h"

herr_t table_open(struct scope *scope, struct table_dataset *out, hid_t location, const char *name)
{
    out->name = name;
    out->dataset = HOLD(H5Dopen2(location, name, H5P_DEFAULT));
    out->type = HOLD(H5Dget_type(out->dataset));
    out->space = HOLD(H5Dget_space(out->dataset));
    hsize_t dims[H5S_MAX_RANK];
    int rank = CHECK(H5Sget_simple_extent_dims(out->space, dims, NULL));
    H5T_class_t class = CHECK(H5Tget_class(out->type));
    DEMAND(rank == 1 && class == H5T_COMPOUND,
           "\"%s\" is not a table: that has one dimension and a compound type", name);
    out->field_count = (unsigned)CHECK(H5Tget_nmembers(out->type));
    out->record_count = dims[0];
    return 0;
}

herr_t table_check_range(struct scope *scope, const struct table_dataset *table, hsize_t start,
                         hsize_t count)
{
    if (start <= table->record_count && count <= table->record_count - start)
        return 0;
    return REFUSE(H5E_ARGS, H5E_BADRANGE,
                  "%llu records from index %llu do not lie within table \"%s\", which has %llu",
                  (unsigned long long)count, (unsigned long long)start, table->name,
                  (unsigned long long)table->record_count);
}

/* Selects records in the table's space, and gives a space for them in memory. */
static hid_t select_records(struct scope *scope, const struct table_dataset *table, hsize_t start,
                            hsize_t count)
{
    CHECK(table_check_range(scope, table, start, count));
    CHECK(H5Sselect_hyperslab(table->space, H5S_SELECT_SET, &start, NULL, &count, NULL));
    return scope_hold(scope, H5Screate_simple(1, &count, NULL));
}

herr_t table_write(struct scope *scope, const struct table_dataset *table, hsize_t start,
                   hsize_t count, hid_t type, const void *records)
{
    hid_t memory = CHECK(select_records(scope, table, start, count));
    return H5Dwrite(table->dataset, type, memory, table->space, H5P_DEFAULT, records);
}

herr_t table_read(struct scope *scope, const struct table_dataset *table, hsize_t start,
                  hsize_t count, hid_t type, void *records)
{
    hid_t memory = CHECK(select_records(scope, table, start, count));
    return H5Dread(table->dataset, type, memory, table->space, H5P_DEFAULT, records);
}

herr_t table_load(struct scope *scope, char **out, const struct table_dataset *table, hsize_t start,
                  hsize_t count, hid_t type)
{
    hid_t memory = CHECK(select_records(scope, table, start, count));
    *out = CHECK_POINTER(scope_elements(scope, type, memory));
    return H5Dread(table->dataset, type, memory, table->space, H5P_DEFAULT, *out);
}

static herr_t resize(struct table_dataset *table, hsize_t count)
{
    CHECK(H5Dset_extent(table->dataset, &count));
    table->record_count = count;
    return H5Sset_extent_simple(table->space, 1, &count, NULL);
}

/* Moves the last `count` records to `start`, and those between up. */
static herr_t rotate(struct scope *scope, const struct table_dataset *table, hsize_t start,
                     hsize_t count)
{
    hsize_t between = table->record_count - count - start;
    char *records;
    CHECK(table_load(scope, &records, table, start, between + count, table->type));
    CHECK(table_write(scope, table, start + count, between, table->type, records));
    return table_write(scope, table, start, count, table->type,
                       records + between * H5Tget_size(table->type));
}

/* The records are appended first, so that nothing has moved if they cannot be written. */
herr_t table_insert(struct scope *scope, struct table_dataset *table, hsize_t start, hsize_t count,
                    hid_t type, const void *records)
{
    hsize_t end = table->record_count, total;
    CHECK(table_check_range(scope, table, start, 0));
    if (count == 0)
        return 0;
    DEMAND(records, "the records are NULL");
    DEMAND(checked_add(&total, end, count), "table \"%s\" would have too many records",
           table->name);
    CHECK(resize(table, total));
    if (table_write(scope, table, end, count, type, records) < 0)
        return UNDO(resize(table, end));
    return start < end ? NESTED(rotate(scope, table, start, count)) : 0;
}

herr_t table_insert_from(struct scope *scope, struct table_dataset *to, hsize_t to_start,
                         const struct table_dataset *from, hsize_t from_start, hsize_t count)
{
    DEMAND(from->field_count == to->field_count, "table \"%s\" has %u fields, but \"%s\" has %u",
           from->name, from->field_count, to->name, to->field_count);
    hid_t renamed = HOLD(H5Tcreate(H5T_COMPOUND, H5Tget_size(from->type)));
    for (unsigned i = 0; i < from->field_count; i++)
        CHECK(copy_member(scope, renamed, H5Tget_member_offset(from->type, i), from->type, to->type,
                          i));
    char *records;
    CHECK(table_load(scope, &records, from, from_start, count, from->type));
    return table_insert(scope, to, to_start, count, renamed, records);
}

/* The records and fields that a call names. */
struct request {
    hid_t location;
    const char *name;
    struct record_layout layout;
    hsize_t start, count;
    bool to_end; /* Reading takes every record; inserting appends. */
    enum { ALL_FIELDS, BY_NAME, BY_INDEX } fields;
    const char *field_names;
    const int *field_indices;
    hsize_t field_count;
};

/* Opens the table and gives the type of the caller's records. */
static hid_t prepare(struct scope *scope, struct table_dataset *table,
                     const struct request *request)
{
    CHECK(table_open(scope, table, request->location, request->name));
    if (request->fields == BY_NAME)
        return record_type_by_name(scope, table, request->layout, request->field_names);
    if (request->fields == BY_INDEX)
        return record_type_by_index(scope, table, request->layout, request->field_count,
                                    request->field_indices);
    return record_type(scope, table, request->layout);
}

static herr_t read_records(struct scope *scope, struct request request, void *records)
{
    struct table_dataset table;
    hid_t type = CHECK(prepare(scope, &table, &request));
    hsize_t count = request.to_end ? table.record_count : request.count;
    return table_read(scope, &table, request.start, count, type, records);
}

static herr_t write_records(struct scope *scope, struct request request, const void *records)
{
    struct table_dataset table;
    hid_t type = CHECK(prepare(scope, &table, &request));
    return table_write(scope, &table, request.start, request.count, type, records);
}

static herr_t insert_records(struct scope *scope, struct request request, const void *records)
{
    struct table_dataset table;
    hid_t type = CHECK(prepare(scope, &table, &request));
    hsize_t start = request.to_end ? table.record_count : request.start;
    return table_insert(scope, &table, start, request.count, type, records);
}

/* From the parameters that all of these calls name alike. */
#define REQUEST(...)                                                                      \
    (struct request)                                                                      \
    {                                                                                     \
        .location = location, .name = name, .layout = {size, offsets, sizes}, __VA_ARGS__ \
    }
#define RANGE           .start = start, .count = count
#define NAMED_FIELDS    .fields = BY_NAME, .field_names = field_names
#define NUMBERED_FIELDS .fields = BY_INDEX, .field_indices = indices, .field_count = field_count

herr_t H5TBread_table(hid_t location, const char *name, size_t size, const size_t *offsets,
                      const size_t *sizes, void *records)
{
    return SCOPED(read_records(scope, REQUEST(.to_end = true), records));
}

herr_t H5TBread_records(hid_t location, const char *name, hsize_t start, hsize_t count, size_t size,
                        const size_t *offsets, const size_t *sizes, void *records)
{
    return SCOPED(read_records(scope, REQUEST(RANGE), records));
}

herr_t H5TBread_fields_name(hid_t location, const char *name, const char *field_names,
                            hsize_t start, hsize_t count, size_t size, const size_t *offsets,
                            const size_t *sizes, void *records)
{
    return SCOPED(read_records(scope, REQUEST(RANGE, NAMED_FIELDS), records));
}

herr_t H5TBread_fields_index(hid_t location, const char *name, hsize_t field_count,
                             const int *indices, hsize_t start, hsize_t count, size_t size,
                             const size_t *offsets, const size_t *sizes, void *records)
{
    return SCOPED(read_records(scope, REQUEST(RANGE, NUMBERED_FIELDS), records));
}

herr_t H5TBwrite_records(hid_t location, const char *name, hsize_t start, hsize_t count,
                         size_t size, const size_t *offsets, const size_t *sizes,
                         const void *records)
{
    return SCOPED(write_records(scope, REQUEST(RANGE), records));
}

herr_t H5TBwrite_fields_name(hid_t location, const char *name, const char *field_names,
                             hsize_t start, hsize_t count, size_t size, const size_t *offsets,
                             const size_t *sizes, const void *records)
{
    return SCOPED(write_records(scope, REQUEST(RANGE, NAMED_FIELDS), records));
}

herr_t H5TBwrite_fields_index(hid_t location, const char *name, hsize_t field_count,
                              const int *indices, hsize_t start, hsize_t count, size_t size,
                              const size_t *offsets, const size_t *sizes, const void *records)
{
    return SCOPED(write_records(scope, REQUEST(RANGE, NUMBERED_FIELDS), records));
}

herr_t H5TBappend_records(hid_t location, const char *name, hsize_t count, size_t size,
                          const size_t *offsets, const size_t *sizes, const void *records)
{
    return SCOPED(insert_records(scope, REQUEST(.count = count, .to_end = true), records));
}

herr_t H5TBinsert_record(hid_t location, const char *name, hsize_t start, hsize_t count,
                         size_t size, const size_t *offsets, const size_t *sizes, void *records)
{
    return SCOPED(insert_records(scope, REQUEST(RANGE), records));
}

static herr_t delete_records(struct scope *scope, hid_t location, const char *name, hsize_t start,
                             hsize_t count)
{
    struct table_dataset table;
    CHECK(table_open(scope, &table, location, name));
    CHECK(table_check_range(scope, &table, start, count));
    hsize_t later = table.record_count - start - count;
    char *records;
    CHECK(table_load(scope, &records, &table, start + count, later, table.type));
    /* Shrinking comes first, so that a table which cannot shrink is left as it was. */
    CHECK(resize(&table, start + later));
    return table_write(scope, &table, start, later, table.type, records);
}

herr_t H5TBdelete_record(hid_t location, const char *name, hsize_t start, hsize_t count)
{
    return SCOPED(delete_records(scope, location, name, start, count));
}

static herr_t add_records_from(struct scope *scope, hid_t location, const char *from_name,
                               hsize_t from_start, hsize_t count, const char *to_name,
                               hsize_t to_start)
{
    struct table_dataset from, to;
    CHECK(table_open(scope, &from, location, from_name));
    CHECK(table_open(scope, &to, location, to_name));
    return table_insert_from(scope, &to, to_start, &from, from_start, count);
}

herr_t H5TBadd_records_from(hid_t location, const char *from_name, hsize_t from_start,
                            hsize_t count, const char *to_name, hsize_t to_start)
{
    return SCOPED(
        add_records_from(scope, location, from_name, from_start, count, to_name, to_start));
}
