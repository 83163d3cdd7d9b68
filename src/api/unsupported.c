/* The public calls that Tutti lacks, each with its error value and its feature. They exist so that
 * programs which bind every symbol at load can start, and are weak so that a real definition wins.
 * tests/docs/compatibility_test makes the list in docs/compatibility.md from this table. */
#include "api/api.h"

static void refuse(const char *call, const char *feature)
{
    __attribute__((cleanup(api_leave))) struct api api = api_enter(call, true);
    error_record(E_UNSUPPORTED, "%s is not supported: Tutti lacks %s", call, feature);
}

/* One signature serves every call: on the 64-bit ABIs the caller removes its own arguments, and
 * each result is an integer or pointer in one register. */
#define LACK(call, error_value, feature)                                      \
    __attribute__((weak)) H5_DLL int64_t lacking_##call(void) __asm__(#call); \
    int64_t lacking_##call(void)                                              \
    {                                                                         \
        refuse(#call, feature);                                               \
        return error_value;                                                   \
    }                                                                         \
    _Static_assert(sizeof(void *) == sizeof(int64_t), "a 64-bit ABI")

#define CONNECTORS "VOL connectors other than the native one"
LACK(H5ESinsert_request, -1, CONNECTORS);
LACK(H5VLattr_close, -1, CONNECTORS);
LACK(H5VLattr_create, 0, CONNECTORS);
LACK(H5VLattr_get, -1, CONNECTORS);
LACK(H5VLattr_open, 0, CONNECTORS);
LACK(H5VLattr_optional, -1, CONNECTORS);
LACK(H5VLattr_optional_op, -1, CONNECTORS);
LACK(H5VLattr_read, -1, CONNECTORS);
LACK(H5VLattr_specific, -1, CONNECTORS);
LACK(H5VLattr_write, -1, CONNECTORS);
LACK(H5VLblob_get, -1, CONNECTORS);
LACK(H5VLblob_optional, -1, CONNECTORS);
LACK(H5VLblob_put, -1, CONNECTORS);
LACK(H5VLblob_specific, -1, CONNECTORS);
LACK(H5VLclose_lib_context, -1, CONNECTORS);
LACK(H5VLdataset_close, -1, CONNECTORS);
LACK(H5VLdataset_create, 0, CONNECTORS);
LACK(H5VLdataset_get, -1, CONNECTORS);
LACK(H5VLdataset_open, 0, CONNECTORS);
LACK(H5VLdataset_optional, -1, CONNECTORS);
LACK(H5VLdataset_optional_op, -1, CONNECTORS);
LACK(H5VLdataset_read, -1, CONNECTORS);
LACK(H5VLdataset_specific, -1, CONNECTORS);
LACK(H5VLdataset_write, -1, CONNECTORS);
LACK(H5VLdatatype_close, -1, CONNECTORS);
LACK(H5VLdatatype_commit, 0, CONNECTORS);
LACK(H5VLdatatype_get, -1, CONNECTORS);
LACK(H5VLdatatype_open, 0, CONNECTORS);
LACK(H5VLdatatype_optional, -1, CONNECTORS);
LACK(H5VLdatatype_optional_op, -1, CONNECTORS);
LACK(H5VLdatatype_specific, -1, CONNECTORS);
LACK(H5VLfile_close, -1, CONNECTORS);
LACK(H5VLfile_create, 0, CONNECTORS);
LACK(H5VLfile_get, -1, CONNECTORS);
LACK(H5VLfile_open, 0, CONNECTORS);
LACK(H5VLfile_optional, -1, CONNECTORS);
LACK(H5VLfile_optional_op, -1, CONNECTORS);
LACK(H5VLfile_specific, -1, CONNECTORS);
LACK(H5VLfind_opt_operation, -1, CONNECTORS);
LACK(H5VLfinish_lib_state, -1, CONNECTORS);
LACK(H5VLfree_lib_state, -1, CONNECTORS);
LACK(H5VLfree_wrap_ctx, -1, CONNECTORS);
LACK(H5VLget_file_type, -1, CONNECTORS);
LACK(H5VLget_object, 0, CONNECTORS);
LACK(H5VLget_wrap_ctx, -1, CONNECTORS);
LACK(H5VLgroup_close, -1, CONNECTORS);
LACK(H5VLgroup_create, 0, CONNECTORS);
LACK(H5VLgroup_get, -1, CONNECTORS);
LACK(H5VLgroup_open, 0, CONNECTORS);
LACK(H5VLgroup_optional, -1, CONNECTORS);
LACK(H5VLgroup_optional_op, -1, CONNECTORS);
LACK(H5VLgroup_specific, -1, CONNECTORS);
LACK(H5VLinitialize, -1, CONNECTORS);
LACK(H5VLintrospect_get_conn_cls, -1, CONNECTORS);
LACK(H5VLintrospect_opt_query, -1, CONNECTORS);
LACK(H5VLlink_copy, -1, CONNECTORS);
LACK(H5VLlink_create, -1, CONNECTORS);
LACK(H5VLlink_get, -1, CONNECTORS);
LACK(H5VLlink_move, -1, CONNECTORS);
LACK(H5VLlink_optional, -1, CONNECTORS);
LACK(H5VLlink_optional_op, -1, CONNECTORS);
LACK(H5VLlink_specific, -1, CONNECTORS);
LACK(H5VLobject, 0, CONNECTORS);
LACK(H5VLobject_copy, -1, CONNECTORS);
LACK(H5VLobject_get, -1, CONNECTORS);
LACK(H5VLobject_open, 0, CONNECTORS);
LACK(H5VLobject_optional, -1, CONNECTORS);
LACK(H5VLobject_optional_op, -1, CONNECTORS);
LACK(H5VLobject_specific, -1, CONNECTORS);
LACK(H5VLopen_lib_context, -1, CONNECTORS);
LACK(H5VLoptional, -1, CONNECTORS);
LACK(H5VLregister_connector, -1, CONNECTORS);
LACK(H5VLregister_opt_operation, -1, CONNECTORS);
LACK(H5VLrequest_cancel, -1, CONNECTORS);
LACK(H5VLrequest_free, -1, CONNECTORS);
LACK(H5VLrequest_notify, -1, CONNECTORS);
LACK(H5VLrequest_optional, -1, CONNECTORS);
LACK(H5VLrequest_optional_op, -1, CONNECTORS);
LACK(H5VLrequest_specific, -1, CONNECTORS);
LACK(H5VLrequest_wait, -1, CONNECTORS);
LACK(H5VLrestore_lib_state, -1, CONNECTORS);
LACK(H5VLretrieve_lib_state, -1, CONNECTORS);
LACK(H5VLstart_lib_state, -1, CONNECTORS);
LACK(H5VLterminate, -1, CONNECTORS);
LACK(H5VLtoken_cmp, -1, CONNECTORS);
LACK(H5VLtoken_from_str, -1, CONNECTORS);
LACK(H5VLtoken_to_str, -1, CONNECTORS);
LACK(H5VLunregister_opt_operation, -1, CONNECTORS);
LACK(H5VLunwrap_object, 0, CONNECTORS);
LACK(H5VLwrap_object, 0, CONNECTORS);
LACK(H5VLwrap_register, -1, CONNECTORS);

#define S3 "the ros3 driver"
LACK(H5Pget_fapl_ros3, -1, S3);
LACK(H5Pget_fapl_ros3_block_caching, -1, S3);
LACK(H5Pget_fapl_ros3_endpoint, -1, S3);
LACK(H5Pget_fapl_ros3_token, -1, S3);
LACK(H5Pset_fapl_ros3, -1, S3);
LACK(H5Pset_fapl_ros3_block_caching, -1, S3);
LACK(H5Pset_fapl_ros3_endpoint, -1, S3);
LACK(H5Pset_fapl_ros3_token, -1, S3);

#define ONION "the onion driver"
LACK(H5FDonion_get_revision_count, -1, ONION);
LACK(H5Pget_fapl_onion, -1, ONION);
LACK(H5Pset_fapl_onion, -1, ONION);

#define CACHE_LOG "a log of the metadata cache"
LACK(H5Fstart_mdc_logging, -1, CACHE_LOG);
LACK(H5Fstop_mdc_logging, -1, CACHE_LOG);

#define DOWNGRADE "conversion of a file to an older format"
LACK(H5Fformat_convert, -1, DOWNGRADE);
