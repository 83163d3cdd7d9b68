/* H5VL: asking about connectors. The native one is the only one that can be used; the pass-through
 * one has an identifier, since programs compare others with it. */
#include <string.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/location.h"
#include "api/plist_internal.h"
#include "api/startup.h"
#include "base/checked.h"

/* Everything that stock's native connector claims. */
#define CAPABILITIES                                                                        \
    ((2 * (uint64_t)H5VL_CAP_FLAG_FILL_VALUES - 1) &                                        \
     ~(uint64_t)(H5VL_CAP_FLAG_THREADSAFE | H5VL_CAP_FLAG_ASYNC | H5VL_CAP_FLAG_MAP_BASIC | \
                 H5VL_CAP_FLAG_MAP_MORE))

hid_t H5VL_NATIVE_g = H5I_INVALID_HID;
hid_t H5VL_PASSTHRU_g = H5I_INVALID_HID;

/* The object of a connector's identifier is its name. */
status connectors_start(void)
{
    TRY(id_predefine(&H5VL_NATIVE_g, H5I_VOL, H5VL_NATIVE_NAME));
    return id_predefine(&H5VL_PASSTHRU_g, H5I_VOL, H5VL_PASSTHRU_NAME);
}

static status check_native(hid_t connector)
{
    if (!id_object(connector, H5I_VOL))
        return E_IDENTIFIER;
    REQUIRE(connector == H5VL_NATIVE_g, E_UNSUPPORTED,
            "Tutti lacks VOL connectors other than the native one");
    return OK;
}

static status check_in_file(hid_t object)
{
    return id_location(object) ? OK : error_latest()->code;
}

static status check_list(hid_t fapl)
{
    return plist_fapl(fapl) ? OK : E_IDENTIFIER;
}

/* A reference for the caller to close, once `found` is OK. */
static hid_t give_native(status found)
{
    return found == OK && id_retain(H5VL_NATIVE_g) == OK ? H5VL_NATIVE_g : H5I_INVALID_HID;
}

static status find_named(const char *name)
{
    REQUIRE(name && *name, E_ARGUMENT, "the connector's name is NULL or empty");
    REQUIRE(strcmp(name, H5VL_NATIVE_NAME) == 0, E_UNSUPPORTED,
            "Tutti lacks VOL connectors other than the native one, such as \"%.100s\"", name);
    return OK;
}

static status find_valued(H5VL_class_value_t value)
{
    REQUIRE(value == H5VL_NATIVE_VALUE, E_UNSUPPORTED,
            "Tutti lacks VOL connectors other than the native one, such as number %d", value);
    return OK;
}

hid_t H5VLregister_connector_by_name(const char *name, hid_t vipl)
{
    API_SCOPE;
    (void)vipl;
    return give_native(find_named(name));
}

hid_t H5VLregister_connector_by_value(H5VL_class_value_t value, hid_t vipl)
{
    API_SCOPE;
    (void)vipl;
    return give_native(find_valued(value));
}

hid_t H5VLget_connector_id_by_name(const char *name)
{
    API_SCOPE;
    return give_native(find_named(name));
}

hid_t H5VLget_connector_id_by_value(H5VL_class_value_t value)
{
    API_SCOPE;
    return give_native(find_valued(value));
}

/* Only HDF5 1.14 has these two, which add no reference. */
H5_DLL hid_t H5VLpeek_connector_id_by_name(const char *name)
{
    API_SCOPE;
    return find_named(name) == OK ? H5VL_NATIVE_g : H5I_INVALID_HID;
}

H5_DLL hid_t H5VLpeek_connector_id_by_value(H5VL_class_value_t value)
{
    API_SCOPE;
    return find_valued(value) == OK ? H5VL_NATIVE_g : H5I_INVALID_HID;
}

hid_t H5VLget_connector_id(hid_t object)
{
    API_SCOPE;
    return give_native(check_in_file(object));
}

htri_t H5VLis_connector_registered_by_name(const char *name)
{
    API_SCOPE;
    if (!name)
        return api_herr(FAIL(E_ARGUMENT, "the connector's name is NULL"));
    return strcmp(name, H5VL_NATIVE_NAME) == 0;
}

htri_t H5VLis_connector_registered_by_value(H5VL_class_value_t value)
{
    API_SCOPE;
    return value == H5VL_NATIVE_VALUE;
}

herr_t H5VLunregister_connector(hid_t connector)
{
    API_SCOPE;
    if (check_native(connector) != OK)
        return -1;
    return api_herr(FAIL(E_ARGUMENT, "the native connector cannot be unregistered"));
}

