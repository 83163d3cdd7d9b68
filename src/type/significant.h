/* The bytes of a value that mean something. Programs leave the others as they find them: gaps in a
 * compound, padding around a number, and whatever follows a string's terminator. */
#pragma once

#include <stdint.h>

#include "type/type.h"

/* Copies those bytes of `count` elements, and leaves the rest of `to` as it is. */
void type_copy_significant(uint8_t *to, const uint8_t *from, const struct type *type, size_t count);
