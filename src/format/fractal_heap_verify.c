/* Checks the whole of a fractal heap. */
#include "format/fractal_heap_parts.h"

status heap_usage_add(struct heap_usage *usage, const struct fractal_heap *heap, const uint8_t *id)
{
    unsigned kind = id[0] & ID_KIND;
    usage->huge_count += kind == ID_HUGE;
    return kind == ID_MANAGED ? VECTOR_PUSH(&usage->managed, heap_managed_place(heap, id)) : OK;
}

static int by_address(const void *a, const void *b)
{
    return compare_u64(((const struct stretch *)a)->address, ((const struct stretch *)b)->address);
}

status fractal_heap_verify(struct fractal_heap *heap, struct heap_usage *usage)
{
    TRY(heap_blocks_verify(heap));
    TRY(huge_verify(heap));
    /* A killed job leaves counts that are too high. */
    REQUIRE(heap->state.managed_count >= usage->managed.count &&
                heap->state.huge_count >= usage->huge_count,
            E_CORRUPT, "fractal heap at address %" PRIu64 " counts fewer objects than it holds",
            heap->address);
    TRY(heap_space_sections(&usage->managed, heap));
    VECTOR_SORT(&usage->managed, by_address);
    VECTOR_EACH (range, &usage->managed)
        REQUIRE(range == usage->managed.items ||
                    range->address - range[-1].address >= range[-1].size,
                E_CORRUPT, "fractal heap at address %" PRIu64 " has two uses for offset %" PRIu64,
                heap->address, range->address);
    return OK;
}
