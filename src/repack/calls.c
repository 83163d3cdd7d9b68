#include "repack/calls.h"

#include <string.h>

static herr_t record_entry(unsigned position, const H5E_error2_t *entry, void *context)
{
    (void)context;
    if (position == 0 && entry->desc)
        error_record(E_CALLBACK, "%s", entry->desc);
    return 0;
}

status call_failure(void)
{
    error_record(E_CALLBACK, "the library failed and gave no reason");
    (void)H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, record_entry, NULL); /* Else that text stands. */
    return E_CALLBACK;
}

void failure_name_object(const char *path)
{
    const char *second_word = strchr(error_latest()->text, ' ');
    size_t length = strlen(path);
    if (!second_word || strncmp(second_word + 1, path, length) != 0 ||
        second_word[1 + length] != ':')
        error_prefix("%s", path);
}

void id_close(const hid_t *id)
{
    if (*id > 0)
        (void)H5Idec_ref(*id);
}

status token_address(haddr_t *out, hid_t near, H5O_token_t token)
{
    CALL(H5VLnative_token_to_addr(near, token, out));
    return OK;
}

status address_of(haddr_t *out, hid_t object)
{
    H5O_info2_t info;
    CALL(H5Oget_info3(object, &info, H5O_INFO_BASIC));
    return token_address(out, object, info.token);
}
