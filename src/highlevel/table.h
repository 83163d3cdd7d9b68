/* H5TB's tables: one-dimensional datasets of a compound type, with attributes naming the fields. */
#pragma once

#include "highlevel/scope.h"

/* The scope holds the identifiers. */
struct table_dataset {
    const char *name;
    hid_t dataset, type, space;
    unsigned field_count;
    hsize_t record_count;
};

herr_t table_open(struct scope *scope, struct table_dataset *out, hid_t location, const char *name);

/* Each fails, changing nothing, unless the table has these records. */
herr_t table_check_range(struct scope *scope, const struct table_dataset *table, hsize_t start,
                         hsize_t count);
herr_t table_write(struct scope *scope, const struct table_dataset *table, hsize_t start,
                   hsize_t count, hid_t type, const void *records);
herr_t table_read(struct scope *scope, const struct table_dataset *table, hsize_t start,
                  hsize_t count, hid_t type, void *records);

/* Reads records into memory of the scope. */
herr_t table_load(struct scope *scope, char **out, const struct table_dataset *table, hsize_t start,
                  hsize_t count, hid_t type);

/* Adds records before the one at `start`, which may be the record count. */
herr_t table_insert(struct scope *scope, struct table_dataset *table, hsize_t start, hsize_t count,
                    hid_t type, const void *records);

/* Adds `count` records of `from`, matching fields by position. */
herr_t table_insert_from(struct scope *scope, struct table_dataset *to, hsize_t to_start,
                         const struct table_dataset *from, hsize_t from_start, hsize_t count);

/* How the caller lays records out in memory. */
struct record_layout {
    size_t size;
    const size_t *offsets, *sizes; /* Of each field that is there. */
};

/* Each gives the type of such records, held by the scope: with all fields, with those at `indices`,
 * or with those in a list of names separated by commas, taken in the table's order. */
hid_t record_type(struct scope *scope, const struct table_dataset *table,
                  struct record_layout layout);
hid_t record_type_by_index(struct scope *scope, const struct table_dataset *table,
                           struct record_layout layout, hsize_t count, const int indices[]);
hid_t record_type_by_name(struct scope *scope, const struct table_dataset *table,
                          struct record_layout layout, const char *names);

/* Adds member `index` of `from` to `compound`, under the name that it has in `named`. Returns its
 * size. */
ssize_t copy_member(struct scope *scope, hid_t compound, size_t offset, hid_t from, hid_t named,
                    unsigned index);

int table_field_index(struct scope *scope, const struct table_dataset *table, const char *name);
