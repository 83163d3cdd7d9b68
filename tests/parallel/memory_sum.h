/* A checksum of a float field that depends on each value's place but not on the order of adding. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint64_t sum_of_cells(const float *cells, size_t count, uint64_t first_place)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &cells[i], sizeof bits);
        sum += bits * (2 * (first_place + i) + 1);
    }
    return sum;
}
