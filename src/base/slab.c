#include "base/slab.h"

#include "base/checked.h"
#include "base/memory.h"

/* A slab is itself a slot in a quarry, which is a slab of one huge page. */
enum { GRAIN = 16, SLAB_BYTES = 32 * KIB - 64, QUARRY_BYTES = 2 * MIB, QUARRIES = 0 };

/* The sanitizer can only watch blocks that come from malloc. */
#if defined __SANITIZE_ADDRESS__ || defined FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { SIZES = 1 };
#else
enum { SIZES = 128 };
#endif

struct slot {
    union {
        struct slab *slab; /* While it is in use; NULL if it came from malloc. */
        struct slot *next_free;
    };
    unsigned char block[];
};

struct slab {
    struct slab *previous, *next; /* Among those of its size that have room. */
    struct slot *free;
    uint32_t size, slot_bytes;
    uint32_t used, made, capacity; /* In slots. */
};

/* A slab's head, with the padding that aligns its slots. */
enum { HEAD_BYTES = 64 };
_Static_assert(sizeof(struct slab) + GRAIN <= HEAD_BYTES, "the head fits");

static struct slab *with_room[SIZES]; /* By the grains in a slot, or QUARRIES. */
static size_t quarry_count;

static void list_add(struct slab *slab)
{
    slab->previous = NULL;
    slab->next = with_room[slab->size];
    if (slab->next)
        slab->next->previous = slab;
    with_room[slab->size] = slab;
}

static void list_remove(struct slab *slab)
{
    *(slab->previous ? &slab->previous->next : &with_room[slab->size]) = slab->next;
    if (slab->next)
        slab->next->previous = slab->previous;
}

static struct slab *slab_begin(void *memory, size_t bytes, size_t size, size_t slot_bytes)
{
    struct slab *slab = memory;
    if (slab) {
        *slab = (struct slab){.size = (uint32_t)size,
                              .slot_bytes = (uint32_t)slot_bytes,
                              .capacity = (uint32_t)((bytes - HEAD_BYTES) / slot_bytes)};
        list_add(slab);
    }
    return slab;
}

static inline void *take(struct slab *slab)
{
    if (!slab)
        return NULL;
    struct slot *slot = slab->free;
    if (slot) {
        slab->free = slot->next_free;
    } else {
        uint8_t *first = (uint8_t *)slab + HEAD_BYTES - ((uintptr_t)slab + HEAD_BYTES) % GRAIN;
        slot = (void *)(first + (size_t)slab->made++ * slab->slot_bytes);
    }
    if (++slab->used == slab->capacity)
        list_remove(slab);
    slot->slab = slab;
    return slot->block;
}

/* A program that never fills the first quarry touches only the pages that it uses. */
static struct slab *quarry_new(void)
{
    void *memory = aligned_alloc(QUARRY_BYTES, QUARRY_BYTES);
    if (memory && quarry_count++ > 0)
        (void)about_to_fill(memory, QUARRY_BYTES);
    return slab_begin(memory, QUARRY_BYTES, QUARRIES, SLAB_BYTES + GRAIN);
}

__attribute__((noinline)) static struct slab *slab_new(size_t grains)
{
    void *memory = take(with_room[QUARRIES] ? with_room[QUARRIES] : quarry_new());
    return slab_begin(memory, SLAB_BYTES, grains, grains * GRAIN);
}

__attribute__((noinline)) static void slab_end(struct slab *slab)
{
    list_remove(slab);
    if (slab->size != QUARRIES)
        return slab_free(slab);
    quarry_count--;
    free(slab);
}

__attribute__((noinline)) static void *alloc_alone(size_t size)
{
    struct slot *slot = size < SIZE_MAX / 2 ? malloc(sizeof *slot + size) : NULL;
    if (!slot)
        return NULL;
    slot->slab = NULL;
    return slot->block;
}

void *slab_alloc(size_t size)
{
    size_t grains = (min_u64(size, SLAB_BYTES) + sizeof(struct slot) + GRAIN - 1) / GRAIN;
    if (grains >= SIZES)
        return alloc_alone(size);
    return take(with_room[grains] ? with_room[grains] : slab_new(grains));
}

void slab_free(void *block)
{
    if (!block)
        return;
    struct slot *slot = (struct slot *)block - 1;
    struct slab *slab = slot->slab;
    if (!slab)
        return free(slot);
    slot->next_free = slab->free;
    slab->free = slot;
    if (slab->used-- == slab->capacity)
        list_add(slab);
    /* The last with room stays, or a block that comes and goes would make a slab each time. */
    if (slab->used == 0 && (slab->previous || slab->next))
        slab_end(slab);
}

/* Quarries come last. */
void slabs_trim(void)
{
    for (size_t size = SIZES; size-- > 0;) {
        for (struct slab *slab = with_room[size], *next; slab; slab = next) {
            next = slab->next;
            if (slab->used == 0)
                slab_end(slab);
        }
    }
}
