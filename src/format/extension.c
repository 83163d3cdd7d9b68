#include "format/extension.h"

#include <inttypes.h>

#include "format/cache_image.h"
#include "format/field.h"

enum { NAME_BYTES = DRIVER_NAME_SIZE - 1, DRIVER_BLOCK_PREFIX = 16 };

static status recognise(struct superblock *superblock, struct medium *medium,
                        const uint8_t *stored_name, struct bytes data)
{
    char name[DRIVER_NAME_SIZE] = "";
    memcpy(name, stored_name, NAME_BYTES);
    superblock->has_driver_record = true;
    return storage_recognise(medium->storage, name, data, &superblock->end);
}

static status read_driver_block(const uint8_t **name, struct bytes *data, struct medium *medium,
                                uint64_t address)
{
    const char *what = "driver information block";
    const uint8_t *prefix;
    TRY(medium_read(&prefix, medium, address, DRIVER_BLOCK_PREFIX, what));
    REQUIRE(prefix[0] == 0, E_CORRUPT, "%s at address %" PRIu64 " has an unknown version", what,
            address);
    *name = prefix + DRIVER_BLOCK_PREFIX - NAME_BYTES;
    data->size = field_get(prefix + 4, 4);
    return medium_read(&data->data, medium, address + DRIVER_BLOCK_PREFIX, data->size, what);
}

static status decode_driver_message(const uint8_t **name, struct bytes *data, struct bytes body)
{
    struct cursor c = cursor_over(body.data, body.size);
    uint8_t version = cursor_u8(&c);
    *name = cursor_take(&c, NAME_BYTES);
    data->size = cursor_u16(&c);
    data->data = cursor_take(&c, data->size);
    REQUIRE(*name && data->data && version == 0, E_CORRUPT, "driver info message is damaged");
    return OK;
}

static status decode_k_values(struct superblock *superblock, struct bytes body)
{
    struct cursor c = cursor_over(body.data, body.size);
    uint8_t version = cursor_u8(&c);
    superblock->chunk_node_k = cursor_u16(&c);
    superblock->group_node_k = cursor_u16(&c);
    superblock->group_leaf_k = cursor_u16(&c);
    REQUIRE(!c.overrun && version == 0, E_CORRUPT, "B-tree K values message is damaged");
    return OK;
}

static status take_message(struct superblock *superblock, struct medium *medium,
                           const struct message *message)
{
    const uint8_t *name;
    struct bytes data;
    switch (message->type) {
    case MESSAGE_BTREE_K:
        return decode_k_values(superblock, message->body);
    case MESSAGE_FILE_SPACE:
        return file_space_decode(&superblock->space, &superblock->free_lists, message,
                                 medium->widths);
    case MESSAGE_DRIVER_INFO:
        TRY(decode_driver_message(&name, &data, message->body));
        return recognise(superblock, medium, name, data);
    case MESSAGE_CACHE_IMAGE:
        superblock->is_extension_stale = true;
        return cache_image_load(&superblock->cache_image, medium, message->body);
    case MESSAGE_SHARED_TABLE:
        return OK;
    default:
        if (message->flags & MESSAGE_NEEDED_TO_WRITE)
            superblock->unwritable = "an unknown message in the superblock extension";
        if ((message->flags & MESSAGE_MARK_IF_UNKNOWN) && !(message->flags & MESSAGE_WAS_UNKNOWN))
            superblock->is_extension_stale = true;
        return OK;
    }
}

static status read_messages(struct superblock *superblock, struct medium *medium)
{
    CLEANUP(header_free) struct header header;
    TRY(header_read(&header, medium, superblock->extension));
    VECTOR_EACH (message, &header.messages)
        TRY(take_message(superblock, medium, message));
    /* Last, since the table may be in the cache image. */
    const struct message *message = header_find(&header, MESSAGE_SHARED_TABLE);
    if (message) {
        struct shared_table table;
        TRY(shared_table_read(&table, medium, message->body));
        superblock->sharing = shared_table_policy(&table);
    }
    return OK;
}

status extension_read(struct superblock *superblock, struct medium *medium)
{
    if (superblock->driver_block.address != ADDR_UNDEF) {
        const uint8_t *name;
        struct bytes data;
        TRY(read_driver_block(&name, &data, medium, superblock->driver_block.address));
        superblock->driver_block.size = DRIVER_BLOCK_PREFIX + data.size;
        TRY(recognise(superblock, medium, name, data));
    }
    if (superblock->extension != ADDR_UNDEF)
        TRY_IN(read_messages(superblock, medium), "superblock extension");
    return OK;
}

/* A file that was made with another driver keeps that one's record. */
static bool replaces(const char *name, const struct buffer *data, const uint8_t *old_name,
                     struct bytes old_data)
{
    return memcmp(name, old_name, NAME_BYTES) == 0 && data->size == old_data.size &&
           !bytes_equal(buffer_bytes(data), old_data);
}

