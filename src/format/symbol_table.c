#include "format/symbol_table.h"

#include <inttypes.h>

#include "format/field.h"

enum { NODE_PREFIX = 8, ENTRY_CACHE_SIZE = 24, CACHES_SOFT_LINK = 2 };

struct node {
    uint64_t address;
    const uint8_t *entries;
    size_t count;
};

static size_t entry_size(const struct medium *medium)
{
    return (size_t)medium->widths.length + medium->widths.offset + ENTRY_CACHE_SIZE;
}

static status read_node(struct node *out, struct medium *medium, uint64_t address)
{
    const char *what = "symbol table node";
    const uint8_t *prefix;
    TRY(medium_read(&prefix, medium, address, NODE_PREFIX, what));
    *out = (struct node){.address = address, .count = field_get(prefix + 6, 2)};
    REQUIRE(memcmp(prefix, "SNOD\1", SIGNATURE_BYTES + 1) == 0 &&
                out->count <= 2 * (size_t)medium->group_leaf_k,
            E_CORRUPT, "%s at address %" PRIu64 " has a wrong signature or count", what, address);
    return medium_read(&out->entries, medium, address + NODE_PREFIX,
                       out->count * entry_size(medium), what);
}

/* out->address is ADDR_UNDEF at the end. */
static status next_node(struct node *out, struct btree1_walk *walk)
{
    const uint8_t *record;
    TRY(btree1_walk_next(&record, walk));
    *out = (struct node){.address = ADDR_UNDEF};
    return record ? read_node(out, walk->tree->medium, btree1_child(walk->tree, record)) : OK;
}

static status decode_entry(struct link *out, const struct symbol_table *table,
                           const struct node *node, size_t index)
{
    const struct medium *medium = table->tree.medium;
    struct cursor c = cursor_over(node->entries + index * entry_size(medium), entry_size(medium));
    uint64_t name = cursor_uint(&c, medium->widths.length);
    *out = (struct link){.type = LINK_HARD, .address = cursor_addr(&c, medium->widths.offset)};
    uint32_t cache_type = cursor_u32(&c);
    TRY(local_heap_string(&out->name, &table->names, name));
    REQUIRE(out->name[0] != '\0' && cache_type <= CACHES_SOFT_LINK, E_CORRUPT,
            "symbol table node at address %" PRIu64 " has a damaged entry", node->address);
    if (cache_type != CACHES_SOFT_LINK)
        return OK;
    cursor_take(&c, 4);
    const char *path;
    TRY(local_heap_string(&path, &table->names, cursor_u32(&c)));
    out->type = LINK_SOFT;
    out->address = ADDR_UNDEF;
    out->value = (struct bytes){(const uint8_t *)path, strlen(path)};
    return OK;
}

status symbol_table_open(struct symbol_table *out, struct medium *medium, struct bytes message)
{
    struct cursor c = cursor_over(message.data, message.size);
    uint64_t tree = cursor_addr(&c, medium->widths.offset);
    uint64_t heap = cursor_addr(&c, medium->widths.offset);
    REQUIRE(!c.overrun && tree != ADDR_UNDEF, E_CORRUPT, "symbol table message is damaged");
    out->tree = btree1_of_group(medium, tree);
    return local_heap_open(&out->names, medium, heap);
}

status symbol_table_count(uint64_t *out, const struct symbol_table *table)
{
    struct btree1_walk walk = {.tree = &table->tree};
    struct node node = {0};
    for (*out = 0; node.address != ADDR_UNDEF; *out += node.count)
        TRY(next_node(&node, &walk));
    return OK;
}

/* A key of the tree and an entry of a node both begin with the offset of a name. */
static status compare_name(int *order, const void *name, const uint8_t *stored, void *context)
{
    const struct local_heap *names = context;
    const char *other;
    TRY(local_heap_string(&other, names, field_get(stored, names->medium->widths.length)));
    *order = strcmp(name, other);
    return OK;
}

status symbol_table_find(struct link *out, const struct symbol_table *table, const char *name)
{
    *out = (struct link){0};
    struct local_heap names = table->names;
    struct btree_order order = {compare_name, &names};
    uint64_t address;
    TRY(btree1_find_group_node(&address, &table->tree, name, order));
    if (address == ADDR_UNDEF)
        return OK;
    struct node node;
    TRY(read_node(&node, names.medium, address));
    size_t before;
    bool exact;
    TRY(btree_search(&before, &exact, node.entries, node.count, entry_size(names.medium), name,
                     order));
    return exact ? decode_entry(out, table, &node, before - 1) : OK;
}

status symbol_table_next(link_list *out, struct symbol_walk *walk)
{
    const struct symbol_table *table = walk->table;
    struct node node;
    TRY(next_node(&node, &walk->nodes));
    walk->has_ended = node.address == ADDR_UNDEF;
    for (size_t i = 0; i < node.count; i++) {
        struct link link;
        TRY(decode_entry(&link, table, &node, i));
        /* Each string has its own place in the heap, which bounds what a damaged table can list. */
        walk->text_size += strlen(link.name) + 1 + link.value.size;
        REQUIRE(walk->text_size <= table->names.data.size, E_CORRUPT,
                "symbol table at address %" PRIu64 " repeats its names", table->tree.address);
        TRY(VECTOR_PUSH(out, link));
    }
    return OK;
}

status symbol_table_list(link_list *out, const struct symbol_table *table)
{
    for (struct symbol_walk walk = symbol_table_walk(table); !walk.has_ended;)
        TRY(symbol_table_next(out, &walk));
    return OK;
}

/* Each name is above the key on its left, and not above the one on its right. */
static status verify_keys(const struct btree1_walk *walk, struct local_heap *names,
                          const char *first, const char *last)
{
    for (unsigned height = 0; height < walk->height; height++) {
        struct btree1_bounds bounds = btree1_walk_bounds(walk, height);
        int left, right;
        TRY(compare_name(&left, first, bounds.left, names));
        TRY(compare_name(&right, last, bounds.right, names));
        REQUIRE(left > 0 && right <= 0, E_CORRUPT,
                "B-tree at address %" PRIu64 " has keys that do not lead to \"%.100s\"",
                walk->tree->address, left > 0 ? last : first);
    }
    return OK;
}

status symbol_table_verify(const struct symbol_table *table)
{
    struct local_heap names = table->names;
    TRY(local_heap_verify(&names));
    AUTO_FREE link_list links = {0};
    const char *last = "";
    for (struct symbol_walk walk = symbol_table_walk(table); !walk.has_ended; links.count = 0) {
        TRY(symbol_table_next(&links, &walk));
        VECTOR_EACH (link, &links) {
            REQUIRE(strcmp(last, link->name) < 0, E_CORRUPT,
                    "symbol table at address %" PRIu64 " has \"%.100s\" out of order",
                    table->tree.address, link->name);
            last = link->name;
        }
        if (links.count > 0)
            TRY(verify_keys(&walk.nodes, &names, links.items[0].name, last));
    }
    return OK;
}

status symbol_table_destroy(const struct symbol_table *table)
{
    struct medium *medium = table->tree.medium;
    size_t node_size = NODE_PREFIX + 2 * (size_t)medium->group_leaf_k * entry_size(medium);
    struct btree1_walk walk = {.tree = &table->tree};
    struct node node;
    TRY(next_node(&node, &walk));
    while (node.address != ADDR_UNDEF) {
        TRY(medium_release(medium, node.address, node_size));
        TRY(next_node(&node, &walk));
    }
    TRY(btree1_destroy(&table->tree));
    return local_heap_destroy(&table->names);
}
