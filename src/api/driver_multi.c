/* Reading follows addresses into any member. Tutti allocates from one end, so whatever it writes
 * goes to the member that has the superblock, and the file's record maps every kind there. */
#include "api/driver_multi.h"

#include "base/checked.h"
#include "storage/backend.h"

struct multi {
    struct storage storage;
    struct opening opening; /* With no list. */
    struct multi_settings *settings;
    struct storage *files[H5FD_MEM_NTYPES]; /* NULL unless a member, and found. */
};

/* Points `member` at each of multi_members in turn. */
#define EACH_MEMBER(member, settings)                                                       \
    for (H5FD_mem_t list_[H5FD_MEM_NTYPES], *end_ = list_ + multi_members(list_, settings), \
                                            *member = list_;                                \
         member < end_; member++)

static struct storage *first_file(const struct storage *storage)
{
    const struct multi *multi = (const struct multi *)storage;
    return multi->files[multi_member(multi->settings, H5FD_MEM_SUPER)];
}

/* The opening borrows `name`. */
static status member_opening(struct opening *out, struct buffer *name, const struct opening *whole,
                             const struct multi_settings *settings, H5FD_mem_t member)
{
    name->size = 0;
    TRY(member_name(name, settings->names[member], whole->path, 0));
    return opening_of_member(out, whole, buffer_text(name), settings->access[member]);
}

/* Gives the member that holds an address, and how much room it has from there. */
static H5FD_mem_t member_at(uint64_t *room, const struct multi_settings *settings, uint64_t address)
{
    H5FD_mem_t found = multi_member(settings, H5FD_MEM_SUPER);
    *room = UINT64_MAX - address;
    EACH_MEMBER(member, settings)
    {
        uint64_t start = settings->addresses[*member];
        if (start > address)
            *room = min_u64(*room, start - address);
        else if (start > settings->addresses[found])
            found = *member;
    }
    return found;
}

/* The cache reads whole blocks, which may begin in the empty end of the member before. */
static status read_part(const struct multi *multi, uint64_t offset, char *bytes, size_t size)
{
    for (size_t step; size > 0; offset += step, bytes += step, size -= step) {
        uint64_t room;
        H5FD_mem_t member = member_at(&room, multi->settings, offset);
        step = min_u64(size, room);
        REQUIRE(multi->files[member] || step < size, E_NO_FILE,
                "the member '%s' of '%s' is missing", multi->settings->names[member],
                multi->storage.path);
        if (multi->files[member])
            TRY(storage_read(multi->files[member], offset - multi->settings->addresses[member],
                             bytes, step));
        else
            memset(bytes, 0, step);
    }
    return OK;
}

static status multi_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                             const struct io_part *parts, size_t count)
{
    const struct multi *multi = (struct multi *)storage;
    struct storage *first = first_file(storage);
    if (!storage->writable) {
        for (size_t i = 0; i < count; offset += parts[i++].size)
            TRY(read_part(multi, offset, parts[i].bytes, parts[i].size));
        return OK;
    }
    REQUIRE(offset <= INT64_MAX, E_RANGE, "'%s' has no such address", storage->path);
    return first->backend->transfer(first, direction, offset, parts, count);
}

/* Zero for an empty member. */
static uint64_t end_of(uint64_t start, uint64_t size)
{
    return size == 0 ? 0 : start + min_u64(size, HADDR_MAX - min_u64(start, HADDR_MAX));
}

static status multi_size(uint64_t *out, struct storage *storage)
{
    const struct multi *multi = (struct multi *)storage;
    *out = 0;
    EACH_MEMBER(member, multi->settings)
    {
        uint64_t size = 0;
        if (multi->files[*member])
            TRY(storage_size(&size, multi->files[*member]));
        *out = max_u64(*out, end_of(multi->settings->addresses[*member], size));
    }
    return OK;
}

static status multi_resize(struct storage *storage, uint64_t size)
{
    return storage_resize(first_file(storage), size);
}

static status each_file(struct storage *storage, status (*step)(struct storage *file))
{
    const struct multi *multi = (struct multi *)storage;
    struct failure first = {OK};
    for (int kind = 0; kind < H5FD_MEM_NTYPES; kind++)
        if (multi->files[kind])
            (void)error_keep(&first, step(multi->files[kind]));
    return error_restore(&first);
}

