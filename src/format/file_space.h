/* How a file's space is managed: the file space info message (format specification IV.A.2.x). */
#pragma once

#include <hdf5.h>

#include "storage/medium.h"

enum { FILE_SPACE_DEFAULT_PAGE = 4096 };

/* What a file creation property list says about space. */
struct space_policy {
    H5F_fspace_strategy_t strategy;
    bool persist;
    uint64_t threshold, page_size;
};

#define SPACE_DEFAULT_POLICY \
    ((struct space_policy){H5F_FSPACE_STRATEGY_FSM_AGGR, false, 1, FILE_SPACE_DEFAULT_PAGE})
