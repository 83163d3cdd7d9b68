/* A conversion is a flat list of steps. Each converts one member, or a run of like neighbours, for
 * a whole block of elements at a time, so that choosing what to do costs nothing per element. */
#pragma once

#include "type/definition.h"
#include "type/services.h"

/* `count` values, each a stride after the last. */
struct strip {
    uint8_t *to;
    const uint8_t *from;
    size_t to_stride, from_stride, count;
};

/* The `count` values that start at value `first`. */
static inline struct strip strip_part(struct strip strip, size_t first, size_t count)
{
    strip.to += first * strip.to_stride;
    strip.from += first * strip.from_stride;
    strip.count = count;
    return strip;
}

/* A destination value in memory that was given a block of its own. */
struct allocation {
    void *block; /* NULL if the value is a reference. */
    uint8_t *value;
    size_t value_size;
};

/* What the steps share during one conversion_run. */
struct pass {
    const struct convert_context *context; /* Never NULL. */
    VECTOR(struct allocation) allocations; /* To undo after a failure. */
};

/* How the members of a source enumeration are found, and what they become. */
struct enum_map {
    size_t low_byte_at;
    const struct member *by_low_byte[UINT8_MAX + 1]; /* A guess that is usually right. */
    const uint8_t *values[]; /* By index; NULL if the destination lacks the name. */
};

/* A function that the program registered. Everything here is owned. */
struct registered {
    struct converter *converter;
    H5T_bkg_t background;
    struct type *to, *from;          /* As in memory. */
    struct conversion *load, *store; /* From and to a side that is laid out as in a file. */
};

/* Sets *out to NULL if there is no such function for the pair. */
MUST_CHECK status registered_find(struct registered **out, struct type *to, struct type *from);
void registered_free(struct registered *registered); /* NULL is allowed. */

/* Whether the function needs nothing but the values, and so can work where they lie. */
bool registered_is_plain(const struct registered *registered);

MUST_CHECK status registered_run(const struct registered *registered, uint8_t *values, size_t count,
                                 hid_t list);

struct step;
typedef status step_function(const struct step *step, struct strip strip, struct pass *pass);
typedef void number_loop(const struct strip *strip);

struct step {
    step_function *convert;
    struct type *to, *from;
    size_t to_offset, from_offset; /* Within an element. */
    size_t to_size, from_size;     /* Of one value. */
    size_t repeat;                 /* How many packed values each element has. */
    number_loop *loop;             /* For numbers of C's formats, in either byte order. */
    struct conversion *inner;      /* Owned. For the elements of an array or a sequence. */
    struct enum_map *names;        /* Owned. For enumerations. */
    struct registered *registered; /* Owned. */
};

struct conversion {
    struct type *to, *from; /* Owned; the steps borrow their parts. */
    VECTOR(struct step) steps;
    bool keeps_destination, needs_caller;
};

/* The one step that converts every byte of an element, or NULL. */
static inline struct step *sole_step(const struct conversion *plan)
{
    struct step *step = plan->steps.items;
    bool whole = plan->steps.count == 1 && step->repeat * step->to_size == plan->to->size &&
                 step->repeat * step->from_size == plan->from->size;
    return whole ? step : NULL;
}

MUST_CHECK status run_steps(const struct conversion *conversion, struct strip strip,
                            struct pass *pass);

/* A pass of its own, whose allocations are undone if it fails. */
MUST_CHECK status run_whole(const struct conversion *conversion, struct strip strip,
                            const struct convert_context *context);

step_function step_copy;      /* Copies what fits, and zeroes the rest of the destination. */
step_function step_swap;      /* Reverses the bytes. */
step_function step_number;    /* Integers, floats, bitfields and complex numbers. */
step_function step_string;    /* Of fixed length. */
step_function step_enum;      /* To another enumeration. */
step_function step_inner;     /* Applies the inner conversion. */
step_function step_variable;  /* Sequences and variable-length strings. */
step_function step_reference; /* To an H5R_ref_t or its form in a file. */
step_function step_registered;

/* Asks the caller's callback about one value. *handled says whether it stored a result. */
MUST_CHECK status raise_exception(bool *handled, H5T_conv_except_t kind, const struct step *step,
                                  struct strip value, const struct pass *pass);

/* Frees what a failed pass allocated. */
void undo_allocations(const struct pass *pass);
