/* H5Ocopy: references, at any depth in a type. An address means nothing in another file, so there a
 * reference is made null unless its object is copied too. */
#include "api/copy.h"
#include "api/reference.h"
#include "type/definition.h"

bool copy_changes_references(const struct copying *copying, const struct type *type,
                             const struct file *from)
{
    return type_contains(type, H5T_REFERENCE) &&
           (from != copying->target.object->file ||
            copying_has(copying, H5O_COPY_EXPAND_REFERENCE_FLAG));
}

static status expand_object(struct copying *copying, const struct location *near, uint8_t *value)
{
    struct cursor c = cursor_over(value, sizeof(haddr_t));
    uint64_t address = cursor_addr(&c, near->object->file->medium.widths.offset);
    if (address == 0 || address == ADDR_UNDEF)
        address = 0;
    else
        TRY(copy_referent(&address, copying, near, address));
    memcpy(value, &address, sizeof address);
    return OK;
}

static status expand_region(struct copying *copying, const struct location *near, uint8_t *value)
{
    uint64_t address;
    struct cursor c;
    TRY(old_region_load(&address, &c, near->object->file, value));
    memset(value, 0, H5R_DSET_REG_REF_BUF_SIZE);
    if (address == 0)
        return OK;

    CLEANUP(buffer_free) struct buffer selection = {0}; /* Copying the dataset may use the heap. */
    buffer_put(&selection, c.base + c.pos, cursor_left(&c));
    TRY(buffer_status(&selection));
    TRY(copy_referent(&address, copying, near, address));
    return old_region_store(value, copying->target.object->file, address, buffer_bytes(&selection));
}

/* One that names a third file stays as it is. */
static status carry_new(struct copying *copying, const struct location *near, uint8_t *value)
{
    struct reference reference = reference_load(value);
    if (!reference_kind_is_new(reference.kind) ||
        reference.file_number != near->object->file->serial_number)
        return OK;
    H5R_ref_t copy = {0};
    if (copying_has(copying, H5O_COPY_EXPAND_REFERENCE_FLAG)) {
        TRY(copy_referent(&reference.address, copying, near, reference.address));
        TRY(reference_make(&copy, reference, copying->target.file));
    }
    status destroyed = reference_destroy(value);
    memcpy(value, &copy, sizeof copy);
    return destroyed;
}

static status carry_element(struct copying *copying, const struct location *near,
                            const struct type *type, uint8_t *value)
{
    if (type->class == H5T_ARRAY)
        return copy_references(copying, near, type->base, value, type->size / type->base->size);
    if (type->class == H5T_VLEN) {
        hvl_t sequence;
        memcpy(&sequence, value, sizeof sequence);
        return copy_references(copying, near, type->base, sequence.p, sequence.len);
    }
    if (type->class == H5T_COMPOUND) {
        VECTOR_EACH (member, &type->members)
            TRY(copy_references(copying, near, (*member)->type, value + (*member)->offset, 1));
        return OK;
    }
    if (type_is_new_reference(type))
        return carry_new(copying, near, value);
    if (copying_has(copying, H5O_COPY_EXPAND_REFERENCE_FLAG))
        return (type->atom.reference == H5R_OBJECT1 ? expand_object : expand_region)(copying, near,
                                                                                     value);
    memset(value, 0, type->size);
    return OK;
}

status copy_references(struct copying *copying, const struct location *near,
                       const struct type *type, uint8_t *elements, size_t count)
{
    for (size_t i = 0; i < count && type_contains(type, H5T_REFERENCE); i++)
        TRY(carry_element(copying, near, type, elements + i * type->size));
    return OK;
}
