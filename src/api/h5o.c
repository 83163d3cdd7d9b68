/* H5O: opening and changing objects of any kind. */
#include "api/h5o.h"

#include "api/api.h"
#include "api/arguments.h"
#include "api/file_handle.h"
#include "api/h5t.h"
#include "api/path.h"
#include "api/virtual.h"
#include "transfer/session.h"

static hid_t register_found(status found, struct location *location)
{
    return found == OK ? location_register(location) : H5I_INVALID_HID;
}

hid_t H5Oopen(hid_t from, const char *name, hid_t lapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location object = {0};
    return register_found(path_open(&object, from, name, lapl), &object);
}

hid_t H5Oopen_by_idx(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order,
                     hsize_t index, hid_t lapl)
{
    API_SCOPE;
    AUTO_LOCATION struct location object = {0};
    return register_found(path_open_nth(&object, from, name, index_by, order, index, lapl),
                          &object);
}

static hid_t open_at(hid_t near_id, uint64_t address)
{
    const struct location *near = id_location(near_id);
    AUTO_LOCATION struct location object = {0};
    return near ? register_found(location_at_address(&object, near, address), &object)
                : H5I_INVALID_HID;
}

hid_t H5Oopen_by_addr(hid_t near, haddr_t address)
{
    API_SCOPE;
    return open_at(near, address);
}

hid_t H5Oopen_by_token(hid_t near, H5O_token_t token)
{
    API_SCOPE;
    return open_at(near, token_address(&token));
}

herr_t H5Oclose(hid_t id)
{
    API_SCOPE;
    H5I_type_t kind = id_kind(id);
    if (kind == H5I_GROUP || kind == H5I_DATASET ||
        (kind == H5I_DATATYPE && !id_type_handle(id)->permanent))
        return api_herr(id_release(id, kind));
    return api_herr(
        FAIL(E_IDENTIFIER, "%" PRId64 " is not an open group, dataset or datatype", id));
}

herr_t flush_identifier(hid_t id, const struct location *location)
{
    if (!location || (location->virtual && virtual_flush(location->virtual) != OK) ||
        session_flush(location->object->file, false) != OK)
        return -1;
    const struct fapl *access = plist_fapl(location->file->access);
    if (access->on_object_flush && access->on_object_flush(id, access->object_flush_data) < 0)
        return api_herr(FAIL(E_CALLBACK, "the object flush callback failed"));
    return 0;
}

herr_t H5Oflush(hid_t id)
{
    API_SCOPE;
    return flush_identifier(id, id_location(id));
}

/* Metadata is only ever written by a flush or a close, so a cork has nothing to hold back. It lasts
 * as long as the identifier that put it in. *out is that one's location, or NULL. */
static status find_cork(struct location **out, hid_t id)
{
    const struct location *location = id_location(id);
    if (!location)
        return error_latest()->code;
    REQUIRE(id_kind(id) != H5I_FILE && id_kind(id) != H5I_ATTR, E_IDENTIFIER,
            "%" PRId64 " is not an open group, dataset or datatype", id);
    AUTO_FREE id_list ids = {0};
    TRY(locations_list(&ids, H5F_OBJ_ALL));
    *out = NULL;
    VECTOR_EACH (other, &ids) {
        struct location *open = id_location_peek(*other);
        if (open && open->corked && open->object == location->object)
            *out = open;
    }
    return OK;
}

static status set_cork(hid_t id, bool corked)
{
    struct location *cork = NULL;
    TRY(find_cork(&cork, id));
    REQUIRE(corked == !cork, E_ARGUMENT, "the object's flushes are already %s",
            corked ? "disabled" : "enabled");
    (cork ? cork : id_location_peek(id))->corked = corked;
    return OK;
}

herr_t H5Odisable_mdc_flushes(hid_t id)
{
    API_SCOPE;
    return api_herr(set_cork(id, true));
}

herr_t H5Oenable_mdc_flushes(hid_t id)
{
    API_SCOPE;
    return api_herr(set_cork(id, false));
}

