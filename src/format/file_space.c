/* Takes lists of free space out of a file, and puts them back. */
#include "format/file_space.h"

#include "base/checked.h"
#include "format/field.h"
#include "format/space_manager.h"

/* Stock looks for metadata space in one manager and for data in another. In a paged file those two
 * have parts of pages, and a third has whole ones. */
enum { FOR_METADATA = 0, FOR_DATA = 2, FOR_PAGES = 6, DATA_FROM = 2048 };

/* No other writer's manager has this percentage. A trailer lists only the largest stretches, which
 * bounds the cost of opening the file. */
enum { TRAILER_MARK = 121, TRAILER_SECTIONS = 8192, TRAILER_SMALLEST = 32 };

/* What precedes a large section's first whole page is the end of a large block's last one. */
static status release_sections(struct medium *medium, const struct space_manager *manager,
                               enum file_section type)
{
    AUTO_FREE stretch_list sections = {0};
    TRY(space_manager_sections(&sections, manager, medium, type));
    uint64_t unit = type == SECTION_LARGE ? max_u64(medium->page_size, 1) : 1;
    VECTOR_EACH (section, &sections) {
        uint64_t skip = (unit - section->address % unit) % unit;
        if (skip <= section->size)
            TRY(free_space_add(&medium->tails, (struct stretch){section->address, skip}));
        if (skip < section->size)
            TRY(medium_release(medium, section->address + skip, section->size - skip));
    }
    return OK;
}

status file_space_take_up(struct medium *medium, const struct space_record *record)
{
    for (size_t i = 0; i < FILE_SPACE_MANAGERS; i++) {
        struct space_manager manager;
        TRY(space_manager_read_of_file(&manager, medium, record->managers[i]));
        for (enum file_section type = SECTION_SIMPLE; type <= SECTION_LARGE; type++)
            TRY(release_sections(medium, &manager, type));
        TRY(space_manager_destroy(&manager, medium));
    }
    return OK;
}

static struct space_manager new_manager(struct widths widths, unsigned expand_percent)
{
    return (struct space_manager){.client = SPACE_OF_FILE,
                                  .largest_allowed =
                                      min_u64(INT64_MAX, UINT64_MAX >> (64 - 8 * widths.length)),
                                  .offset_bits = 63,
                                  .expand_percent = expand_percent};
}

static status add_section(stretch_list *list, uint64_t start, uint64_t end)
{
    return start < end ? VECTOR_PUSH(list, (struct stretch){start, end - start}) : OK;
}

struct sorted_space {
    stretch_list lists[FILE_SPACE_MANAGERS];
};

static void sorted_space_free(struct sorted_space *sorted)
{
    for (size_t i = 0; i < FILE_SPACE_MANAGERS; i++)
        VECTOR_FREE(&sorted->lists[i]);
}

static status sort_stretch(stretch_list lists[], struct stretch stretch, uint64_t page)
{
    uint64_t start = stretch.address, end = start + stretch.size;
    if (page == 0)
        return add_section(&lists[stretch.size < DATA_FROM ? FOR_METADATA : FOR_DATA], start, end);
    uint64_t first = min_u64(round_up(start, page), end), last = max_u64(end - end % page, first);
    TRY(add_section(&lists[FOR_METADATA], start, first));
    TRY(add_section(&lists[FOR_PAGES], first, last));
    return add_section(&lists[FOR_METADATA], last, end);
}

static status sort_space(struct sorted_space *out, const struct medium *medium, uint64_t least)
{
    AUTO_FREE stretch_list all = {0};
    TRY(free_space_list(&all, &medium->free));
    for (size_t i = 0; i < FILE_SPACE_MANAGERS; i++)
        out->lists[i].count = 0;
    VECTOR_EACH (stretch, &all)
        if (stretch->size >= least)
            TRY(sort_stretch(out->lists, *stretch, medium->page_size));
    return free_space_list(&out->lists[FOR_PAGES], &medium->tails);
}

static status write_manager(struct medium *medium, struct space_manager *manager,
                            stretch_list *sections, enum file_section type)
{
    CLEANUP(buffer_free) struct buffer list = {0}, header = {0};
    space_manager_encode_list(&list, manager, sections, type, medium);
    space_manager_encode_header(&header, manager, medium->widths);
    REQUIRE_MEMORY(!list.failed && !header.failed);
    TRY(medium_write(medium, manager->list, list.data, list.size));
    return medium_write(medium, manager->address, header.data, header.size);
}

/* The managers take their own room from the space that they list, so it is sorted twice. The first
 * time gives a bound, since each allocation can cut only a few more sections out of it. */
