/* H5TB: making tables, describing them, and adding and deleting fields. */
#include <stdio.h>
#include <string.h>

#include "highlevel/attributes.h"
#include "highlevel/table.h"

enum { DEFLATE_LEVEL = 6 };

struct field_key {
    char text[sizeof "FIELD_4294967295_NAME"];
};

/* `suffix` is NAME or FILL, so the result fits. */
static struct field_key field_key(unsigned index, const char *suffix)
{
    struct field_key key;
    (void)snprintf(key.text, sizeof key.text, "FIELD_%u_%.4s", index, suffix);
    return key;
}

static bool is_field_key(const char *name)
{
    if (strncmp(name, "FIELD_", strlen("FIELD_")) != 0)
        return false;
    const char *suffix = name + strlen("FIELD_");
    suffix += strspn(suffix, "0123456789");
    return strcmp(suffix, "_NAME") == 0 || strcmp(suffix, "_FILL") == 0;
}

static herr_t create(struct scope *scope, struct table_dataset *out, hid_t location,
                     const char *name, hid_t type, hid_t creation, hsize_t record_count)
{
    *out = (struct table_dataset){.name = name, .type = type, .record_count = record_count};
    out->field_count = (unsigned)CHECK(H5Tget_nmembers(type));
    out->space = HOLD(H5Screate_simple(1, &out->record_count, &(hsize_t){H5S_UNLIMITED}));
    out->dataset =
        HOLD(H5Dcreate2(location, name, type, out->space, H5P_DEFAULT, creation, H5P_DEFAULT));
    return 0;
}

static herr_t put_fill(struct scope *scope, const struct table_dataset *table, unsigned index,
                       const void *value)
{
    hid_t type = HOLD(H5Tget_member_type(table->type, index));
    return attribute_put_scalar(scope, table->dataset, field_key(index, "FILL").text, type, value);
}

/* `fill` is one record, or NULL. */
static herr_t put_field_attributes(struct scope *scope, const struct table_dataset *table,
                                   const char *fill)
{
    for (unsigned i = 0; i < table->field_count; i++) {
        AUTO_FREE char *name = CHECK_POINTER(H5Tget_member_name(table->type, i));
        CHECK(attribute_put_text(scope, table->dataset, field_key(i, "NAME").text, name));
    }
    for (unsigned i = 0; fill && i < table->field_count; i++)
        CHECK(NESTED(put_fill(scope, table, i, fill + H5Tget_member_offset(table->type, i))));
    return 0;
}

static herr_t put_attributes(struct scope *scope, const struct table_dataset *table,
                             const char *title, const void *fill)
{
    CHECK(attribute_put_text(scope, table->dataset, "CLASS", "TABLE"));
    CHECK(attribute_put_text(scope, table->dataset, "VERSION", "3.0"));
    CHECK(attribute_put_text(scope, table->dataset, "TITLE", title));
    return put_field_attributes(scope, table, fill);
}

struct new_table {
    const char *title;
    hsize_t field_count, record_count, chunk_size;
    size_t record_size;
    const char **field_names;
    const size_t *field_offsets;
    const hid_t *field_types;
    const void *fill, *records;
    bool compress;
};

static herr_t make_table(struct scope *scope, hid_t location, const char *name,
                         const struct new_table *new)
{
    DEMAND(new->title, "the title is NULL");
    DEMAND(new->field_names &&new->field_offsets &&new->field_types,
           "the fields' names, offsets or types are NULL");
    hid_t type = HOLD(H5Tcreate(H5T_COMPOUND, new->record_size));
    for (size_t i = 0; i < new->field_count; i++)
        CHECK(H5Tinsert(type, new->field_names[i], new->field_offsets[i], new->field_types[i]));
    hid_t creation = HOLD(H5Pcreate(H5P_DATASET_CREATE));
    CHECK(H5Pset_chunk(creation, 1, &new->chunk_size));
    if (new->fill)
        CHECK(H5Pset_fill_value(creation, type, new->fill));
    if (new->compress)
        CHECK(H5Pset_deflate(creation, DEFLATE_LEVEL));

    struct table_dataset table;
    CHECK(create(scope, &table, location, name, type, creation, new->record_count));
    if (new->records)
        CHECK(table_write(scope, &table, 0, new->record_count, type, new->records));
    return put_attributes(scope, &table, new->title, new->fill);
}

herr_t H5TBmake_table(const char *title, hid_t location, const char *name, hsize_t field_count,
                      hsize_t record_count, size_t record_size, const char *field_names[],
                      const size_t *field_offsets, const hid_t *field_types, hsize_t chunk_size,
                      void *fill, int compress, const void *records)
{
    const struct new_table new = {title,       field_count, record_count,  chunk_size,
                                  record_size, field_names, field_offsets, field_types,
                                  fill,        records,     compress != 0};
    return SCOPED(make_table(scope, location, name, &new));
}

static herr_t get_table_info(struct scope *scope, hid_t location, const char *name,
                             hsize_t *field_count, hsize_t *record_count)
{
    struct table_dataset table;
    CHECK(table_open(scope, &table, location, name));
    if (field_count)
        *field_count = table.field_count;
    if (record_count)
        *record_count = table.record_count;
    return 0;
}

herr_t H5TBget_table_info(hid_t location, const char *name, hsize_t *field_count,
                          hsize_t *record_count)
{
    return SCOPED(get_table_info(scope, location, name, field_count, record_count));
}

static ssize_t member_size(struct scope *scope, hid_t compound, unsigned index)
{
    return (ssize_t)H5Tget_size(HOLD(H5Tget_member_type(compound, index)));
}