herr_t H5Oare_mdc_flushes_disabled(hid_t id, bool *out)
{
    API_SCOPE;
    struct location *cork = NULL;
    if (!VALID_RESULT(out))
        return -1;
    if (find_cork(&cork, id) != OK)
        return -1;
    *out = cork != NULL;
    return 0;
}

/* A link that dangles is an answer, but a missing group on the way is an error, as in stock. */
htri_t H5Oexists_by_name(hid_t from, const char *name, hid_t lapl)
{
    API_SCOPE;
    AUTO_SITE struct site site = {0};
    AUTO_LOCATION struct location object = {0};
    if (path_site(&site, from, name, lapl) != OK)
        return -1;
    status found = path_open_at(&object, &site.group, site.name, lapl);
    if (found != OK && found != E_NOT_FOUND && found != E_NO_FILE)
        return -1;
    error_clear();
    return found == OK;
}

herr_t H5Oincr_refcount(hid_t id)
{
    API_SCOPE;
    const struct location *location = id_location(id);
    return location ? api_herr(object_pin(location->object, 1)) : -1;
}

herr_t H5Odecr_refcount(hid_t id)
{
    API_SCOPE;
    const struct location *location = id_location(id);
    return location ? api_herr(object_pin(location->object, -1)) : -1;
}

static herr_t set_comment(hid_t from, const char *name, const char *comment, hid_t lapl)
{
    AUTO_LOCATION struct location location = {0};
    if (path_open(&location, from, name, lapl) != OK)
        return -1;
    return api_herr(object_set_comment(location.object, comment ? comment : ""));
}

static ssize_t get_comment(hid_t from, const char *name, char *out, size_t size, hid_t lapl)
{
    AUTO_LOCATION struct location location = {0};
    const char *comment;
    if (path_open(&location, from, name, lapl) != OK ||
        object_comment(&comment, location.object) != OK)
        return -1;
    return api_copy_text(out, size, comment);
}

herr_t H5Oset_comment(hid_t id, const char *comment)
{
    API_SCOPE;
    return set_comment(id, ".", comment, H5P_DEFAULT);
}

herr_t H5Oset_comment_by_name(hid_t from, const char *name, const char *comment, hid_t lapl)
{
    API_SCOPE;
    return set_comment(from, name, comment, lapl);
}

ssize_t H5Oget_comment(hid_t id, char *comment, size_t size)
{
    API_SCOPE;
    return get_comment(id, ".", comment, size, H5P_DEFAULT);
}

ssize_t H5Oget_comment_by_name(hid_t from, const char *name, char *comment, size_t size, hid_t lapl)
{
    API_SCOPE;
    return get_comment(from, name, comment, size, lapl);
}

herr_t H5Otoken_cmp(hid_t near, const H5O_token_t *first, const H5O_token_t *second, int *order)
{
    API_SCOPE;
    if (!id_location(near) || !VALID_RESULT(order))
        return -1;
    *order = first && second ? memcmp(first, second, sizeof *first) : !first - !second;
    return 0;
}

herr_t H5Otoken_to_str(hid_t near, const H5O_token_t *token, char **text)
{
    API_SCOPE;
    if (!id_location(near))
        return -1;
    if (!token || !text)
        return api_herr(FAIL(E_ARGUMENT, "the token or the pointer for the result is NULL"));
    if (asprintf(text, "%" PRIu64, token_address(token)) < 0)
        return api_herr(FAIL(E_MEMORY, "out of memory"));
    return 0;
}

herr_t H5Otoken_from_str(hid_t near, const char *text, H5O_token_t *token)
{
    API_SCOPE;
    if (!id_location(near) || name_check(text, "token text") != OK)
        return -1;
    char *end;
    uint64_t address = strtoull(text, &end, 10);
    if (!token || *end)
        return api_herr(FAIL(E_ARGUMENT, "the text is no token, or the result's pointer is NULL"));
    *token = token_of_address(address);
    return 0;
}
