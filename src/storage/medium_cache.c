/* The read side of a medium. The file is cached in aligned blocks; a range that crosses from one
 * block into the next gets an entry of its own, so that every range is contiguous in memory.
 * Entries never move, and only medium_trim, medium_catch_up and medium_forget free them. */
#include "storage/medium.h"

#include <inttypes.h>
#include <time.h>

#include "base/checked.h"
#include "base/pool.h"
#include "base/table.h"

#define BLOCK_SIZE  (32 * KIB)
#define CACHE_BOUND (16 * MIB)

/* What follows a commit is mostly the next small one, so the first blocks after it are small. */
#define SMALL_BLOCK_SIZE (2 * KIB)
#define SMALL_BLOCKS     12

/* Beside a write of more parts, reading the few blocks again costs nothing. */
#define FOLLOWED_PARTS_MAX 64

/* A trim keeps this much, so that the next one is far off. */
#define CACHE_KEPT (CACHE_BOUND / 2)

typedef bool verifier(struct bytes block, const void *context);

struct entry {
    struct stretch range; /* First, for same_range. */
    uint64_t loaded;      /* A block is read only as far as the medium's end. */
    uint64_t last_use;
    verifier *passed; /* Of a range with an entry of its own. */
    _Alignas(16) uint8_t bytes[];
};

/* Says that a range inside a block has been verified. */
struct mark {
    struct stretch range;
    verifier *passed;
};

/* With its share of the table. */
#define MARK_COST (sizeof(struct mark) + 3 * sizeof(struct table_slot))

struct medium_cache {
    struct table entries, marks;
    struct pool mark_pool;
    struct entry *latest_block;
    uint64_t size, trim_above, clock, block_size;
    bool follows_writes;
};

static uint64_t hash_range(struct stretch range)
{
    return hash_u64(range.address ^ (range.size << 40));
}

static bool same_range(const void *item, const void *key)
{
    return memcmp(item, key, sizeof(struct stretch)) == 0;
}

/* While another process writes, bytes that were read ahead may be in use by the time they are asked
 * for, so each range is read by itself. */
static bool is_in_one_block(const struct medium *medium, struct stretch range)
{
    uint64_t block_size = medium->cache->block_size;
    return !medium->follows_writer && (range.address & (block_size - 1)) + range.size <= block_size;
}

static status add_entry(struct entry **out, struct medium_cache *cache, struct stretch range)
{
    size_t cost;
    REQUIRE_MEMORY(checked_add(&cost, sizeof **out, range.size));
    AUTO_FREE struct entry *entry = malloc(cost);
    REQUIRE_MEMORY(entry);
    *entry = (struct entry){.range = range};
    TRY(table_add(&cache->entries, hash_range(range), entry));
    cache->size += cost;
    *out = TAKE(entry);
    return OK;
}

static status load_up_to(struct medium *medium, struct entry *entry, uint64_t size)
{
    medium->misses++;
    TRY(medium_read_uncached(medium, entry->range.address + entry->loaded,
                             entry->bytes + entry->loaded, size - entry->loaded));
    entry->loaded = size;
    return OK;
}

static inline status find_entry(struct entry **out, struct medium_cache *cache,
                                struct stretch range)
{
    *out = table_find(&cache->entries, hash_range(range), same_range, &range);
    return *out ? OK : add_entry(out, cache, range);
}

static inline status read_in_block(const uint8_t **out, struct medium *medium, struct stretch range)
{
    struct medium_cache *cache = medium->cache;
    uint64_t skip = range.address & (cache->block_size - 1);
    uint64_t start = range.address - skip;
    struct entry *block = cache->latest_block;
    if (!block || block->range.address != start) {
        TRY(find_entry(&block, cache, (struct stretch){start, cache->block_size}));
        cache->latest_block = block;
    }
    if (skip + range.size > block->loaded)
        TRY(load_up_to(medium, block, min_u64(cache->block_size, medium->end - start)));
    block->last_use = ++cache->clock;
    *out = block->bytes + skip;
    return OK;
}

