/* The bytes of a file in memory that a program may manage through its own callbacks. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

/* All zeros is empty, and managed by malloc. */
struct file_image {
    void *bytes;
    size_t size;
    H5FD_file_image_callbacks_t callbacks; /* Its `udata` is owned. */
};

/* Gives an image that has no callbacks a copy of these. */
MUST_CHECK status image_adopt_callbacks(struct file_image *image,
                                        const H5FD_file_image_callbacks_t *callbacks);

/* These two fill an image that has no bytes, with undefined bytes or with a copy. */
MUST_CHECK status image_allocate(struct file_image *image, size_t size, H5FD_file_image_op_t why);
MUST_CHECK status image_fill(struct file_image *image, const void *bytes, size_t size,
                             H5FD_file_image_op_t why);

/* The new bytes are undefined. A failure leaves the image as it was. */
MUST_CHECK status image_resize(struct file_image *image, size_t size);

/* Frees the bytes and keeps the callbacks. */
MUST_CHECK status image_empty(struct file_image *image, H5FD_file_image_op_t why);

/* Frees everything, whatever the result. */
MUST_CHECK status image_free(struct file_image *image, H5FD_file_image_op_t why);
