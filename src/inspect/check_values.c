/* Values that point elsewhere: variable-length data and references, and the global heap. */
#include <inttypes.h>

#include "base/checked.h"
#include "format/global_heap.h"
#include "inspect/check.h"
#include "space/select.h"
#include "type/definition.h"

#define IN_COLLECTION "global heap collection at address %" PRIu64

/* Where a collection's objects lie, so that it is read once however it is used. */
struct collection {
    status fault;
    const char *cause;
    size_t count;
    struct stretch objects[]; /* The address is zero for an unused number. */
};

static status read_collection(struct buffer *bytes, collection_objects *objects,
                              struct check *check, uint64_t address)
{
    struct medium *medium = check->medium;
    uint8_t prefix[COLLECTION_PREFIX];
    uint64_t size;
    REQUIRE(address < medium->end, E_CORRUPT, "it lies past the end of the file");
    TRY(medium_read_uncached(medium, address, prefix, sizeof prefix));
    TRY(collection_size(&size, (struct bytes){prefix, sizeof prefix}, medium->widths));
    REQUIRE(size <= medium->end - address, E_CORRUPT, "it passes the end of the file");
    TRY(check_spend(check, size));
    TRY(buffer_reset(bytes, size));
    TRY(medium_read_uncached(medium, address, bytes->data, size));
    TRY(collection_decode_strictly(objects, buffer_bytes(bytes), medium->widths));
    return check_hold(check, "the variable-length data", (struct stretch){address, size});
}

static status load_collection(struct collection **out, struct check *check, uint64_t address)
{
    CLEANUP(buffer_free) struct buffer bytes = {0};
    AUTO_FREE collection_objects objects = {0};
    status fault = read_collection(&bytes, &objects, check, address);
    const char *cause = fault == OK ? "" : error_latest()->text;
    size_t count = fault == OK ? objects.count : 0;
    struct pool *pool = &check->survey.pool;
    /* A small collection can have a high object number, which takes memory here. */
    TRY(check_spend(check, count / 8));
    struct collection *collection =
        pool_alloc(pool, sizeof *collection + count * sizeof *collection->objects);
    REQUIRE_MEMORY(collection);
    *collection = (struct collection){fault, pool_text(pool, cause, strlen(cause)), count};
    REQUIRE_MEMORY(collection->cause);
    for (size_t i = 0; i < count; i++) {
        struct bytes object = objects.items[i];
        collection->objects[i] = (struct stretch){
            object.data ? address + (uint64_t)(object.data - bytes.data) : 0, object.size};
    }
    *out = collection;
    return table_add(&check->collections, hash_u64(address), collection);
}

static status locate(struct stretch *out, struct check *check, uint64_t address, uint32_t index)
{
    struct collection *collection = table_find(&check->collections, hash_u64(address), NULL, NULL);
    if (!collection)
        TRY(load_collection(&collection, check, address));
    REQUIRE(collection->fault == OK, collection->fault, IN_COLLECTION ": %s", address,
            collection->cause);
    REQUIRE(index < collection->count && collection->objects[index].address != 0, E_CORRUPT,
            IN_COLLECTION " has no object %" PRIu32, address, index);
    *out = collection->objects[index];
    return OK;
}

static status fetch(struct buffer *out, struct check *check, struct stretch object)
{
    TRY(buffer_reset(out, object.size));
    return medium_read_uncached(check->medium, object.address, out->data, object.size);
}

status check_heap_object(struct buffer *out, struct check *check, uint64_t collection,
                         uint32_t index)
{
    struct stretch object;
    TRY(locate(&object, check, collection, index));
    return fetch(out, check, object);
}

/* Many values may share one object, which is then looked into once. *out has no data after that. */
static status fetch_once(struct buffer *out, struct check *check, struct stretch object,
                         const struct type *type)
{
    uint64_t hash = hash_u64(object.address) ^ type->digest.low;
    if (table_find(&check->nested_values, hash, NULL, NULL))
        return OK;
    TRY(table_add(&check->nested_values, hash, check));
    TRY(check_spend(check, object.size));
    return fetch(out, check, object);
}

static status check_sequence(struct check *check, const struct type *type, struct cursor c)
{
    uint64_t count = cursor_u32(&c);
    uint64_t address = cursor_uint(&c, type->offset_width);
    if (address == 0)
        return OK;
    struct stretch object;
    TRY(locate(&object, check, address, cursor_u32(&c)));
    REQUIRE(count * type->base->size == object.size, E_CORRUPT,
            IN_COLLECTION " has %" PRIu64 " bytes for a value of %" PRIu64, address, object.size,
            count * type->base->size);
    if (!type_holds_addresses(type->base))
        return OK;
    CLEANUP(buffer_free) struct buffer elements = {0};
    TRY(fetch_once(&elements, check, object, type));
    return elements.data ? check_values(check, type->base, elements.data, count) : OK;
}

