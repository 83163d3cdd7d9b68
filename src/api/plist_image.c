/* The file image of a file access list, which the core driver can start from. */
#include "api/plist_internal.h"

herr_t H5Pset_file_image(hid_t id, void *bytes, size_t size)
{
    API_SCOPE;
    const H5FD_file_image_op_t why = H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list ||
        !VALID(!bytes == !size, "a file image needs both a buffer and a size, or neither") ||
        image_empty(&list->fapl.image, why) != OK)
        return -1;
    return api_herr(image_fill(&list->fapl.image, bytes, size, why));
}

herr_t H5Pget_file_image(hid_t id, void **bytes, size_t *size)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    if (!list)
        return -1;
    const struct file_image *image = &list->fapl.image;
    struct file_image copy = {.callbacks = image->callbacks};
    if (bytes &&
        image_fill(&copy, image->bytes, image->size, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_GET) != OK)
        return -1;
    GIVE(bytes, copy.bytes);
    GIVE(size, image->size);
    return 0;
}

herr_t H5Pset_file_image_callbacks(hid_t id, H5FD_file_image_callbacks_t *callbacks)
{
    API_SCOPE;
    struct plist *list = plist_to_change(id, PART_FAPL);
    if (!list || !VALID(callbacks, "the callbacks are NULL") ||
        !VALID(!list->fapl.image.bytes, "the callbacks must be set before the file image") ||
        !VALID(!callbacks->udata || (callbacks->udata_copy && callbacks->udata_free),
               "udata needs udata_copy and udata_free") ||
        image_free(&list->fapl.image, H5FD_FILE_IMAGE_OP_PROPERTY_LIST_SET) != OK)
        return -1;
    return api_herr(image_adopt_callbacks(&list->fapl.image, callbacks));
}

herr_t H5Pget_file_image_callbacks(hid_t id, H5FD_file_image_callbacks_t *callbacks)
{
    API_SCOPE;
    const struct plist *list = plist_to_read(id, PART_FAPL);
    struct file_image copy = {0};
    if (!list || !VALID_RESULT(callbacks) ||
        image_adopt_callbacks(&copy, &list->fapl.image.callbacks) != OK)
        return -1;
    *callbacks = copy.callbacks;
    return 0;
}
