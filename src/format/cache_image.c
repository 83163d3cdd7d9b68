#include "format/cache_image.h"

#include <inttypes.h>

#include "format/checked_block.h"
#include "format/field.h"

/* What an entry has before and after its count of parents. It serves only stock's cache. */
enum { BEFORE_PARENT_COUNT = 8, AFTER_PARENT_COUNT = 4 };

status cache_image_load(struct stretch *place, struct medium *medium, struct bytes message)
{
    const char *what = "metadata cache image";
    struct widths widths = medium->widths;
    struct cursor c = cursor_over(message.data, message.size);
    uint8_t version = cursor_u8(&c);
    place->address = cursor_addr(&c, widths.offset);
    place->size = cursor_uint(&c, widths.length);
    REQUIRE(!c.overrun && version == 0, E_CORRUPT, "%s message is damaged", what);
    if (place->address == ADDR_UNDEF) {
        *place = (struct stretch){0};
        return OK;
    }
    TRY(checked_block_read(&c, medium, place->address, place->size, "MDCI", what));
    cursor_take(&c, 1U + widths.length);
    AUTO_FREE overlay_list pieces = {0};
    for (uint32_t left = cursor_u32(&c); left > 0; left--) {
        cursor_take(&c, BEFORE_PARENT_COUNT);
        size_t parents = cursor_u16(&c);
        cursor_take(&c, AFTER_PARENT_COUNT);
        struct overlay_piece piece = {.address = cursor_addr(&c, widths.offset)};
        piece.bytes.size = cursor_uint(&c, widths.length);
        cursor_take(&c, parents * widths.offset);
        piece.bytes.data = cursor_take(&c, piece.bytes.size);
        REQUIRE(cursor_left(&c) >= CHECKSUM_BYTES, E_CORRUPT,
                "%s at address %" PRIu64 " is truncated", what, place->address);
        TRY(VECTOR_PUSH(&pieces, piece));
    }
    TRY_IN(medium_overlay_set(medium, &pieces), "%s at address %" PRIu64, what, place->address);
    return OK;
}