static status refer(struct check *check, uint64_t target)
{
    if (survey_find(&check->survey, target))
        return OK;
    uint64_t hash = hash_u64(hash_u64(target) ^ check->subject.site->address);
    if (table_find(&check->referred, hash, NULL, NULL))
        return OK;
    TRY(table_add(&check->referred, hash, check));
    return VECTOR_PUSH(&check->referrals, (struct referral){target, check->subject});
}

static status check_selection(struct cursor *c)
{
    AUTO_SPACE struct space *space = NULL;
    TRY_IN(selection_decode_alone(&space, c), "region reference");
    return OK;
}

static status check_old_reference(struct check *check, const struct type *type, struct cursor c)
{
    uint64_t address = cursor_addr(&c, type->offset_width);
    if (address == 0 || address == ADDR_UNDEF)
        return OK;
    if (type->atom.reference == H5R_OBJECT1)
        return refer(check, address);
    struct stretch object;
    CLEANUP(buffer_free) struct buffer region = {0};
    TRY(locate(&object, check, address, cursor_u32(&c)));
    TRY(fetch_once(&region, check, object, type));
    if (!region.data)
        return OK;
    c = cursor_over(region.data, region.size);
    TRY(refer(check, cursor_addr(&c, type->offset_width)));
    return check_selection(&c);
}

/* The object's token, the name of its file if that is another, then an attribute's name or a
 * selection with its size and rank. */
static status check_reference_body(struct check *check, unsigned kind, bool is_external,
                                   struct cursor c)
{
    size_t token_size = cursor_u8(&c);
    struct cursor token = cursor_over(cursor_take(&c, token_size), token_size);
    if (is_external)
        cursor_take(&c, cursor_u16(&c));
    if (kind != H5R_OBJECT2)
        cursor_take(&c, kind == H5R_ATTR ? cursor_u16(&c) : 2 * sizeof(uint32_t));
    REQUIRE(!c.overrun && token_size > 0 && token_size <= H5O_MAX_TOKEN_SIZE, E_CORRUPT,
            "a reference is truncated or has no address");
    if (kind == H5R_DATASET_REGION2)
        TRY(check_selection(&c));
    return is_external ? OK : refer(check, cursor_uint(&token, min_u64(token_size, 8)));
}

static status check_new_reference(struct check *check, const struct type *type, struct cursor c)
{
    unsigned kind = cursor_u8(&c);
    bool is_external = cursor_u8(&c) & 1;
    if (kind == 0)
        return OK;
    REQUIRE(kind >= H5R_OBJECT2 && kind <= H5R_ATTR, E_CORRUPT,
            "a reference has the unknown kind %u", kind);
    if (kind == H5R_OBJECT2 && !is_external)
        return check_reference_body(check, kind, false, c);
    uint32_t size = cursor_u32(&c);
    uint64_t address = cursor_uint(&c, type->offset_width);
    struct stretch object;
    CLEANUP(buffer_free) struct buffer body = {0};
    TRY(locate(&object, check, address, cursor_u32(&c)));
    REQUIRE(size == object.size, E_CORRUPT,
            IN_COLLECTION " has %" PRIu64 " bytes for a reference of %" PRIu32, address,
            object.size, size);
    TRY(fetch_once(&body, check, object, type));
    return body.data ? check_reference_body(check, kind, is_external, cursor_over(body.data, size))
                     : OK;
}

static status check_value(struct check *check, const struct type *type, const uint8_t *value)
{
    struct cursor c = cursor_over(value, type->size);
    if (type_is_variable(type))
        return check_sequence(check, type, c);
    if (type->class == H5T_REFERENCE)
        return type_is_new_reference(type) ? check_new_reference(check, type, c)
                                           : check_old_reference(check, type, c);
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

/* An object that has lost its last link can be opened until its space is used again. */
static bool is_unlinked_object(struct check *check, uint64_t address)
{
    CLEANUP(header_free) struct header header;
    enum object_kind kind;
    bool is_object =
        header_read(&header, check->medium, address) == OK && header_kind(&kind, &header) == OK;
    (void)error_keep(&check->stop, survey_move_on(&check->survey, true));
    return is_object;
}

void check_referrals(struct check *check)
{
    struct subject noted = {0}, damaged = {0};
    VECTOR_EACH (referral, &check->referrals) {
        if (check_has_stopped(check))
            return;
        check->subject = referral->from;
        if (survey_find(&check->survey, referral->target) || referral->from.site == damaged.site)
            continue;
        if (!is_unlinked_object(check, referral->target)) {
            damaged = referral->from;
            check_find(check, SEVERITY_DAMAGED,
                       "a reference leads to address %" PRIu64
                       ", where there is no object; it may have been deleted",
                       referral->target);
        } else if (referral->from.site != noted.site) {
            noted = referral->from;
            check_find(check, SEVERITY_NOTE,
                       "a reference leads to an object at address %" PRIu64
                       " that no link leads to, which was not checked",
                       referral->target);
        }
    }
}
