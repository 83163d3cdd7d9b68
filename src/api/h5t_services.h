/* The entry points' side of type/services.h. */
#pragma once

#include "type/services.h"

void type_services_start(void);

/* Identifiers for the two types of a conversion, which last while a callback runs. */
struct lent_types {
    hid_t to, from;
};

/* *out starts as zeros. */
MUST_CHECK status types_lend(struct lent_types *out, struct type *to, struct type *from);
void types_take_back(const struct lent_types *lent);

#define AUTO_LENT CLEANUP(types_take_back)

MUST_CHECK status converter_find(struct converter **out, struct type *to, struct type *from);
H5T_bkg_t converter_background(const struct converter *converter);
MUST_CHECK status converter_run(struct converter *converter, const struct converter_call *call);
void converter_release(struct converter *converter);
bool converter_is_hard(const struct converter *converter);

/* The state lasts until the function is replaced or unregistered. */
H5T_conv_t converter_function(H5T_cdata_t **state, struct converter *converter);

/* Tells every registered function to free its state, and forgets them all. */
void converters_stop(void);