static status multi_publish(struct storage *storage)
{
    return each_file(storage, storage_publish);
}

static status multi_sync(struct storage *storage)
{
    return each_file(storage, storage_sync);
}

static status multi_close(struct storage *storage)
{
    status closed = each_file(storage, storage_close);
    return multi_settings_free(((struct multi *)storage)->settings) < 0 ? E_IDENTIFIER : closed;
}

static status multi_lock(struct storage *storage, enum lock_kind kind)
{
    const struct multi *multi = (struct multi *)storage;
    for (int i = 0; i < H5FD_MEM_NTYPES; i++)
        if (multi->files[i])
            TRY(storage_lock(multi->files[i], kind));
    return OK;
}

static status multi_handle(void **out, struct storage *storage, struct member_choice member)
{
    const struct multi *multi = (struct multi *)storage;
    struct storage *file = (unsigned)member.kind < H5FD_MEM_NTYPES
                               ? multi->files[multi_member(multi->settings, member.kind)]
                               : NULL;
    REQUIRE(file, E_NOT_FOUND, "'%s' has no member for file space of kind %d", storage->path,
            member.kind);
    return storage_handle(out, file, member);
}

/* Format specification II.B: the map, each member's address and end, then their names. */
static status multi_describe(char name[DRIVER_NAME_SIZE], struct buffer *data,
                             struct storage *storage, uint64_t end)
{
    (void)name;
    const struct multi_settings *settings = ((struct multi *)storage)->settings;
    H5FD_mem_t first = multi_member(settings, H5FD_MEM_SUPER);
    size_t name_size = strlen(settings->names[first]) + 1;
    for (H5FD_mem_t kind = H5FD_MEM_SUPER; kind < H5FD_MEM_NTYPES; kind++)
        buffer_put_uint(data, (uint64_t)first, 1);
    buffer_put_zeros(data, 2);
    buffer_put_uint(data, 0, 8);
    buffer_put_uint(data, storage->base + end, 8);
    buffer_put_string(data, settings->names[first]);
    buffer_put_zeros(data, round_up(name_size, 8) - name_size);
    return OK;
}

static status open_members(struct multi *multi)
{
    const struct multi_settings *settings = multi->settings;
    H5FD_mem_t first = multi_member(settings, H5FD_MEM_SUPER);
    REQUIRE(settings->addresses[first] == 0, E_ARGUMENT,
            "the member that has the superblock must start at address 0");
    CLEANUP(buffer_free) struct buffer name = {0};
    EACH_MEMBER(member, settings)
    {
        if (multi->files[*member])
            continue;
        struct opening opening;
        bool wanted = true;
        TRY(member_opening(&opening, &name, &multi->opening, settings, *member));
        if (*member != first && settings->relax && opening.mode == STORAGE_READ)
            TRY(opening_exists(&wanted, &opening));
        if (wanted)
            TRY(opening_run(&multi->files[*member], &opening));
    }
    return OK;
}

/* The file's own record outranks the access list. Gives each member's end. */
static status adopt_record(uint64_t ends[], struct multi *multi, struct bytes data)
{
    struct cursor c = cursor_over(data.data, data.size);
    struct multi_settings *settings = multi->settings, stored = *settings;
    for (H5FD_mem_t kind = H5FD_MEM_SUPER; kind < H5FD_MEM_NTYPES; kind++) {
        stored.map[kind] = cursor_u8(&c);
        REQUIRE(stored.map[kind] < H5FD_MEM_NTYPES, E_CORRUPT, "the multi driver's map is damaged");
    }
    cursor_take(&c, 2);
    EACH_MEMBER(member, &stored)
    {
        stored.addresses[*member] = cursor_u64(&c);
        ends[*member] = cursor_u64(&c);
    }
    EACH_MEMBER(member, &stored)
    {
        const char *name = cursor_string(&c);
        cursor_take(&c, round_up(strlen(name) + 1, 8) - strlen(name) - 1);
        REQUIRE(!c.overrun && name[0], E_CORRUPT, "the multi driver's record is damaged");
        TRY(plist_set_text(&settings->names[*member], name));
    }
    REQUIRE(multi_member(&stored, H5FD_MEM_SUPER) == multi_member(settings, H5FD_MEM_SUPER),
            E_CORRUPT, "the multi driver's record puts the superblock in another member");
    memcpy(settings->map, stored.map, sizeof stored.map);
    memcpy(settings->addresses, stored.addresses, sizeof stored.addresses);
    return open_members(multi);
}

