/* The superblock and its extension (format specification II.A and II.C). */
#include "format/superblock.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/checksum.h"
#include "format/field.h"
#include "format/header.h"

#define SIGNATURE "\211HDF\r\n\032\n"

enum {
    SIGNATURE_LENGTH = sizeof SIGNATURE - 1,
    SMALLEST_USER_BLOCK = 512,
    DEFAULT_GROUP_LEAF_K = 4,
    DEFAULT_GROUP_NODE_K = 16,
    DEFAULT_CHUNK_NODE_K = 32,
    ENTRY_CACHE_SIZE = 24, /* What follows the two addresses of a symbol table entry. */
};

/* Where the four addresses that every version has begin. */
static size_t addresses_position(unsigned version)
{
    return version >= 2 ? 12 : 24 + 4 * (size_t)version;
}

static size_t encoded_size(const struct superblock *superblock)
{
    struct widths widths = superblock->widths;
    size_t root_entry = (size_t)widths.length + widths.offset + ENTRY_CACHE_SIZE;
    return addresses_position(superblock->version) + 4 * (size_t)widths.offset +
           (superblock->version >= 2 ? CHECKSUM_BYTES : root_entry);
}

status superblock_locate(bool *found, uint64_t *base, struct storage *storage)
{
    storage_set_base(storage, 0);
    uint64_t size;
    TRY(storage_size(&size, storage));
    *found = false;
    for (uint64_t at = 0; at < size && !*found; at = max_u64(2 * at, SMALLEST_USER_BLOCK)) {
        char bytes[SIGNATURE_LENGTH];
        TRY(storage_read(storage, at, bytes, sizeof bytes));
        *found = memcmp(bytes, SIGNATURE, sizeof bytes) == 0;
        *base = at;
    }
    return OK;
}

static status check_width(unsigned width)
{
    REQUIRE(width != 16 && width != 32, E_UNSUPPORTED,
            "addresses and lengths of %u bytes are not supported", width);
    REQUIRE(width == 2 || width == 4 || width == 8, E_CORRUPT,
            "superblock gives addresses or lengths a size of %u bytes", width);
    return OK;
}

/* Everything before the addresses. */
static status decode_start(struct superblock *superblock, struct cursor *c)
{
    cursor_take(c, SIGNATURE_LENGTH);
    superblock->version = cursor_u8(c);
    REQUIRE(superblock->version <= 3, E_UNSUPPORTED, "superblock version %u is not supported",
            superblock->version);
    if (superblock->version < 2)
        cursor_take(c, 4);
    superblock->widths.offset = cursor_u8(c);
    superblock->widths.length = cursor_u8(c);
    uint8_t flags = cursor_u8(c);
    superblock->open_flags = superblock->version == 3 ? flags : 0;
    superblock->group_leaf_k = superblock->version < 2 ? cursor_u16(c) : DEFAULT_GROUP_LEAF_K;
    superblock->group_node_k = superblock->version < 2 ? cursor_u16(c) : DEFAULT_GROUP_NODE_K;
    superblock->chunk_node_k = DEFAULT_CHUNK_NODE_K;
    if (superblock->version < 2)
        cursor_take(c, 4);
    if (superblock->version == 1)
        superblock->chunk_node_k = cursor_u32(c) & UINT16_MAX;
    REQUIRE(!c->overrun, E_TRUNCATED, "truncated file: it ends inside the superblock");
    TRY(check_width(superblock->widths.offset));
    return check_width(superblock->widths.length);
}

