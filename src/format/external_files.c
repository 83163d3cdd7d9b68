#include "format/external_files.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/field.h"

enum { VERSION = 1, NAME_ALIGNMENT = 8, NAMES_BYTES_MAX = 16 * MIB };

static size_t heap_prefix_size(struct widths widths)
{
    return round_up(local_heap_prefix_size(widths), NAME_ALIGNMENT);
}

static size_t padded_size(const char *name)
{
    return round_up(strlen(name) + 1, NAME_ALIGNMENT);
}

/* The heap starts with an empty name. */
void external_names_encode(struct buffer *out, struct external_files files, uint64_t address,
                           struct widths widths)
{
    size_t size = NAME_ALIGNMENT, start = out->size;
    for (size_t i = 0; i < files.count; i++)
        size += padded_size(files.items[i].name);
    buffer_put(out, "HEAP\0\0\0", 8);
    buffer_put_uint(out, size, widths.length);
    buffer_put_uint(out, LOCAL_HEAP_NO_FREE_BLOCK, widths.length);
    buffer_put_uint(out, address + heap_prefix_size(widths), widths.offset);
    buffer_put_zeros(out, start + heap_prefix_size(widths) - out->size + NAME_ALIGNMENT);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = files.items[i].name;
        buffer_put(out, name, strlen(name));
        buffer_put_zeros(out, padded_size(name) - strlen(name));
    }
}

status external_files_encode(struct buffer *out, struct external_files files, uint64_t heap_address,
                             struct widths widths)
{
    REQUIRE(files.count <= UINT16_MAX, E_LIMIT, "a dataset may have at most %d external files",
            UINT16_MAX);
    buffer_put_uint(out, VERSION, 4);
    buffer_put_uint(out, files.count, 2);
    buffer_put_uint(out, files.count, 2);
    buffer_put_uint(out, heap_address, widths.offset);
    uint64_t name_offset = NAME_ALIGNMENT;
    for (const struct external_part *file = files.items; files.count-- > 0; file++) {
        REQUIRE(field_holds(file->offset, widths.length) &&
                    (file->size == EXTERNAL_UNLIMITED || field_holds(file->size, widths.length)),
                E_LIMIT, "the file's lengths have only %d bytes", widths.length);
        buffer_put_uint(out, name_offset, widths.length);
        buffer_put_uint(out, file->offset, widths.length);
        buffer_put_uint(out, file->size, widths.length);
        name_offset += padded_size(file->name);
    }
    return buffer_status(out);
}

/* The names are followed by a terminator that is not counted. */
static status read_names(struct bytes *out, uint64_t address, struct medium *medium,
                         struct pool *pool)
{
    uint64_t stored;
    TRY(storage_size(&stored, medium->storage));
    REQUIRE(address < stored, E_CORRUPT,
            "local heap at address %" PRIu64 " lies past the end of the file", address);
    uint8_t prefix[LOCAL_HEAP_PREFIX_MAX];
    struct local_heap heap;
    TRY(medium_read_uncached(medium, address, prefix, sizeof prefix));
    TRY(local_heap_decode(&heap, medium, address, prefix, stored));
    size_t size = heap.data.size;
    REQUIRE(size > 0 && size <= NAMES_BYTES_MAX, E_CORRUPT,
            "local heap at address %" PRIu64 " cannot have %zu bytes of names", address, size);

    uint8_t *names = pool_alloc(pool, size + 1);
    REQUIRE_MEMORY(names);
    names[size] = '\0';
    *out = (struct bytes){names, size};
    return medium_read_uncached(medium, heap.data.address, names, size);
}

status external_files_decode(struct external_files *out, struct bytes body, struct medium *medium,
                             struct pool *pool)
{
    struct widths widths = medium->widths;
    struct cursor c = cursor_over(body.data, body.size);
    uint8_t version = cursor_u8(&c);
    (void)cursor_take(&c, 3);
    size_t slots = cursor_u16(&c);
    size_t count = cursor_u16(&c);
    uint64_t heap = cursor_addr(&c, widths.offset);
    REQUIRE(version == VERSION && cursor_left(&c) >= count * 3 * widths.length && count > 0 &&
                count <= slots,
            E_CORRUPT, "the external files message is damaged");
    struct bytes names;
    TRY(read_names(&names, heap, medium, pool));
    struct external_part *files = pool_alloc(pool, count * sizeof *files);
    REQUIRE_MEMORY(files);
    for (size_t i = 0; i < count; i++) {
        uint64_t name = cursor_uint(&c, widths.length);
        REQUIRE(name < names.size && names.data[name], E_CORRUPT,
                "local heap at address %" PRIu64 " has no name at offset %" PRIu64, heap, name);
        files[i].name = (const char *)names.data + name;
        files[i].offset = cursor_uint(&c, widths.length);
        files[i].size = cursor_addr(&c, widths.length);
    }
    *out = (struct external_files){files, count};
    return OK;
}

status external_names_open(struct local_heap *out, struct bytes body, struct medium *medium)
{
    enum { BEFORE_HEAP_ADDRESS = 8 };
    struct cursor c = cursor_over(body.data, body.size);
    cursor_take(&c, BEFORE_HEAP_ADDRESS);
    return local_heap_open(out, medium, cursor_addr(&c, medium->widths.offset));
}
