/* The superblock (format specification II.A). */
#include "format/superblock.h"

#include <inttypes.h>

#include "base/checked.h"
#include "format/checksum.h"
#include "format/extension.h"
#include "format/field.h"

#define SIGNATURE "\211HDF\r\n\032\n"

enum {
    SIGNATURE_LENGTH = sizeof SIGNATURE - 1,
    SMALLEST_USER_BLOCK = 512,
    ENTRY_CACHE_SIZE = 24, /* What follows the two addresses of a symbol table entry. */
};

/* Where the four addresses that every version has begin. */
static size_t addresses_position(unsigned version)
{
    return version >= 2 ? 12 : 24 + 4 * (size_t)version;
}

size_t superblock_size(const struct superblock *superblock)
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
    superblock->driver_block.address = ADDR_UNDEF;
    if (superblock->version < 2) {
        superblock->driver_block.address = cursor_addr(&c, width);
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

static void set_up_medium(struct medium *medium, const struct superblock *superblock)
{
    storage_set_base(medium->storage, superblock->base);
    medium->base = superblock->base;
    medium->widths = superblock->widths;
    medium->group_leaf_k = superblock->group_leaf_k;
    medium->group_node_k = superblock->group_node_k;
    medium->chunk_node_k = superblock->chunk_node_k;
    medium->end = superblock->end;
    bool is_paged = superblock->space.strategy == H5F_FSPACE_STRATEGY_PAGE;
    medium->page_size = is_paged ? superblock->space.page_size : 0;
}

static status check_marks(const struct superblock *superblock, bool follows_writer)
{
    unsigned both = SUPERBLOCK_WRITER | SUPERBLOCK_SWMR_WRITER;
    unsigned marks = superblock->open_flags & both;
    REQUIRE(marks == 0 || follows_writer, E_NO_FILE,
            "file is already open for write, or its writer was killed (h5clear --status removes "
            "the mark that a killed writer left)");
    REQUIRE(marks == 0 || marks == both, E_NO_FILE, "file is not already open for SWMR writing");
    return OK;
}

/* A driver's record comes first: it may say why the file seems short, or that it is not. */
static status read_rest(struct superblock *superblock, struct medium *medium, uint64_t size)
{
    /* Such a writer does not keep the stored end up to date. */
    if (medium->follows_writer && (superblock->open_flags & SUPERBLOCK_SWMR_WRITER))
        superblock->end = size;
    uint64_t stored_end = superblock->end;
    set_up_medium(medium, superblock);
    /* The extension of a file in several members may lie far above the stored end. */
    TRY(storage_recognise(medium->storage, "", (struct bytes){0}, &superblock->end));
    if (superblock->end > stored_end)
        size = superblock->end;
    medium->end = min_u64(superblock->end, size);
    status result = extension_read(superblock, medium);
    REQUIRE(stored_end <= size || (result != OK && result != E_CORRUPT), E_TRUNCATED,
            "truncated file: it has %" PRIu64 " bytes, but its superblock says %" PRIu64,
            superblock->base + size, superblock->base + stored_end);
    return result;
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
    TRY(check_marks(out, medium->follows_writer));
    out->free_lists = space_record_empty(ADDR_UNDEF);
    free(TAKE(medium->overlay));
    TRY(read_rest(out, medium, size));
    REQUIRE(out->group_leaf_k > 0 && out->group_node_k > 0 && out->chunk_node_k > 0, E_CORRUPT,
            "superblock gives B-tree nodes no entries");
    REQUIRE(out->root < out->end, E_CORRUPT, "superblock has no root group inside the file");
    set_up_medium(medium, out);
    /* An object that is read later may be of a later commit, which ends further on. */
    if (medium->follows_writer)
        medium->end = min_u64(max_u64(size, out->end), INT64_MAX / 4) * 2 + 1024 * GIB;
    return OK;
}

status superblock_verify(const struct superblock *superblock)
{
    enum { KNOWN_FLAGS = 7, CACHE_TYPE_MAX = 2 };
    const uint8_t *image = superblock->image, *versions = image + SIGNATURE_LENGTH + 1;
    bool is_old = superblock->version < 2;
    uint64_t flags = is_old ? field_get(image + 20, 4) : image[11];
    REQUIRE(flags <= KNOWN_FLAGS, E_CORRUPT, "superblock has the unknown flags %#" PRIx64, flags);
    if (!is_old)
        return OK;
    /* Of the free space storage, the root's entry and, after a reserved byte, shared messages. */
    REQUIRE((versions[0] | versions[1] | versions[3]) == 0, E_CORRUPT,
            "superblock gives a structure an unknown version");
    REQUIRE(field_get(image + superblock_size(superblock) - ENTRY_CACHE_SIZE, 4) <= CACHE_TYPE_MAX,
            E_CORRUPT, "superblock has a damaged entry for the root group");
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

status superblock_create(struct superblock *superblock, struct medium *medium)
{
    REQUIRE(superblock->version == 2 || superblock->version == 3, E_UNSUPPORTED,
            "creating a version %u superblock is not supported", superblock->version);
    TRY(check_width(superblock->widths.offset));
    TRY(check_width(superblock->widths.length));
    if (superblock->space.page_size == 0)
        superblock->space = SPACE_DEFAULT_POLICY;
    REQUIRE(superblock->space.strategy != H5F_FSPACE_STRATEGY_PAGE ||
                superblock->base % superblock->space.page_size == 0,
            E_ARGUMENT, "the user block's size must be a multiple of the file space page size");
    superblock->root = superblock->extension = superblock->driver_block.address = ADDR_UNDEF;
    superblock->is_new = true;
    superblock->unwritable = NULL;
    superblock->open_flags = 0;
    superblock->end = superblock_size(superblock);
    memset(superblock->image, 0, sizeof superblock->image);
    uint8_t *at = field_put_bytes(superblock->image, SIGNATURE, SIGNATURE_LENGTH);
    at = field_put(at, superblock->version, 1);
    field_put(field_put(at, superblock->widths.offset, 1), superblock->widths.length, 1);
    set_up_medium(medium, superblock);
    superblock->free_lists = space_record_empty(superblock->end);
    return extension_create(superblock, medium);
}

status superblock_patch(struct superblock *superblock, struct medium *medium)
{
    REQUIRE(!medium->overlay, E_READ_ONLY, "the file's cache image has not been written back");
    TRY(extension_update(superblock, medium));
    medium->unshared.count = 0;
    TRY(medium_fill_page(medium));
    size_t width = superblock->widths.offset;
    REQUIRE(field_holds(superblock->base + medium->end + 1, width), E_LIMIT,
            "the file is too large for its %zu-byte addresses", width);
    superblock->end = medium->end;
    uint8_t *image = superblock->image, before[sizeof superblock->image];
    memcpy(before, image, sizeof before);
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
    if (memcmp(before, image, sizeof before) == 0)
        return OK;
    return medium_patch(medium, PATCH_END_MARK, 0, image, superblock_size(superblock));
}
