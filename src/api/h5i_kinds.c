/* H5I: the kinds of identifier that programs define, and the calls on all those of a kind. */
#include <string.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/h5i.h"
#include "api/startup.h"

/* The identifiers of such a kind have no close function: one whose release fails stays live, and
 * none is released when the library stops. */
struct user_kind {
    H5I_free_t release;
    int references; /* Zero if the kind does not exist. */
};

static struct user_kind user_kinds[ID_KIND_LIMIT];
static int last_user_kind = H5I_NTYPES - 1;

void user_kinds_stop(void)
{
    memset(user_kinds, 0, sizeof user_kinds);
    last_user_kind = H5I_NTYPES - 1;
}

static status check_user_range(H5I_type_t kind)
{
    REQUIRE(!is_library_kind(kind), E_ARGUMENT, "identifier type %d belongs to the library", kind);
    REQUIRE(kind >= H5I_NTYPES && kind <= last_user_kind, E_ARGUMENT,
            "identifier type %d was never registered", kind);
    return OK;
}

static status check_user_kind(H5I_type_t kind)
{
    TRY(check_user_range(kind));
    REQUIRE(user_kinds[kind].references > 0, E_ARGUMENT, "identifier type %d has been destroyed",
            kind);
    return OK;
}

static status check_any_kind(H5I_type_t kind)
{
    return is_library_kind(kind) ? OK : check_user_kind(kind);
}

/* A user's object may be NULL, so only the recorded failure tells. */
static status find_user_object(void **out, hid_t id, H5I_type_t kind)
{
    *out = id_object(id, kind);
    return error_latest()->code;
}

status user_id_close(hid_t id, H5I_type_t kind, bool force)
{
    H5I_free_t release = user_kinds[kind].release;
    bool released = true;
    if (release && !id_is_future(id))
        released = release(id_object(id, kind), NULL) >= 0;
    REQUIRE(released || force, E_CALLBACK, "the free callback of identifier type %d failed", kind);
    return id_kind(id) == kind ? id_destroy(id) : OK;
}

/* As in stock, an identifier that will not close is simply left. */
static status clear_kind(H5I_type_t kind, bool force)
{
    AUTO_FREE id_list ids = {0};
    TRY(ids_of_kind(&ids, kind));
    VECTOR_EACH (id, &ids) {
        int references = id_references(*id); /* A callback may have closed it. */
        if (references > 0 && (force || references == 1) && user_id_close(*id, kind, force) != OK)
            error_clear();
    }
    return OK;
}

static status destroy_kind(H5I_type_t kind)
{
    TRY(clear_kind(kind, true));
    user_kinds[kind] = (struct user_kind){0};
    return OK;
}

static H5I_type_t register_kind(H5I_free_t release)
{
    int kind = last_user_kind + 1;
    if (kind < ID_KIND_LIMIT)
        last_user_kind = kind;
    else
        for (kind = H5I_NTYPES; kind < ID_KIND_LIMIT && user_kinds[kind].references > 0;)
            kind++;
    if (kind == ID_KIND_LIMIT) {
        error_record(E_LIMIT, "at most %d identifier types may be registered at once",
                     ID_KIND_LIMIT - H5I_NTYPES);
        return H5I_BADID;
    }
    user_kinds[kind] = (struct user_kind){.release = release, .references = 1};
    return (H5I_type_t)kind;
}

H5I_type_t H5Iregister_type2(unsigned reserved, H5I_free_t release)
{
    API_SCOPE;
    ids_skip_serials(reserved);
    return register_kind(release);
}

H5I_type_t H5Iregister_type1(size_t hash_size, unsigned reserved, H5I_free_t release)
{
    API_SCOPE;
    (void)hash_size;
    ids_skip_serials(reserved);
    return register_kind(release);
}

htri_t H5Itype_exists(H5I_type_t kind)
{
    API_SCOPE;
    return check_user_range(kind) == OK ? user_kinds[kind].references > 0 : -1;
}

