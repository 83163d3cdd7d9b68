/* Fill values. A list keeps one as it lies in memory, owning its variable-length contents. */
#include <string.h>

#include "api/h5t.h"
#include "api/plist_internal.h"
#include "type/definition.h"

/* Variable-length contents are copied too. */
static status convert_element(void *to, struct type *to_type, const void *from,
                              struct type *from_type, const struct convert_context *context)
{
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, to_type, from_type));
    if (!conversion) {
        memcpy(to, from, type_size(to_type));
        return OK;
    }
    memset(to, 0, type_size(to_type));
    return conversion_run(conversion, to, from, 1, context);
}

void fill_value_free(struct dcpl *dcpl)
{
    if (dcpl->fill_value)
        type_reclaim(dcpl->fill_type, dcpl->fill_value, 1, NULL);
    free(TAKE(dcpl->fill_value));
    type_release(TAKE(dcpl->fill_type));
}

status plist_set_fill(struct dcpl *dcpl, struct type *type, const void *value)
{
    AUTO_TYPE struct type *in_memory = NULL;
    TRY(type_for_memory(&in_memory, type));
    AUTO_FREE void *copy = malloc(type_size(in_memory));
    REQUIRE_MEMORY(copy);
    TRY(convert_element(copy, in_memory, value, in_memory, &(struct convert_context){0}));
    fill_value_free(dcpl);
    dcpl->fill_state = H5D_FILL_VALUE_USER_DEFINED;
    dcpl->fill_type = TAKE(in_memory);
    dcpl->fill_value = TAKE(copy);
    return OK;
}

static status gather_contents(struct heap_id *out, void *gathered, struct bytes value)
{
    *out = (struct heap_id){.address = 1};
    buffer_put_sized(gathered, value);
    return buffer_status(gathered);
}

/* Appends the value's contents and then the value, in a form that holds no pointers. */
static status flatten(struct buffer *out, const struct dcpl *dcpl)
{
    AUTO_TYPE struct type *in_file = NULL;
    TRY(type_for_file(&in_file, dcpl->fill_type, sizeof(haddr_t)));
    AUTO_FREE void *element = malloc(type_size(in_file));
    REQUIRE_MEMORY(element);
    TRY(convert_element(element, in_file, dcpl->fill_value, dcpl->fill_type,
                        &(struct convert_context){.heap = out, .heap_put = gather_contents}));
    buffer_put(out, element, type_size(in_file));
    return buffer_status(out);
}

status fill_value_equal(bool *out, const struct dcpl *a, const struct dcpl *b)
{
    if (!a->fill_value || !b->fill_value || !type_equal(a->fill_type, b->fill_type)) {
        *out = !a->fill_value && !b->fill_value;
        return OK;
    }
    CLEANUP(buffer_free) struct buffer first = {0};
    CLEANUP(buffer_free) struct buffer second = {0};
    TRY(flatten(&first, a));
    TRY(flatten(&second, b));
    *out = first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
    return OK;
}

herr_t H5Pset_fill_value(hid_t id, hid_t type_id, const void *value)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_DCPL);
    if (!list)
        return -1;
    if (!value) {
        fill_value_free(&list->dcpl);
        list->dcpl.fill_state = H5D_FILL_VALUE_UNDEFINED;
        return 0;
    }
    struct type *type = id_type(type_id);
    return type ? api_herr(plist_set_fill(&list->dcpl, type, value)) : -1;
}

herr_t H5Pget_fill_value(hid_t id, hid_t type_id, void *value)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_DCPL);
    struct type *type = list ? id_type(type_id) : NULL;
    if (!type || !VALID(value, "the buffer for the fill value is NULL") ||
        !VALID(list->dcpl.fill_state != H5D_FILL_VALUE_UNDEFINED, "the fill value is undefined"))
        return -1;
    if (!list->dcpl.fill_value) {
        memset(value, 0, type_size(type));
        return 0;
    }
    return api_herr(convert_element(value, type, list->dcpl.fill_value, list->dcpl.fill_type,
                                    &(struct convert_context){0}));
}

PLIST_GETTER(H5Pfill_value_defined, PART_DCPL, H5D_fill_value_t, list->dcpl.fill_state)
