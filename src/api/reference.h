/* What an H5R_ref_t holds. All zeros is a null reference.
 *
 * A reference keeps a serial file open, as in stock. It does not keep a parallel one open, because
 * one rank's stray reference would then leave the others waiting in H5Fclose. A reference whose
 * file is not open finds it again by name. */
#pragma once

#include "api/location.h"
#include "type/convert.h"

struct reference {
    H5R_type_t kind;
    bool read_only;            /* Its file is not to be opened for writing. */
    uint64_t address;          /* Of the object. */
    unsigned long file_number; /* The serial number of its file; zero if that was never open. */
    hid_t file_id;             /* Counted, if positive. */
    char *file_name;           /* Owned. The detail lies in the same block. */
    struct bytes detail; /* An encoded selection, or an attribute's name with no terminator. */
};

enum { REFERENCE_NAME_MAX = UINT16_MAX };

/* A caller's buffer need not be aligned. */
static inline struct reference reference_load(const void *value)
{
    struct reference reference;
    memcpy(&reference, value, sizeof reference);
    return reference;
}

static inline void reference_store(void *value, const struct reference *reference)
{
    memset(value, 0, sizeof(H5R_ref_t));
    memcpy(value, reference, sizeof *reference);
}

static inline bool reference_kind_is_new(int kind)
{
    return kind >= H5R_OBJECT2 && kind <= H5R_ATTR;
}

static inline struct bytes text_bytes(const char *text)
{
    return (struct bytes){(const uint8_t *)text, strlen(text)};
}

/* Stores a reference with the kind, address and detail of `model`, to an object in an open file. */
MUST_CHECK status reference_make(void *out, struct reference model, struct file_handle *file);

/* The same for a file that is known only by its name. */
MUST_CHECK status reference_make_named(void *out, struct reference model, struct bytes file_name);

MUST_CHECK status reference_copy(void *out, struct reference source);

/* Leaves a null reference, whatever it returns. */
MUST_CHECK status reference_destroy(void *value);

/* Makes a reference one into this open file, which it keeps open unless that is parallel. */
MUST_CHECK status reference_hold_file(struct reference *reference, struct file_handle *file);

/* The opening that a reference leads into, or NULL if its file is closed. */
struct file_handle *reference_file(const struct reference *reference);

/* The oldest opening of the file with that serial number, or NULL. */
struct file_handle *reference_open_file(unsigned long file_number);

/* h5r_old.c: an old region reference names a heap object that holds the dataset's address and then
 * the selection. */

/* Gives zero for a null reference. *selection lasts until the heap is next used. */
MUST_CHECK status old_region_load(uint64_t *address, struct cursor *selection, struct file *file,
                                  const void *reference);
MUST_CHECK status old_region_store(void *reference, struct file *file, uint64_t address,
                                   struct bytes selection);

/* As type_services describes it. */
MUST_CHECK status reference_convert(const struct type *to, uint8_t *result, const struct type *from,
                                    const uint8_t *source, const struct convert_context *context);
