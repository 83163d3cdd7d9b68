#include "model/file.h"

#include "base/settings.h"
#include "base/slab.h"
#include "model/garbage.h"
#include "model/heap.h"
#include "model/object.h"
#include "model/small_io.h"
#include "model/stored_type.h"
#include "storage/mpiio.h"

static struct file *files;

status file_new(struct file **out, struct team *team, const char *path)
{
    static unsigned long serial_numbers;
    AUTO_FREE struct file *file = calloc(1, sizeof *file);
    REQUIRE_MEMORY(file);
    file->path = strdup(path);
    REQUIRE_MEMORY(file->path);
    file->references = 1;
    file->serial_number = ++serial_numbers;
    file->team = team;
    struct file **last = &files;
    while (*last)
        last = &(*last)->next;
    *out = *last = TAKE(file);
    return OK;
}

struct file *file_first(void)
{
    return files;
}

status file_make_durable(struct file *file)
{
    if (file->team->rank == 0 && storage_is_collective(file->medium.storage))
        TRY(mpiio_act_alone(file->medium.storage));
    file->medium.durable = true;
    return OK;
}

static status heed_settings(struct file *file)
{
    return settings()->durable && file->writable ? file_make_durable(file) : OK;
}

status file_format(struct file *file, const struct file_blueprint *blueprint)
{
    TRY(heed_settings(file));
    file->superblock = blueprint->superblock;
    TRY(superblock_create(&file->superblock, &file->medium));
    CLEANUP(header_free) struct header root;
    header_init(&root, blueprint->root_header);
    header_stamp_birth(&root);
    root.link_count = 1;
    TRY(links_init(&root, file->medium.widths, blueprint->root_links));
    TRY(header_write(&root, &file->medium));
    file->superblock.root = root.address;
    TRY(superblock_patch(&file->superblock, &file->medium));
    TRY(medium_commit(&file->medium));
    file->medium.released.count = 0;
    return storage_publish(file->medium.storage);
}

status file_load(struct file *file)
{
    TRY(heed_settings(file));
    TRY(superblock_read(&file->superblock, &file->medium));
    REQUIRE(!file->writable || !file->superblock.unwritable, E_UNSUPPORTED,
            "writing to a file with %s is not supported", file->superblock.unwritable);
    bool leads = file->writable && file->team->rank == 0;
    return leads ? superblock_begin_updates(&file->superblock, &file->medium) : OK;
}

static status read_claims(void *file, uint64_t address, void *bytes, size_t size)
{
    return storage_read(((struct file *)file)->medium.storage, address, bytes, size);
}

static status write_claims(void *file, uint64_t address, const void *bytes, size_t size)
{
    return storage_write(((struct file *)file)->medium.storage, address, bytes, size);
}

status file_open_claims(struct file *file, uint64_t *ticket)
{
    TRY(claims_open(&file->claims, ticket, file->team, file->number, file->path, file->medium.end,
                    (struct claims_io){file, read_claims, write_claims}));
    storage_set_gate(file->medium.storage, claims_gate(file->claims));
    if (file->team->size == 1)
        medium_write_alone(&file->medium);
    return OK;
}

status file_refresh(struct file *file)
{
    TRY(file_check_usable(file));
    if (file->writable)
        return OK;
    medium_forget(&file->medium);
    heap_free(TAKE(file->heap));
    objects_unload_all(file);
    file->commits++;
    return file_load(file);
}

status file_cut_to_end(struct file *file)
{
    struct storage *storage = file->medium.storage;
    if (file->team->rank != 0 && !storage_is_collective(storage))
        return OK;
    medium_forget(&file->medium);
    TRY(storage_resize(storage, file->medium.end));
    return storage_publish(storage);
}

static void free_with_items(struct table *table)
{
    void *item;
    TABLE_EACH (item, table)
        free(item);
    table_free(table);
}

/* If not, its free space may lie beyond the last commit's end, and must not be listed. */
static bool is_as_committed(const struct file *file)
{
    return file->claims && file->broken.code == OK && claims_end(file->claims) == file->medium.end;
}

status file_dispose(struct file *file)
{
    struct file **link = &files;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    file->closed = true;

    objects_drop_all(file);
    stored_types_forget(file);
    garbage_forget(file);
    small_io_free(TAKE(file->small_io));
    free_with_items(&file->foreign);
    free_with_items(&file->own_extents);
    heap_free(TAKE(file->heap));
    struct failure first = {0};
    if (is_as_committed(file) && file->team->rank == 0)
        (void)error_keep(&first, superblock_end_updates(&file->superblock, &file->medium));
    struct storage *storage = TAKE(file->medium.storage);
    if (storage)
        storage_set_gate(storage, NULL);
    claims_close(TAKE(file->claims));
    medium_free(&file->medium);
    file_release(file);
    slabs_trim();
    if (storage)
        (void)error_keep(&first, storage_close(storage));
    return error_restore(&first);
}

struct file *file_retain(struct file *file)
{
    file->references++;
    return file;
}

void file_release(struct file *file)
{
    if (--file->references > 0)
        return;
    free(file->path);
    free(file);
}

status file_check_usable(const struct file *file)
{
    REQUIRE(!file->closed, E_IDENTIFIER, "%s has been closed", file->path);
    REQUIRE(file->broken.code == OK, file->broken.code,
            "%s stays as of its last flush, and can only be closed, after this failure: %s",
            file->path, file->broken.text);
    return OK;
}

status file_check_writable(const struct file *file)
{
    TRY(file_check_usable(file));
    REQUIRE(!file->released, E_IDENTIFIER, "%s has been closed", file->path);
    REQUIRE(file->writable, E_READ_ONLY, "no write intent on file: %s is open read-only",
            file->path);
    return OK;
}

void file_note_failure(struct file *file, status code)
{
    if (file->team->size > 1)
        (void)error_keep(&file->unreported, code);
}
