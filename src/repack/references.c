/* References of every kind, at any depth in a type.
 *
 * One that leads to no linked object becomes null, and is counted. Its object has been deleted, and
 * what lies at the address is stale even if it can still be opened. */
#include "repack/job.h"

/* The way from a type's start to its references. */
struct route {
    enum { OLD_OBJECT, OLD_REGION, NEW_REFERENCE, MEMBERS, SEQUENCE } kind;
    size_t offset, count, size; /* `count` adjacent values, each of `size` bytes. */
    struct route *inner, *next;
};

static status route_find(struct route **out, struct pool *pool, hid_t type);

static status route_members(struct route *route, struct pool *pool, hid_t type)
{
    for (int i = CALL(H5Tget_nmembers(type)); i-- > 0;) {
        AUTO_ID hid_t member = CALL(H5Tget_member_type(type, (unsigned)i));
        struct route *inner = NULL;
        TRY(route_find(&inner, pool, member));
        if (!inner)
            continue;
        inner->offset = H5Tget_member_offset(type, (unsigned)i);
        inner->next = route->inner;
        route->inner = inner;
    }
    return OK;
}

/* Leaves *out NULL if the type has no references. */
static status route_find(struct route **out, struct pool *pool, hid_t type)
{
    H5T_class_t class = CALL(H5Tget_class(type));
    struct route route = {.kind = MEMBERS, .count = 1, .size = H5Tget_size(type)};
    if (class == H5T_REFERENCE) {
        route.kind = CALL(H5Tequal(type, H5T_STD_REF_OBJ))       ? OLD_OBJECT
                     : CALL(H5Tequal(type, H5T_STD_REF_DSETREG)) ? OLD_REGION
                                                                 : NEW_REFERENCE;
        REQUIRE(route.kind != NEW_REFERENCE || route.size == sizeof(H5R_ref_t), E_UNSUPPORTED,
                "it has references of an unknown kind");
    } else if (class == H5T_COMPOUND) {
        TRY(route_members(&route, pool, type));
    } else if (class == H5T_ARRAY || class == H5T_VLEN) {
        AUTO_ID hid_t base = CALL(H5Tget_super(type));
        TRY(route_find(&route.inner, pool, base));
        if (class == H5T_VLEN)
            route.kind = SEQUENCE;
        else if (route.inner)
            route.inner->count = route.size / route.inner->size;
    }
    if (class == H5T_REFERENCE || route.inner) {
        *out = pool_copy(pool, &route, sizeof route);
        REQUIRE_MEMORY(*out);
    }
    return OK;
}

static herr_t note_linked(hid_t root, const char *name, const H5O_info2_t *info, void *context)
{
    (void)name;
    struct job *job = context;
    haddr_t address;
    return token_address(&address, root, info->token) == OK &&
                   table_add(&job->linked, hash_u64(address), job) == OK
               ? H5_ITER_CONT
               : H5_ITER_STOP;
}

/* Sets *out to NULL, and counts a loss, if no object lives at the address. */
static status find_referent(struct twin **out, struct job *job, haddr_t address)
{
    *out = twin_find(job, address);
    if (*out)
        return OK;
    if (job->linked.count == 0 &&
        CALL(H5Ovisit3(job->in, H5_INDEX_NAME, H5_ITER_NATIVE, note_linked, job, H5O_INFO_BASIC)))
        return error_latest()->code;
    if (table_find(&job->linked, hash_u64(address), NULL, NULL))
        return twin_need(out, job, address);
    tally_add(&job->lost_references, job->visiting);
    return OK;
}

/* Opens the twin of `object`, which is negative if the reference could not be followed. Leaves *out
 * zero if there is none. */
static status open_referent(hid_t *out, struct job *job, hid_t object)
{
    haddr_t address = HADDR_UNDEF;
    struct twin *twin;
    if (object >= 0)
        TRY(address_of(&address, object));
    TRY(find_referent(&twin, job, address));
    return twin ? twin_open(out, job, twin) : OK;
}

