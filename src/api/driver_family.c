/* The family driver: one address space, cut into numbered files of one size. */
#include <inttypes.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/driver.h"
#include "api/ids.h"
#include "base/checked.h"
#include "storage/backend.h"

struct family_settings {
    hsize_t member_size; /* H5F_FAMILY_DEFAULT takes it from the file. */
    hid_t access;        /* Held. */
};

struct family {
    struct storage storage;
    struct opening opening; /* Its list is that of the members, and is held. */
    struct buffer pattern;
    uint64_t member_size, asked_size;
    VECTOR(struct storage *) members;
};

static const struct family_settings defaults = {100 * MIB, H5P_DEFAULT};

static const struct family_settings *settings_of(const struct opening *opening)
{
    return opening->fapl->driver_settings ? opening->fapl->driver_settings : &defaults;
}

static void *settings_copy(const void *original)
{
    AUTO_FREE struct family_settings *copy = malloc(sizeof *copy);
    if (!EXPECT(copy, E_MEMORY, "out of memory"))
        return NULL;
    *copy = *(const struct family_settings *)original;
    return plist_hold_copy(&copy->access, copy->access) == OK ? TAKE(copy) : NULL;
}

static herr_t settings_free(void *owned)
{
    AUTO_FREE struct family_settings *settings = owned;
    return api_herr(id_unhold(settings->access));
}

/* A program that HDF5_DRIVER has given this driver knows nothing of patterns. */
static status pattern_of(struct buffer *out, const struct opening *opening)
{
    const char *path = opening->path;
    int stem = path_stem_length(path);
    if (opening->fapl->driver_settings || strchr(path, '%'))
        buffer_print(out, "%s", path);
    else
        buffer_print(out, "%.*s-%%06d%s", stem, path, path + stem);
    return buffer_status(out);
}

/* The opening borrows `name`. */
static status member_opening(struct opening *out, struct buffer *name, const struct opening *whole,
                             const struct buffer *pattern, hid_t access, size_t number)
{
    name->size = 0;
    TRY(member_name(name, buffer_text(pattern), NULL, number));
    return opening_of_member(out, whole, buffer_text(name), access);
}

static status open_next(struct family *family, enum storage_mode mode)
{
    CLEANUP(buffer_free) struct buffer name = {0};
    struct opening opening;
    size_t count = family->members.count;
    TRY(member_opening(&opening, &name, &family->opening, &family->pattern, family->opening.access,
                       count));
    opening.mode = mode;
    TRY(VECTOR_RESERVE(&family->members, count + 1));
    TRY(opening_run(&family->members.items[count], &opening));
    family->members.count++;
    return OK;
}

static status has_member(bool *out, const struct opening *whole, const struct buffer *pattern,
                         hid_t access, size_t number)
{
    CLEANUP(buffer_free) struct buffer name = {0};
    struct opening opening;
    TRY(member_opening(&opening, &name, whole, pattern, access, number));
    return opening_exists(out, &opening);
}

/* Removes the members from `first` on. */
static status remove_from(const struct opening *whole, const struct buffer *pattern, hid_t access,
                          size_t first)
{
    CLEANUP(buffer_free) struct buffer name = {0};
    for (size_t number = first;; number++) {
        struct opening opening;
        bool exists;
        TRY(member_opening(&opening, &name, whole, pattern, access, number));
        TRY(opening_exists(&exists, &opening));
        if (!exists && number > 0)
            return OK;
        TRY(opening_remove(&opening));
    }
}

/* Every member but the last is full. */
static status grow_to(struct family *family, uint64_t count)
{
    while (family->members.count < count) {
        TRY(storage_resize(family->members.items[family->members.count - 1], family->member_size));
        TRY(open_next(family, STORAGE_REPLACE));
    }
    return OK;
}

