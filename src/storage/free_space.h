/* The unused stretches of a file that this rank may hand out; all zeros is empty. Neighbours are
 * joined, and each call costs O(log n) in the number of stretches. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

struct stretch {
    uint64_t address, size;
};

typedef VECTOR(struct stretch) stretch_list;

struct free_space {
    struct free_node *root;
    uint64_t total;
};

/* Overlap with space that is already free is E_CORRUPT, and changes nothing. */
MUST_CHECK status free_space_add(struct free_space *space, struct stretch stretch);

/* The lowest stretch of at least `size` bytes, left in place; false if there is none. */
bool free_space_find(struct stretch *out, const struct free_space *space, uint64_t size);

/* Moves on to the next such stretch. */
bool free_space_find_next(struct stretch *found, const struct free_space *space, uint64_t size);

/* Takes the first `size` bytes of a stretch that free_space_find has just given. */
void free_space_take_from(struct free_space *space, struct stretch found, uint64_t size);

/* Whether every byte of `stretch` is free. */
bool free_space_holds(const struct free_space *space, struct stretch stretch);

/* If a free stretch ends at `end`, forgets it and returns its start. Otherwise returns `end`. */
uint64_t free_space_trim(struct free_space *space, uint64_t end);

/* Appends every stretch, in address order. */
MUST_CHECK status free_space_list(stretch_list *out, const struct free_space *space);

void free_space_free(struct free_space *space);
