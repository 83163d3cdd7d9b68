/* The attribute message (format specification IV.A.2.m). */
#pragma once

#include "base/pool.h"
#include "format/attributes.h"

/* The result points into the body, and has no creation order. */
MUST_CHECK status attribute_message_decode(struct attribute_record *out, struct bytes body);

/* The size of the message that suits a header of this version. Fails if the name, datatype or
 * dataspace is too long for it. */
MUST_CHECK status attribute_message_measure(size_t *out, const struct attribute_record *record,
                                            unsigned header_version);

/* The result is allocated from `pool`. */
MUST_CHECK status attribute_message_encode(struct bytes *out, const struct attribute_record *record,
                                           unsigned header_version, struct pool *pool);
