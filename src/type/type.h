/* Datatypes: counted references to values that never change once they are shared. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

struct type;

struct type *type_retain(struct type *type);
void type_release(struct type *type); /* NULL is allowed. */

H5T_class_t type_class(const struct type *type); /* H5T_STRING for variable-length strings too. */
size_t type_size(const struct type *type);
bool type_equal(const struct type *a, const struct type *b);

/* Whether any part is a sequence, a variable-length string or an H5R_ref_t reference, whose
 * contents lie in the heap. */
bool type_uses_heap(const struct type *type);

/* Refuses what cannot be stored, such as a compound or an enumeration with no members. */
MUST_CHECK status type_check_storable(const struct type *type);

/* The same type laid out as in a file whose addresses take `offset_width` bytes, or as in memory.
 * They differ only for variable-length data and references. */
MUST_CHECK status type_for_file(struct type **out, struct type *type, unsigned offset_width);
MUST_CHECK status type_for_memory(struct type **out, struct type *type);

enum { TYPE_DESCRIPTION_MAX = 160 };

/* A few words for messages, such as "32-bit little-endian float". */
void type_describe(char *text, size_t capacity, const struct type *type);
