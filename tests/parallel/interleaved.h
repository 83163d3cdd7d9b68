/* What interleaved_test leaves in each of its datasets. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PLANES = 7, ROWS = 131, COLUMNS = 163, CELLS = PLANES * ROWS * COLUMNS, FILL = -7 };

static inline uint64_t scrambled(uint64_t number)
{
    number = (number + 1) * 0x9e3779b97f4a7c15;
    return (number ^ number >> 32) * 0xd6e8feb86659fd93 >> 32;
}

static inline bool is_written(uint64_t cell)
{
    return scrambled(cell) % 16 != 0;
}

static inline int final_value(uint64_t cell)
{
    return is_written(cell) ? (int)cell : FILL;
}