static herr_t get_field_info(struct scope *scope, hid_t location, const char *name, char *names[],
                             size_t sizes[], size_t offsets[], size_t *record_size)
{
    struct table_dataset table;
    CHECK(table_open(scope, &table, location, name));
    hid_t native = HOLD(H5Tget_native_type(table.type, H5T_DIR_DEFAULT));
    if (record_size)
        *record_size = H5Tget_size(native);
    for (unsigned i = 0; i < table.field_count; i++) {
        AUTO_FREE char *field = CHECK_POINTER(H5Tget_member_name(native, i));
        if (names) /* The call has no way to say how much room there is. */
            memcpy(names[i], field, strlen(field) + 1);
        if (sizes)
            sizes[i] = (size_t)CHECK(NESTED(member_size(scope, native, i)));
        if (offsets)
            offsets[i] = H5Tget_member_offset(native, i);
    }
    return 0;
}

herr_t H5TBget_field_info(hid_t location, const char *name, char *names[], size_t *sizes,
                          size_t *offsets, size_t *record_size)
{
    return SCOPED(get_field_info(scope, location, name, names, sizes, offsets, record_size));
}

static herr_t get_title(struct scope *scope, hid_t dataset, char *out)
{
    AUTO_FREE char *title = NULL;
    DEMAND(out, "the buffer for the title is NULL");
    CHECK(attribute_load_text(scope, &title, dataset, "TITLE"));
    DEMAND(title, "the object has no TITLE attribute that is a string");
    memcpy(out, title, strlen(title) + 1);
    return 0;
}

herr_t H5TBAget_title(hid_t dataset, char *title)
{
    return SCOPED(get_title(scope, dataset, title));
}

/* How the fields of a new table differ from those of an old one. */
struct field_edit {
    enum { SAME_FIELDS, INSERT_FIELD, DELETE_FIELD } kind;
    unsigned position;
    const char *name; /* This and the rest are for an inserted field. */
    hid_t type;
    const void *fill, *values;
};

/* The old field that the new one at `index` comes from, or -1. */
static int origin(const struct field_edit *edit, unsigned index)
{
    if (edit->kind == SAME_FIELDS || index < edit->position)
        return (int)index;
    if (edit->kind == DELETE_FIELD)
        return (int)index + 1;
    return index == edit->position ? -1 : (int)index - 1;
}

static htri_t get_field_fill(struct scope *scope, char *record, hid_t type, unsigned index,
                             hid_t dataset, unsigned old_index)
{
    struct field_key key = field_key(old_index, "FILL");
    if (!CHECK(H5Aexists(dataset, key.text)))
        return false;
    hid_t attribute = HOLD(H5Aopen(dataset, key.text, H5P_DEFAULT));
    hssize_t count = CHECK(H5Sget_simple_extent_npoints(HOLD(H5Aget_space(attribute))));
    DEMAND(count == 1, "attribute %s is not a single value", key.text);
    hid_t field_type = HOLD(H5Tget_member_type(type, index));
    CHECK(H5Aread(attribute, field_type, record + H5Tget_member_offset(type, index)));
    return true;
}

/* Reads a dataset's fill attributes into a record of the edited type; false if it has none. */
static htri_t get_fill(struct scope *scope, void *record, hid_t type, hid_t dataset,
                       const struct field_edit *edit)
{
    htri_t found = false;
    for (unsigned i = 0, count = (unsigned)CHECK(H5Tget_nmembers(type)); i < count; i++)
        if (origin(edit, i) >= 0)
            found |= CHECK(
                NESTED(get_field_fill(scope, record, type, i, dataset, (unsigned)origin(edit, i))));
    return found;
}

static htri_t get_own_fill(struct scope *scope, hid_t dataset, void *record)
{
    DEMAND(record, "the buffer for the fill values is NULL");
    return get_fill(scope, record, HOLD(H5Dget_type(dataset)), dataset, &(struct field_edit){0});
}

htri_t H5TBAget_fill(hid_t location, const char *name, hid_t dataset, unsigned char *record)
{
    (void)location; /* These two only name `dataset` again. */
    (void)name;
    return SCOPED(get_own_fill(scope, dataset, record));
}

/* The same in memory of the scope. NULL if there are none, except that, as in stock, a table that
 * gains a field always has them. */
static herr_t load_fill(struct scope *scope, void **out, hid_t type, hid_t dataset,
                        const struct field_edit *edit)
{
    void *record = CHECK_POINTER(scope_elements(scope, type, HOLD(H5Screate(H5S_SCALAR))));
    htri_t found = CHECK(get_fill(scope, record, type, dataset, edit));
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
    return create(scope, out, location, name, type, creation, 0);
}

static herr_t fill_combined(struct scope *scope, struct table_dataset *table,
                            const struct table_dataset parts[2])
{
    for (int i = 0; i < 2; i++)
        CHECK(NESTED(table_insert_from(scope, table, table->record_count, &parts[i], 0,
                                       parts[i].record_count)));
    void *fill;
    CHECK(load_fill(scope, &fill, table->type, parts[0].dataset, &(struct field_edit){0}));
    return put_attributes(scope, table, "Merge table", fill);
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
        if (origin(edit, i) >= 0) {
            offset += (size_t)CHECK(
                copy_member(scope, type, offset, old->type, old->type, (unsigned)origin(edit, i)));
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
    CHECK(put_field_attributes(scope, table, fill));
    return edit->fill ? put_fill(scope, table, edit->position, edit->fill) : 0;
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
