#include "api/plist_properties.h"

#include <string.h>

#include "base/checked.h"

status callback_result(herr_t result, const char *callback, const char *owner)
{
    REQUIRE(result >= 0, E_CALLBACK, "the %s callback of \"%s\" failed", callback, owner);
    return OK;
}

/* Where the name is or would go. */
static size_t position_of(const property_set *set, const char *name)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(set->items[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct property *properties_find(const property_set *set, const char *name)
{
    size_t at = position_of(set, name);
    return at < set->count && strcmp(set->items[at]->name, name) == 0 ? set->items[at] : NULL;
}

status property_create(struct property **out, const char *name, size_t size, const void *value,
                       struct property_callbacks callbacks)
{
    size_t name_size = strlen(name) + 1, total;
    REQUIRE_MEMORY(checked_add(&total, sizeof **out + name_size, size));
    struct property *property = malloc(total);
    REQUIRE_MEMORY(property);
    *property = (struct property){.size = size, .callbacks = callbacks};
    if (size > 0)
        memcpy(property->value, value, size);
    property->name = memcpy(property->value + size, name, name_size);
    *out = property;
    return OK;
}

status property_clone(struct property **out, const struct property *property)
{
    TRY(property_create(out, property->name, property->size, property->value, property->callbacks));
    (*out)->borrowed = property->borrowed;
    return OK;
}

/* The set has room for one more. */
static void insert_sorted(property_set *set, struct property *property)
{
    size_t at = position_of(set, property->name);
    memmove(set->items + at + 1, set->items + at, (set->count++ - at) * sizeof *set->items);
    set->items[at] = property;
}

status properties_add(property_set *set, struct property **taken)
{
    const char *name = (*taken)->name;
    REQUIRE(!properties_find(set, name), E_EXISTS, "property \"%s\" already exists", name);
    TRY(VECTOR_RESERVE(set, set->count + 1));
    insert_sorted(set, TAKE(*taken));
    return OK;
}

struct property *properties_take(property_set *set, const char *name)
{
    struct property *property = properties_find(set, name);
    if (property) {
        size_t at = position_of(set, name);
        memmove(set->items + at, set->items + at + 1, (--set->count - at) * sizeof *set->items);
    }
    return property;
}

status properties_clone(property_set *out, const property_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        AUTO_FREE struct property *clone = NULL;
        TRY(property_clone(&clone, set->items[i]));
        TRY(properties_add(out, &clone));
    }
    return OK;
}

void properties_free(property_set *set)
{
    VECTOR_EACH (item, set)
        free(*item);
    VECTOR_FREE(set);
}

status property_adopt(struct property *clone, H5P_prp_cb1_t callback)
{
    if (!callback)
        return OK;
    clone->borrowed = false;
    return callback_result(callback(clone->name, clone->size, clone->value),
                           callback == clone->callbacks.copy ? "copy" : "create", clone->name);
}

status properties_inherit(property_set *set, const property_set *from, bool copying)
{
    /* By index, because a callback may add to `from` or remove from it. */
    for (size_t i = 0; i < from->count; i++) {
        if (properties_find(set, from->items[i]->name))
            continue;
        AUTO_FREE struct property *clone = NULL;
        TRY(VECTOR_RESERVE(set, set->count + 1));
        TRY(property_clone(&clone, from->items[i]));
        clone->borrowed |= !copying;
        TRY(property_adopt(clone, copying ? clone->callbacks.copy : clone->callbacks.create));
        insert_sorted(set, TAKE(clone));
    }
    return OK;
}

status properties_close(property_set *set)
{
    property_set closing = *set; /* Out of the callbacks' reach. */
    *set = (property_set){0};
    status result = OK;
    VECTOR_EACH (item, &closing) {
        struct property *property = *item;
        H5P_prp_close_func_t close = property->callbacks.close;
        if (close && close(property->name, property->size, property->value) < 0)
            result = callback_result(-1, "close", property->name);
    }
    properties_free(&closing);
    return result;
}

static bool property_equal(const struct property *a, const struct property *b)
{
    if (strcmp(a->name, b->name) != 0 || a->size != b->size ||
        memcmp(&a->callbacks, &b->callbacks, sizeof a->callbacks) != 0)
        return false;
    H5P_prp_compare_func_t compare = a->callbacks.compare ? a->callbacks.compare : memcmp;
    return a->size == 0 || compare(a->value, b->value, a->size) == 0;
}

bool properties_equal(const property_set *a, const property_set *b)
{
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (!property_equal(a->items[i], b->items[i]))
            return false;
    return a->count == b->count;
}