static status move(struct family *family, enum io_direction direction, uint64_t offset, char *bytes,
                   size_t size)
{
    for (size_t step; size > 0; offset += step, bytes += step, size -= step) {
        uint64_t number = offset / family->member_size, within = offset % family->member_size;
        step = min_u64(size, family->member_size - within);
        if (direction == IO_WRITE) {
            TRY(grow_to(family, number + 1));
            TRY(storage_write(family->members.items[number], within, bytes, step));
        } else if (number < family->members.count) {
            TRY(storage_read(family->members.items[number], within, bytes, step));
        } else {
            memset(bytes, 0, step);
        }
    }
    return OK;
}

static status family_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                              const struct io_part *parts, size_t count)
{
    for (size_t i = 0; i < count; offset += parts[i++].size)
        TRY(move((struct family *)storage, direction, offset, parts[i].bytes, parts[i].size));
    return OK;
}

/* Stock leaves empty members behind a family that has shrunk. */
static status family_size(uint64_t *out, struct storage *storage)
{
    const struct family *family = (struct family *)storage;
    size_t count = family->members.count;
    for (*out = 0; count > 0 && *out == 0;)
        TRY(storage_size(out, family->members.items[--count]));
    *out += count * family->member_size;
    return OK;
}

static status family_resize(struct storage *storage, uint64_t size)
{
    struct family *family = (struct family *)storage;
    uint64_t count = max_u64(1, divide_up(size, family->member_size));
    TRY(grow_to(family, count));
    while (family->members.count > count)
        TRY(storage_close(family->members.items[--family->members.count]));
    TRY(remove_from(&family->opening, &family->pattern, family->opening.access, count));
    return storage_resize(family->members.items[count - 1],
                          size - (count - 1) * family->member_size);
}

/* The first member goes last: its superblock speaks of the others. */
static status each_member(struct storage *storage, status (*step)(struct storage *member))
{
    const struct family *family = (struct family *)storage;
    struct failure first = {OK};
    for (size_t i = family->members.count; i-- > 0;)
        (void)error_keep(&first, step(family->members.items[i]));
    return error_restore(&first);
}

static status family_publish(struct storage *storage)
{
    return each_member(storage, storage_publish);
}

static status family_sync(struct storage *storage)
{
    return each_member(storage, storage_sync);
}

static status family_close(struct storage *storage)
{
    struct family *family = (struct family *)storage;
    struct failure first = {OK};
    (void)error_keep(&first, each_member(storage, storage_close));
    (void)error_keep(&first, id_unhold(family->opening.access));
    VECTOR_FREE(&family->members);
    buffer_free(&family->pattern);
    return error_restore(&first);
}

static status family_lock(struct storage *storage, enum lock_kind kind)
{
    VECTOR_EACH (member, &((struct family *)storage)->members)
        TRY(storage_lock(*member, kind));
    return OK;
}

static status family_handle(void **out, struct storage *storage, struct member_choice member)
{
    const struct family *family = (struct family *)storage;
    uint64_t number = member.offset / family->member_size;
    REQUIRE(number < family->members.count, E_RANGE, "the family offset is beyond the last member");
    return storage_handle(out, family->members.items[number], member);
}

static status family_describe(char name[DRIVER_NAME_SIZE], struct buffer *data,
                              struct storage *storage, uint64_t end)
{
    (void)name, (void)end;
    buffer_put_uint(data, ((struct family *)storage)->member_size, 8);
    return OK;
}

static status family_recognise(struct storage *storage, const char *name, struct bytes data,
                               uint64_t *end)
{
    (void)end;
    if (!name[0])
        return OK;
    struct family *family = (struct family *)storage;
    struct cursor c = cursor_over(data.data, data.size);
    uint64_t size = cursor_u64(&c);
    REQUIRE(size > 0 && size <= INT64_MAX, E_CORRUPT, "the family driver's record is damaged");
    REQUIRE(family->asked_size == H5F_FAMILY_DEFAULT || family->asked_size == size, E_ARGUMENT,
            "the members of '%s' have %" PRIu64 " bytes, but the access list says %" PRIu64,
            storage->path, size, family->asked_size);
    family->member_size = size;
    return OK;
}