/* The record itself may lie in another member, so before it is read the files' sizes serve. */
static status multi_recognise(struct storage *storage, const char *name, struct bytes data,
                              uint64_t *end)
{
    struct multi *multi = (struct multi *)storage;
    uint64_t ends[H5FD_MEM_NTYPES] = {0}, top, first_size;
    if (name[0])
        TRY(adopt_record(ends, multi, data));
    TRY(multi_size(&top, storage));
    TRY(storage_size(&first_size, first_file(storage)));
    bool spread = !name[0] && top > first_size;
    EACH_MEMBER(member, multi->settings)
    {
        uint64_t size = 0;
        if (!name[0] || multi->files[*member] == first_file(storage))
            continue;
        spread = true;
        if (multi->files[*member])
            TRY(storage_size(&size, multi->files[*member]));
        REQUIRE(!multi->files[*member] || size >= ends[*member], E_TRUNCATED,
                "truncated file: the member '%s' is too short", multi->settings->names[*member]);
        top = max_u64(top, end_of(multi->settings->addresses[*member], ends[*member]));
    }
    REQUIRE(!spread || !storage->writable, E_UNSUPPORTED,
            "Tutti does not support changing a split or multi file that uses several members");
    if (spread)
        *end = max_u64(*end, top - min_u64(top, storage->base));
    return OK;
}

static const struct backend multi_backend = {
    .wide = true,
    .transfer = multi_transfer,
    .size = multi_size,
    .resize = multi_resize,
    .publish = multi_publish,
    .sync = multi_sync,
    .close = multi_close,
    .lock = multi_lock,
    .handle = multi_handle,
    .describe = multi_describe,
    .recognise = multi_recognise,
    .record_name = MULTI_RECORD,
};

static status multi_open(struct storage **out, const struct opening *opening)
{
    /* A reader looks for the record, which is in an object header, where the list maps those. */
    const struct multi_settings *settings = multi_settings_of(opening->fapl);
    REQUIRE(opening->mode == STORAGE_READ ||
                multi_member(settings, H5FD_MEM_OHDR) == multi_member(settings, H5FD_MEM_SUPER),
            E_UNSUPPORTED,
            "Tutti does not support writing a multi file that keeps object headers apart from the "
            "superblock");
    struct multi *multi = storage_new(sizeof *multi, &multi_backend, opening->path, opening->mode);
    REQUIRE_MEMORY(multi);
    multi->opening = (struct opening){
        .path = multi->storage.path, .mode = opening->mode, .locking = opening->locking};
    multi->settings = multi_settings_copy(settings);
    return storage_hand_over(out, &multi->storage,
                             multi->settings ? open_members(multi) : error_latest()->code);
}

static status multi_remove(const struct opening *opening)
{
    const struct multi_settings *settings = multi_settings_of(opening->fapl);
    CLEANUP(buffer_free) struct buffer name = {0};
    EACH_MEMBER(member, settings)
    {
        struct opening each;
        TRY(member_opening(&each, &name, opening, settings, *member));
        TRY(opening_remove(&each));
    }
    return OK;
}

static status multi_first_path(struct buffer *out, const struct opening *opening)
{
    const struct multi_settings *settings = multi_settings_of(opening->fapl);
    CLEANUP(buffer_free) struct buffer name = {0};
    struct opening first;
    TRY(member_opening(&first, &name, opening, settings, multi_member(settings, H5FD_MEM_SUPER)));
    return opening_first_path(out, &first);
}

const struct driver multi_driver = {
    .class = {.fapl_size = sizeof(struct multi_settings),
              .fapl_copy = multi_settings_copy,
              .fapl_free = multi_settings_free},
    .open = multi_open,
    .remove = multi_remove,
    .first_path = multi_first_path,
};
