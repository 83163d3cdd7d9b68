/* The write side of a medium: allocation, and the batch that a commit writes in a safe order. */
#include "storage/medium.h"

#include <inttypes.h>

#include "base/buffer.h"
#include "base/checked.h"

/* Fresh bytes are written out early beyond this much. */
#define BATCH_BOUND (4 * MIB)

/* A block this large is worth a write of its own, and is not copied. */
#define DIRECT_SIZE (256 * KIB)

enum { PATCH_PHASES = PATCH_TIDY + 1 };

struct queued_write {
    uint64_t address;
    size_t size, position; /* In the queue's bytes. */
};

struct write_queue {
    VECTOR(struct queued_write) writes;
    struct buffer bytes;
};

struct medium_batch {
    struct write_queue fresh, patches[PATCH_PHASES];
    VECTOR(struct write_queue) fenced; /* Switches that come before those in `patches`. */

    /* What allocation skipped to keep a block within a page, and has not handed out since. Only
     * these gaps may be overwritten to join two writes: any other may hold somebody's data. */
    struct free_space padding;
};

static status open_batch(struct medium *medium)
{
    if (!medium->batch)
        medium->batch = calloc(1, sizeof *medium->batch);
    REQUIRE_MEMORY(medium->batch);
    return OK;
}

static void queue_free(struct write_queue *queue)
{
    VECTOR_FREE(&queue->writes);
    buffer_free(&queue->bytes);
}

static void drop_batch(struct medium *medium)
{
    AUTO_FREE struct medium_batch *batch = TAKE(medium->batch);
    if (!batch)
        return;
    queue_free(&batch->fresh);
    for (int phase = 0; phase < PATCH_PHASES; phase++)
        queue_free(&batch->patches[phase]);
    VECTOR_EACH (queue, &batch->fenced)
        queue_free(queue);
    VECTOR_FREE(&batch->fenced);
    free_space_free(&batch->padding);
}

struct request {
    uint64_t size;
    bool in_page;
};

/* The bytes to skip at `address` so that the block crosses no boundary that it must not. */
static uint64_t padding_before(const struct medium *medium, uint64_t address, struct request block)
{
    uint64_t room = MEDIUM_PAGE - (medium->base + address) % MEDIUM_PAGE;
    uint64_t padding = block.in_page && block.size > room ? room : 0;
    uint64_t used = medium->page_size > 0 ? (address + padding) % medium->page_size : 0;
    if (used > 0 && used + block.size > medium->page_size)
        padding += medium->page_size - used;
    return padding;
}

static bool fits(const struct medium *medium, struct stretch stretch, struct request block)
{
    return padding_before(medium, stretch.address, block) + block.size <= stretch.size;
}

/* A stretch of nearly twice the size holds the block wherever a page boundary falls. */
static bool find_free(struct stretch *out, const struct medium *medium,
                      const struct free_space *space, struct request block)
{
    return free_space_find(out, space, block.size) &&
           (fits(medium, *out, block) ||
            (free_space_find(out, space, 2 * block.size - 1) && fits(medium, *out, block)));
}

/* The end of the file is stored as an address too, and all ones means "undefined". */
static status check_growth(const struct medium *medium, uint64_t size)
{
    unsigned width = medium->widths.offset;
    uint64_t limit = width >= sizeof limit ? INT64_MAX : ((uint64_t)1 << (8 * width)) - 2;
    uint64_t end;
    REQUIRE(checked_add(&end, medium->base, medium->end) && checked_add(&end, end, size) &&
                end <= limit,
            E_LIMIT, "a file with %u-byte addresses cannot grow beyond %" PRIu64 " bytes", width,
            limit);
    return OK;
}

