/* What to change, where one cause takes much of a file's time. */
#pragma once

#include "report/summary.h"

enum { ADVICE_MAX = 3 };

/* The costliest first. */
struct advice {
    size_t count, offered;
    struct tip {
        uint64_t cost; /* Nanoseconds, summed over the ranks. */
        char text[768];
    } tips[ADVICE_MAX];
};

void advise(struct advice *out, const struct summary *summary);
