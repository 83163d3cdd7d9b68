#include "format/checked_block.h"

#include <inttypes.h>

#include "format/checksum.h"
#include "format/field.h"

status checked_block_read_unversioned(struct cursor *out, struct medium *medium, uint64_t address,
                                      size_t size, const char signature[static 4], const char *what)
{
    const uint8_t *block;
    TRY(medium_read_verified(&block, medium, address, size, what, checksum_ends_block, NULL));
    *out = cursor_over(block, size);
    const uint8_t *found = cursor_take(out, SIGNATURE_BYTES);
    REQUIRE(found && memcmp(found, signature, SIGNATURE_BYTES) == 0, E_CORRUPT,
            "%s at address %" PRIu64 " has the wrong signature", what, address);
    return OK;
}

status checked_block_read(struct cursor *out, struct medium *medium, uint64_t address, size_t size,
                          const char signature[static 4], const char *what)
{
    TRY(checked_block_read_unversioned(out, medium, address, size, signature, what));
    uint8_t version = cursor_u8(out);
    REQUIRE(version == 0, E_UNSUPPORTED, "%s at address %" PRIu64 " has the unknown version %d",
            what, address, version);
    return OK;
}

status checked_block_write(uint64_t *address, struct medium *medium, struct buffer *image,
                           size_t size)
{
    buffer_put_checksum(image, 0);
    buffer_put_zeros(image, size - image->size);
    TRY(buffer_status(image));
    TRY(medium_allocate(address, medium, size, false));
    return medium_write(medium, *address, image->data, size);
}
