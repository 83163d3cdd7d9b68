/* An AVL tree of stretches in address order. No two stretches touch, and each node knows the
 * largest size below it, which leads a search straight to the lowest stretch that fits. */
#include "storage/free_space.h"

#include <inttypes.h>

#include "base/checked.h"

enum { LOWER, HIGHER };

struct free_node {
    struct stretch stretch;
    struct free_node *child[2];
    uint64_t largest;
    int height;
};

static uint64_t end_of(struct stretch stretch)
{
    return stretch.address + stretch.size;
}

static int height_of(const struct free_node *node)
{
    return node ? node->height : 0;
}

static uint64_t largest_of(const struct free_node *node)
{
    return node ? node->largest : 0;
}

static struct free_node *refresh(struct free_node *node)
{
    int lower = height_of(node->child[LOWER]);
    int higher = height_of(node->child[HIGHER]);
    node->height = 1 + (lower > higher ? lower : higher);
    node->largest = max_u64(node->stretch.size, max_u64(largest_of(node->child[LOWER]),
                                                        largest_of(node->child[HIGHER])));
    return node;
}

/* Puts the child on `side` in the node's place. */
static struct free_node *lift(struct free_node *node, int side)
{
    struct free_node *top = node->child[side];
    node->child[side] = top->child[!side];
    top->child[!side] = refresh(node);
    return refresh(top);
}

static struct free_node *balance(struct free_node *node)
{
    int side = height_of(node->child[HIGHER]) > height_of(node->child[LOWER]);
    struct free_node *tall = node->child[side];
    if (!tall || tall->height - height_of(node->child[!side]) < 2)
        return refresh(node);
    if (tall->child[!side] && tall->child[!side]->height > height_of(tall->child[side]))
        node->child[side] = lift(tall, !side);
    return lift(node, side);
}

static struct free_node *insert(struct free_node *node, struct free_node *fresh)
{
    if (!node)
        return refresh(fresh);
    int side = fresh->stretch.address > node->stretch.address;
    node->child[side] = insert(node->child[side], fresh);
    return balance(node);
}

/* Gives the stretch at `address` a value that keeps the order. An empty value removes it. */
static struct free_node *replace(struct free_node *node, uint64_t address, struct stretch value)
{
    if (!node)
        return NULL;
    if (address != node->stretch.address) {
        int side = address > node->stretch.address;
        node->child[side] = replace(node->child[side], address, value);
    } else if (value.size > 0) {
        node->stretch = value;
    } else if (node->child[HIGHER]) {
        const struct free_node *next = node->child[HIGHER];
        while (next->child[LOWER])
            next = next->child[LOWER];
        node->stretch = next->stretch;
        node->child[HIGHER] = replace(node->child[HIGHER], node->stretch.address, value);
    } else {
        struct free_node *rest = node->child[LOWER];
        free(node);
        return rest;
    }
    return balance(node);
}

/* The last stretch that starts before `address`, or an empty one. */
static struct stretch last_before(const struct free_space *space, uint64_t address)
{
    struct stretch found = {0};
    for (const struct free_node *node = space->root; node;) {
        bool before = node->stretch.address < address;
        if (before)
            found = node->stretch;
        node = node->child[before];
    }
    return found;
}

status free_space_add(struct free_space *space, struct stretch stretch)
{
    if (stretch.size == 0)
        return OK;
    REQUIRE(stretch.size < UINT64_MAX - stretch.address, E_CORRUPT,
            "%" PRIu64 " bytes at address %" PRIu64 " lie outside any file", stretch.size,
            stretch.address);
    struct stretch lower = last_before(space, end_of(stretch));
    struct stretch higher = last_before(space, end_of(stretch) + 1);
    REQUIRE(end_of(lower) <= stretch.address, E_CORRUPT,
            "%" PRIu64 " bytes at address %" PRIu64 " are freed twice", stretch.size,
            stretch.address);
    bool joins_lower = lower.size > 0 && end_of(lower) == stretch.address;
    bool joins_higher = higher.address == end_of(stretch);
    if (joins_lower) {
        if (joins_higher)
            space->root = replace(space->root, higher.address, (struct stretch){0});
        lower.size += stretch.size + (joins_higher ? higher.size : 0);
        space->root = replace(space->root, lower.address, lower);
    } else if (joins_higher) {
        struct stretch joined = {stretch.address, stretch.size + higher.size};
        space->root = replace(space->root, higher.address, joined);
    } else {
        struct free_node *node = calloc(1, sizeof *node);
        REQUIRE_MEMORY(node);
        node->stretch = stretch;
        space->root = insert(space->root, node);
    }
    space->total += stretch.size;
    return OK;
}

bool free_space_find(struct stretch *out, const struct free_space *space, uint64_t size)
{
    const struct free_node *node = space->root;
    while (node && node->largest >= size) {
        if (node->child[LOWER] && node->child[LOWER]->largest >= size) {
            node = node->child[LOWER];
        } else if (node->stretch.size >= size) {
            *out = node->stretch;
            return true;
        } else {
            node = node->child[HIGHER];
        }
    }
    return false;
}

static bool find_above(struct stretch *out, const struct free_node *node, struct stretch wanted)
{
    if (!node || node->largest < wanted.size)
        return false;
    if (node->stretch.address <= wanted.address)
        return find_above(out, node->child[HIGHER], wanted);
    if (find_above(out, node->child[LOWER], wanted))
        return true;
    if (node->stretch.size < wanted.size)
        return find_above(out, node->child[HIGHER], wanted);
    *out = node->stretch;
    return true;
}

bool free_space_find_next(struct stretch *found, const struct free_space *space, uint64_t size)
{
    return find_above(found, space->root, (struct stretch){found->address, size});
}

void free_space_take_from(struct free_space *space, struct stretch found, uint64_t size)
{
    struct stretch rest = {found.address + size, found.size - size};
    space->root = replace(space->root, found.address, rest);
    space->total -= size;
}

bool free_space_holds(const struct free_space *space, struct stretch stretch)
{
    struct stretch found = last_before(space, end_of(stretch));
    return found.address <= stretch.address && end_of(found) >= end_of(stretch);
}

uint64_t free_space_trim(struct free_space *space, uint64_t end)
{
    struct stretch last = last_before(space, end);
    if (last.size == 0 || end_of(last) != end)
        return end;
    free_space_take_from(space, last, last.size);
    return last.address;
}

static status list_below(stretch_list *out, const struct free_node *node)
{
    for (; node; node = node->child[HIGHER]) {
        TRY(list_below(out, node->child[LOWER]));
        TRY(VECTOR_PUSH(out, node->stretch));
    }
    return OK;
}

status free_space_list(stretch_list *out, const struct free_space *space)
{
    return list_below(out, space->root);
}

static void free_below(struct free_node *node)
{
    if (!node)
        return;
    free_below(node->child[LOWER]);
    free_below(node->child[HIGHER]);
    free(node);
}

void free_space_free(struct free_space *space)
{
    free_below(space->root);
    *space = (struct free_space){0};
}
