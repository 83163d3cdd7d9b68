/* References of every kind, and the objects that they lead to. */
#include <inttypes.h>

#include "base/checked.h"
#include "inspect/check.h"
#include "space/select.h"
#include "type/definition.h"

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
    TRY(check_heap_locate(&object, check, address, cursor_u32(&c)));
    TRY(check_heap_fetch_once(&region, check, object, type));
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
    TRY(check_heap_locate(&object, check, address, cursor_u32(&c)));
    REQUIRE(size == object.size, E_CORRUPT,
            IN_COLLECTION " has %" PRIu64 " bytes for a reference of %" PRIu32, address,
            object.size, size);
    TRY(check_heap_fetch_once(&body, check, object, type));
    return body.data ? check_reference_body(check, kind, is_external, cursor_over(body.data, size))
                     : OK;
}

status check_reference(struct check *check, const struct type *type, struct cursor c)
{
    return type_is_new_reference(type) ? check_new_reference(check, type, c)
                                       : check_old_reference(check, type, c);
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
