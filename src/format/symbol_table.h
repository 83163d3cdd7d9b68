/* The oldest storage for links (format specification III.B and III.C): a version 1 B-tree of nodes
 * whose names lie in a local heap. It is read and destroyed, but never changed. The strings in a
 * link last as long as what medium_read returns. */
#pragma once

#include "format/btree1.h"
#include "format/links.h"
#include "format/local_heap.h"

/* It owns nothing. */
struct symbol_table {
    struct btree1 tree;
    struct local_heap names;
};

/* From the body of a symbol table message. */
MUST_CHECK status symbol_table_open(struct symbol_table *out, struct medium *medium,
                                    struct bytes message);

MUST_CHECK status symbol_table_count(uint64_t *out, const struct symbol_table *table);

/* out->name is NULL if there is no such link. */
MUST_CHECK status symbol_table_find(struct link *out, const struct symbol_table *table,
                                    const char *name);

/* A position in a table. There is nothing to free. */
struct symbol_walk {
    const struct symbol_table *table;
    struct btree1_walk nodes;
    uint64_t text_size;
    bool has_ended;
};

static inline struct symbol_walk symbol_table_walk(const struct symbol_table *table)
{
    return (struct symbol_walk){.table = table, .nodes.tree = &table->tree};
}

/* Appends the links of the next node. After a failure below the root it may be called again. */
MUST_CHECK status symbol_table_next(link_list *out, struct symbol_walk *walk);

/* Appends every link, in the order of names. */
MUST_CHECK status symbol_table_list(link_list *out, const struct symbol_table *table);

/* Checks that the names ascend, that the keys lead to them, and the heap. */
MUST_CHECK status symbol_table_verify(const struct symbol_table *table);

MUST_CHECK status symbol_table_destroy(const struct symbol_table *table);