status file_space_put_down(struct space_record *out, struct medium *medium,
                           const struct space_policy *policy)
{
    enum { MORE_SECTIONS = 16 };
    CLEANUP(sorted_space_free) struct sorted_space sorted = {0};
    struct space_manager managers[FILE_SPACE_MANAGERS] = {0};
    size_t room[FILE_SPACE_MANAGERS] = {0};
    *out = space_record_empty(ADDR_UNDEF);
    TRY(sort_space(&sorted, medium, policy->threshold));
    for (size_t i = 0; i < FILE_SPACE_MANAGERS; i++) {
        struct space_manager *manager = &managers[i];
        if (sorted.lists[i].count == 0)
            continue;
        room[i] = sorted.lists[i].count + MORE_SECTIONS;
        *manager = new_manager(medium->widths, SPACE_EXPAND_PERCENT);
        manager->list_allocated = space_manager_list_bound(manager, room[i], medium->widths);
        TRY(medium_allocate(&manager->address, medium, space_manager_header_size(medium->widths),
                            false));
        TRY(medium_allocate(&manager->list, medium, manager->list_allocated, false));
    }
    TRY(medium_fill_page(medium));
    TRY(sort_space(&sorted, medium, policy->threshold));
    free_space_free(&medium->free);
    for (size_t i = 0; i < FILE_SPACE_MANAGERS; i++) {
        enum file_section paged_type = i == FOR_PAGES ? SECTION_LARGE : SECTION_SMALL;
        sorted.lists[i].count = min_u64(sorted.lists[i].count, room[i]);
        if (sorted.lists[i].count == 0)
            continue;
        out->managers[i] = managers[i].address;
        TRY(write_manager(medium, &managers[i], &sorted.lists[i],
                          medium->page_size > 0 ? paged_type : SECTION_SIMPLE));
    }
    return OK;
}

status file_space_find_trailer(uint64_t *out, struct medium *medium)
{
    size_t size = space_manager_header_size(medium->widths);
    uint8_t signature[SIGNATURE_BYTES] = {0};
    uint64_t address = medium->end - size;
    *out = ADDR_UNDEF;
    if (medium->end > size)
        TRY(storage_read(medium->storage, address, signature, sizeof signature));
    if (memcmp(signature, "FSHD", sizeof signature) != 0)
        return OK;
    struct space_manager manager;
    AUTO_FREE stretch_list sections = {0};
    /* The list names its header's address, so a file stored as data cannot pass for a trailer. */
    if (space_manager_read_of_file(&manager, medium, address) != OK ||
        manager.expand_percent != TRAILER_MARK ||
        manager.list + manager.list_allocated != address ||
        space_manager_sections(&sections, &manager, medium, SECTION_SIMPLE) != OK ||
        space_manager_sections(&sections, &manager, medium, SECTION_LARGE) != OK ||
        sections.count == 0) {
        error_clear();
        return OK;
    }
    *out = address;
    return OK;
}

static status check_apart(const stretch_list *stretches)
{
    CLEANUP(free_space_free) struct free_space all = {0};
    VECTOR_EACH (stretch, stretches)
        TRY(free_space_add(&all, *stretch));
    return OK;
}

status file_space_take_trailer(struct medium *medium)
{
    struct space_record record = space_record_empty(ADDR_UNDEF);
    TRY(file_space_find_trailer(&record.managers[0], medium));
    if (record.managers[0] == ADDR_UNDEF)
        return OK;
    size_t released = medium->released.count;
    status taken = file_space_take_up(medium, &record);
    if (taken == OK)
        taken = check_apart(&medium->released);
    if (taken == E_CORRUPT) { /* A trailer is only a hint, and the file is whole without it. */
        medium->released.count = released;
        free_space_free(&medium->tails);
        error_clear();
    } else {
        TRY(taken);
    }
    return storage_write(medium->storage, record.managers[0], "", 1);
}

static uint64_t keep_largest(stretch_list *sections)
{
    VECTOR_SORT(sections, stretch_by_size);
    size_t dropped = sections->count - min_u64(sections->count, TRAILER_SECTIONS), kept = 0;
    uint64_t total = 0;
    for (size_t i = dropped; i < sections->count; i++) {
        if (sections->items[i].size >= TRAILER_SMALLEST) {
            total += sections->items[i].size;
            sections->items[kept++] = sections->items[i];
        }
    }
    sections->count = kept;
    return total;
}

status file_space_put_trailer(struct medium *medium, uint64_t least)
{
    AUTO_FREE stretch_list sections = {0};
    uint64_t old_end = medium->end, start = free_space_trim(&medium->free, old_end);
    TRY(free_space_list(&sections, &medium->free));
    TRY(free_space_list(&sections, &medium->tails));
    uint64_t total = keep_largest(&sections) + (old_end - start);
    struct space_manager manager = new_manager(medium->widths, TRAILER_MARK);
    manager.list_allocated = space_manager_list_bound(&manager, sections.count + 1, medium->widths);
    uint64_t size = manager.list_allocated + space_manager_header_size(medium->widths);
    uint64_t end = round_up(start + size, max_u64(medium->page_size, 1));
    if (total <= max_u64(least, size) || !field_holds(total, medium->widths.length) ||
        !field_holds(medium->base + end + 1, medium->widths.offset))
        return OK;
    medium->end = end;
    manager.list = end - size;
    manager.address = manager.list + manager.list_allocated;
    TRY(add_section(&sections, start, manager.list));
    free_space_free(&medium->free);
    return write_manager(medium, &manager, &sections, SECTION_SIMPLE);
}