herr_t H5Inmembers(H5I_type_t kind, hsize_t *count)
{
    API_SCOPE;
    if (check_user_kind(kind) != OK)
        return -1;
    GIVE(count, ids_count(kind));
    return 0;
}

herr_t H5Iclear_type(H5I_type_t kind, bool force)
{
    API_SCOPE;
    return check_user_kind(kind) == OK ? api_herr(clear_kind(kind, force)) : -1;
}

herr_t H5Idestroy_type(H5I_type_t kind)
{
    API_SCOPE;
    return check_user_kind(kind) == OK ? api_herr(destroy_kind(kind)) : -1;
}

int H5Iget_type_ref(H5I_type_t kind)
{
    API_SCOPE;
    return check_user_kind(kind) == OK ? user_kinds[kind].references : -1;
}

int H5Iinc_type_ref(H5I_type_t kind)
{
    API_SCOPE;
    if (check_user_kind(kind) != OK)
        return -1;
    if (user_kinds[kind].references == INT_MAX)
        return api_herr(FAIL(E_LIMIT, "a type may have at most %d references", INT_MAX));
    return ++user_kinds[kind].references;
}

int H5Idec_type_ref(H5I_type_t kind)
{
    API_SCOPE;
    if (check_user_kind(kind) != OK)
        return -1;
    if (user_kinds[kind].references > 1)
        return --user_kinds[kind].references;
    return api_herr(destroy_kind(kind));
}

hid_t H5Iregister(H5I_type_t kind, const void *object)
{
    API_SCOPE;
    return check_user_kind(kind) == OK ? id_register(kind, (void *)object, NULL) : H5I_INVALID_HID;
}

hid_t H5Iregister_future(H5I_type_t kind, const void *object, H5I_future_realize_func_t realize,
                         H5I_future_discard_func_t discard)
{
    API_SCOPE;
    if (!realize || !discard)
        return api_herr(FAIL(E_ARGUMENT, "the realize or discard callback is NULL"));
    if (check_any_kind(kind) != OK)
        return H5I_INVALID_HID;
    return id_register_future(kind, (void *)object, realize, discard);
}

void *H5Iobject_verify(hid_t id, H5I_type_t kind)
{
    API_SCOPE;
    return check_user_range(kind) == OK && id_kind(id) == kind ? id_object(id, kind) : NULL;
}

void *H5Iremove_verify(hid_t id, H5I_type_t kind)
{
    API_SCOPE;
    void *object;
    if (check_user_range(kind) != OK || id_kind(id) != kind ||
        find_user_object(&object, id, kind) != OK)
        return NULL;
    return id_destroy(id) == OK ? object : NULL;
}

void *H5Isearch(H5I_type_t kind, H5I_search_func_t matches, void *key)
{
    API_SCOPE;
    AUTO_FREE id_list ids = {0};
    if (!matches)
        error_record(E_ARGUMENT, "the callback is NULL");
    if (!matches || check_user_kind(kind) != OK || ids_of_kind(&ids, kind) != OK)
        return NULL;
    VECTOR_EACH (id, &ids) {
        void *object;
        if (id_references(*id) == 0)
            continue;
        if (find_user_object(&object, *id, kind) != OK)
            return NULL;
        int verdict = matches(object, *id, key);
        if (verdict != 0)
            return verdict > 0 ? object : NULL;
    }
    return NULL;
}

herr_t H5Iiterate(H5I_type_t kind, H5I_iterate_func_t visit, void *context)
{
    API_SCOPE;
    AUTO_FREE id_list ids = {0};
    if (!visit)
        return api_herr(FAIL(E_ARGUMENT, "the callback is NULL"));
    if (check_any_kind(kind) != OK || ids_of_kind(&ids, kind) != OK)
        return -1;
    VECTOR_EACH (id, &ids) {
        herr_t verdict = id_references(*id) > 0 ? visit(*id, context) : 0;
        if (verdict != 0)
            return verdict > 0 ? 0 : api_herr(FAIL(E_CALLBACK, "the iteration callback failed"));
    }
    return 0;
}
