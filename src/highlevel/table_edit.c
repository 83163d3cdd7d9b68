/* H5TB: tables made from others, by joining two or by adding or deleting a field. */
#include <stdio.h>
#include <string.h>

#include "highlevel/attributes.h"
#include "highlevel/table_fields.h"

static bool is_field_key(const char *name)
{
    if (strncmp(name, "FIELD_", strlen("FIELD_")) != 0)
        return false;
    const char *suffix = name + strlen("FIELD_");
    suffix += strspn(suffix, "0123456789");
    return strcmp(suffix, "_NAME") == 0 || strcmp(suffix, "_FILL") == 0;
}

/* As table_get_fill, in memory of the scope. NULL if there are none, except that, as in stock, a
 * table that gains a field always has them. */
static herr_t load_fill(struct scope *scope, void **out, hid_t type, hid_t dataset,
                        const struct field_edit *edit)
{
    void *record = CHECK_POINTER(scope_elements(scope, type, HOLD(H5Screate(H5S_SCALAR))));
    htri_t found = CHECK(table_get_fill(scope, record, type, dataset, edit));
    *out = found || edit->kind == INSERT_FIELD ? record : NULL;
    return 0;
}

/* An empty table with the old one's chunks and filters. */
static herr_t create_like(struct scope *scope, struct table_dataset *out, hid_t location,
                          const char *name, hid_t type, const struct table_dataset *old)
{
    hid_t creation = HOLD(H5Dget_create_plist(old->dataset));
    H5D_layout_t layout = CHECK(H5Pget_layout(creation));
    DEMAND(layout == H5D_CHUNKED, "table \"%s\" is not chunked", old->name);
    /* Setting the chunk anew makes the list forget the old records' size. */
    hsize_t chunk_size;
    CHECK(H5Pget_chunk(creation, 1, &chunk_size));
    CHECK(H5Pset_chunk(creation, 1, &chunk_size));
    return table_create(scope, out, location, name, type, creation, 0);
}

static herr_t fill_combined(struct scope *scope, struct table_dataset *table,
                            const struct table_dataset parts[2])
{
    for (int i = 0; i < 2; i++)
        CHECK(NESTED(table_insert_from(scope, table, table->record_count, &parts[i], 0,
                                       parts[i].record_count)));
    void *fill;
    CHECK(load_fill(scope, &fill, table->type, parts[0].dataset, &(struct field_edit){0}));
    return table_put_attributes(scope, table, "Merge table", fill);
}

static herr_t combine(struct scope *scope, hid_t location, const char *first, hid_t second_location,
                      const char *second, const char *name)
{
    struct table_dataset parts[2], table;
    CHECK(table_open(scope, &parts[0], location, first));
    CHECK(table_open(scope, &parts[1], second_location, second));
    CHECK(create_like(scope, &table, location, name, parts[0].type, &parts[0]));
    return fill_combined(scope, &table, parts) < 0 ? UNDO(H5Ldelete(location, name, H5P_DEFAULT))
                                                   : 0;
}

herr_t H5TBcombine_tables(hid_t location, const char *first, hid_t second_location,
                          const char *second, const char *name)
{
    return SCOPED(combine(scope, location, first, second_location, second, name));
}

/* As in stock, the fields are packed and any padding moves to the end. */
static hid_t edited_type(struct scope *scope, const struct table_dataset *old,
                         const struct field_edit *edit)
{
    bool inserting = edit->kind == INSERT_FIELD;
    size_t change = inserting
                        ? H5Tget_size(edit->type)
                        : (size_t)CHECK(NESTED(member_size(scope, old->type, edit->position)));
    if (change == 0)
        return -1;
    size_t size = H5Tget_size(old->type), offset = 0;
    hid_t type = HOLD(H5Tcreate(H5T_COMPOUND, inserting ? size + change : size - change));
    for (unsigned i = 0; i < (inserting ? old->field_count + 1 : old->field_count - 1); i++) {
        if (field_origin(edit, i) >= 0) {
            offset += (size_t)CHECK(copy_member(scope, type, offset, old->type, old->type,
                                                (unsigned)field_origin(edit, i)));
        } else {
            CHECK(H5Tinsert(type, edit->name, offset, edit->type));
            offset += change;
        }
    }
    return type;
}

struct attribute_copy {
    struct scope *scope;
    hid_t to;
};

