/* Filters that the program or a plugin supplies. */
#pragma once

#include "filter/codec.h"

/* Reads an H5Z_class2_t or an H5Z_class1_t. */
H5Z_class2_t filter_class_upgrade(const void *class_of_any_version);

/* Appends the filter's output to `out`. A refusal is E_FILTER. */
MUST_CHECK status outside_encode(struct buffer *out, const H5Z_class2_t *class, struct bytes in,
                                 const struct codec_call *call);

/* *out becomes the start of `room`. */
MUST_CHECK status outside_decode(struct bytes *out, struct room room, const H5Z_class2_t *class,
                                 struct bytes in, const struct codec_call *call);
