/* Conversion of elements between two datatypes, for datasets, attributes and fill values alike. */
#pragma once

#include "base/cursor.h"
#include "base/memory.h"
#include "type/type.h"

/* Where a file keeps one variable-length value. */
struct heap_id {
    uint64_t address;
    uint32_t index;
};

struct file;

/* What a conversion needs beyond the bytes. Members that it does not need may be NULL. */
struct convert_context {
    void *heap;
    /* The bytes stay valid until the next call of either function. */
    status (*heap_get)(struct bytes *out, void *heap, struct heap_id id);
    status (*heap_put)(struct heap_id *out, void *heap, struct bytes value);
    H5MM_allocate_t allocate; /* For variable-length data in memory; NULL means malloc. */
    void *allocate_info;
    H5MM_free_t free;
    void *free_info;
    H5T_conv_except_func_t on_exception;
    void *exception_info;
    hid_t list;        /* The transfer list, to pass on to registered functions. */
    struct file *file; /* Where the references on the file's side of the conversion lie. */
};

struct conversion;

/* Sets *out to NULL, allocating nothing, when a plain copy converts. E_CONVERT describes both
 * types when there is no conversion. */
MUST_CHECK status conversion_plan(struct conversion **out, struct type *to, struct type *from);
void conversion_free(struct conversion *conversion); /* NULL is allowed. */

static inline void conversion_free_pointee(struct conversion **conversion)
{
    conversion_free(*conversion);
}

#define AUTO_CONVERSION CLEANUP(conversion_free_pointee)

/* Whether the destination has members that the source lacks, which keep what they held. */
bool conversion_keeps_destination(const struct conversion *conversion);

/* Whether it must run on the calling thread, with a context that is attached to the file's heap:
 * it calls functions that the program registered, or converts H5R_ref_t references. */
bool conversion_needs_caller(const struct conversion *conversion);

/* Converts `count` packed elements. The buffers do not overlap and need no alignment. With
 * `context` NULL, which is allowed unless a type uses the heap or it needs the caller, it cannot
 * fail and may run on several threads at once. Padding in a destination compound is left as it was.
 * After a failure, whatever the call allocated is freed and the pointers to it are NULL. */
MUST_CHECK status conversion_run(const struct conversion *conversion, void *to, const void *from,
                                 size_t count, const struct convert_context *context);

/* Converts `count` elements within `elements`, which has room for as many of the larger type. What
 * the source lacks in a compound comes from `background`, or is zero if that is NULL. */
MUST_CHECK status conversion_run_in_place(const struct conversion *conversion, void *elements,
                                          const void *background, size_t count,
                                          const struct convert_context *context);

/* Whether both types are numbers of C, which the processor's own instructions convert. */
bool conversion_is_native(const struct type *to, const struct type *from);

/* Frees the variable-length contents and the references of `count` elements in memory. `context`
 * may be NULL. */
void type_reclaim(const struct type *type, void *elements, size_t count,
                  const struct convert_context *context);
