/* H5TB: making tables and describing them. */
#include <stdio.h>
#include <string.h>

#include "highlevel/attributes.h"
#include "highlevel/table_fields.h"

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

herr_t table_create(struct scope *scope, struct table_dataset *out, hid_t location,
                    const char *name, hid_t type, hid_t creation, hsize_t record_count)
{
    *out = (struct table_dataset){.name = name, .type = type, .record_count = record_count};
    out->field_count = (unsigned)CHECK(H5Tget_nmembers(type));
    out->space = HOLD(H5Screate_simple(1, &out->record_count, &(hsize_t){H5S_UNLIMITED}));
    out->dataset =
        HOLD(H5Dcreate2(location, name, type, out->space, H5P_DEFAULT, creation, H5P_DEFAULT));
    return 0;
}

herr_t table_put_fill(struct scope *scope, const struct table_dataset *table, unsigned index,
                      const void *value)
{
    hid_t type = HOLD(H5Tget_member_type(table->type, index));
    return attribute_put_scalar(scope, table->dataset, field_key(index, "FILL").text, type, value);
}

herr_t table_put_field_attributes(struct scope *scope, const struct table_dataset *table,
                                  const char *fill)
{
    for (unsigned i = 0; i < table->field_count; i++) {
        AUTO_FREE char *name = CHECK_POINTER(H5Tget_member_name(table->type, i));
        CHECK(attribute_put_text(scope, table->dataset, field_key(i, "NAME").text, name));
    }
    for (unsigned i = 0; fill && i < table->field_count; i++)
        CHECK(NESTED(table_put_fill(scope, table, i, fill + H5Tget_member_offset(table->type, i))));
    return 0;
}

herr_t table_put_attributes(struct scope *scope, const struct table_dataset *table,
                            const char *title, const void *fill)
{
    CHECK(attribute_put_text(scope, table->dataset, "CLASS", "TABLE"));
    CHECK(attribute_put_text(scope, table->dataset, "VERSION", "3.0"));
    CHECK(attribute_put_text(scope, table->dataset, "TITLE", title));
    return table_put_field_attributes(scope, table, fill);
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
    CHECK(table_create(scope, &table, location, name, type, creation, new->record_count));
    if (new->records)
        CHECK(table_write(scope, &table, 0, new->record_count, type, new->records));
    return table_put_attributes(scope, &table, new->title, new->fill);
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

ssize_t member_size(struct scope *scope, hid_t compound, unsigned index)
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

htri_t table_get_fill(struct scope *scope, void *record, hid_t type, hid_t dataset,
                      const struct field_edit *edit)
{
    htri_t found = false;
    for (unsigned i = 0, count = (unsigned)CHECK(H5Tget_nmembers(type)); i < count; i++)
        if (field_origin(edit, i) >= 0)
            found |= CHECK(NESTED(
                get_field_fill(scope, record, type, i, dataset, (unsigned)field_origin(edit, i))));
    return found;
}

static htri_t get_own_fill(struct scope *scope, hid_t dataset, void *record)
{
    DEMAND(record, "the buffer for the fill values is NULL");
    return table_get_fill(scope, record, HOLD(H5Dget_type(dataset)), dataset,
                          &(struct field_edit){0});
}

htri_t H5TBAget_fill(hid_t location, const char *name, hid_t dataset, unsigned char *record)
{
    (void)location; /* These two only name `dataset` again. */
    (void)name;
    return SCOPED(get_own_fill(scope, dataset, record));
}
