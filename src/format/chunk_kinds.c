#include "format/chunk_kinds.h"

#include <inttypes.h>

status chunk_size_width(size_t *out, const struct chunk_index *index, size_t place_size)
{
    size_t fixed = index->medium->widths.offset + (index->filtered ? (size_t)CHUNK_MASK_BYTES : 0);
    *out = place_size - fixed;
    REQUIRE(index->filtered ? *out >= 1 && *out <= sizeof(uint64_t) : *out == 0, E_CORRUPT,
            "chunk index at address %" PRIu64 " has entries of the wrong size",
            index->layout->address);
    return OK;
}

status chunk_place_check(struct chunk_place place, const struct chunk_index *index,
                         uint64_t chunk_bytes)
{
    uint64_t end = index->medium->end;
    REQUIRE(place.address <= end && place.size <= end - place.address &&
                place.size >= (index->filtered ? 1 : chunk_bytes),
            E_CORRUPT,
            "chunk index at address %" PRIu64 " has an impossible chunk of %" PRIu64
            " bytes at address %" PRIu64,
            index->layout->address, place.size, place.address);
    return OK;
}

status chunk_place_replace(struct medium *medium, struct chunk_place before, struct chunk_place now)
{
    if (before.address == ADDR_UNDEF)
        return OK;
    uint64_t reused = before.address == now.address ? now.size : 0;
    if (reused >= before.size)
        return OK;
    return medium_release(medium, before.address + reused, before.size - reused);
}
