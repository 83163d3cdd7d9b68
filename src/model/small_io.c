#include "model/small_io.h"

#include "base/checked.h"
#include "storage/backend.h"
#include "team/arena.h"
#include "team/gate.h"

enum {
    WINDOW = 128 * KIB,
    RANGES_MAX = 32,
    WRITES_BEFORE_WAITING = 16, /* The window's memory costs as much as this many. */
    NEAR = 4 * KIB,
    FIRST_READ_AHEAD = 8 * KIB,
};

/* In the claims' common memory, which each commit clears. */
struct waiting {
    atomic_uint lock, count;
    bool stopped;
    unsigned writes;
    uint64_t stage, address;
    struct range {
        uint32_t start, end;
    } ranges[RANGES_MAX]; /* Ascending, with no two touching. */
};

_Static_assert(sizeof(struct waiting) <= CLAIMS_COMMON_SIZE, "it fits the common memory");

struct small_io {
    struct storage storage;
    struct file *file;
    struct buffer ahead;
    uint64_t ahead_address, last_read, commits;
};

static struct waiting *waiting_of(const struct file *file)
{
    return file->claims && file->team->one_host ? claims_common(file->claims) : NULL;
}

static void lock(struct waiting *waiting, const struct file *file)
{
    if (file->team->size > 1)
        spin_lock(&waiting->lock, file->team);
}

static status unlock(struct waiting *waiting, status result)
{
    spin_unlock(&waiting->lock);
    return result;
}

/* After a failure the bytes go on waiting, so the next commit cannot pass them by. */
static status write_out(struct waiting *waiting, struct file *file)
{
    unsigned count = waiting->count;
    if (count == 0)
        return OK;
    uint8_t *bytes;
    struct io_part parts[RANGES_MAX];
    TRY(claims_stage_find(&bytes, file->claims, waiting->stage));
    for (unsigned i = 0; i < count; i++) {
        struct range range = waiting->ranges[i];
        parts[i] = (struct io_part){waiting->address + range.start, range.end - range.start,
                                    bytes + range.start};
    }
    TRY(storage_write_parts(file->medium.storage, parts, count));
    atomic_store_explicit(&waiting->count, 0, memory_order_release);
    return OK;
}

static status write_out_overlap(struct file *file, uint64_t address, uint64_t size)
{
    struct waiting *waiting = waiting_of(file);
    if (!waiting || atomic_load_explicit(&waiting->count, memory_order_acquire) == 0)
        return OK;
    lock(waiting, file);
    bool overlaps = address < waiting->address + WINDOW && waiting->address < address + size;
    return unlock(waiting, overlaps ? write_out(waiting, file) : OK);
}

/* There must be room for one more. */
static void add_range(struct waiting *waiting, struct range added)
{
    struct range *ranges = waiting->ranges;
    unsigned count = waiting->count, end = count;
    while (end > 0 && ranges[end - 1].start > added.end)
        end--;
    unsigned first = end;
    for (; first > 0 && ranges[first - 1].end >= added.start; first--)
        added = (struct range){(uint32_t)min_u64(added.start, ranges[first - 1].start),
                               (uint32_t)max_u64(added.end, ranges[first - 1].end)};
    if (end < count)
        memmove(&ranges[first + 1], &ranges[end], (count - end) * sizeof *ranges);
    ranges[first] = added;
    atomic_store_explicit(&waiting->count, first + 1 + count - end, memory_order_release);
}

static status write_locked(struct waiting *waiting, struct file *file, struct io_part part)
{
    if (!waiting->stage && !waiting->stopped && ++waiting->writes > WRITES_BEFORE_WAITING)
        TRY(claims_stage_create(&waiting->stage, file->claims, WINDOW, false));
    bool waits = waiting->stage && !waiting->stopped && part.size <= SMALL_TRANSFER;
    bool fits = part.offset >= waiting->address &&
                part.offset + part.size <= waiting->address + WINDOW && waiting->count < RANGES_MAX;
    if (!waits || !fits) {
        TRY(write_out(waiting, file));
        /* A slower rank's part may lie a little before this one. */
        waiting->address = part.offset - min_u64(part.offset, NEAR);
    }
    if (!waits)
        return storage_write_parts(file->medium.storage, &part, 1);
    uint8_t *bytes;
    TRY(claims_stage_find(&bytes, file->claims, waiting->stage));
    uint32_t start = (uint32_t)(part.offset - waiting->address);
    memcpy(bytes + start, part.bytes, part.size);
    add_range(waiting, (struct range){start, start + (uint32_t)part.size});
    return OK;
}

