#include "format/checked_block.h"

#include <inttypes.h>

#include "format/checksum.h"
#include "format/field.h"

status checked_block_read(struct cursor *out, struct medium *medium, uint64_t address, size_t size,
                          const char signature[static 4], const char *what)
{
    const uint8_t *block;
    TRY(medium_read_verified(&block, medium, address, size, what, checksum_ends_block, NULL));
    struct cursor c = cursor_over(block, size);
    const uint8_t *found = cursor_take(&c, SIGNATURE_BYTES);
    uint8_t version = cursor_u8(&c);
    REQUIRE(found && memcmp(found, signature, SIGNATURE_BYTES) == 0, E_CORRUPT,
            "%s at address %" PRIu64 " has the wrong signature", what, address);
    REQUIRE(version == 0, E_UNSUPPORTED, "%s at address %" PRIu64 " has the unknown version %d",
            what, address, version);
    *out = c;
    return OK;
}
