#include "model/small_io.h"

#include "base/checked.h"
#include "storage/backend.h"
#include "team/gate.h"
#include "team/wait.h"

enum {
    WINDOW = 128 * KIB,
    WINDOWS = 4, /* Ranks that drift apart, or write several datasets, each keep one. */
    RANGES_MAX = 256,
    WRITES_BEFORE_WAITING = 16, /* A window's memory costs as much as this many. */
    NEAR = 4 * KIB,
    FIRST_READ_AHEAD = 8 * KIB,
};

struct pane {
    struct range {
        uint32_t start, end;
    } ranges[RANGES_MAX]; /* Ascending, with no two touching. */
    uint8_t bytes[WINDOW];
};

/* In the claims' common memory, which each commit clears. */
struct waiting {
    atomic_uint lock, filled;    /* A bit for each window that has ranges. */
    uint64_t stage;              /* A pane for each window. */
    uint64_t addresses[WINDOWS]; /* Multiples of WINDOW. */
    uint16_t counts[WINDOWS];    /* Of ranges. */
    uint8_t writes, victim;
    bool stopped;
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

static status pane_of(struct pane **out, const struct waiting *waiting, unsigned window,
                      struct file *file)
{
    uint8_t *bytes;
    TRY(claims_stage_find(&bytes, file->claims, waiting->stage));
    *out = (struct pane *)(void *)bytes + window;
    return OK;
}

/* The caller has the lock. */
static void set_count(struct waiting *waiting, unsigned window, unsigned count)
{
    unsigned others =
        atomic_load_explicit(&waiting->filled, memory_order_relaxed) & ~(1U << window);
    waiting->counts[window] = (uint16_t)count;
    atomic_store_explicit(&waiting->filled, others | (count > 0 ? 1U : 0U) << window,
                          memory_order_release);
}

/* After a failure the bytes go on waiting, so the next commit cannot pass them by. */
static status write_out(struct waiting *waiting, unsigned window, struct file *file)
{
    unsigned count = waiting->counts[window];
    if (count == 0)
        return OK;
    struct pane *pane;
    struct io_part parts[RANGES_MAX];
    TRY(pane_of(&pane, waiting, window, file));
    for (unsigned i = 0; i < count; i++) {
        struct range range = pane->ranges[i];
        parts[i] = (struct io_part){waiting->addresses[window] + range.start,
                                    range.end - range.start, pane->bytes + range.start};
    }
    TRY(storage_write_parts(file->medium.storage, parts, count));
    set_count(waiting, window, 0);
    return OK;
}

static status write_out_locked(struct waiting *waiting, struct file *file, uint64_t address,
                               uint64_t size)
{
    for (unsigned i = 0; i < WINDOWS; i++)
        if (address < waiting->addresses[i] + WINDOW && waiting->addresses[i] < address + size)
            TRY(write_out(waiting, i, file));
    return OK;
}

static status write_out_overlap(struct file *file, uint64_t address, uint64_t size)
{
    struct waiting *waiting = waiting_of(file);
    if (!waiting || atomic_load_explicit(&waiting->filled, memory_order_acquire) == 0)
        return OK;
    lock(waiting, file);
    return unlock(waiting, write_out_locked(waiting, file, address, size));
}

/* There must be room for one more. Returns the new count. */
static unsigned add_range(struct range ranges[], unsigned count, struct range added)
{
    unsigned end = count;
    while (end > 0 && ranges[end - 1].start > added.end)
        end--;
    unsigned first = end;
    for (; first > 0 && ranges[first - 1].end >= added.start; first--)
        added = (struct range){(uint32_t)min_u64(added.start, ranges[first - 1].start),
                               (uint32_t)max_u64(added.end, ranges[first - 1].end)};
    if (end < count)
        memmove(&ranges[first + 1], &ranges[end], (count - end) * sizeof *ranges);
    ranges[first] = added;
    return first + 1 + count - end;
}

/* The window that has the address, or else the first that is empty, or else each in turn. */
static unsigned window_for(struct waiting *waiting, uint64_t address)
{
    unsigned empty = WINDOWS;
    for (unsigned i = WINDOWS; i-- > 0;) {
        if (waiting->counts[i] == 0)
            empty = i;
        else if (waiting->addresses[i] == address)
            return i;
    }
    return empty < WINDOWS ? empty : (unsigned)waiting->victim++ % WINDOWS;
}

/* The part lies within one window. */
static status put_waiting(struct waiting *waiting, struct file *file, struct io_part part)
{
    uint32_t start = (uint32_t)(part.offset % WINDOW);
    unsigned window = window_for(waiting, part.offset - start);
    if (waiting->addresses[window] != part.offset - start || waiting->counts[window] == RANGES_MAX)
        TRY(write_out(waiting, window, file));
    struct pane *pane;
    TRY(pane_of(&pane, waiting, window, file));
    waiting->addresses[window] = part.offset - start;
    memcpy(pane->bytes + start, part.bytes, part.size);
    set_count(waiting, window,
              add_range(pane->ranges, waiting->counts[window],
                        (struct range){start, start + (uint32_t)part.size}));
    return pane->ranges->end - pane->ranges->start == WINDOW ? write_out(waiting, window, file)
                                                             : OK;
}

static status write_locked(struct waiting *waiting, struct file *file, struct io_part part)
{
    if (!waiting->stage && !waiting->stopped && ++waiting->writes > WRITES_BEFORE_WAITING)
        TRY(claims_stage_create(&waiting->stage, file->claims, WINDOWS * sizeof(struct pane),
                                STAGE_ALWAYS));
    if (!waiting->stage || waiting->stopped || part.size > SMALL_TRANSFER) {
        TRY(write_out_locked(waiting, file, part.offset, part.size));
        return storage_write_parts(file->medium.storage, &part, 1);
    }
    size_t head = min_u64(part.size, WINDOW - part.offset % WINDOW);
    TRY(put_waiting(waiting, file, (struct io_part){part.offset, head, part.bytes}));
    struct io_part tail = {part.offset + head, part.size - head, (uint8_t *)part.bytes + head};
    return tail.size > 0 ? put_waiting(waiting, file, tail) : OK;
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
    TRY(unlock(waiting, write_out_locked(waiting, file, 0, UINT64_MAX)));
    gate_allow_bypass(claims_gate(file->claims));
    return OK;
}

void small_io_free(struct small_io *small)
{
    if (small)
        buffer_free(&small->ahead);
    free(small);
}