static status place(uint64_t *address, struct medium *medium, struct request block)
{
    struct stretch found;
    struct free_space *space = medium->batch ? &medium->batch->padding : NULL;
    if (!space || !find_free(&found, medium, space, block))
        space = find_free(&found, medium, &medium->free, block) ? &medium->free : NULL;
    uint64_t start = space ? found.address : medium->end;
    uint64_t padding = padding_before(medium, start, block);
    if (space) {
        free_space_take_from(space, found, padding + block.size);
    } else {
        TRY(check_growth(medium, padding + block.size));
        medium->end += padding + block.size;
    }
    *address = start + padding;
    if (padding == 0)
        return OK;
    TRY(open_batch(medium));
    return free_space_add(&medium->batch->padding, (struct stretch){start, padding});
}

status medium_allocate(uint64_t *address, struct medium *medium, uint64_t size, bool patchable)
{
    if (size >= KIB)
        medium->node_size = size;
    uint64_t page = medium->page_size;
    uint64_t whole = page > 0 && size > page ? round_up(size, page) : size;
    TRY(place(address, medium, (struct request){whole, patchable && size <= MEDIUM_PAGE}));
    return free_space_add(&medium->tails, (struct stretch){*address + size, whole - size});
}

status medium_fill_page(struct medium *medium)
{
    uint64_t rest = round_up(medium->end, max_u64(medium->page_size, 1)) - medium->end;
    if (rest == 0)
        return OK;
    TRY(check_growth(medium, rest));
    TRY(free_space_add(&medium->free, (struct stretch){medium->end, rest}));
    medium->end += rest;
    return OK;
}

static status queue_add(struct write_queue *queue, uint64_t address, const void *bytes, size_t size)
{
    size_t position = queue->bytes.size;
    TRY(VECTOR_RESERVE(&queue->writes, queue->writes.count + 1));
    buffer_put(&queue->bytes, bytes, size);
    TRY(buffer_status(&queue->bytes));
    struct queued_write *next = queue->writes.items + queue->writes.count;
    if (queue->writes.count > 0 && next[-1].address + next[-1].size == address) {
        next[-1].size += size;
    } else {
        *next = (struct queued_write){address, size, position};
        queue->writes.count++;
    }
    return OK;
}

/* Writes a queue in its order. Gaps that lie in `padding`, if given, are filled with zeros. */
static status queue_write(struct medium *medium, struct write_queue *queue,
                          const struct free_space *padding)
{
    static uint8_t zeros[MEDIUM_PAGE];
    AUTO_FREE part_list parts = {0};
    uint64_t end = UINT64_MAX;
    VECTOR_EACH (write, &queue->writes) {
        struct stretch gap = {end, write->address - end};
        if (padding && write->address > end && gap.size <= sizeof zeros &&
            free_space_holds(padding, gap))
            TRY(VECTOR_PUSH(&parts, (struct io_part){gap.address, gap.size, zeros}));
        uint8_t *bytes = queue->bytes.data + write->position;
        TRY(VECTOR_PUSH(&parts, (struct io_part){write->address, write->size, bytes}));
        end = write->address + write->size;
    }
    return storage_write_parts(medium->storage, parts.items, parts.count);
}

static int by_address(const void *a, const void *b)
{
    return compare_u64(((const struct queued_write *)a)->address,
                       ((const struct queued_write *)b)->address);
}

static status write_fresh(struct medium *medium)
{
    struct write_queue *fresh = &medium->batch->fresh;
    VECTOR_SORT(&fresh->writes, by_address);
    for (size_t i = 1; i < fresh->writes.count; i++) {
        const struct queued_write *write = &fresh->writes.items[i];
        REQUIRE(write->address - write[-1].address >= write[-1].size, E_CORRUPT,
                "two structures claim address %" PRIu64, write->address);
    }
    TRY(queue_write(medium, fresh, &medium->batch->padding));
    if (fresh->writes.count > 0) {
        const struct queued_write *last = &fresh->writes.items[fresh->writes.count - 1];
        medium->known_length = max_u64(medium->known_length, last->address + last->size);
    }
    fresh->writes.count = fresh->bytes.size = 0;
    return OK;
}

