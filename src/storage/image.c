#include "storage/image.h"

#include <string.h>

#include "base/memory.h"

status image_adopt_callbacks(struct file_image *image, const H5FD_file_image_callbacks_t *callbacks)
{
    void *data = callbacks->udata ? callbacks->udata_copy(callbacks->udata) : NULL;
    REQUIRE(data || !callbacks->udata, E_CALLBACK, "the file image's udata_copy callback failed");
    image->callbacks = *callbacks;
    image->callbacks.udata = data;
    return OK;
}

status image_allocate(struct file_image *image, size_t size, H5FD_file_image_op_t why)
{
    if (size == 0)
        return OK;
    const H5FD_file_image_callbacks_t *own = &image->callbacks;
    image->bytes = own->image_malloc ? own->image_malloc(size, why, own->udata) : malloc(size);
    REQUIRE(image->bytes, E_MEMORY, "unable to allocate a file image of %zu bytes", size);
    image->size = size;
    return OK;
}

status image_fill(struct file_image *image, const void *bytes, size_t size,
                  H5FD_file_image_op_t why)
{
    TRY(image_allocate(image, size, why));
    if (size == 0)
        return OK;
    const H5FD_file_image_callbacks_t *own = &image->callbacks;
    void *copy = own->image_memcpy ? own->image_memcpy(image->bytes, bytes, size, why, own->udata)
                                   : memmove(image->bytes, bytes, size);
    if (copy == image->bytes)
        return OK;
    TRY(image_empty(image, why));
    return FAIL(E_CALLBACK, "the file image's image_memcpy callback failed");
}

status image_resize(struct file_image *image, size_t size)
{
    const H5FD_file_image_callbacks_t *own = &image->callbacks;
    void *bytes =
        own->image_realloc
            ? own->image_realloc(image->bytes, size, H5FD_FILE_IMAGE_OP_FILE_RESIZE, own->udata)
            : realloc(image->bytes, size);
    REQUIRE(bytes, E_MEMORY, "unable to grow a file image to %zu bytes", size);
    image->bytes = bytes;
    image->size = size;
    return OK;
}

status image_empty(struct file_image *image, H5FD_file_image_op_t why)
{
    const H5FD_file_image_callbacks_t *own = &image->callbacks;
    void *bytes = TAKE(image->bytes);
    image->size = 0;
    if (!own->image_free)
        free(bytes);
    else if (bytes)
        REQUIRE(own->image_free(bytes, why, own->udata) >= 0, E_CALLBACK,
                "the file image's image_free callback failed");
    return OK;
}

status image_free(struct file_image *image, H5FD_file_image_op_t why)
{
    status emptied = image_empty(image, why);
    H5FD_file_image_callbacks_t own = image->callbacks;
    *image = (struct file_image){0};
    REQUIRE(!own.udata || own.udata_free(own.udata) >= 0, E_CALLBACK,
            "the file image's udata_free callback failed");
    return emptied;
}
