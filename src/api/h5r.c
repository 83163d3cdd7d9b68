/* H5R: the references of HDF5 1.12, to objects, regions and attributes in any file. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/driver.h"
#include "api/file_handle.h"
#include "api/h5a.h"
#include "api/h5d.h"
#include "api/h5s.h"
#include "api/path.h"
#include "api/plist.h"
#include "api/reference.h"
#include "model/dataset.h"

static status create(H5R_ref_t *out, struct reference model, hid_t from, const char *name,
                     hid_t oapl)
{
    REQUIRE(out, E_ARGUMENT, "the reference is NULL");
    AUTO_LOCATION struct location target = {0};
    TRY(path_open(&target, from, name, oapl));
    TRY(object_address(&model.address, target.object));
    return reference_make(out, model, target.file);
}

herr_t H5Rcreate_object(hid_t from, const char *name, hid_t oapl, H5R_ref_t *out)
{
    API_SCOPE;
    return api_herr(create(out, (struct reference){.kind = H5R_OBJECT2}, from, name, oapl));
}

/* Whatever can read these references can read this version of a selection. */
static status encode_region(struct buffer *out, const struct space *space)
{
    TRY(selection_encode(out, space, H5F_LIBVER_V112, H5F_LIBVER_V112));
    return buffer_status(out);
}

herr_t H5Rcreate_region(hid_t from, const char *name, hid_t space_id, hid_t oapl, H5R_ref_t *out)
{
    API_SCOPE;
    const struct space *space = id_space(space_id);
    CLEANUP(buffer_free) struct buffer region = {0};
    if (!space)
        return -1;
    buffer_put_uint(&region, space_extent(space)->rank, sizeof(uint32_t));
    if (encode_region(&region, space) != OK)
        return -1;
    struct reference model = {.kind = H5R_DATASET_REGION2, .detail = buffer_bytes(&region)};
    return api_herr(create(out, model, from, name, oapl));
}

herr_t H5Rcreate_attr(hid_t from, const char *name, const char *attribute, hid_t oapl,
                      H5R_ref_t *out)
{
    API_SCOPE;
    if (name_check(attribute, "attribute name") != OK)
        return -1;
    struct reference model = {.kind = H5R_ATTR, .detail = text_bytes(attribute)};
    if (model.detail.size > REFERENCE_NAME_MAX)
        return api_herr(
            FAIL(E_LIMIT, "a reference holds a name of at most %d bytes", REFERENCE_NAME_MAX));
    return api_herr(create(out, model, from, name, oapl));
}

herr_t H5Rdestroy(H5R_ref_t *value)
{
    API_SCOPE;
    return api_herr(value ? reference_destroy(value) : FAIL(E_ARGUMENT, "the reference is NULL"));
}

/* With H5R_BADTYPE, any kind but a null reference will do. */
static status load_checked(struct reference *out, const H5R_ref_t *value, H5R_type_t kind)
{
    REQUIRE(value, E_ARGUMENT, "the reference is NULL");
    *out = reference_load(value);
    REQUIRE(reference_kind_is_new(out->kind), E_ARGUMENT, "the reference leads to no object");
    REQUIRE(kind == H5R_BADTYPE || kind == out->kind, E_ARGUMENT, "it is not a reference to %s",
            kind == H5R_ATTR ? "an attribute" : "a region");
    return OK;
}

H5R_type_t H5Rget_type(const H5R_ref_t *value)
{
    API_SCOPE;
    H5R_type_t kind = value ? reference_load(value).kind : H5R_BADTYPE;
    if (kind > H5R_BADTYPE && kind < H5R_MAXTYPE)
        return kind;
    error_record(E_ARGUMENT, "it is not a reference");
    return H5R_BADTYPE;
}

herr_t H5Rcopy(const H5R_ref_t *value, H5R_ref_t *out)
{
    API_SCOPE;
    struct reference source;
    if (load_checked(&source, value, H5R_BADTYPE) != OK)
        return -1;
    return api_herr(out ? reference_copy(out, source) : FAIL(E_ARGUMENT, "the copy is NULL"));
}

static struct cursor selection_of(const struct reference *reference)
{
    struct cursor c = cursor_over(reference->detail.data, reference->detail.size);
    (void)cursor_u32(&c); /* The rank, which the dataset knows too. */
    return c;
}

/* One selection has several encodings, so a region is compared in the one that is written here. */
static status canonical_detail(struct buffer *out, const struct reference *reference)
{
    if (reference->kind != H5R_DATASET_REGION2) {
        buffer_put(out, reference->detail.data, reference->detail.size);
        return buffer_status(out);
    }
    AUTO_SPACE struct space *space = NULL;
    struct cursor c = selection_of(reference);
    TRY(selection_decode_alone(&space, &c));
    return encode_region(out, space);
}

static bool same_file(const struct reference *a, const struct reference *b)
{
    if (reference_open_file(a->file_number) && reference_open_file(b->file_number))
        return a->file_number == b->file_number;
    return strcmp(a->file_name, b->file_name) == 0;
}

