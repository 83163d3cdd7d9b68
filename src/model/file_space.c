/* Space for data, outside the batch of a commit: reused, or added at the end of the file. */
#include "base/checked.h"
#include "model/file.h"

uint64_t file_alignment_for(const struct file *file, uint64_t size)
{
    return size >= file->alignment_threshold ? max_u64(file->alignment, 1) : 1;
}

/* The page cache takes writes a third faster if they start on its large pages, as they can when the
 * storage is a multiple of them. The gap before it is under a 128th of its size. */
uint64_t file_alignment_for_speed(const struct file *file, uint64_t size)
{
    enum { LEAST = 16 * KIB, MOST = 2 * MIB, SHARE = 128 };
    uint64_t alignment = MOST;
    while (alignment >= LEAST && (size % alignment != 0 || size / SHARE < alignment))
        alignment /= 2;
    return alignment >= LEAST && file->alignment <= 1 ? alignment : 1;
}

/* Each commit replaces a few index nodes. Data in their room would leave useless slivers. */
enum { NODES_A_COMMIT = 8 };

static bool suits_next_commit(const struct file *file, struct stretch room, uint64_t size)
{
    uint64_t node = file->medium.node_size;
    return room.size != size && room.size <= NODES_A_COMMIT * node && room.size % node == 0;
}

bool file_reuse(uint64_t *address, struct file *file, uint64_t size)
{
    file->bytes_allocated += size;
    struct stretch found;
    if (file_alignment_for(file, size) > 1 || !free_space_find(&found, &file->medium.free, size))
        return false;
    for (int left = NODES_A_COMMIT; left > 0 && suits_next_commit(file, found, size); left--)
        if (!free_space_find_next(&found, &file->medium.free, size))
            return false;
    free_space_take_from(&file->medium.free, found, size);
    *address = found.address;
    return true;
}

status file_check_end(const struct file *file, uint64_t end)
{
    unsigned width = file->medium.widths.offset;
    REQUIRE(width >= sizeof end || end < ((uint64_t)1 << (8 * width)) - 1, E_LIMIT,
            "%s is full: its addresses have only %u bytes", file->path, width);
    return OK;
}

status file_extend(uint64_t *address, struct file *file, uint64_t size, uint64_t alignment)
{
    /* Checked beforehand too, so that a refusal leaves an end that can still be committed. */
    uint64_t end = file->committing ? file->medium.end : claims_end(file->claims);
    REQUIRE(size <= INT64_MAX, E_LIMIT, "the file would pass 8 EiB");
    TRY(file_check_end(file, round_up(end, alignment) + size));
    if (!file->committing) {
        TRY(claims_extend(address, file->claims, size, alignment));
        return file_check_end(file, *address + size);
    }
    *address = round_up(end, alignment);
    file->medium.end = *address + size;
    return OK;
}

/* The claim has no size, so the commit frees nothing for it. */
static status reserve_locked(uint64_t *address, struct file *file, const struct claim_key *key,
                             uint64_t size)
{
    struct claim claim;
    TRY(claims_get(&claim, file->claims, key, ALONE));
    if (claim.version == 0) {
        TRY(file_extend(&claim.address, file, size, max_u64(file->medium.page_size, 1)));
        TRY(claims_put(file->claims, key, claim, ALONE));
    }
    *address = claim.address;
    return OK;
}

status file_reserve(uint64_t *address, struct file *file, struct digest store, uint64_t size)
{
    struct claim_key key = {.store = store};
    TRY(claims_lock(file->claims, &key, ALONE));
    return claims_unlock(file->claims, &key, ALONE, reserve_locked(address, file, &key, size));
}

status file_allocate(uint64_t *address, bool *zeroed, struct file *file, uint64_t size)
{
    uint64_t alignment = file_alignment_for(file, size) * file_alignment_for_speed(file, size);
    *zeroed = !file_reuse(address, file, size);
    return *zeroed ? file_extend(address, file, size, alignment) : OK;
}

status file_free(struct file *file, uint64_t address, uint64_t size)
{
    if (address == ADDR_UNDEF || size == 0)
        return OK;
    return free_space_add(&file->medium.free, (struct stretch){address, size});
}
