/* The H5T calls for compounds, enumerations, arrays, sequences and complex numbers. */
#include <stdio.h>
#include <string.h>

#include "api/api.h"
#include "api/h5t.h"
#include "type/edit.h"

/* These look-ups give NULL with the error recorded. */
static struct type *id_of_class(hid_t type_id, H5T_class_t class)
{
    struct type *type = id_type(type_id);
    return type && type_require_class(type, class) == OK ? type : NULL;
}

static const struct type *id_with_members(hid_t type_id)
{
    const struct type *type = id_type(type_id);
    return !type || type->class == H5T_ENUM ? type : id_of_class(type_id, H5T_COMPOUND);
}

static const struct member *member_at(const struct type *type, unsigned index)
{
    if (!type)
        return NULL;
    if (index < type->members.count)
        return type->members.items[index];
    error_record(E_ARGUMENT, "there is no member %u in a datatype with %zu members", index,
                 type->members.count);
    return NULL;
}

static const struct member *member_named(const struct type *type, const char *name)
{
    const struct member *member = type && name ? type_member_named(type, name) : NULL;
    if (type && !name)
        error_record(E_ARGUMENT, "the member's name is NULL");
    else if (type && !member)
        error_record(E_NOT_FOUND, "datatype has no member \"%s\"", name);
    return member;
}

static hid_t register_derived(const struct type *model)
{
    struct type *type;
    return model->base ? type_register_built(type_create(&type, model), &type) : H5I_INVALID_HID;
}

int H5Tget_nmembers(hid_t type_id)
{
    API_SCOPE;
    const struct type *type = id_with_members(type_id);
    return type ? (int)type->members.count : -1;
}

char *H5Tget_member_name(hid_t type_id, unsigned index)
{
    API_SCOPE;
    const struct member *member = member_at(id_with_members(type_id), index);
    char *name = member ? strdup(member->name) : NULL;
    if (member && !name)
        error_record(E_MEMORY, "out of memory");
    return name;
}

int H5Tget_member_index(hid_t type_id, const char *name)
{
    API_SCOPE;
    const struct type *type = id_with_members(type_id);
    /* Programs probe for members this way, so a missing one is not reported. */
    if (type && name && !type_member_named(type, name))
        return -1;
    const struct member *member = member_named(type, name);
    return member ? (int)member->index : -1;
}

size_t H5Tget_member_offset(hid_t type_id, unsigned index)
{
    API_SCOPE;
    const struct member *member = member_at(id_of_class(type_id, H5T_COMPOUND), index);
    return member ? member->offset : 0;
}

H5T_class_t H5Tget_member_class(hid_t type_id, unsigned index)
{
    API_SCOPE;
    const struct member *member = member_at(id_of_class(type_id, H5T_COMPOUND), index);
    return member ? member->type->class : H5T_NO_CLASS;
}

hid_t H5Tget_member_type(hid_t type_id, unsigned index)
{
    API_SCOPE;
    const struct member *member = member_at(id_of_class(type_id, H5T_COMPOUND), index);
    return member ? type_register(member->type) : H5I_INVALID_HID;
}

herr_t H5Tinsert(hid_t parent_id, const char *name, size_t offset, hid_t member_id)
{
    API_SCOPE;
    if (parent_id == member_id)
        return api_herr(FAIL(E_ARGUMENT, "a compound datatype cannot be its own member"));
    struct type **parent = id_type_to_change(parent_id);
    struct type *member = parent ? id_type(member_id) : NULL;
    return member ? api_herr(type_insert_member(parent, name, offset, member)) : -1;
}

static status pack_in_place(struct type **type)
{
    REQUIRE(type_contains(*type, H5T_COMPOUND), E_ARGUMENT, "datatype has no compound to pack");
    struct type *loose = *type;
    TRY(type_pack(type, loose));
    type_release(loose);
    return OK;
}

herr_t H5Tpack(hid_t type_id)
{
    API_SCOPE;
    struct type **type = id_type_to_change(type_id);
    return type ? api_herr(pack_in_place(type)) : -1;
}

hid_t H5Tenum_create(hid_t base_id)
{
    API_SCOPE;
    return register_derived(
        &(struct type){.class = H5T_ENUM, .base = id_of_class(base_id, H5T_INTEGER)});
}

herr_t H5Tenum_insert(hid_t type_id, const char *name, const void *value)
{
    API_SCOPE;
    struct type **type = id_type_to_change(type_id);
    return type ? api_herr(type_insert_value(type, name, value)) : -1;
}

