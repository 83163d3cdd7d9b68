/* Finds the parts of values that point elsewhere, and checks the variable-length ones. */
#include <inttypes.h>

#include "inspect/check.h"
#include "type/definition.h"

static status check_sequence(struct check *check, const struct type *type, struct cursor c)
{
    uint64_t count = cursor_u32(&c);
    uint64_t address = cursor_uint(&c, type->offset_width);
    if (address == 0)
        return OK;
    struct stretch object;
    TRY(check_heap_locate(&object, check, address, cursor_u32(&c)));
    REQUIRE(count * type->base->size == object.size, E_CORRUPT,
            IN_COLLECTION " has %" PRIu64 " bytes for a value of %" PRIu64, address, object.size,
            count * type->base->size);
    if (!type_holds_addresses(type->base))
        return OK;
    CLEANUP(buffer_free) struct buffer elements = {0};
    TRY(check_heap_fetch_once(&elements, check, object, type));
    return elements.data ? check_values(check, type->base, elements.data, count) : OK;
}

static status check_value(struct check *check, const struct type *type, const uint8_t *value)
{
    struct cursor c = cursor_over(value, type->size);
    if (type_is_variable(type))
        return check_sequence(check, type, c);
    if (type->class == H5T_REFERENCE)
        return check_reference(check, type, c);
    if (type->class == H5T_ARRAY)
        return check_values(check, type->base, value, type->size / type->base->size);
    VECTOR_EACH (member, &type->members)
        TRY(check_values(check, (*member)->type, value + (*member)->offset, 1));
    return OK;
}

status check_values(struct check *check, const struct type *type, const uint8_t *values,
                    uint64_t count)
{
    if (!type_holds_addresses(type))
        return OK;
    for (uint64_t i = 0; i < count; i++)
        TRY(check_value(check, type, values + i * type->size));
    return OK;
}
