/* The memory types of a table's records, from the offsets and sizes that the caller gives. */
#include <string.h>

#include "highlevel/table.h"

static ssize_t add_copy(struct scope *scope, hid_t compound, size_t offset, hid_t from, hid_t named,
                        unsigned index)
{
    AUTO_FREE char *name = CHECK_POINTER(H5Tget_member_name(named, index));
    hid_t type = HOLD(H5Tget_member_type(from, index));
    CHECK(H5Tinsert(compound, name, offset, type));
    return (ssize_t)H5Tget_size(type);
}

ssize_t copy_member(struct scope *scope, hid_t compound, size_t offset, hid_t from, hid_t named,
                    unsigned index)
{
    return NESTED(add_copy(scope, compound, offset, from, named, index));
}

/* A number stays a number of C, so that its sign and value survive. */
static hid_t resized(hid_t type, size_t size)
{
    H5T_class_t class = CHECK(H5Tget_class(type));
    if (class == H5T_FLOAT && (size == sizeof(float) || size == sizeof(double)))
        return size == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    CHECK(H5Tset_size(type, size));
    if (class == H5T_INTEGER)
        CHECK(H5Tset_precision(type, 8 * size));
    return type;
}

/* The field at `index` of the native type is the caller's field number `slot`. Calls for chosen
 * fields are often given the sizes of other fields, so there, as in stock, a size only enlarges. */
static herr_t add_field(struct scope *scope, hid_t record, hid_t native, unsigned index,
                        struct record_layout layout, size_t slot, bool may_shrink)
{
    AUTO_FREE char *name = CHECK_POINTER(H5Tget_member_name(native, index));
    hid_t type = HOLD(H5Tget_member_type(native, index));
    size_t size = H5Tget_size(type), wanted = layout.sizes ? layout.sizes[slot] : size;
    if (wanted > size || (wanted < size && may_shrink))
        type = CHECK(resized(type, wanted));
    return H5Tinsert(record, name, layout.offsets ? layout.offsets[slot] : 0, type);
}

static htri_t field_matches(struct scope *scope, hid_t native, unsigned index,
                            struct record_layout layout)
{
    return H5Tget_member_offset(native, index) == layout.offsets[index] &&
           (!layout.sizes ||
            H5Tget_size(HOLD(H5Tget_member_type(native, index))) == layout.sizes[index]);
}

hid_t record_type(struct scope *scope, const struct table_dataset *table,
                  struct record_layout layout)
{
    DEMAND(layout.offsets, "the field offsets are NULL");
    hid_t native = HOLD(H5Tget_native_type(table->type, H5T_DIR_DEFAULT));

    /* Records are nearly always the C structure that the native type describes. */
    bool matches = H5Tget_size(native) == layout.size;
    for (unsigned i = 0; matches && i < table->field_count; i++)
        matches = CHECK(NESTED(field_matches(scope, native, i, layout)));
    if (matches)
        return native;

    hid_t record = HOLD(H5Tcreate(H5T_COMPOUND, layout.size));
    for (unsigned i = 0; i < table->field_count; i++)
        CHECK(NESTED(add_field(scope, record, native, i, layout, i, true)));
    return record;
}

hid_t record_type_by_index(struct scope *scope, const struct table_dataset *table,
                           struct record_layout layout, hsize_t count, const int indices[])
{
    DEMAND(indices && count > 0, "no field of table \"%s\" is chosen", table->name);
    hid_t native = HOLD(H5Tget_native_type(table->type, H5T_DIR_DEFAULT));
    hid_t record = HOLD(H5Tcreate(H5T_COMPOUND, layout.size));
    for (size_t i = 0; i < count; i++) {
        unsigned index = (unsigned)indices[i];
        DEMAND(index < table->field_count, "table \"%s\" has %u fields, so none at index %d",
               table->name, table->field_count, indices[i]);
        CHECK(NESTED(add_field(scope, record, native, index, layout, i, false)));
    }
    return record;
}

hid_t record_type_by_name(struct scope *scope, const struct table_dataset *table,
                          struct record_layout layout, const char *names)
{
    DEMAND(names, "the field names are NULL");
    AUTO_FREE char *list = strdup(names);
    AUTO_FREE int *indices = calloc(table->field_count, sizeof *indices);
    if (!list || !indices)
        return OUT_OF_MEMORY();
    /* First a mark for each chosen field, then their indices, packed in place. */
    for (char *rest, *name = strtok_r(list, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        indices[CHECK(table_field_index(scope, table, name))] = true;
    size_t count = 0;
    for (unsigned i = 0; i < table->field_count; i++)
        if (indices[i])
            indices[count++] = (int)i;
    return record_type_by_index(scope, table, layout, count, indices);
}

int table_field_index(struct scope *scope, const struct table_dataset *table, const char *name)
{
    DEMAND(name, "the field's name is NULL");
    int index;
    H5E_BEGIN_TRY
    index = H5Tget_member_index(table->type, name);
    H5E_END_TRY
    return index >= 0 ? index
                      : REFUSE(H5E_ARGS, H5E_NOTFOUND, "table \"%s\" has no field \"%s\"",
                               table->name, name);
}
