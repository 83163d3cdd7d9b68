/* For the serial programs in which stock reads what a test left. */
#pragma once

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>

#define DEMAND(condition, format, ...)                                   \
    do {                                                                 \
        if (!(condition)) {                                              \
            (void)fprintf(stderr, "Stock: " format "\n", ##__VA_ARGS__); \
            exit(EXIT_FAILURE);                                          \
        }                                                                \
    } while (0)
