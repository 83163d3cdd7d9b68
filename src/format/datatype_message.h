/* The datatype message. Types on both sides are laid out as in the file (see type_for_file). */
#pragma once

#include "base/buffer.h"
#include "type/type.h"

MUST_CHECK status datatype_decode(struct type **out, struct bytes body, unsigned offset_width);

/* Uses the lowest version that holds the type, and fails if `newest` does not allow that one. */
MUST_CHECK status datatype_encode(struct buffer *out, const struct type *type, H5F_libver_t newest);