static status store_driver_message(bool *changed, struct header *header, struct medium *medium)
{
    char name[DRIVER_NAME_SIZE];
    CLEANUP(buffer_free) struct buffer data = {0}, body = {0};
    TRY(storage_describe(name, &data, medium->storage, medium->end));
    const struct message *old = header_find(header, MESSAGE_DRIVER_INFO);
    const uint8_t *old_name = NULL;
    struct bytes old_data = {0};
    if (old)
        TRY(decode_driver_message(&old_name, &old_data, old->body));
    if (name[0] == '\0' || (old && !replaces(name, &data, old_name, old_data)))
        return OK;
    *changed = true;
    buffer_put_uint(&body, 0, 1);
    buffer_put(&body, name, NAME_BYTES);
    buffer_put_uint(&body, data.size, 2);
    buffer_put(&body, data.data, data.size);
    TRY(buffer_status(&body));
    return header_set(header, (struct message){.type = MESSAGE_DRIVER_INFO,
                                               .flags = MESSAGE_UNSHAREABLE,
                                               .body = buffer_bytes(&body)});
}

static status update_driver_block(struct medium *medium, uint64_t address)
{
    char name[DRIVER_NAME_SIZE];
    CLEANUP(buffer_free) struct buffer data = {0};
    TRY(storage_describe(name, &data, medium->storage, medium->end));
    const uint8_t *old_name;
    struct bytes old_data;
    TRY(read_driver_block(&old_name, &old_data, medium, address));
    if (!replaces(name, &data, old_name, old_data))
        return OK;
    return medium_patch(medium, PATCH_END_MARK, address + DRIVER_BLOCK_PREFIX, data.data,
                        data.size);
}

static status store_k_values(struct header *header, const struct superblock *superblock)
{
    if (superblock->group_leaf_k == DEFAULT_GROUP_LEAF_K &&
        superblock->group_node_k == DEFAULT_GROUP_NODE_K &&
        superblock->chunk_node_k == DEFAULT_CHUNK_NODE_K)
        return OK;
    uint8_t body[7] = {0};
    uint8_t *at = field_put(body + 1, superblock->chunk_node_k, 2);
    field_put(field_put(at, superblock->group_node_k, 2), superblock->group_leaf_k, 2);
    return header_add(header, (struct message){.type = MESSAGE_BTREE_K,
                                               .flags = MESSAGE_CONSTANT | MESSAGE_UNSHAREABLE,
                                               .body = {body, sizeof body}});
}

status extension_create(struct superblock *superblock, struct medium *medium)
{
    CLEANUP(header_free) struct header header;
    header_init(&header, HEADER_DEFAULT_OPTIONS);
    TRY(store_k_values(&header, superblock));
    TRY(store_driver_message(&superblock->has_driver_record, &header, medium));
    if (superblock->sharing.index_count > 0)
        TRY(shared_table_create(&header, medium, &superblock->sharing));
    if (!space_policy_is_default(&superblock->space))
        TRY(file_space_store(&header, &superblock->space, &superblock->free_lists, medium->widths));
    if (header.messages.count == 0)
        return OK;
    TRY(header_write(&header, medium));
    superblock->extension = header.address;
    return medium_commit(medium);
}

static status store_record(struct header *header, const struct superblock *superblock)
{
    if (!superblock->space.persist)
        return OK;
    return file_space_store(header, &superblock->space, &superblock->free_lists,
                            superblock->widths);
}

status extension_renew(struct superblock *superblock, struct medium *medium)
{
    CLEANUP(header_free) struct header header;
    TRY(header_read(&header, medium, superblock->extension));
    const struct message *space = header_find(&header, MESSAGE_FILE_SPACE);
    bool will_grow = superblock->space.persist && space->body.data[0] == 0; /* Into version 1. */
    if (header.chunks.count == 1 && !will_grow &&
        header.chunks.items[0].size <= page_room(medium, header.address))
        return OK;
    TRY(header_destroy(&header, medium));
    header_remove(&header, MESSAGE_CACHE_IMAGE);
    TRY(store_record(&header, superblock));
    header.chunks.count = 0;
    header.address = ADDR_UNDEF;
    header.version = 2;
    header.options = HEADER_DEFAULT_OPTIONS;
    TRY(header_write(&header, medium));
    superblock->extension = header.address;
    /* Nothing points to it yet, and extension_update must be able to read it. */
    return medium_commit(medium);
}

status extension_update(struct superblock *superblock, struct medium *medium)
{
    if (superblock->driver_block.address != ADDR_UNDEF)
        return update_driver_block(medium, superblock->driver_block.address);
    bool changed = superblock->is_extension_stale;
    if (superblock->extension == ADDR_UNDEF ||
        !(changed || superblock->has_driver_record || medium->unshared.count > 0))
        return OK;
    CLEANUP(header_free) struct header header;
    TRY(header_read(&header, medium, superblock->extension));
    header_remove(&header, MESSAGE_CACHE_IMAGE);
    TRY(shared_table_prune(&changed, &header, medium));
    if (superblock->has_driver_record)
        TRY(store_driver_message(&changed, &header, medium));
    TRY(store_record(&header, superblock));
    superblock->is_extension_stale = false;
    if (!changed)
        return OK;
    TRY(medium_fence(medium));
    return header_write(&header, medium);
}