ssize_t H5VLget_connector_name(hid_t object, char *name, size_t size)
{
    API_SCOPE;
    return check_in_file(object) == OK ? api_copy_text(name, size, H5VL_NATIVE_NAME) : -1;
}

/* Stores a result, once the arguments have passed a check. */
#define ANSWER(checked, out, value)          \
    ((checked) != OK ? -1                    \
     : (out)         ? (*(out) = (value), 0) \
                     : api_herr(FAIL(E_ARGUMENT, NO_PLACE_FOR_RESULT)))

herr_t H5VLobject_is_native(hid_t object, bool *is_native)
{
    API_SCOPE;
    return ANSWER(check_in_file(object), is_native, true);
}

herr_t H5VLget_cap_flags(hid_t connector, uint64_t *flags)
{
    API_SCOPE;
    return ANSWER(check_native(connector), flags, CAPABILITIES);
}

herr_t H5VLintrospect_get_cap_flags(const void *info, hid_t connector, uint64_t *flags)
{
    API_SCOPE;
    (void)info;
    return ANSWER(check_native(connector), flags, CAPABILITIES);
}

herr_t H5VLget_value(hid_t connector, H5VL_class_value_t *value)
{
    API_SCOPE;
    return ANSWER(check_native(connector), value, H5VL_NATIVE_VALUE);
}

herr_t H5VLcmp_connector_cls(int *order, hid_t first, hid_t second)
{
    API_SCOPE;
    bool live = id_object(first, H5I_VOL) && id_object(second, H5I_VOL);
    return ANSWER(live ? OK : E_IDENTIFIER, order, (first > second) - (first < second));
}

herr_t H5VLnative_addr_to_token(hid_t object, haddr_t address, H5O_token_t *token)
{
    API_SCOPE;
    return ANSWER(check_in_file(object), token, token_of_address(address));
}

herr_t H5VLnative_token_to_addr(hid_t object, H5O_token_t token, haddr_t *address)
{
    API_SCOPE;
    return ANSWER(check_in_file(object), address, token_address(&token));
}

/* The native connector has no settings, so its information is always NULL. */
static status check_no_info(hid_t connector, const void *info)
{
    TRY(check_native(connector));
    REQUIRE(!info, E_ARGUMENT, "the native connector takes no information");
    return OK;
}

herr_t H5VLconnector_str_to_info(const char *text, hid_t connector, void **info)
{
    API_SCOPE;
    (void)text;
    return ANSWER(check_native(connector), info, NULL);
}

herr_t H5VLconnector_info_to_str(const void *info, hid_t connector, char **text)
{
    API_SCOPE;
    return ANSWER(check_no_info(connector, info), text, NULL);
}

herr_t H5VLcopy_connector_info(hid_t connector, void **copy, void *info)
{
    API_SCOPE;
    return ANSWER(check_no_info(connector, info), copy, NULL);
}

herr_t H5VLcmp_connector_info(int *order, hid_t connector, const void *first, const void *second)
{
    API_SCOPE;
    return ANSWER(check_no_info(connector, first ? first : second), order, 0);
}

herr_t H5VLfree_connector_info(hid_t connector, void *info)
{
    API_SCOPE;
    return api_herr(check_no_info(connector, info));
}

herr_t H5VLclose(hid_t connector_id)
{
    API_SCOPE;
    return api_herr(id_release(connector_id, H5I_VOL));
}

herr_t H5Pset_vol(hid_t id, hid_t connector_id, const void *settings)
{
    API_SCOPE;
    (void)settings; /* The native connector has none. */
    return plist_to_change(id, PART_FAPL) && SUPPORTED(connector_id == H5VL_NATIVE_g,
                                                       "VOL connectors other than the native one")
               ? 0
               : -1;
}

herr_t H5Pget_vol_id(hid_t id, hid_t *connector_id)
{
    API_SCOPE;
    if (!plist_or_default(id, PART_FAPL) || !VALID_RESULT(connector_id) ||
        id_retain(H5VL_NATIVE_g) != OK)
        return -1;
    *connector_id = H5VL_NATIVE_g;
    return 0;
}

PLIST_GETTER(H5Pget_vol_info, PART_FAPL, void *, NULL)

herr_t H5Pget_vol_cap_flags(hid_t fapl, uint64_t *flags)
{
    API_SCOPE;
    return ANSWER(check_list(fapl), flags, CAPABILITIES);
}

