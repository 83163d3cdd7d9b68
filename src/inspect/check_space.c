/* What holds each byte of the file. No byte may have two holders; one with none is only wasted. */
#include <inttypes.h>

#include "base/checked.h"
#include "format/space_manager.h"
#include "inspect/check.h"

static const char free_space[] = "the free space";

status check_spend(struct check *check, uint64_t size)
{
    (void)error_keep(&check->stop, survey_spend(&check->survey, size));
    return error_restore(&check->stop);
}

/* Chunks often lie end to end, and then take one entry. */
static bool absorbs(struct holding *last, struct holding next)
{
    if (last->what != next.what || last->site != next.site ||
        last->place.address + last->place.size != next.place.address)
        return false;
    last->place.size += next.place.size;
    return true;
}

status check_hold(struct check *check, const char *what, struct stretch place)
{
    if (place.size == 0)
        return OK;
    uint64_t end = check->medium->end;
    REQUIRE(place.address <= end && place.size <= end - place.address, E_CORRUPT,
            "%s at address %" PRIu64 " (%" PRIu64 " bytes) passes the end of the file", what,
            place.address, place.size);
    struct holding holding = {place, check->subject.site, what};
    TRY(VECTOR_PUSH(&check->holdings, holding));
    if (check->holdings.count > 1)
        check->holdings.count -=
            absorbs(&check->holdings.items[check->holdings.count - 2], holding);
    return check_spend(check, place.size);
}

/* The parts of a damaged structure may be anywhere, so they would put the blame on others. */
status check_hold_released(struct check *check, const char *what, status destroyed)
{
    stretch_list released = check->medium->released;
    check->medium->released.count = 0;
    VECTOR_EACH (place, &released)
        TRY(destroyed == OK ? check_hold(check, what, *place) : check_spend(check, place->size));
    return destroyed;
}

static status check_manager(struct check *check, uint64_t address)
{
    struct space_manager manager;
    TRY(space_manager_read_of_file(&manager, check->medium, address));
    if (address == ADDR_UNDEF)
        return OK;
    TRY(check_hold_released(check, "a free-space manager",
                            space_manager_destroy(&manager, check->medium)));
    AUTO_FREE stretch_list sections = {0};
    for (enum file_section type = SECTION_SIMPLE; type <= SECTION_LARGE; type++)
        TRY(space_manager_sections(&sections, &manager, check->medium, type));
    uint64_t total = 0;
    VECTOR_EACH (section, &sections) {
        TRY(check_hold(check, free_space, *section));
        total += section->size;
    }
    REQUIRE(sections.count == manager.section_count && total == manager.total_size, E_CORRUPT,
            "free-space manager at address %" PRIu64 " does not match its list", address);
    return OK;
}

void check_free_space(struct check *check)
{
    const struct superblock *superblock = &check->survey.file->superblock;
    uint64_t trailer;
    if (check->survey.flaw.code != OK)
        return;
    if (!superblock->space.persist) {
        if (check_passes(check, file_space_find_trailer(&trailer, check->medium)))
            check_passes(check, check_manager(check, trailer));
        return;
    }
    for (size_t i = 0; i < FILE_SPACE_MANAGERS; i++)
        check_passes(check, check_manager(check, superblock->free_lists.managers[i]));
}

static int by_address(const void *a, const void *b)
{
    const struct holding *x = a, *y = b;
    return x->place.address != y->place.address ? compare_u64(x->place.address, y->place.address)
                                                : compare_u64(x->place.size, y->place.size);
}

/* An object is blamed once, however many of its parts overlap. */
static void blame(struct check *check, const struct holding *own, const struct holding *other,
                  uint64_t address)
{
    if (own->site ? own->site->overlaps : other->site != NULL)
        return;
    if (own->site)
        own->site->overlaps = true;
    CLEANUP(buffer_free) struct buffer path = {0};
    if (other->site)
        site_path(&path, other->site);
    buffer_put_zeros(&path, 1);
    check->subject = (struct subject){.site = own->site};
    check_find(check, SEVERITY_DAMAGED, "at address %" PRIu64 ", %s overlaps %s%s%s", address,
               own->what, other->what, other->site ? " of " : "", buffer_text(&path));
}

void check_overlaps(struct check *check)
{
    VECTOR_SORT(&check->holdings, by_address);
    const struct holding *furthest = NULL;
    uint64_t reach = 0;
    struct check_totals *totals = &check->totals;
    VECTOR_EACH (holding, &check->holdings) {
        uint64_t start = holding->place.address, end = start + holding->place.size;
        if (furthest && start < reach) {
            blame(check, holding, furthest, start);
            if (furthest->site)
                blame(check, furthest, holding, start);
        }
        if (end <= reach)
            continue;
        *(holding->what == free_space ? &totals->free_bytes : &totals->used_bytes) +=
            end - max_u64(start, reach);
        furthest = holding;
        reach = end;
    }
    totals->unlisted_bytes = check->medium->end - totals->used_bytes - totals->free_bytes;
}
