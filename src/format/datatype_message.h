/* The datatype message. Types on both sides are laid out as in the file (see type_for_file). */
#pragma once

#include "base/buffer.h"
#include "type/type.h"

/* An `offset_width` of zero gives the type as laid out in memory, as H5Tdecode wants it. */
MUST_CHECK status datatype_decode(struct type **out, struct bytes body, unsigned offset_width);

/* Checks the sizes that are stated for references and variable-length types, which decoding
 * replaces. Older libraries go by them. */
MUST_CHECK status datatype_verify(struct bytes body);

/* Appends the message. Uses the lowest version that holds the type within the size of a header
 * message, and fails if `newest` does not allow that one. */
MUST_CHECK status datatype_encode(struct buffer *out, const struct type *type, H5F_libver_t newest);
