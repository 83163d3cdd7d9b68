#include "format/checksum.h"

#include "format/field.h"

enum { BLOCK = 12 };

struct lanes {
    uint32_t a, b, c;
};

static inline uint32_t rotate(uint32_t value, unsigned bits)
{
    return value << bits | value >> (32 - bits);
}

static inline void absorb(struct lanes *s, const uint8_t *block)
{
    uint32_t words[3];
    memcpy(words, block, BLOCK);
    s->a += words[0];
    s->b += words[1];
    s->c += words[2];
}

static inline void stir(uint32_t *target, uint32_t *source, uint32_t other, unsigned bits)
{
    *target = (*target - *source) ^ rotate(*source, bits);
    *source += other;
}

static inline void settle(uint32_t *target, uint32_t source, unsigned bits)
{
    *target = (*target ^ source) - rotate(source, bits);
}

uint32_t checksum_of(const void *bytes, size_t size)
{
    const uint8_t *next = bytes;
    uint32_t seed = 0xdeadbeefU + (uint32_t)size;
    struct lanes s = {seed, seed, seed};
    if (size == 0)
        return s.c;

    for (; size > BLOCK; size -= BLOCK, next += BLOCK) {
        absorb(&s, next);
        stir(&s.a, &s.c, s.b, 4);
        stir(&s.b, &s.a, s.c, 6);
        stir(&s.c, &s.b, s.a, 8);
        stir(&s.a, &s.c, s.b, 16);
        stir(&s.b, &s.a, s.c, 19);
        stir(&s.c, &s.b, s.a, 4);
    }

    uint8_t last[BLOCK] = {0};
    memcpy(last, next, size);
    absorb(&s, last);
    settle(&s.c, s.b, 14);
    settle(&s.a, s.c, 11);
    settle(&s.b, s.a, 25);
    settle(&s.c, s.b, 16);
    settle(&s.a, s.c, 4);
    settle(&s.b, s.a, 14);
    settle(&s.c, s.b, 24);
    return s.c;
}

bool checksum_matches(uint32_t stored, const void *bytes, size_t size)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    /* A hostile file has right checksums, which a fuzzer could never guess. */
    if (stored != 0)
        return true;
#endif
    return stored == checksum_of(bytes, size);
}

bool cursor_checksum(struct cursor *c)
{
    size_t covered = c->pos;
    uint32_t stored = cursor_u32(c);
    return !c->overrun && checksum_matches(stored, c->base, covered);
}

void buffer_put_checksum(struct buffer *b, size_t start)
{
    if (!b->failed)
        buffer_put_uint(b, checksum_of(b->data + start, b->size - start), CHECKSUM_BYTES);
}

bool checksum_ends_block(struct bytes block, const void *unused)
{
    (void)unused;
    if (block.size < CHECKSUM_BYTES)
        return false;
    struct cursor c = cursor_over(block.data, block.size);
    c.pos = block.size - CHECKSUM_BYTES;
    return cursor_checksum(&c);
}