/* What each optional operation does, by its number. Zero stands for one that Tutti lacks. */
enum {
    PLAIN = H5VL_OPT_QUERY_SUPPORTED,
    QUERY = PLAIN | H5VL_OPT_QUERY_QUERY_METADATA,
    MODIFY = PLAIN | H5VL_OPT_QUERY_MODIFY_METADATA,
    CALLS_BACK = PLAIN | H5VL_OPT_QUERY_NO_ASYNC,
};

static const uint8_t attribute_operations[] = {[H5VL_NATIVE_ATTR_ITERATE_OLD] = CALLS_BACK};
static const uint8_t group_operations[] = {
    [H5VL_NATIVE_GROUP_ITERATE_OLD] = CALLS_BACK, [H5VL_NATIVE_GROUP_GET_OBJINFO] = QUERY};
static const uint8_t dataset_operations[] = {
    [H5VL_NATIVE_DATASET_GET_CHUNK_INDEX_TYPE... H5VL_NATIVE_DATASET_GET_CHUNK_INFO_BY_COORD] =
        QUERY,
    [H5VL_NATIVE_DATASET_CHUNK_READ] = PLAIN | H5VL_OPT_QUERY_READ_DATA,
    [H5VL_NATIVE_DATASET_CHUNK_WRITE] = PLAIN | H5VL_OPT_QUERY_WRITE_DATA,
    [H5VL_NATIVE_DATASET_GET_VLEN_BUF_SIZE] = QUERY,
    [H5VL_NATIVE_DATASET_GET_OFFSET] = QUERY,
    [H5VL_NATIVE_DATASET_CHUNK_ITER] = QUERY | CALLS_BACK,
};
static const uint8_t object_operations[] = {
    [H5VL_NATIVE_OBJECT_GET_COMMENT] = QUERY,
    [H5VL_NATIVE_OBJECT_SET_COMMENT] = MODIFY,
    [H5VL_NATIVE_OBJECT_DISABLE_MDC_FLUSHES... H5VL_NATIVE_OBJECT_ARE_MDC_FLUSHES_DISABLED] = PLAIN,
    [H5VL_NATIVE_OBJECT_GET_NATIVE_INFO] = QUERY,
};
static const uint8_t file_operations[] = {
    [H5VL_NATIVE_FILE_CLEAR_ELINK_CACHE] = MODIFY,
    [H5VL_NATIVE_FILE_GET_FILE_IMAGE] = QUERY | H5VL_OPT_QUERY_READ_DATA,
    [H5VL_NATIVE_FILE_GET_FREE_SECTIONS... H5VL_NATIVE_FILE_GET_VFD_HANDLE] = QUERY,
    [H5VL_NATIVE_FILE_RESET_MDC_HIT_RATE... H5VL_NATIVE_FILE_SET_MDC_CONFIG] = MODIFY,
    [H5VL_NATIVE_FILE_GET_METADATA_READ_RETRY_INFO] = QUERY,
    [H5VL_NATIVE_FILE_START_SWMR_WRITE] = MODIFY | CALLS_BACK | H5VL_OPT_QUERY_WRITE_DATA,
    [H5VL_NATIVE_FILE_GET_MDC_LOGGING_STATUS] = PLAIN,
    [H5VL_NATIVE_FILE_RESET_PAGE_BUFFERING_STATS... H5VL_NATIVE_FILE_POST_OPEN] = PLAIN,
};

herr_t H5VLquery_optional(hid_t object, H5VL_subclass_t subclass, int operation, uint64_t *flags)
{
    API_SCOPE;
#define LIST(array)            \
    {                          \
        array, COUNT_OF(array) \
    }
    static const struct bytes lists[] = {
        [H5VL_SUBCLS_ATTR] = LIST(attribute_operations),
        [H5VL_SUBCLS_DATASET] = LIST(dataset_operations),
        [H5VL_SUBCLS_FILE] = LIST(file_operations),
        [H5VL_SUBCLS_GROUP] = LIST(group_operations),
        [H5VL_SUBCLS_OBJECT] = LIST(object_operations),
    };
    struct bytes list = (size_t)subclass < COUNT_OF(lists) ? lists[subclass] : (struct bytes){0};
    if (!list.data || (size_t)operation >= list.size)
        return api_herr(FAIL(E_ARGUMENT, "subclass %d of the native connector has no operation %d",
                             subclass, operation));
    return ANSWER(check_in_file(object), flags, list.data[operation]);
}
