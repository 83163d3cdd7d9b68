#include "object_rig.h"

#include <stdio.h>

#include "format/field.h"

void rig_new_group(struct header *out, struct rig *rig, struct rig_style style)
{
    struct header_options options = HEADER_DEFAULT_OPTIONS;
    options.track_attribute_order = style.track_order;
    options.index_attribute_order = style.index_order;
    header_init(out, options);
    out->link_count = 1;
    struct link_options links = {
        style.track_order, style.index_order, DEFAULT_MAX_COMPACT, DEFAULT_MIN_DENSE, 4, 8};
    assert_done(links_init(out, rig->medium.widths, links));
}

void rig_create(struct rig *rig, const char *path, struct rig_style style)
{
    *rig = (struct rig){.superblock = {.version = 2,
                                       .base = style.user_block,
                                       .widths = style.widths,
                                       .group_leaf_k = 4,
                                       .group_node_k = 16,
                                       .chunk_node_k = style.chunk_node_k ?: 32}};
    assert_done(storage_open_posix(&rig->medium.storage, path, STORAGE_REPLACE, false));
    assert_done(superblock_create(&rig->superblock, &rig->medium));
    CLEANUP(header_free) struct header root;
    rig_new_group(&root, rig, style);
    rig_apply(rig, &root);
    rig->superblock.root = root.address;
    rig_commit(rig);
}

void rig_open(struct rig *rig, const char *path, enum storage_mode mode)
{
    *rig = (struct rig){0};
    assert_done(storage_open_posix(&rig->medium.storage, path, mode, false));
    assert_done(superblock_read(&rig->superblock, &rig->medium));
    if (mode == STORAGE_UPDATE)
        assert_done(superblock_begin_updates(&rig->superblock, &rig->medium));
}

static void drop_changes(struct rig *rig)
{
    VECTOR_FREE(&rig->links);
    VECTOR_FREE(&rig->attributes);
    pool_free(&rig->pool);
}

void rig_close(struct rig *rig)
{
    drop_changes(rig);
    medium_free(&rig->medium);
    assert_done(storage_close(rig->medium.storage));
}

const char *rig_text(struct rig *rig, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    const char *kept = pool_text(&rig->pool, text, (size_t)length);
    assert_non_null(kept);
    return kept;
}

void rig_link(struct rig *rig, const char *name, const char *target)
{
    struct link link = {.name = name, .type = LINK_SOFT};
    link.value = (struct bytes){(const uint8_t *)target, target ? strlen(target) : 0};
    assert_done(VECTOR_PUSH(&rig->links, (struct link_change){link, !target}));
}

void rig_attribute(struct rig *rig, const char *name, size_t size, uint8_t first)
{
    static const uint8_t byte_type[] = {0x10, 0, 0, 0, 1, 0, 0, 0, 0, 0, 8, 0};
    static const uint8_t one_dimension[] = {2, 1, 0, 1};
    size_t space_size = sizeof one_dimension + rig->medium.widths.length;
    uint8_t *space = pool_alloc(&rig->pool, space_size + size);
    assert_non_null(space);
    uint8_t *data = field_put(field_put_bytes(space, one_dimension, sizeof one_dimension), size,
                              rig->medium.widths.length);
    for (size_t i = 0; i < size; i++)
        data[i] = (uint8_t)(first + i);
    struct attribute_record record = {.name = name,
                                      .type = {byte_type, sizeof byte_type},
                                      .space = {space, space_size},
                                      .data = {data, size}};
    assert_done(VECTOR_PUSH(&rig->attributes, (struct attribute_change){record, size == 0}));
}

static void give_orders(struct rig *rig, const struct header *header)
{
    struct attributes_info info;
    assert_done(attributes_describe(&info, &rig->medium, header));
    VECTOR_EACH (change, &rig->attributes) {
        struct attribute_record old;
        assert_done(attributes_find(&old, &rig->medium, header, change->record.name, &rig->pool));
        if (!change->remove)
            change->record.order = old.name ? old.order : info.next_order++;
    }
}

void rig_apply(struct rig *rig, struct header *header)
{
    if (header->options.track_attribute_order)
        give_orders(rig, header);
    assert_done(links_update(header, &rig->medium, rig->links.items, rig->links.count));
    assert_done(
        attributes_update(header, &rig->medium, rig->attributes.items, rig->attributes.count));
    assert_done(header_write(header, &rig->medium));
    drop_changes(rig);
}

void rig_change(struct rig *rig, uint64_t address)
{
    CLEANUP(header_free) struct header header;
    assert_done(header_read(&header, &rig->medium, address));
    rig_apply(rig, &header);
    rig_commit(rig);
}

void rig_commit(struct rig *rig)
{
    assert_done(superblock_patch(&rig->superblock, &rig->medium));
    model_commit(&rig->medium);
}

void rig_destroy(struct rig *rig, uint64_t address)
{
    CLEANUP(header_free) struct header header;
    assert_done(header_read(&header, &rig->medium, address));
    assert_done(links_destroy(&header, &rig->medium));
    assert_done(attributes_destroy(&header, &rig->medium));
    assert_done(header_destroy(&header, &rig->medium));
}