status medium_write(struct medium *medium, uint64_t address, const void *bytes, size_t size)
{
    if (size == 0)
        return OK;
    if (size >= DIRECT_SIZE)
        return storage_write(medium->storage, address, bytes, size);
    TRY(open_batch(medium));
    if (medium->batch->fresh.bytes.size + size > BATCH_BOUND)
        TRY(write_fresh(medium));
    return queue_add(&medium->batch->fresh, address, bytes, size);
}

status medium_patch(struct medium *medium, enum patch_phase phase, uint64_t address,
                    const void *bytes, size_t size)
{
    TRY(open_batch(medium));
    return size > 0 ? queue_add(&medium->batch->patches[phase], address, bytes, size) : OK;
}

status medium_fence(struct medium *medium)
{
    struct medium_batch *batch = medium->batch;
    if (!medium->durable || !batch || batch->patches[PATCH_SWITCH].writes.count == 0)
        return OK;
    TRY(VECTOR_PUSH(&batch->fenced, batch->patches[PATCH_SWITCH]));
    batch->patches[PATCH_SWITCH] = (struct write_queue){0};
    return OK;
}

status medium_release(struct medium *medium, uint64_t address, uint64_t size)
{
    if (size == 0)
        return OK;
    REQUIRE(address <= medium->end && size <= medium->end - address, E_CORRUPT,
            "%" PRIu64 " bytes to be freed at address %" PRIu64 " pass the end of the file", size,
            address);
    struct stretch tail = {.address = address + size};
    tail.size = round_up(tail.address, max_u64(medium->page_size, 1)) - tail.address;
    if (tail.size > 0 && free_space_holds(&medium->tails, tail) &&
        !free_space_holds(&medium->tails, (struct stretch){tail.address - 1, 1})) {
        free_space_take_from(&medium->tails, tail, tail.size);
        size += tail.size;
    }
    return VECTOR_PUSH(&medium->released, (struct stretch){address, size});
}

/* A write does this because resizing is collective under MPI-IO. */
static status lengthen_file(struct medium *medium)
{
    uint64_t size = medium->known_length;
    if (size < medium->end)
        TRY(storage_size(&size, medium->storage));
    if (size < medium->end)
        TRY(storage_write(medium->storage, medium->end - 1, "", 1));
    /* The caller may now cut off whatever lies beyond the end. */
    medium->known_length = medium->end;
    return OK;
}

static status write_patches(struct medium *medium, struct write_queue *queue)
{
    TRY(queue_write(medium, queue, NULL));
    return medium->durable && queue->writes.count > 0 ? storage_sync(medium->storage) : OK;
}

static status write_batch(struct medium *medium)
{
    TRY(open_batch(medium));
    struct medium_batch *batch = medium->batch;
    TRY(free_space_list(&medium->released, &batch->padding));
    TRY(write_fresh(medium));
    TRY(lengthen_file(medium));
    if (medium->durable)
        TRY(storage_sync(medium->storage));
    for (int phase = PATCH_END_MARK; phase < PATCH_SWITCH; phase++)
        TRY(write_patches(medium, &batch->patches[phase]));
    VECTOR_EACH (queue, &batch->fenced)
        TRY(write_patches(medium, queue));
    TRY(write_patches(medium, &batch->patches[PATCH_SWITCH]));
    return write_patches(medium, &batch->patches[PATCH_TIDY]);
}

status medium_commit(struct medium *medium)
{
    status result = write_batch(medium);
    drop_batch(medium);
    medium_catch_up(medium);
    medium->has_committed = true;
    return result;
}

void medium_abandon(struct medium *medium)
{
    drop_batch(medium);
    VECTOR_FREE(&medium->released);
    VECTOR_FREE(&medium->unshared);
}

void medium_free(struct medium *medium)
{
    medium_abandon(medium);
    medium_forget(medium);
    free_space_free(&medium->free);
    free_space_free(&medium->tails);
    free(TAKE(medium->overlay));
}
