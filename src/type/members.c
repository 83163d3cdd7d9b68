/* The members of compounds and enumerations. */
#include <string.h>

#include "base/checked.h"
#include "type/definition.h"

struct value_key {
    const void *value;
    size_t size;
};

static bool has_name(const void *member, const void *name)
{
    return strcmp(((const struct member *)member)->name, name) == 0;
}

static bool has_value(const void *member, const void *key)
{
    const struct value_key *wanted = key;
    return memcmp(((const struct member *)member)->value, wanted->value, wanted->size) == 0;
}

/* No two values of up to eight bytes share a hash. */
static uint64_t hash_value(const uint8_t *value, size_t size)
{
    if (size > sizeof(uint64_t))
        return hash_bytes(value, size);
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | value[i];
    return hash_u64(number);
}

const struct member *type_member_named(const struct type *type, const char *name)
{
    return table_find(&type->by_name, hash_bytes(name, strlen(name)), has_name, name);
}

const struct member *type_member_valued(const struct type *enumeration, const void *value)
{
    struct value_key key = {value, enumeration->size};
    return table_find(&enumeration->by_value, hash_value(value, key.size),
                      key.size > sizeof(uint64_t) ? has_value : NULL, &key);
}

/* A repeated name or value stays out of its table, so that look-ups find the first. */
static status index_member(struct type *type, struct member *member)
{
    uint64_t name_hash = hash_bytes(member->name, strlen(member->name));
    bool new_name = !table_find(&type->by_name, name_hash, has_name, member->name);
    if (new_name)
        TRY(table_add(&type->by_name, name_hash, member));
    if (!member->value || type_member_valued(type, member->value))
        return OK;
    status result = table_add(&type->by_value, hash_value(member->value, type->size), member);
    if (result != OK && new_name)
        table_remove(&type->by_name, name_hash, member);
    return result;
}

/* `value` is NULL in a compound, and `part` in an enumeration. */
static status append(struct type *type, const char *name, size_t offset, struct type *part,
                     const void *value)
{
    REQUIRE(type->members.count < TYPE_MEMBERS_MAX, E_LIMIT, "a datatype has at most %d members",
            TYPE_MEMBERS_MAX);
    TRY(VECTOR_RESERVE(&type->members, type->members.count + 1));
    size_t name_size = strlen(name) + 1;
    size_t value_size = value ? type->size : 0;
    AUTO_FREE struct member *member = malloc(sizeof *member + name_size + value_size);
    REQUIRE_MEMORY(member);
    *member = (struct member){.index = type->members.count, .offset = offset, .type = part};
    memcpy(member->name, name, name_size);
    if (value)
        member->value = memcpy(member->name + name_size, value, value_size);
    TRY(index_member(type, member));

    /* A sum does not depend on the order in which members arrive. */
    struct digest digest = digest_of(member->name, name_size + value_size);
    if (part) {
        uint64_t place[] = {offset, part->digest.low, part->digest.high};
        digest = digest_extend(digest, place, sizeof place);
        type_retain(part);
    }
    type->digest.low += digest.low;
    type->digest.high += digest.high;
    type->members.items[type->members.count++] = TAKE(member);
    return OK;
}

static const struct member *member_overlapping(const struct type *compound, size_t start,
                                               size_t end)
{
    if (start >= compound->members_end || end <= compound->members_start)
        return NULL;
    for (size_t i = 0; i < compound->members.count; i++) {
        const struct member *member = compound->members.items[i];
        if (start < member->offset + member->type->size && member->offset < end)
            return member;
    }
    return NULL;
}

status type_add_member(struct type *compound, const char *name, size_t offset, struct type *member)
{
    REQUIRE(offset <= compound->size && member->size <= compound->size - offset, E_ARGUMENT,
            "member \"%s\" extends past the end of its compound type of %zu bytes", name,
            compound->size);
    size_t end = offset + member->size;
    const struct member *other = member_overlapping(compound, offset, end);
    REQUIRE(!other, E_ARGUMENT, "member \"%s\" overlaps member \"%s\"", name, other->name);

    struct type grown = *compound;
    TRY(type_absorb(&grown, member)); /* A trial, so that a refusal changes nothing. */
    TRY(append(compound, name, offset, member, NULL));
    bool first = compound->members.count == 1;
    compound->members_start = first ? offset : min_u64(compound->members_start, offset);
    compound->members_end = max_u64(compound->members_end, end);
    /* As in stock, a variable-length string counts as H5T_VLEN too, but only as a member. */
    if (type_is_variable_string(member))
        compound->classes |= 1U << H5T_VLEN;
    return type_absorb(compound, member);
}

status type_add_value(struct type *enumeration, const char *name, const void *value)
{
    return append(enumeration, name, 0, NULL, value);
}

static int compare_offsets(const void *a, const void *b)
{
    return compare_u64((*(const struct member *const *)a)->offset,
                       (*(const struct member *const *)b)->offset);
}

status type_members_by_offset(const struct member ***out, const struct type *compound)
{
    size_t count = compound->members.count;
    const struct member **sorted = calloc(count + 1, sizeof(struct member *));
    REQUIRE_MEMORY(sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = compound->members.items[i];
    qsort(sorted, count, sizeof(struct member *), compare_offsets);
    *out = sorted;
    return OK;
}

status type_copy(struct type **out, const struct type *type, size_t size)
{
    struct type model = *type;
    model.size = size;
    AUTO_TYPE struct type *copy = NULL;
    TRY(type_create(&copy, &model));
    for (size_t i = 0; i < type->members.count; i++) {
        const struct member *member = type->members.items[i];
        TRY(member->type ? type_add_member(copy, member->name, member->offset, member->type)
                         : type_add_value(copy, member->name, member->value));
    }
    *out = TAKE(copy);
    return OK;
}
