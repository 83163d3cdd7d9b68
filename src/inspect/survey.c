#include "inspect/survey.h"

#include "base/checked.h"
#include "inspect/text.h"
#include "storage/backend.h"

enum { SPENDING_FACTOR = 8, PATH_GROUPS_BYTES = 4096 };

static status open_storage(struct survey *survey, const char *path)
{
    if (stat(path, &survey->as_opened) != 0)
        return storage_system_failure(E_NO_FILE, "open", path);
    REQUIRE(S_ISREG(survey->as_opened.st_mode), E_NO_FILE, "it is %s",
            S_ISDIR(survey->as_opened.st_mode) ? "a folder" : "not a regular file");
    status result = storage_open_posix(&survey->file->medium.storage, path, STORAGE_READ,
                                       storage_locking_wanted(true, true));
    if (result != OK && strstr(error_latest()->text, "it is open elsewhere"))
        return FAIL(result, "it is locked: another program is writing it");
    return result;
}

status survey_open(struct survey *out, const char *path)
{
    *out = (struct survey){0};
    TRY(file_new(&out->file, NULL, path));
    TRY(open_storage(out, path));
    const struct superblock *superblock = &out->file->superblock;
    status result = superblock_read(&out->file->superblock, &out->file->medium);
    REQUIRE(result != E_NOT_HDF5, result,
            "it has no HDF5 signature: it is not HDF5, or is a later member of a family or of a "
            "split file");
    /* The end is set once the superblock itself has been decoded. */
    if (!survey_is_damage(result) || superblock->root >= out->file->medium.end)
        return result;
    (void)error_keep(&out->flaw, result);
    return OK;
}

void survey_close(struct survey *survey)
{
    /* Nothing was written, so a failure to close loses nothing. */
    if (survey->file && file_dispose(survey->file) != OK)
        error_clear();
    table_free(&survey->sites);
    table_free(&survey->types);
    pool_free(&survey->pool);
}

status survey_check_unchanged(const struct survey *survey)
{
    const struct stat *then = &survey->as_opened;
    struct stat now;
    REQUIRE(stat(survey->file->path, &now) == 0 && now.st_ino == then->st_ino &&
                now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
                now.st_mtim.tv_nsec == then->st_mtim.tv_nsec,
            E_NO_FILE, "it changed while it was read: another program is writing it");
    return OK;
}

bool survey_is_damage(status code)
{
    return code != OK && code != E_NO_FILE && code != E_NOT_HDF5 && code != E_IO &&
           code != E_MEMORY && code != E_LIMIT && code != E_UNSUPPORTED;
}

status survey_spend(struct survey *survey, uint64_t size)
{
    if (!checked_add(&survey->spent, survey->spent, size))
        survey->spent = UINT64_MAX;
    REQUIRE(survey->spent / SPENDING_FACTOR <= survey->file->medium.end + MIB, E_CORRUPT,
            "its structures use the same bytes many times over, so the rest was not read");
    return OK;
}

status survey_move_on(struct survey *survey, bool failed)
{
    enum { READ_AHEAD = 256 * KIB };
    struct medium *medium = &survey->file->medium;
    uint64_t growth = medium_census(medium).bytes - survey->cached;
    medium_trim(medium);
    survey->cached = medium_census(medium).bytes;
    return survey_spend(survey, failed && growth > READ_AHEAD ? growth : 0);
}

status survey_add(struct survey_site **out, struct survey *survey, const struct survey_site *parent,
                  const char *name, uint64_t address)
{
    size_t size = strlen(name) + 1;
    struct survey_site *site = pool_alloc(&survey->pool, sizeof *site + size);
    REQUIRE_MEMORY(site);
    *site = (struct survey_site){
        .parent = parent, .name = memcpy(site + 1, name, size), .address = address};
    *out = site;
    return table_add(&survey->sites, hash_u64(address), site);
}

void site_path(struct buffer *out, const struct survey_site *site)
{
    out->size = 0;
    if (!site->parent) {
        text_put(out, "/");
        return;
    }
    size_t own = 1 + strlen(site->name), size = own;
    const struct survey_site *top = site->parent;
    for (; top->parent; top = top->parent) {
        size_t more = 1 + strnlen(top->name, PATH_GROUPS_BYTES);
        if (size - own + more > PATH_GROUPS_BYTES)
            break;
        size += more;
    }
    text_put(out, top->parent ? "..." : "");
    uint8_t *start = buffer_extend(out, size);
    for (; start && site != top; site = site->parent) {
        size_t length = strlen(site->name);
        size -= length;
        memcpy(start + size, site->name, length);
        start[--size] = '/';
    }
}

static status unshare_type(struct message *message, struct survey *survey)
{
    struct medium *medium = &survey->file->medium;
    uint64_t owner;
    TRY(message_owner(&owner, message, medium->widths));
    if (owner == ADDR_UNDEF)
        return OK;
    struct bytes *body = table_find(&survey->types, hash_u64(owner), NULL, NULL);
    if (!body) {
        body = pool_alloc(&survey->pool, sizeof *body);
        REQUIRE_MEMORY(body);
        TRY(message_resolve(body, &owner, medium, message, &survey->pool));
        TRY(table_add(&survey->types, hash_u64(owner), body));
    }
    *message = (struct message){.type = MESSAGE_DATATYPE, .body = *body};
    return OK;
}

status survey_dataset(struct dataset **out, struct survey *survey, struct header *header)
{
    VECTOR_EACH (message, &header->messages)
        if (message->type == MESSAGE_DATATYPE)
            TRY(unshare_type(message, survey));
    return dataset_decode(out, survey->file, header);
}

status survey_attribute(struct attribute **out, struct survey *survey,
                        struct attribute_record record)
{
    struct message type = {MESSAGE_DATATYPE, record.shared_type ? MESSAGE_SHARED : 0, 0,
                           record.type};
    TRY(unshare_type(&type, survey));
    record.type = type.body;
    record.shared_type = type.flags & MESSAGE_SHARED;
    return attribute_from_record(out, survey->file, &record, true);
}

uint64_t chunk_inside(uint64_t counts[], const struct dataset *dataset, const uint64_t coords[])
{
    const struct layout *layout = &dataset->layout;
    if (chunk_position(layout, &dataset->extent, coords, UINT32_MAX) == CHUNK_OUTSIDE)
        return 0;
    uint64_t total = 1;
    for (unsigned d = 0; d < layout->rank; d++) {
        uint64_t side = layout->chunk_dims[d];
        counts[d] = min_u64(side, dataset->extent.dims[d] - coords[d] * side);
        total *= counts[d];
    }
    return total;
}
