/* What a writer does to a file before its first change and after its last. */
#include "format/superblock.h"

#include "base/checked.h"
#include "format/extension.h"

static status commit(struct superblock *superblock, struct medium *medium)
{
    TRY(superblock_patch(superblock, medium));
    return medium_commit(medium);
}

/* Stock leaves its lists in the file while it works. If the file has grown since they were written,
 * it was killed, and may have used what they list. */
static bool are_lists_current(const struct superblock *superblock)
{
    uint64_t end = superblock->free_lists.end;
    return end == ADDR_UNDEF || end == superblock->end ||
           (superblock->cache_image.size > 0 && end == superblock->cache_image.address);
}

static status free_released(struct medium *medium)
{
    VECTOR_EACH (stretch, &medium->released)
        TRY(free_space_add(&medium->free, *stretch));
    medium->released.count = 0;
    return OK;
}

static status take_free_space(struct superblock *superblock, struct medium *medium)
{
    if (!superblock->space.persist)
        return superblock->has_driver_record ? OK : file_space_take_trailer(medium);
    if (are_lists_current(superblock))
        TRY(file_space_take_up(medium, &superblock->free_lists));
    superblock->free_lists = space_record_empty(superblock->end);
    return OK;
}

status superblock_begin_updates(struct superblock *superblock, struct medium *medium)
{
    TRY(medium_overlay_write(medium));
    TRY_IN(take_free_space(superblock, medium), "the list of free space");
    TRY(medium_release(medium, superblock->cache_image.address, superblock->cache_image.size));
    superblock->is_extension_stale |= superblock->space.persist;
    bool renews = superblock->is_extension_stale ||
                  (superblock->has_driver_record && superblock->extension != ADDR_UNDEF);
    if (renews) {
        TRY(extension_renew(superblock, medium));
        TRY(commit(superblock, medium));
    }
    TRY_IN(free_released(medium), "the list of free space");
    medium_forget(medium);
    medium->end = free_space_trim(&medium->free, medium->end);
    TRY(medium_fill_page(medium));
    if (medium->end != superblock->end)
        TRY(commit(superblock, medium));
    return storage_publish(medium->storage);
}

status superblock_end_updates(struct superblock *superblock, struct medium *medium)
{
    /* Most new files are never changed again, and have only scraps to list. */
    enum { WORTH_LISTING_WHEN_NEW = 16 * KIB };
    if (superblock->space.persist) {
        TRY(file_space_put_down(&superblock->free_lists, medium, &superblock->space));
        superblock->free_lists.end = medium->end;
        superblock->is_extension_stale = true;
    } else if (!superblock->has_driver_record) {
        TRY(file_space_put_trailer(medium, superblock->is_new ? WORTH_LISTING_WHEN_NEW : 0));
    }
    if (!medium->batch && !superblock->is_extension_stale)
        return OK;
    TRY(commit(superblock, medium));
    return storage_publish(medium->storage);
}