static bool is_zero(const uint8_t *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static status carry_old_object(struct job *job, uint8_t *value)
{
    hobj_ref_t address;
    struct twin *twin;
    memcpy(&address, value, sizeof address);
    if (address == HADDR_UNDEF)
        return OK;
    memset(value, 0, sizeof address);
    TRY(find_referent(&twin, job, address));
    if (!twin)
        return OK;
    if (twin->new_address == 0) {
        AUTO_ID hid_t target = 0;
        TRY(twin_open(&target, job, twin));
        CALL(H5Rcreate(&twin->new_address, target, ".", H5R_OBJECT1, H5I_INVALID_HID));
    }
    memcpy(value, &twin->new_address, sizeof address);
    return OK;
}

static status carry_old_region(struct job *job, uint8_t *value)
{
    AUTO_ID hid_t region = H5Rget_region(job->in, H5R_DATASET_REGION1, value);
    AUTO_ID hid_t object =
        region < 0 ? region : H5Rdereference2(job->in, H5P_DEFAULT, H5R_DATASET_REGION1, value);
    AUTO_ID hid_t target = 0;
    memset(value, 0, H5R_DSET_REG_REF_BUF_SIZE);
    TRY(open_referent(&target, job, object));
    if (target)
        CALL(H5Rcreate(value, target, ".", H5R_DATASET_REGION1, region));
    return OK;
}

static status remake_new(H5R_ref_t *out, struct job *job, H5R_ref_t *old)
{
    H5R_type_t kind = CALL(H5Rget_type(old));
    AUTO_ID hid_t region =
        kind == H5R_DATASET_REGION2 ? H5Ropen_region(old, H5P_DEFAULT, H5P_DEFAULT) : 0;
    AUTO_ID hid_t object = region < 0 ? region : H5Ropen_object(old, H5P_DEFAULT, H5P_DEFAULT);
    AUTO_ID hid_t target = 0;
    TRY(open_referent(&target, job, object));
    if (!target)
        return OK;
    if (kind != H5R_ATTR) {
        CALL(region ? H5Rcreate_region(target, ".", region, H5P_DEFAULT, out)
                    : H5Rcreate_object(target, ".", H5P_DEFAULT, out));
        return OK;
    }
    size_t size = (size_t)CALL(H5Rget_attr_name(old, NULL, 0)) + 1;
    AUTO_FREE char *name = malloc(size);
    REQUIRE_MEMORY(name);
    CALL(H5Rget_attr_name(old, name, size));
    CALL(H5Rcreate_attr(target, ".", name, H5P_DEFAULT, out));
    return OK;
}

/* One into another file stays as it is, and that file is never opened. */
static status carry_new(struct job *job, uint8_t *value)
{
    H5R_ref_t old, new = {0};
    memcpy(&old, value, sizeof old);
    size_t length = strlen(job->options->in);
    AUTO_FREE char *file = malloc(length + 1);
    REQUIRE_MEMORY(file);
    if ((size_t)CALL(H5Rget_file_name(&old, file, length + 1)) != length ||
        strcmp(file, job->options->in) != 0)
        return OK;
    TRY(remake_new(&new, job, &old));
    memcpy(value, &new, sizeof new);
    CALL(H5Rdestroy(&old));
    return OK;
}

static status carry_values(struct job *job, const struct route *route, uint8_t *values,
                           size_t count);

static status carry_value(struct job *job, const struct route *route, uint8_t *value)
{
    if (route->kind == MEMBERS) {
        for (const struct route *inner = route->inner; inner; inner = inner->next)
            TRY(carry_values(job, inner, value + inner->offset, inner->count));
        return OK;
    }
    if (route->kind == SEQUENCE) {
        hvl_t sequence;
        memcpy(&sequence, value, sizeof sequence);
        return carry_values(job, route->inner, sequence.p, sequence.len);
    }
    if (is_zero(value, route->size))
        return OK;
    return (route->kind == OLD_OBJECT   ? carry_old_object
            : route->kind == OLD_REGION ? carry_old_region
                                        : carry_new)(job, value);
}

static status carry_values(struct job *job, const struct route *route, uint8_t *values,
                           size_t count)
{
    for (size_t i = 0; i < count; i++)
        TRY(carry_value(job, route, values + i * route->size));
    return OK;
}

status references_carry(struct job *job, hid_t type, void *elements, size_t count)
{
    CLEANUP(pool_free) struct pool pool = {0};
    struct route *route = NULL;
    TRY(route_find(&route, &pool, type));
    return route ? carry_values(job, route, elements, count) : OK;
}