static status give_value(void *value, const struct type *type, const struct member *member)
{
    REQUIRE(value, E_ARGUMENT, "the buffer for the value is NULL");
    memcpy(value, member->value, type->size);
    return OK;
}

herr_t H5Tget_member_value(hid_t type_id, unsigned index, void *value)
{
    API_SCOPE;
    const struct type *type = id_of_class(type_id, H5T_ENUM);
    const struct member *member = member_at(type, index);
    return member ? api_herr(give_value(value, type, member)) : -1;
}

herr_t H5Tenum_valueof(hid_t type_id, const char *name, void *value)
{
    API_SCOPE;
    const struct type *type = id_of_class(type_id, H5T_ENUM);
    const struct member *member = member_named(type, name);
    return member ? api_herr(give_value(value, type, member)) : -1;
}

static status give_name(char *name, size_t size, const struct type *type, const void *value)
{
    REQUIRE(name && value, E_ARGUMENT, "the value or the buffer for its name is NULL");
    const struct member *member = type_member_valued(type, value);
    (void)snprintf(name, size, "%s", member ? member->name : "");
    REQUIRE(member, E_NOT_FOUND, "the enumeration has no member with that value");
    REQUIRE(strlen(member->name) < size, E_ARGUMENT, "name \"%s\" does not fit in %zu bytes",
            member->name, size);
    return OK;
}

herr_t H5Tenum_nameof(hid_t type_id, const void *value, char *name, size_t size)
{
    API_SCOPE;
    const struct type *type = id_of_class(type_id, H5T_ENUM);
    return type ? api_herr(give_name(name, size, type, value)) : -1;
}

hid_t H5Tvlen_create(hid_t base_id)
{
    API_SCOPE;
    return register_derived(
        &(struct type){.class = H5T_VLEN, .size = sizeof(hvl_t), .base = id_type(base_id)});
}

hid_t H5Tcomplex_create(hid_t base_id)
{
    API_SCOPE;
    return register_derived(
        &(struct type){.class = H5T_COMPLEX, .base = id_of_class(base_id, H5T_FLOAT)});
}

static status read_shape(uint64_t *out, int64_t rank, const hsize_t dims[])
{
    REQUIRE(rank >= 1 && rank <= TYPE_RANK_MAX, E_ARGUMENT,
            "an array datatype has from 1 to %d dimensions", TYPE_RANK_MAX);
    REQUIRE(dims, E_ARGUMENT, "the array's dimensions are NULL");
    for (int64_t i = 0; i < rank; i++) {
        REQUIRE(dims[i] > 0, E_ARGUMENT, "an array datatype cannot have a dimension of zero");
        out[i] = dims[i];
    }
    return OK;
}

static hid_t register_array(hid_t base_id, int64_t rank, const hsize_t dims[])
{
    uint64_t shape[TYPE_RANK_MAX];
    if (read_shape(shape, rank, dims) != OK)
        return H5I_INVALID_HID;
    return register_derived(&(struct type){
        .class = H5T_ARRAY, .base = id_type(base_id), .rank = (unsigned)rank, .dims = shape});
}

hid_t H5Tarray_create2(hid_t base_id, unsigned rank, const hsize_t dims[])
{
    API_SCOPE;
    return register_array(base_id, rank, dims);
}

/* The format never had permutations, so the version-1 calls ignore them. */
hid_t H5Tarray_create1(hid_t base_id, int rank, const hsize_t dims[], const int permutation[])
{
    API_SCOPE;
    (void)permutation;
    return register_array(base_id, rank, dims);
}

static int give_shape(hsize_t dims[], hid_t type_id)
{
    const struct type *type = id_of_class(type_id, H5T_ARRAY);
    for (unsigned i = 0; type && dims && i < type->rank; i++)
        dims[i] = type->dims[i];
    return type ? (int)type->rank : -1;
}

int H5Tget_array_ndims(hid_t type_id)
{
    API_SCOPE;
    return give_shape(NULL, type_id);
}

int H5Tget_array_dims2(hid_t type_id, hsize_t dims[])
{
    API_SCOPE;
    return give_shape(dims, type_id);
}

int H5Tget_array_dims1(hid_t type_id, hsize_t dims[], int permutation[])
{
    API_SCOPE;
    (void)permutation;
    return give_shape(dims, type_id);
}