static const struct backend family_backend = {
    .transfer = family_transfer,
    .size = family_size,
    .resize = family_resize,
    .publish = family_publish,
    .sync = family_sync,
    .close = family_close,
    .lock = family_lock,
    .handle = family_handle,
    .describe = family_describe,
    .recognise = family_recognise,
    .record_name = FAMILY_RECORD,
};

/* Until the superblock says, the first member shows the size if there are others that hold bytes.
 */
static status open_members(struct family *family, const struct opening *opening)
{
    TRY(pattern_of(&family->pattern, opening));
    TRY(open_next(family, opening->mode));
    if (storage_mode_creates(opening->mode)) {
        REQUIRE(family->member_size > 0, E_ARGUMENT, "a new family needs a member size");
        return family_resize(&family->storage, 0);
    }
    uint64_t first_size, size = 0;
    for (bool more = true; more;) {
        TRY(has_member(&more, opening, &family->pattern, family->opening.access,
                       family->members.count));
        if (more)
            TRY(open_next(family, opening->mode));
    }
    TRY(storage_size(&first_size, family->members.items[0]));
    if (family->members.count > 1)
        TRY(storage_size(&size, family->members.items[1]));
    if (size == 0 && family->member_size == H5F_FAMILY_DEFAULT)
        family->member_size = defaults.member_size;
    family->member_size = size > 0 && first_size > 0
                              ? first_size
                              : max_u64(max_u64(first_size, 1), family->member_size);
    return OK;
}

static status family_open(struct storage **out, const struct opening *opening)
{
    struct family *family =
        storage_new(sizeof *family, &family_backend, opening->path, opening->mode);
    REQUIRE_MEMORY(family);
    const struct family_settings *settings = settings_of(opening);
    family->opening = (struct opening){
        .mode = opening->mode, .locking = opening->locking, .access = settings->access};
    id_hold(settings->access);
    family->member_size = settings->member_size;
    family->asked_size = settings == &defaults ? H5F_FAMILY_DEFAULT : settings->member_size;
    return storage_hand_over(out, &family->storage, open_members(family, opening));
}

static status family_remove(const struct opening *opening)
{
    CLEANUP(buffer_free) struct buffer pattern = {0};
    TRY(pattern_of(&pattern, opening));
    return remove_from(opening, &pattern, settings_of(opening)->access, 0);
}

static status family_first_path(struct buffer *out, const struct opening *opening)
{
    CLEANUP(buffer_free) struct buffer pattern = {0};
    CLEANUP(buffer_free) struct buffer name = {0};
    struct opening first;
    TRY(pattern_of(&pattern, opening));
    TRY(member_opening(&first, &name, opening, &pattern, settings_of(opening)->access, 0));
    return opening_first_path(out, &first);
}

const struct driver family_driver = {
    .class = {.fapl_size = sizeof defaults, .fapl_copy = settings_copy, .fapl_free = settings_free},
    .open = family_open,
    .remove = family_remove,
    .first_path = family_first_path,
};

herr_t H5Pset_fapl_family(hid_t id, hsize_t member_size, hid_t access)
{
    API_SCOPE;
    if (!plist_fapl(access) || !VALID(member_size <= INT64_MAX, "the member size is too large"))
        return -1;
    return driver_set(id, DRIVER_FAMILY, &(struct family_settings){member_size, access});
}

herr_t H5Pget_fapl_family(hid_t id, hsize_t *member_size, hid_t *access)
{
    API_SCOPE;
    const struct family_settings *settings = driver_settings_of(id, DRIVER_FAMILY, &defaults);
    if (!settings)
        return -1;
    GIVE(member_size, settings->member_size);
    GIVE(access, member_access_copy(settings->access));
    return access && *access < 0 ? -1 : 0;
}
