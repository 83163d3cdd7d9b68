/* The same values placed differently: for a file, for memory, or without gaps. */
#include "base/checked.h"
#include "type/definition.h"

enum {
    COUNT_SIZE = 4,      /* Before a heap identifier: the number of elements or bytes. */
    HEAP_INDEX_SIZE = 4, /* After the address in a heap identifier. */
    REFERENCE_HEADER_SIZE = 2,
};

size_t type_address_size(const struct type *type, unsigned offset_width)
{
    bool in_memory = offset_width == LAYOUT_MEMORY;
    size_t heap_id_size = offset_width + HEAP_INDEX_SIZE;
    if (type->class == H5T_STRING)
        return in_memory ? sizeof(char *) : COUNT_SIZE + heap_id_size;
    if (type->class == H5T_VLEN)
        return in_memory ? sizeof(hvl_t) : COUNT_SIZE + heap_id_size;
    if (type->atom.reference == H5R_OBJECT1)
        return in_memory ? sizeof(hobj_ref_t) : offset_width;
    if (type->atom.reference == H5R_DATASET_REGION1)
        return in_memory ? sizeof(hdset_reg_ref_t) : heap_id_size;
    return in_memory ? sizeof(H5R_ref_t) : REFERENCE_HEADER_SIZE + COUNT_SIZE + heap_id_size;
}

/* Each member moves by as much as the members before it have grown or shrunk. */
static status lay_out_compound(struct type **out, const struct type *type, unsigned offset_width)
{
    AUTO_FREE const struct member **members = NULL;
    TRY(type_members_by_offset(&members, type));
    AUTO_TYPE struct type *roomy = NULL;
    TRY(type_create(&roomy, &(struct type){.class = H5T_COMPOUND, .size = TYPE_SIZE_MAX}));
    size_t before = 0;
    size_t after = 0;
    for (size_t i = 0; i < type->members.count; i++) {
        AUTO_TYPE struct type *part = NULL;
        TRY(type_lay_out(&part, members[i]->type, offset_width));
        TRY(type_add_member(roomy, members[i]->name, members[i]->offset - before + after, part));
        before += members[i]->type->size;
        after += part->size;
    }
    return type_copy(out, roomy, type->size - before + after);
}

status type_lay_out(struct type **out, struct type *type, unsigned offset_width)
{
    if (!type_holds_addresses(type)) {
        *out = type_retain(type);
        return OK;
    }
    if (type->class == H5T_COMPOUND)
        return lay_out_compound(out, type, offset_width);

    AUTO_TYPE struct type *base = NULL;
    if (type->base)
        TRY(type_lay_out(&base, type->base, offset_width));
    struct type model = *type;
    model.base = base;
    if (type->class != H5T_ARRAY) {
        model.offset_width = offset_width;
        model.size = type_address_size(type, offset_width);
    }
    return type_create(out, &model);
}

status type_for_file(struct type **out, struct type *type, unsigned offset_width)
{
    return type_lay_out(out, type, offset_width);
}

status type_for_memory(struct type **out, struct type *type)
{
    if (type->in_file)
        return type_lay_out(out, type, LAYOUT_MEMORY);
    *out = type_retain(type);
    return OK;
}

static size_t packed_size(const struct type *type)
{
    if (type->class == H5T_ARRAY)
        return type->size / type->base->size * packed_size(type->base);
    if (type->class != H5T_COMPOUND)
        return type->size;
    size_t size = 0;
    for (size_t i = 0; i < type->members.count; i++)
        size += packed_size(type->members.items[i]->type);
    return max_u64(size, 1);
}

static bool is_packed(const struct type *type)
{
    type = type_innermost(type);
    if (type->class != H5T_COMPOUND)
        return true;
    size_t size = 0;
    for (size_t i = 0; i < type->members.count; i++) {
        const struct member *member = type->members.items[i];
        if (!is_packed(member->type))
            return false;
        size += member->type->size;
    }
    return size == type->size;
}

status type_pack(struct type **out, struct type *type)
{
    if (is_packed(type)) {
        *out = type_retain(type);
        return OK;
    }
    AUTO_TYPE struct type *packed = NULL;
    if (type->class != H5T_COMPOUND) {
        TRY(type_pack(&packed, type->base));
        return type_rebase(out, type, packed);
    }
    AUTO_FREE const struct member **members = NULL;
    TRY(type_members_by_offset(&members, type));
    TRY(type_create(&packed, &(struct type){.class = H5T_COMPOUND, .size = packed_size(type)}));
    for (size_t i = 0; i < type->members.count; i++) {
        AUTO_TYPE struct type *part = NULL;
        TRY(type_pack(&part, members[i]->type));
        TRY(type_add_member(packed, members[i]->name, packed->members_end, part));
    }
    *out = TAKE(packed);
    return OK;
}