static status decode(struct superblock *superblock, struct cursor c)
{
    TRY(decode_start(superblock, &c));
    size_t width = superblock->widths.offset;
    uint64_t stored_base = cursor_addr(&c, width);
    superblock->extension = cursor_addr(&c, width);
    uint64_t stored_end = cursor_addr(&c, width);
    if (superblock->version < 2) {
        if (cursor_addr(&c, width) != ADDR_UNDEF)
            superblock->unwritable = "file driver information";
        cursor_take(&c, superblock->widths.length);
    }
    superblock->root = cursor_addr(&c, width);
    bool intact =
        superblock->version < 2 ? cursor_take(&c, ENTRY_CACHE_SIZE) != NULL : cursor_checksum(&c);
    REQUIRE(!c.overrun, E_TRUNCATED, "truncated file: it ends inside the superblock");
    REQUIRE(intact, E_CORRUPT, "superblock fails its checksum");
    /* The stored base differs from the real one if a user block was added or cut off later. */
    REQUIRE(stored_end != ADDR_UNDEF && stored_base <= stored_end &&
                stored_end - stored_base >= c.pos,
            E_CORRUPT, "superblock has an impossible end-of-file address");
    superblock->end = stored_end - stored_base;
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

static status decode_file_space(struct superblock *superblock, struct bytes body)
{
    enum { OLD_STRATEGY_PERSIST = 1, STRATEGY_PAGED = 1 };
    struct cursor c = cursor_over(body.data, body.size);
    uint8_t version = cursor_u8(&c);
    uint8_t strategy = cursor_u8(&c);
    bool persistent = version == 0 ? strategy == OLD_STRATEGY_PERSIST : cursor_u8(&c) != 0;
    REQUIRE(!c.overrun, E_CORRUPT, "file space info message is truncated");
    if (version > 1)
        superblock->unwritable = "an unknown kind of file space management";
    else if (persistent)
        superblock->unwritable = "persistent free space";
    else if (version == 1 && strategy == STRATEGY_PAGED)
        superblock->unwritable = "paged file space";
    return OK;
}

static status read_extension(struct superblock *superblock, struct medium *medium)
{
    CLEANUP(header_free) struct header header;
    TRY(header_read(&header, medium, superblock->extension));
    VECTOR_EACH (message, &header.messages) {
        if (message->type == MESSAGE_BTREE_K)
            TRY(decode_k_values(superblock, message->body));
        else if (message->type == MESSAGE_FILE_SPACE)
            TRY(decode_file_space(superblock, message->body));
        else if (message->type == MESSAGE_SHARED_TABLE)
            superblock->unwritable = "a shared message table";
        else if (message->type == MESSAGE_DRIVER_INFO)
            superblock->unwritable = "file driver information";
        else if (message->type == MESSAGE_CACHE_IMAGE) /* It alone has the current metadata. */
            return FAIL(E_UNSUPPORTED,
                        "a metadata cache image is not supported (h5clear --image removes it)");
        else if (message->flags & (MESSAGE_NEEDED_TO_WRITE | MESSAGE_MARK_IF_UNKNOWN))
            superblock->unwritable = "an unknown message in the superblock extension";
    }
    return OK;
}

static void set_up_medium(struct medium *medium, const struct superblock *superblock)
{
    storage_set_base(medium->storage, superblock->base);
    medium->base = superblock->base;
    medium->widths = superblock->widths;
    medium->group_leaf_k = superblock->group_leaf_k;
    medium->group_node_k = superblock->group_node_k;
    medium->chunk_node_k = superblock->chunk_node_k;
    medium->end = superblock->end;
}

status superblock_read(struct superblock *out, struct medium *medium)
{
    *out = (struct superblock){.space = SPACE_DEFAULT_POLICY, .sharing = SHARING_DEFAULT_POLICY};
    bool found;
    TRY(superblock_locate(&found, &out->base, medium->storage));
    REQUIRE(found, E_NOT_HDF5, "file signature not found");
    uint64_t size;
    TRY(storage_size(&size, medium->storage));
    size -= min_u64(size, out->base);
    TRY(storage_read(medium->storage, out->base, out->image, sizeof out->image));
    TRY(decode(out, cursor_over(out->image, min_u64(size, sizeof out->image))));
    REQUIRE(out->end <= size, E_TRUNCATED,
            "truncated file: it has %" PRIu64 " bytes, but its superblock says %" PRIu64,
            out->base + size, out->base + out->end);
    if (out->open_flags & (SUPERBLOCK_WRITER | SUPERBLOCK_SWMR_WRITER))
        out->unwritable = "a mark that it is open for writing (h5clear removes a stale one)";
    set_up_medium(medium, out);
    if (out->extension != ADDR_UNDEF)
        TRY_IN(read_extension(out, medium), "superblock extension");
    REQUIRE(out->group_leaf_k > 0 && out->group_node_k > 0 && out->chunk_node_k > 0, E_CORRUPT,
            "superblock gives B-tree nodes no entries");
    REQUIRE(out->root < out->end, E_CORRUPT, "superblock has no root group inside the file");
    set_up_medium(medium, out);
    return OK;
}

status superblock_find_extension(uint64_t *address, struct medium *medium)
{
    struct superblock superblock = {0};
    size_t size = min_u64(medium->end, sizeof superblock.image);
    const uint8_t *bytes;
    TRY(medium_read(&bytes, medium, 0, size, "superblock"));
    TRY(decode(&superblock, cursor_over(bytes, size)));
    *address = superblock.extension;
    return OK;
}

static status write_extension(struct superblock *superblock, struct medium *medium)
{
    uint8_t body[7] = {0};
    uint8_t *at = field_put(body + 1, superblock->chunk_node_k, 2);
    field_put(field_put(at, superblock->group_node_k, 2), superblock->group_leaf_k, 2);
    CLEANUP(header_free) struct header header;
    header_init(&header, HEADER_DEFAULT_OPTIONS);
    TRY(header_add(&header, (struct message){.type = MESSAGE_BTREE_K,
                                             .flags = MESSAGE_CONSTANT | MESSAGE_UNSHAREABLE,
                                             .body = {body, sizeof body}}));
    TRY(header_write(&header, medium));
    superblock->extension = header.address;
    return OK;
}

status superblock_create(struct superblock *superblock, struct medium *medium)
{
    REQUIRE(superblock->version == 2 || superblock->version == 3, E_UNSUPPORTED,
            "creating a version %u superblock is not supported", superblock->version);
    TRY(check_width(superblock->widths.offset));
    TRY(check_width(superblock->widths.length));
    superblock->root = superblock->extension = ADDR_UNDEF;
    superblock->unwritable = NULL;
    superblock->open_flags = 0;
    superblock->end = encoded_size(superblock);
    memset(superblock->image, 0, sizeof superblock->image);
    uint8_t *at = field_put_bytes(superblock->image, SIGNATURE, SIGNATURE_LENGTH);
    at = field_put(at, superblock->version, 1);
    field_put(field_put(at, superblock->widths.offset, 1), superblock->widths.length, 1);
    set_up_medium(medium, superblock);
    bool is_default = superblock->group_leaf_k == DEFAULT_GROUP_LEAF_K &&
                      superblock->group_node_k == DEFAULT_GROUP_NODE_K &&
                      superblock->chunk_node_k == DEFAULT_CHUNK_NODE_K;
    return is_default ? OK : write_extension(superblock, medium);
}

status superblock_patch(struct superblock *superblock, struct medium *medium)
{
    size_t width = superblock->widths.offset;
    REQUIRE(field_holds(superblock->base + medium->end + 1, width), E_LIMIT,
            "the file is too large for its %zu-byte addresses", width);
    superblock->end = medium->end;
    uint8_t *image = superblock->image;
    uint8_t *at = image + addresses_position(superblock->version);
    if (superblock->version == 3)
        at[-1] = superblock->open_flags;
    at = field_put(at, superblock->base, width);
    at = field_put(at, superblock->extension, width);
    at = field_put(at, superblock->base + superblock->end, width);
    if (superblock->version < 2)
        at += width + superblock->widths.length;
    at = field_put(at, superblock->root, width);
    /* The root's symbol table may be about to go, and its cached addresses are optional. */
    if (superblock->version < 2)
        field_put_zeros(at, ENTRY_CACHE_SIZE);
    else
        field_put(at, checksum_of(image, (size_t)(at - image)), CHECKSUM_BYTES);
    return medium_patch(medium, PATCH_END_MARK, 0, image, encoded_size(superblock));
}
