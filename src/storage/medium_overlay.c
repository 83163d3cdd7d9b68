/* Bytes that stand in for parts of the file. */
#include "storage/medium.h"

#include <inttypes.h>

#include "base/checked.h"

struct medium_overlay {
    size_t count;
    struct overlay_piece pieces[]; /* By address. Their bytes follow them. */
};

static int by_address(const void *a, const void *b)
{
    return compare_u64(((const struct overlay_piece *)a)->address,
                       ((const struct overlay_piece *)b)->address);
}

status medium_overlay_set(struct medium *medium, overlay_list *pieces)
{
    VECTOR_SORT(pieces, by_address);
    uint64_t end = 0;
    size_t size = sizeof *medium->overlay;
    VECTOR_EACH (piece, pieces) {
        REQUIRE(piece->address >= end && checked_add(&end, piece->address, piece->bytes.size) &&
                    end <= medium->end,
                E_CORRUPT, "its copy for address %" PRIu64 " has no room there", piece->address);
        size += sizeof *piece + piece->bytes.size;
    }
    struct medium_overlay *overlay = malloc(size);
    REQUIRE_MEMORY(overlay);
    overlay->count = 0;
    uint8_t *at = (uint8_t *)(overlay->pieces + pieces->count);
    VECTOR_EACH (piece, pieces) {
        memcpy(at, piece->bytes.data, piece->bytes.size);
        overlay->pieces[overlay->count++] =
            (struct overlay_piece){piece->address, {at, piece->bytes.size}};
        at += piece->bytes.size;
    }
    free(medium->overlay);
    medium->overlay = overlay;
    medium_forget(medium);
    return OK;
}

status medium_overlay_write(struct medium *medium)
{
    AUTO_FREE struct medium_overlay *overlay = TAKE(medium->overlay);
    for (size_t i = 0; overlay && i < overlay->count; i++) {
        struct overlay_piece piece = overlay->pieces[i];
        TRY(storage_write(medium->storage, piece.address, piece.bytes.data, piece.bytes.size));
    }
    return OK;
}

static size_t first_ending_after(const struct medium_overlay *overlay, uint64_t address)
{
    size_t low = 0;
    for (size_t high = overlay->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (overlay->pieces[middle].address + overlay->pieces[middle].bytes.size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

status medium_read_uncached(struct medium *medium, uint64_t address, void *bytes, size_t size)
{
    TRY(storage_read(medium->storage, address, bytes, size));
    const struct medium_overlay *overlay = medium->overlay;
    if (!overlay)
        return OK;
    for (size_t i = first_ending_after(overlay, address);
         i < overlay->count && overlay->pieces[i].address < address + size; i++) {
        struct overlay_piece piece = overlay->pieces[i];
        uint64_t start = max_u64(address, piece.address);
        uint64_t end = min_u64(address + size, piece.address + piece.bytes.size);
        memcpy((uint8_t *)bytes + (start - address), piece.bytes.data + (start - piece.address),
               end - start);
    }
    return OK;
}