static status write_part(struct small_io *small, struct io_part part)
{
    struct file *file = small->file;
    struct waiting *waiting = waiting_of(file);
    if (part.offset < small->ahead_address + small->ahead.size &&
        small->ahead_address < part.offset + part.size)
        small->ahead.size = 0;
    lock(waiting, file);
    return unlock(waiting, write_locked(waiting, file, part));
}

static status read_stored(struct file *file, struct io_part part)
{
    TRY(write_out_overlap(file, part.offset, part.size));
    return storage_read_parts(file->medium.storage, &part, 1);
}

/* The window grows for as long as the reads keep following each other. */
static status read_ahead(struct small_io *small, struct io_part part)
{
    struct file *file = small->file;
    uint64_t end = file->claims ? claims_end(file->claims) : file->medium.end;
    uint64_t size = min_u64(max_u64(2 * small->ahead.size, FIRST_READ_AHEAD), WINDOW);
    size = max_u64(min_u64(size, end - min_u64(end, part.offset)), part.size);
    TRY(buffer_reset(&small->ahead, size));
    small->ahead.size = 0;
    TRY(read_stored(file, (struct io_part){part.offset, size, small->ahead.data}));
    small->ahead.size = size;
    small->ahead_address = part.offset;
    small->commits = file->commits;
    return OK;
}

static status read_part(struct small_io *small, struct io_part part)
{
    struct file *file = small->file;
    bool is_near = part.offset - small->last_read <= NEAR;
    small->last_read = part.offset;
    bool is_held = small->commits == file->commits && part.offset >= small->ahead_address &&
                   part.offset + part.size <= small->ahead_address + small->ahead.size;
    if (!is_held && (!is_near || part.size > SMALL_TRANSFER || file->medium.follows_writer ||
                     (file->writable && file->team->size > 1))) {
        small->ahead.size = 0;
        return read_stored(file, part);
    }
    if (!is_held)
        TRY(read_ahead(small, part));
    memcpy(part.bytes, small->ahead.data + (part.offset - small->ahead_address), part.size);
    return OK;
}

static status small_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                             const struct io_part *parts, size_t count)
{
    (void)offset;
    for (const struct io_part *part = parts; part < parts + count; part++)
        if (part->size > 0)
            TRY((direction == IO_READ ? read_part : write_part)((struct small_io *)storage, *part));
    return OK;
}

struct storage *small_io_storage(struct file *file)
{
    static const struct backend backend = {.transfer = small_transfer};
    /* A file in memory gains nothing, and a program's own driver expects to see each transfer. */
    if (file->identity.inode == 0 || (file->writable && !waiting_of(file)))
        return file->medium.storage;
    if (!file->small_io) {
        file->small_io = storage_new(sizeof *file->small_io, &backend, file->path,
                                     file->writable ? STORAGE_UPDATE : STORAGE_READ);
        if (!file->small_io)
            return NULL;
        file->small_io->file = file;
    }
    return &file->small_io->storage;
}

status small_io_settle(struct file *file)
{
    if (file->small_io)
        file->small_io->ahead.size = 0;
    return write_out_overlap(file, 0, UINT64_MAX);
}

status small_io_stop_waiting(struct file *file)
{
    struct waiting *waiting = waiting_of(file);
    if (!waiting)
        return OK;
    lock(waiting, file);
    waiting->stopped = true;
    TRY(unlock(waiting, write_out(waiting, file)));
    gate_allow_bypass(claims_gate(file->claims));
    return OK;
}

void small_io_free(struct small_io *small)
{
    if (small)
        buffer_free(&small->ahead);
    free(small);
}
