/* Changes to a datatype. Each replaces the caller's reference in *type with one to the changed
 * type, so other holders see nothing; on failure *type is as it was. The properties of numbers and
 * strings are reached through any arrays, sequences and enumerations around them. */
#pragma once

#include "type/definition.h"

MUST_CHECK status type_set_size(struct type **type, size_t size);
MUST_CHECK status type_set_order(struct type **type, H5T_order_t order);
MUST_CHECK status type_set_precision(struct type **type, size_t precision);
MUST_CHECK status type_set_offset(struct type **type, size_t offset);
MUST_CHECK status type_set_pad(struct type **type, H5T_pad_t low, H5T_pad_t high);
MUST_CHECK status type_set_sign(struct type **type, H5T_sign_t sign);
MUST_CHECK status type_set_fields(struct type **type, struct float_fields fields);
MUST_CHECK status type_set_bias(struct type **type, size_t bias);
MUST_CHECK status type_set_norm(struct type **type, H5T_norm_t norm);
MUST_CHECK status type_set_inner_pad(struct type **type, H5T_pad_t pad);
MUST_CHECK status type_set_charset(struct type **type, H5T_cset_t charset);
MUST_CHECK status type_set_string_pad(struct type **type, H5T_str_t pad);
MUST_CHECK status type_set_tag(struct type **type, const char *tag);
MUST_CHECK status type_insert_member(struct type **type, const char *name, size_t offset,
                                     struct type *member);
MUST_CHECK status type_insert_value(struct type **type, const char *name, const void *value);

/* The part that holds the properties of a class, or with H5T_NO_CLASS those common to all atomic
 * classes. NULL, with E_ARGUMENT recorded, if the type has no such part. */
const struct type *type_property_holder(const struct type *type, H5T_class_t class);

/* Whether the sign, exponent and mantissa all lie below bit `end`. */
bool float_fields_fit(struct float_fields fields, size_t end);

/* Fails with E_ARGUMENT, describing the type, unless it is of the class. */
MUST_CHECK status type_require_class(const struct type *type, H5T_class_t class);