/* A small range is pieced together from its two blocks, since its neighbours will want them. */
static status load_across_blocks(struct medium *medium, struct entry *entry)
{
    struct stretch range = entry->range;
    uint64_t block_size = medium->cache->block_size;
    if (range.size > block_size / 2 || medium->follows_writer)
        return load_up_to(medium, entry, range.size);
    struct stretch head = {range.address, block_size - range.address % block_size};
    struct stretch tail = {head.address + head.size, range.size - head.size};
    const uint8_t *bytes;
    TRY(read_in_block(&bytes, medium, head));
    memcpy(entry->bytes, bytes, head.size);
    TRY(read_in_block(&bytes, medium, tail));
    memcpy(entry->bytes + head.size, bytes, tail.size);
    entry->loaded = range.size;
    return OK;
}

static status read_across_blocks(const uint8_t **out, struct medium *medium, struct stretch range)
{
    struct entry *entry;
    TRY(find_entry(&entry, medium->cache, range));
    if (entry->loaded < range.size)
        TRY(load_across_blocks(medium, entry));
    entry->last_use = ++medium->cache->clock;
    *out = entry->bytes;
    return OK;
}

status medium_read(const uint8_t **out, struct medium *medium, uint64_t address, size_t size,
                   const char *what)
{
    REQUIRE(address != ADDR_UNDEF, E_CORRUPT, "%s has no address", what);
    uint64_t end = medium->end;
    /* A follower's end is only a guess, which would not bound what damage makes it allocate. */
    if (medium->follows_writer && size > BLOCK_SIZE)
        TRY(storage_size(&end, medium->storage));
    REQUIRE(address <= end && size <= end - address, E_CORRUPT,
            "%s at address %" PRIu64 " (%zu bytes) passes the end of the file at %" PRIu64, what,
            address, size, end);
    if (!medium->cache) {
        medium->cache = calloc(1, sizeof *medium->cache);
        REQUIRE_MEMORY(medium->cache);
        medium->cache->trim_above = CACHE_BOUND;
        medium->cache->block_size = medium->has_committed ? SMALL_BLOCK_SIZE : BLOCK_SIZE;
        medium->cache->follows_writes = medium->has_committed && medium->writes_alone;
    }
    if (medium->cache->block_size < BLOCK_SIZE && medium->cache->entries.count >= SMALL_BLOCKS) {
        medium->cache->block_size = BLOCK_SIZE;
        medium->cache->latest_block = NULL;
        medium->cache->follows_writes = false;
    }
    struct stretch range = {address, size};
    medium->reads++;
    return is_in_one_block(medium, range) ? read_in_block(out, medium, range)
                                          : read_across_blocks(out, medium, range);
}

/* Where the check that a cached range has passed is noted. */
static status find_verdict(verifier ***out, struct medium *medium, struct stretch range)
{
    struct medium_cache *cache = medium->cache;
    if (!is_in_one_block(medium, range)) {
        struct entry *entry;
        TRY(find_entry(&entry, cache, range));
        *out = &entry->passed;
        return OK;
    }
    struct mark *mark = table_find(&cache->marks, hash_range(range), same_range, &range);
    if (!mark) {
        mark = pool_copy(&cache->mark_pool, &(struct mark){.range = range}, sizeof *mark);
        REQUIRE_MEMORY(mark);
        TRY(table_add(&cache->marks, hash_range(range), mark));
        cache->size += MARK_COST;
    }
    *out = &mark->passed;
    return OK;
}

bool medium_await_writer(const struct medium *medium, int attempts)
{
    enum { ATTEMPTS_MAX = 100, PAUSE_NANOSECONDS = 1000000 };
    if (!medium->follows_writer || attempts == ATTEMPTS_MAX)
        return false;
    (void)nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    return true;
}

/* A read that overlapped another process's write is whole when it is made again. */
static status verify_patiently(bool *sound, struct medium *medium, struct stretch range,
                               const uint8_t *bytes, verifier *verify, const void *context)
{
    for (int attempt = 1;; attempt++) {
        *sound = verify((struct bytes){bytes, range.size}, context);
        if (*sound || !medium_await_writer(medium, attempt))
            return OK;
        struct entry *entry;
        TRY(find_entry(&entry, medium->cache, range));
        entry->loaded = 0;
        TRY(load_up_to(medium, entry, range.size));
    }
}

