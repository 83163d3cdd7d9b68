/* Datatypes as objects hold them: spelt out, or shared from a committed datatype. */
#pragma once

#include "model/object.h"
#include "type/type.h"

struct stored_type {
    struct type *type;    /* As in the file. */
    struct object *owner; /* The committed datatype to share, in the same file; or NULL. */
};

/* Appends the body of a datatype message, which is to be marked shared if there is an owner. */
MUST_CHECK status stored_type_encode(struct buffer *out, struct file *file,
                                     struct stored_type type);

/* After a dataset or an attribute has been made with it. */
void stored_type_note_use(struct stored_type type);

/* The header of a new committed datatype. */
MUST_CHECK status stored_type_define(struct header *out, struct file *file,
                                     struct header_options options, struct type *type);

/* Decodes a datatype message, which may be shared. `owner` may be NULL. */
MUST_CHECK status header_type(struct type **out, uint64_t *owner, struct file *file,
                              const struct message *message);

/* Empties the file's caches of decoded and encoded types. */
void stored_types_forget(struct file *file);

/* One element as the file has it, converted from `value`. Its variable-length contents are stored
 * once for all ranks, so ranks that give the same value get the same bytes. */
MUST_CHECK status stored_element(struct buffer *out, struct file *file, struct type *type,
                                 struct type *value_type, const void *value);
