#include "format/space_manager.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/checked_block.h"
#include "format/checksum.h"
#include "format/field.h"

enum { SHRINK_PERCENT = 80, INDIRECT_SECTION_FIELDS = 6 };

static unsigned type_count(const struct space_manager *manager)
{
    return 1U + (manager->client == SPACE_OF_HEAP ? SECTION_INDIRECT : SECTION_LARGE);
}

static size_t offset_width(const struct space_manager *manager)
{
    return divide_up(manager->offset_bits, 8);
}

size_t space_manager_header_size(struct widths widths)
{
    return SIGNATURE_BYTES + 10 + 7 * (size_t)widths.length + widths.offset + CHECKSUM_BYTES;
}

status space_manager_read(struct space_manager *out, struct medium *medium, uint64_t address)
{
    struct widths widths = medium->widths;
    *out = (struct space_manager){.address = address, .list = ADDR_UNDEF};
    if (address == ADDR_UNDEF)
        return OK;
    struct cursor c;
    TRY(checked_block_read(&c, medium, address, space_manager_header_size(widths), "FSHD",
                           "free-space manager"));
    out->client = cursor_u8(&c);
    out->total_size = cursor_uint(&c, widths.length);
    cursor_take(&c, widths.length);
    out->section_count = cursor_uint(&c, widths.length);
    cursor_take(&c, widths.length + 4U);
    out->expand_percent = cursor_u16(&c);
    out->offset_bits = cursor_u16(&c);
    out->largest_allowed = cursor_uint(&c, widths.length);
    out->list = cursor_addr(&c, widths.offset);
    out->list_size = cursor_uint(&c, widths.length);
    out->list_allocated = cursor_uint(&c, widths.length);
    REQUIRE(out->client <= SPACE_OF_FILE && out->offset_bits <= 64, E_CORRUPT,
            "free-space manager at address %" PRIu64 " is of an unknown kind", address);
    return OK;
}

status space_manager_read_of_file(struct space_manager *out, struct medium *medium,
                                  uint64_t address)
{
    TRY(space_manager_read(out, medium, address));
    REQUIRE(address == ADDR_UNDEF || out->client == SPACE_OF_FILE, E_CORRUPT,
            "free-space manager at address %" PRIu64 " is not the file's", address);
    return OK;
}

status space_manager_sections(stretch_list *out, const struct space_manager *manager,
                              struct medium *medium, unsigned type)
{
    if (manager->list == ADDR_UNDEF || manager->section_count == 0)
        return OK;
    struct cursor c;
    TRY(checked_block_read(&c, medium, manager->list, manager->list_size, "FSSE",
                           "free-space section list"));
    bool is_sound = cursor_addr(&c, medium->widths.offset) == manager->address;
    size_t first = out->count;
    /* Sections come in sets of one size. */
    uint64_t left_in_set = 0, size = 0;
    for (uint64_t i = 0; is_sound && i < manager->section_count; i++, left_in_set--) {
        if (left_in_set == 0) {
            left_in_set = cursor_uint(&c, width_of(manager->section_count));
            size = cursor_uint(&c, width_of(manager->largest_allowed));
        }
        uint64_t offset = cursor_uint(&c, offset_width(manager));
        uint8_t found = cursor_u8(&c);
        if (found == type)
            TRY(VECTOR_PUSH(out, (struct stretch){offset, size}));
        if (manager->client == SPACE_OF_HEAP &&
            (found == SECTION_FIRST_ROW || found == SECTION_INDIRECT))
            cursor_take(&c, offset_width(manager) + INDIRECT_SECTION_FIELDS);
        is_sound = cursor_left(&c) >= CHECKSUM_BYTES && left_in_set > 0 && size > 0 &&
                   found < type_count(manager) &&
                   size <= min_u64(manager->total_size, manager->largest_allowed);
    }
    if (!is_sound)
        out->count = first;
    return OK;
}

size_t space_manager_list_bound(const struct space_manager *manager, size_t count,
                                struct widths widths)
{
    size_t set = width_of(count) + width_of(manager->largest_allowed) + offset_width(manager) + 1;
    return SIGNATURE_BYTES + 1U + widths.offset + count * set + CHECKSUM_BYTES;
}

int stretch_by_size(const void *a, const void *b)
{
    const struct stretch *x = a, *y = b;
    return x->size != y->size ? compare_u64(x->size, y->size) : compare_u64(x->address, y->address);
}

void space_manager_encode_list(struct buffer *out, struct space_manager *manager,
                               stretch_list *sections, unsigned type, const struct medium *medium)
{
    struct widths widths = medium->widths;
    size_t start = out->size;
    VECTOR_SORT(sections, stretch_by_size);
    manager->section_count = sections->count;
    manager->total_size = 0;
    buffer_put(out, "FSSE", SIGNATURE_BYTES + 1);
    buffer_put_uint(out, manager->address, widths.offset);
    for (size_t i = 0, set_end = 0; i < sections->count; i++) {
        struct stretch section = sections->items[i];
        if (i == set_end) {
            while (set_end < sections->count && sections->items[set_end].size == section.size)
                set_end++;
            buffer_put_uint(out, set_end - i, width_of(sections->count));
            buffer_put_uint(out, section.size, width_of(manager->largest_allowed));
        }
        buffer_put_uint(out, section.address, offset_width(manager));
        bool is_tail =
            manager->client == SPACE_OF_FILE && free_space_holds(&medium->tails, section);
        buffer_put_uint(out, is_tail ? SECTION_LARGE : type, 1);
        manager->total_size += section.size;
    }
    buffer_put_checksum(out, start);
    manager->list_size = out->size - start;
}

void space_manager_encode_header(struct buffer *out, const struct space_manager *manager,
                                 struct widths widths)
{
    size_t start = out->size;
    buffer_put(out, "FSHD", SIGNATURE_BYTES + 1);
    buffer_put_uint(out, manager->client, 1);
    buffer_put_uint(out, manager->total_size, widths.length);
    buffer_put_uint(out, manager->section_count, widths.length); /* All sections, */
    buffer_put_uint(out, manager->section_count, widths.length); /* those in the list, */
    buffer_put_uint(out, 0, widths.length);                      /* and those implied. */
    buffer_put_uint(out, type_count(manager), 2);
    buffer_put_uint(out, SHRINK_PERCENT, 2);
    buffer_put_uint(out, manager->expand_percent, 2);
    buffer_put_uint(out, manager->offset_bits, 2);
    buffer_put_uint(out, manager->largest_allowed, widths.length);
    buffer_put_uint(out, manager->list, widths.offset);
    buffer_put_uint(out, manager->list_size, widths.length);
    buffer_put_uint(out, manager->list_allocated, widths.length);
    buffer_put_checksum(out, start);
}

status space_manager_destroy(const struct space_manager *manager, struct medium *medium)
{
    if (manager->address == ADDR_UNDEF)
        return OK;
    if (manager->list != ADDR_UNDEF)
        TRY(medium_release(medium, manager->list, manager->list_allocated));
    return medium_release(medium, manager->address, space_manager_header_size(medium->widths));
}
