#include "model/free_share.h"

#include "base/checked.h"

enum { WORTH_SHARING = 256 * KIB, METADATA_DEMAND = 16 * KIB };

bool free_share_due(const struct file *file)
{
    return file->team->size > 1 && file->bytes_released >= WORTH_SHARING;
}

/* Takes the part of the pool between two fractions of it, counting in address order. */
static status take_part(struct file *file, const struct buffer *all, double first, double end)
{
    CLEANUP(free_space_free) struct free_space pool = {0};
    for (size_t at = 0; at < all->size; at += sizeof(struct stretch)) {
        struct stretch stretch;
        memcpy(&stretch, all->data + at, sizeof stretch);
        TRY(free_space_add(&pool, stretch));
    }
    AUTO_FREE stretch_list stretches = {0};
    TRY(free_space_list(&stretches, &pool));
    uint64_t from = (uint64_t)(first * (double)pool.total),
             to = (uint64_t)(end * (double)pool.total);
    uint64_t passed = 0;
    VECTOR_EACH (stretch, &stretches) {
        uint64_t low = max_u64(from, passed), high = min_u64(to, passed + stretch->size);
        if (low < high)
            TRY(file_free(file, stretch->address + low - passed, high - low));
        passed += stretch->size;
    }
    return OK;
}

status free_share(struct file *file, bool to_first)
{
    struct team *team = file->team;
    uint64_t demand =
        (to_first ? 0 : file->bytes_allocated) + (team->rank == 0 ? METADATA_DEMAND : 0);
    uint64_t before, total;
    TRY(team_sum(&before, &total, team, &demand, 1));
    file->bytes_allocated = file->bytes_released = 0;

    AUTO_FREE stretch_list mine = {0};
    TRY(team_agree(team, free_space_list(&mine, &file->medium.free)));
    free_space_free(&file->medium.free);
    CLEANUP(buffer_free) struct buffer all = {0};
    TRY(team_gather(&all, team,
                    (struct bytes){(const uint8_t *)mine.items, mine.count * sizeof *mine.items}));
    /* Neighbours work out the bound between them from the same numbers, so parts never overlap. */
    return team_agree(team, take_part(file, &all, (double)before / (double)total,
                                      (double)(before + demand) / (double)total));
}
