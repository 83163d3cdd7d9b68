/* Numbers as people read them. They do not follow the program's locale. */
#pragma once

#include <stdint.h>

struct figure {
    char text[200];
};

struct figure figure_time(uint64_t nanoseconds);                      /* 1.25 s */
struct figure figure_bytes(uint64_t bytes);                           /* 64.0 MiB */
struct figure figure_ratio(uint64_t numerator, uint64_t denominator); /* 1.93 */
struct figure figure_shape(const uint64_t dims[], unsigned rank);     /* 64x128 */

unsigned percent_of(uint64_t part, uint64_t whole);