static herr_t copy_attribute(struct scope *scope, hid_t to, hid_t from, const char *name)
{
    struct attribute_values found;
    CHECK(attribute_load(scope, &found, from, name, H5I_INVALID_HID));
    return attribute_put(scope, to, name, found.type, found.space, found.values);
}

static herr_t visit_attribute(hid_t from, const char *name, const H5A_info_t *info, void *data)
{
    (void)info;
    const struct attribute_copy *copy = data;
    return is_field_key(name)
               ? 0
               : IN_SCOPE(copy->scope->call, copy_attribute(scope, copy->to, from, name));
}

static herr_t fill_edited(struct scope *scope, struct table_dataset *table,
                          const struct table_dataset *old, const struct field_edit *edit)
{
    char *records;
    CHECK(table_load(scope, &records, old, 0, old->record_count, table->type));
    CHECK(table_insert(scope, table, 0, old->record_count, table->type, records));
    if (edit->values) {
        hid_t column = HOLD(H5Tcreate(H5T_COMPOUND, H5Tget_size(edit->type)));
        CHECK(H5Tinsert(column, edit->name, 0, edit->type));
        CHECK(table_write(scope, table, 0, table->record_count, column, edit->values));
    }

    void *fill;
    CHECK(H5Aiterate2(old->dataset, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_attribute,
                      &(struct attribute_copy){scope, table->dataset}));
    CHECK(load_fill(scope, &fill, table->type, old->dataset, edit));
    CHECK(table_put_field_attributes(scope, table, fill));
    return edit->fill ? table_put_fill(scope, table, edit->position, edit->fill) : 0;
}

/* A name beside `name` that no link has, for the caller to free. */
static herr_t spare_name(struct scope *scope, char **out, hid_t location, const char *name)
{
    size_t length = strlen(name);
    while (length > 0 && name[length - 1] == '/')
        length--;
    for (unsigned attempt = 0;; attempt++) {
        char *candidate;
        if (asprintf(&candidate, "%.*s.new%u", (int)length, name, attempt) < 0)
            return OUT_OF_MEMORY();
        free(*out);
        *out = candidate;
        if (!CHECK(H5Lexists(location, candidate, H5P_DEFAULT)))
            return 0;
    }
}

/* The old table goes only when its replacement is whole. */
static herr_t rewrite(struct scope *scope, hid_t location, const struct table_dataset *old,
                      const struct field_edit *edit)
{
    hid_t type = CHECK(edited_type(scope, old, edit));
    AUTO_FREE char *spare = NULL;
    CHECK(spare_name(scope, &spare, location, old->name));
    struct table_dataset table;
    CHECK(create_like(scope, &table, location, spare, type, old));
    if (NESTED(fill_edited(scope, &table, old, edit)) < 0 ||
        H5Ldelete(location, old->name, H5P_DEFAULT) < 0)
        return UNDO(H5Ldelete(location, spare, H5P_DEFAULT));
    return H5Lmove(location, spare, location, old->name, H5P_DEFAULT, H5P_DEFAULT);
}

static herr_t insert_field(struct scope *scope, hid_t location, const char *name, hsize_t position,
                           struct field_edit edit)
{
    struct table_dataset table;
    CHECK(table_open(scope, &table, location, name));
    DEMAND(position <= table.field_count,
           "table \"%s\" has %u fields, so none can go at position %llu", name, table.field_count,
           (unsigned long long)position);
    edit.position = (unsigned)position;
    return rewrite(scope, location, &table, &edit);
}

herr_t H5TBinsert_field(hid_t location, const char *name, const char *field_name, hid_t type,
                        hsize_t position, const void *fill, const void *values)
{
    struct field_edit edit = {
        .kind = INSERT_FIELD, .name = field_name, .type = type, .fill = fill, .values = values};
    return SCOPED(insert_field(scope, location, name, position, edit));
}

static herr_t delete_field(struct scope *scope, hid_t location, const char *name,
                           const char *field_name)
{
    struct table_dataset table;
    CHECK(table_open(scope, &table, location, name));
    unsigned position = (unsigned)CHECK(table_field_index(scope, &table, field_name));
    DEMAND(table.field_count > 1, "\"%s\" is the only field of table \"%s\"", field_name, name);
    return rewrite(scope, location, &table,
                   &(struct field_edit){.kind = DELETE_FIELD, .position = position});
}

herr_t H5TBdelete_field(hid_t location, const char *name, const char *field_name)
{
    return SCOPED(delete_field(scope, location, name, field_name));
}
