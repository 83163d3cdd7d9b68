/* Searches, walks and destroys version 1 B-trees. */
#include "format/btree1_node.h"

#include <inttypes.h>

#include "format/field.h"

struct btree1 btree1_of_group(struct medium *medium, uint64_t address)
{
    return (struct btree1){.medium = medium,
                           .address = address,
                           .type = BTREE1_GROUP,
                           .key_size = medium->widths.length,
                           .capacity = 2 * (size_t)medium->group_node_k};
}

struct btree1 btree1_of_chunks(struct medium *medium, uint64_t address, unsigned rank,
                               uint64_t element_size)
{
    return (struct btree1){.medium = medium,
                           .address = address,
                           .type = BTREE1_CHUNK,
                           .key_size = BTREE1_CHUNK_OFFSETS + (rank + 1) * sizeof(uint64_t),
                           .capacity = 2 * (size_t)medium->chunk_node_k,
                           .element_size = element_size};
}

size_t btree1_record_size(const struct btree1 *tree)
{
    return tree->key_size + tree->medium->widths.offset;
}

uint64_t btree1_child(const struct btree1 *tree, const uint8_t *record)
{
    return field_get_address(record + tree->key_size, tree->medium->widths.offset);
}

/* Levels must fall by one at each step, which rules out loops. */
status btree1_read_node(struct node *out, const struct btree1 *tree, uint64_t address,
                        unsigned level)
{
    const uint8_t *block;
    TRY(medium_read(&block, tree->medium, address, node_size(tree), "B-tree node"));
    struct cursor c = cursor_over(block, NODE_PREFIX);
    bool is_node = cursor_match(&c, "TREE");
    uint8_t type = cursor_u8(&c);
    struct node node = {.siblings = block + NODE_PREFIX, .records = block + records_start(tree)};
    node.level = cursor_u8(&c);
    node.count = cursor_u16(&c);

    REQUIRE(is_node && type == tree->type, E_CORRUPT,
            "B-tree node at address %" PRIu64 " has the wrong signature or type", address);
    REQUIRE(level == ANY_LEVEL || node.level == level, E_CORRUPT,
            "B-tree node at address %" PRIu64 " has the wrong level, %u", address, node.level);
    bool may_be_empty = address == tree->address && node.level == 0;
    REQUIRE(node.count <= tree->capacity && (node.count > 0 || may_be_empty), E_CORRUPT,
            "B-tree node at address %" PRIu64 " cannot have %zu children", address, node.count);
    *out = node;
    return OK;
}

/* Which child a key belongs under. The outer keys are not needed, and writers differ on them. */
static status choose_child(size_t *index, const struct btree1 *tree, const struct node *node,
                           const void *key, struct btree_order order)
{
    bool exact;
    TRY(btree_search(index, &exact, record_at(tree, node, 1), node->count - 1,
                     btree1_record_size(tree), key, order));
    /* A group's key is the last name of the child before it. */
    if (exact && tree->type == BTREE1_GROUP)
        --*index;
    return OK;
}

static status find_leaf(struct node *node, struct btree_leaf *leaf, const struct btree1 *tree,
                        const void *key, struct btree_order order)
{
    *node = (struct node){0};
    *leaf = (struct btree_leaf){0};
    if (tree->address != ADDR_UNDEF)
        TRY(btree1_read_node(node, tree, tree->address, ANY_LEVEL));
    while (node->level > 0) {
        size_t index;
        TRY(choose_child(&index, tree, node, key, order));
        const uint8_t *record = record_at(tree, node, index);
        if (index > 0)
            leaf->lower = record;
        if (index + 1 < node->count)
            leaf->upper = record_at(tree, node, index + 1);
        TRY(btree1_read_node(node, tree, btree1_child(tree, record), node->level - 1));
    }
    leaf->records = node->records;
    leaf->count = node->count;
    return OK;
}

status btree1_find_chunk_leaf(struct btree_leaf *out, const struct btree1 *tree, const void *key,
                              struct btree_order order)
{
    struct node node;
    return find_leaf(&node, out, tree, key, order);
}

status btree1_find_group_node(uint64_t *address, const struct btree1 *tree, const void *key,
                              struct btree_order order)
{
    struct node node;
    struct btree_leaf leaf;
    *address = ADDR_UNDEF;
    TRY(find_leaf(&node, &leaf, tree, key, order));
    if (node.count == 0)
        return OK;
    size_t index;
    TRY(choose_child(&index, tree, &node, key, order));
    *address = btree1_child(tree, record_at(tree, &node, index));
    return OK;
}

static status walk_enter(struct btree1_walk *walk, uint64_t address, unsigned level)
{
    const struct btree1 *tree = walk->tree;
    struct node node;
    TRY(btree1_read_node(&node, tree, address, level));
    REQUIRE(++walk->visited <= tree->medium->end / node_size(tree), E_CORRUPT,
            "B-tree at address %" PRIu64 " has more nodes than there is room for", tree->address);
    walk->path[walk->height++] =
        (struct btree1_step){.records = node.records, .count = node.count, .level = node.level};
    return walk->releasing ? medium_release(tree->medium, address, node_size(tree)) : OK;
}

status btree1_walk_next(const uint8_t **record, struct btree1_walk *walk)
{
    const struct btree1 *tree = walk->tree;
    *record = NULL;
    if (walk->visited == 0 && tree->address != ADDR_UNDEF)
        TRY(walk_enter(walk, tree->address, ANY_LEVEL));
    while (walk->height > 0) {
        struct btree1_step *step = &walk->path[walk->height - 1];
        if (step->next == step->count) {
            walk->height--;
            continue;
        }
        const uint8_t *next = step->records + step->next++ * btree1_record_size(tree);
        if (step->level == 0) {
            *record = next;
            break;
        }
        TRY(walk_enter(walk, btree1_child(tree, next), step->level - 1));
    }
    return OK;
}

status btree1_destroy(const struct btree1 *tree)
{
    struct btree1_walk walk = {.tree = tree, .releasing = true};
    const uint8_t *record;
    do
        TRY(btree1_walk_next(&record, &walk));
    while (record);
    return OK;
}