htri_t H5Requal(const H5R_ref_t *first, const H5R_ref_t *second)
{
    API_SCOPE;
    if (!first || !second)
        return api_herr(FAIL(E_ARGUMENT, "the reference is NULL"));
    struct reference a = reference_load(first), b = reference_load(second);
    if (a.kind != b.kind)
        return false;
    if (load_checked(&a, first, H5R_BADTYPE) != OK)
        return -1;
    if (a.address != b.address || !same_file(&a, &b))
        return false;
    CLEANUP(buffer_free) struct buffer a_detail = {0}, b_detail = {0};
    if (canonical_detail(&a_detail, &a) != OK || canonical_detail(&b_detail, &b) != OK)
        return -1;
    return a_detail.size == b_detail.size &&
           memcmp(a_detail.data, b_detail.data, a_detail.size) == 0;
}

/* Opens the file for writing if that is allowed, and leaves the reference holding it. This rank
 * does so alone, so it passes over a list that asks for the mpio driver. */
static status reopen(struct reference *reference, hid_t rapl)
{
    const struct fapl *access = plist_fapl(rapl);
    if (!access)
        return E_IDENTIFIER;
    if (access->driver->kind == DRIVER_MPIO)
        rapl = H5P_DEFAULT;

    struct file_handle *handle;
    const char *name = reference->file_name;
    if (reference->read_only ||
        file_handle_open(&handle, name, H5F_ACC_RDWR, H5P_DEFAULT, rapl, OK) != OK) {
        error_clear();
        TRY_IN(file_handle_open(&handle, name, H5F_ACC_RDONLY, H5P_DEFAULT, rapl, OK),
               "the file of a reference");
    }
    status held = reference_hold_file(reference, handle);
    file_handle_drop(handle);
    return held;
}

static status resolve(struct location *out, H5R_ref_t *value, H5R_type_t kind, hid_t rapl)
{
    struct reference reference;
    TRY(load_checked(&reference, value, kind));
    REQUIRE(rapl >= 0, E_IDENTIFIER, "the reference access list is not a property list");
    if (!reference_file(&reference)) {
        TRY(reopen(&reference, rapl));
        reference_store(value, &reference);
    }
    struct file_handle *file = reference_file(&reference);
    REQUIRE(file, E_NO_FILE, "the file of the reference is closed");
    return location_at_address(out, &file->root, reference.address);
}

hid_t H5Ropen_object(H5R_ref_t *value, hid_t rapl, hid_t oapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location target = {0};
    return referent_register(resolve(&target, value, H5R_BADTYPE, rapl), &target, oapl);
}

hid_t H5Ropen_region(H5R_ref_t *value, hid_t rapl, hid_t oapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location target = {0};
    AUTO_SPACE struct space *space = NULL;
    struct dataset *dataset;
    if (!plist_lapl(oapl) || resolve(&target, value, H5R_DATASET_REGION2, rapl) != OK ||
        dataset_of(&dataset, target.object) != OK || space_create(&space, &dataset->extent) != OK)
        return H5I_INVALID_HID;
    struct reference reference = reference_load(value);
    struct cursor c = selection_of(&reference);
    return selection_decode(space, &c) == OK ? space_register(TAKE(space)) : H5I_INVALID_HID;
}

hid_t H5Ropen_attr(H5R_ref_t *value, hid_t rapl, hid_t aapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location owner = {0};
    if (resolve(&owner, value, H5R_ATTR, rapl) != OK)
        return H5I_INVALID_HID;
    return attribute_register_named(&owner, (const char *)reference_load(value).detail.data, aapl);
}

herr_t H5Rget_obj_type3(H5R_ref_t *value, hid_t rapl, H5O_type_t *out)
{
    API_SCOPE;
    AUTO_LOCATION struct location target = {0};
    if (resolve(&target, value, H5R_BADTYPE, rapl) != OK)
        return -1;
    GIVE(out, (H5O_type_t)target.object->kind);
    return 0;
}

ssize_t H5Rget_obj_name(H5R_ref_t *value, hid_t rapl, char *name, size_t size)
{
    API_SCOPE;
    AUTO_LOCATION struct location target = {0};
    CLEANUP(buffer_free) struct buffer path = {0};
    if (resolve(&target, value, H5R_BADTYPE, rapl) != OK || location_name(&path, &target) != OK)
        return -1;
    return api_copy_text(name, size, buffer_text(&path));
}

ssize_t H5Rget_file_name(const H5R_ref_t *value, char *name, size_t size)
{
    API_SCOPE;
    struct reference reference;
    if (load_checked(&reference, value, H5R_BADTYPE) != OK)
        return -1;
    return api_copy_text(name, size, reference.file_name);
}

ssize_t H5Rget_attr_name(const H5R_ref_t *value, char *name, size_t size)
{
    API_SCOPE;
    struct reference reference;
    if (load_checked(&reference, value, H5R_ATTR) != OK)
        return -1;
    return api_copy_text(name, size, (const char *)reference.detail.data);
}
