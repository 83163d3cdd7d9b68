#include "transfer/chunk_cache.h"

#include "base/checked.h"

static const uint64_t LEAST_BUDGET = 32 * MIB, EARNED_BUDGET_MAX = 256 * MIB;

enum { TRACES = 1 << 15 };

static struct {
    struct table by_key;
    struct cached_chunk *oldest, *newest;
    uint64_t bytes, turn, earned;
    uint32_t traces[TRACES]; /* Of chunks that have been decoded, by their keys. */
} cache;

void chunk_cache_begin(void)
{
    cache.turn++;
}

static void unlink_entry(const struct cached_chunk *entry)
{
    *(entry->older ? &entry->older->newer : &cache.oldest) = entry->newer;
    *(entry->newer ? &entry->newer->older : &cache.newest) = entry->older;
}

static struct cached_chunk *make_newest(struct cached_chunk *entry)
{
    entry->turn = cache.turn;
    entry->older = cache.newest;
    entry->newer = NULL;
    *(cache.newest ? &cache.newest->newer : &cache.oldest) = entry;
    return cache.newest = entry;
}

static struct cached_chunk *take_out(struct cached_chunk *entry)
{
    unlink_entry(entry);
    table_remove(&cache.by_key, entry->key.low, entry);
    cache.bytes -= sizeof *entry + entry->size;
    return entry;
}

/* Memory that has been used before costs no page faults. */
static struct cached_chunk *find_room(size_t size, uint64_t budget)
{
    struct cached_chunk *entry = NULL;
    if (size > budget)
        return NULL;
    while (cache.oldest && cache.bytes + size > budget) {
        free(entry);
        if (cache.oldest->turn == cache.turn)
            return NULL;
        entry = take_out(cache.oldest);
    }
    if (entry && entry->size == size)
        return entry;
    free(entry);
    return malloc(sizeof *entry + size);
}

/* A program that reads a plane at a time comes back to a whole layer of chunks. Each that must be
 * decoded again earns the cache room for it. */
static uint64_t budget_for(const struct job *job, struct digest key)
{
    uint32_t *trace = &cache.traces[key.low % TRACES];
    if (*trace == (uint32_t)key.high)
        cache.earned += sizeof(struct cached_chunk) + job->chunk_size;
    *trace = (uint32_t)key.high;
    return max_u64(min_u64(LEAST_BUDGET + cache.earned, EARNED_BUDGET_MAX), job->cache_bytes);
}

struct cached_chunk *chunk_cache_place(const struct job *job, const struct piece *piece,
                                       const struct source *source)
{
    /* An address is reused only for a later version, or after a commit. */
    uint64_t facts[] = {job->file->serial_number, job->file->commits, source->place.address,
                        source->claim.version, job->verify_checksums};
    struct digest key = digest_extend(piece_digest(job, piece), facts, sizeof facts);
    struct cached_chunk *entry = table_find(&cache.by_key, key.low, digest_matches, &key);
    if (entry) {
        unlink_entry(entry);
        return make_newest(entry);
    }
    bool wanted = piece->elements + piece->shared_elements <= job->cutter->grid.chunk_elements / 2;
    entry = wanted ? find_room(job->chunk_size, budget_for(job, key)) : NULL;
    if (!entry)
        return NULL;
    *entry = (struct cached_chunk){.key = key, .file = job->file, .size = job->chunk_size};
    if (table_add(&cache.by_key, key.low, entry) != OK) {
        error_clear();
        free(entry);
        return NULL;
    }
    cache.bytes += sizeof *entry + entry->size;
    return make_newest(entry);
}

void chunk_cache_drop(const struct file *file)
{
    for (struct cached_chunk *entry = cache.oldest, *next; entry; entry = next) {
        next = entry->newer;
        if (entry->file == file)
            free(take_out(entry));
    }
    if (!cache.oldest) {
        table_free(&cache.by_key);
        cache.earned = 0;
    }
}
