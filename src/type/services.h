/* What conversions need from the layers above: the program's own conversion functions, identifiers
 * to show its callbacks, and the meaning of references. All run on the calling thread. */
#pragma once

#include "type/convert.h"

/* A function that the program registered, made ready for one pair of types. */
struct converter;

/* `count` packed values, converted where they lie. There is room for as many of the larger type. */
struct converter_call {
    struct type *to, *from; /* Laid out as in memory. */
    void *values, *background;
    size_t count;
    hid_t list;
};

struct type_services {
    bool half_is_native; /* The stock library that the program expects was built with _Float16. */

    /* Gives a reference to a converter, or NULL if the library's own conversion applies. */
    status (*converter_find)(struct converter **out, struct type *to, struct type *from);
    H5T_bkg_t (*converter_background)(const struct converter *converter);
    status (*converter_run)(struct converter *converter, const struct converter_call *call);
    void (*converter_release)(struct converter *converter);

    /* Calls the context's exception callback, with identifiers for the two types. */
    status (*ask_about_exception)(H5T_conv_ret_t *answer, H5T_conv_except_t kind,
                                  const struct converter_call *types, void *source,
                                  const struct convert_context *context);

    /* One value, of which at least one side is an H5R_ref_t or its form in a file. */
    status (*reference_convert)(const struct type *to, uint8_t *result, const struct type *from,
                                const uint8_t *source, const struct convert_context *context);
    status (*reference_destroy)(void *reference);
};

/* Set when the library starts. A member that is NULL is a service that is not on offer. */
extern struct type_services type_services;
