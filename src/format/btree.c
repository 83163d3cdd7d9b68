#include "format/btree.h"

status btree_search(size_t *before, bool *exact, const uint8_t *stored, size_t count, size_t stride,
                    const void *key, struct btree_order order)
{
    size_t low = 0;
    size_t high = count;
    *exact = false;
    while (low < high && !*exact) {
        size_t middle = low + (high - low) / 2;
        int side;
        TRY(order.compare(&side, key, stored + middle * stride, order.context));
        *exact = side == 0;
        if (side < 0)
            high = middle;
        else
            low = middle + 1;
    }
    *before = low;
    return OK;
}