status medium_read_verified(const uint8_t **out, struct medium *medium, uint64_t address,
                            size_t size, const char *what, verifier *verify, const void *context)
{
    const uint8_t *bytes;
    verifier **passed;
    TRY(medium_read(&bytes, medium, address, size, what));
    struct stretch range = {address, size};
    TRY(find_verdict(&passed, medium, range));
    bool sound = *passed == verify;
    if (!sound)
        TRY(verify_patiently(&sound, medium, range, bytes, verify, context));
    REQUIRE(sound, E_CORRUPT, "%s at address %" PRIu64 " has a wrong signature or checksum", what,
            address);
    *passed = verify;
    *out = bytes;
    return OK;
}

static void drop_marks(struct medium_cache *cache)
{
    table_free(&cache->marks);
    pool_free(&cache->mark_pool);
}

static int newest_first(const void *a, const void *b)
{
    return compare_u64((*(struct entry *const *)b)->last_use,
                       (*(struct entry *const *)a)->last_use);
}

/* The last entry kept may be of any size: dropping a huge heap that every lookup needs would have
 * it read again each time. */
static void keep_newest(struct medium_cache *cache, struct entry **entries, size_t count)
{
    qsort((void *)entries, count, sizeof(struct entry *), newest_first);
    cache->size = 0;
    for (size_t i = 0; i < count; i++) {
        if (cache->size < CACHE_KEPT) {
            cache->size += sizeof(struct entry) + entries[i]->range.size;
        } else {
            table_remove(&cache->entries, hash_range(entries[i]->range), entries[i]);
            free(entries[i]);
        }
    }
    cache->latest_block = NULL;
    cache->trim_above = max_u64(CACHE_BOUND, cache->size + CACHE_KEPT);
}

void medium_trim(struct medium *medium)
{
    struct medium_cache *cache = medium->cache;
    if (!cache || cache->size <= cache->trim_above)
        return;
    AUTO_FREE struct entry **entries = calloc(cache->entries.count, sizeof(struct entry *));
    if (!entries) {
        medium_forget(medium);
        return;
    }
    size_t count = 0;
    struct entry *entry;
    TABLE_EACH (entry, &cache->entries)
        entries[count++] = entry;
    drop_marks(cache);
    keep_newest(cache, entries, count);
}

void medium_forget(struct medium *medium)
{
    AUTO_FREE struct medium_cache *cache = TAKE(medium->cache);
    if (!cache)
        return;
    struct entry *entry;
    TABLE_EACH (entry, &cache->entries)
        free(entry);
    table_free(&cache->entries);
    drop_marks(cache);
}

static void follow_write(struct entry *entry, const struct io_part *part)
{
    uint64_t address = entry->range.address, start = max_u64(address, part->offset);
    uint64_t end = min_u64(address + entry->loaded, part->offset + part->size);
    if (start >= end)
        return;
    memmove(entry->bytes + (start - address), (uint8_t *)part->bytes + (start - part->offset),
            end - start);
    entry->passed = NULL;
}

static void see_writes(void *context, const struct io_part *parts, size_t count, bool made)
{
    struct medium_cache *cache = ((struct medium *)context)->cache;
    if (!cache || !cache->follows_writes)
        return;
    cache->follows_writes = made && count <= FOLLOWED_PARTS_MAX;
    struct entry *entry;
    TABLE_EACH (entry, &cache->entries)
        for (size_t i = 0; cache->follows_writes && i < count; i++)
            follow_write(entry, &parts[i]);
}

void medium_write_alone(struct medium *medium)
{
    medium->writes_alone = true;
    storage_set_witness(medium->storage, (struct write_witness){see_writes, medium});
}

void medium_catch_up(struct medium *medium)
{
    struct medium_cache *cache = medium->cache;
    if (!cache || !cache->follows_writes)
        return medium_forget(medium);
    cache->size -= cache->marks.count * MARK_COST;
    drop_marks(cache);
}

struct medium_census medium_census(const struct medium *medium)
{
    const struct medium_cache *cache = medium->cache;
    return (struct medium_census){CACHE_BOUND, cache ? cache->size : 0,
                                  cache ? cache->entries.count : 0};
}
