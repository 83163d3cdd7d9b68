/* Finding the sources of a virtual dataset, and the extent that they fill. */
#include "api/file_handle.h"
#include "api/path.h"
#include "api/virtual.h"
#include "base/checked.h"
#include "transfer/session.h"

/* Each may hold a file descriptor. Beyond this many, the newest gives way to the next, so that a
 * pass over more sources than this still finds most of them open the next time. */
enum { OPEN_SOURCES_MAX = 128 };

struct source {
    struct digest names;
    struct location location;
};

static void source_free(struct source *source)
{
    location_drop(&source->location);
    free(source);
}

void virtual_free(struct virtual *virtual)
{
    if (!virtual)
        return;
    struct source *source;
    TABLE_EACH (source, &virtual->sources)
        source_free(source);
    table_free(&virtual->sources);
    mappings_release(virtual->mappings);
    box_tree_free(virtual->boxes);
    free(virtual->blocks_found);
    free(virtual);
}

status virtual_mappings(struct mappings **out, const struct dataset *dataset)
{
    CLEANUP(buffer_free) struct buffer block = {0};
    TRY(dataset_virtual_block(&block, dataset));
    return mappings_decode(out, buffer_bytes(&block), dataset->file->medium.widths,
                           &dataset->extent);
}

status virtual_block(struct buffer *out, const struct mappings *mappings, const struct file *file)
{
    if (mappings_count(mappings) == 0)
        return OK;
    return mappings_encode(out, mappings, file->medium.widths, file->low_bound, file->high_bound);
}

static status load(struct virtual *virtual, const struct dataset *dataset)
{
    TRY(virtual_mappings(&virtual->mappings, dataset));
    size_t count = mappings_count(virtual->mappings);
    virtual->blocks_found = calloc(count + 1, sizeof *virtual->blocks_found);
    REQUIRE_MEMORY(virtual->blocks_found);
    TRY(box_tree_create(&virtual->boxes, count, dataset->extent.rank));
    for (size_t i = 0; i < count; i++) {
        const struct space *selection = virtual->mappings->list.items[i].virtual;
        virtual->has_unlimited |= space_endless_dimension(selection) >= 0;
        TRY(box_tree_add(virtual->boxes, i, selection));
    }
    return OK;
}

status virtual_of(struct virtual **out, struct location *location)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, location->object));
    if (!location->virtual) {
        struct virtual *virtual = calloc(1, sizeof *virtual);
        REQUIRE_MEMORY(virtual);
        status loaded = load(virtual, dataset);
        if (loaded != OK) {
            virtual_free(virtual);
            return loaded;
        }
        location->virtual = virtual;
    }
    *out = location->virtual;
    if (!(*out)->surveyed)
        (*out)->extent = dataset->extent;
    return OK;
}

static void close_source(struct virtual *virtual, struct source *source)
{
    table_remove(&virtual->sources, source->names.low, source);
    if (virtual->newest == source)
        virtual->newest = NULL;
    source_free(source);
}

/* A file that ranks share closes whatever is open in it. */
static bool is_usable(const struct source *source)
{
    return !source->location.object->gone && source->location.file->open;
}

static status open_file(struct file_handle **out, const struct location *location,
                        const struct dapl *access, const char *name, unsigned flags)
{
    return file_handle_follow(out, location->file, name, "HDF5_VDS_PREFIX", access->virtual_prefix,
                              H5P_DEFAULT, flags);
}

static status open_source(struct location *out, const struct location *location,
                          const struct dapl *access, const char *file, const char *path)
{
    if (strcmp(file, ".") == 0)
        return path_open_at(out, &location->file->root, path, H5P_DEFAULT);
    struct file_handle *handle;
    status opened = open_file(&handle, location, access, file, H5F_ACC_DEFAULT);
    /* A source that cannot be written can still be read. */
    if (opened != OK && opened != E_NOT_FOUND && location->object->file->writable) {
        error_clear();
        opened = open_file(&handle, location, access, file, H5F_ACC_RDONLY);
    }
    TRY(opened);
    opened = path_open_at(out, &handle->root, path, H5P_DEFAULT);
    file_handle_drop(handle);
    return opened;
}

static status keep_source(struct virtual *virtual, struct digest names, struct location *location)
{
    if (virtual->newest && virtual->sources.count >= OPEN_SOURCES_MAX)
        close_source(virtual, virtual->newest);
    AUTO_FREE struct source *source = malloc(sizeof *source);
    REQUIRE_MEMORY(source);
    TRY(table_add(&virtual->sources, names.low, source));
    *source = (struct source){names, location_take(location)};
    virtual->newest = TAKE(source);
    return OK;
}

status virtual_source(struct location **out, struct location *location, const struct dapl *access,
                      const struct mapping *mapping, uint64_t block)
{
    struct virtual *virtual = location->virtual;
    CLEANUP(buffer_free) struct buffer file = {0}, path = {0};
    mapping_name_print(&file, mapping->file, block);
    mapping_name_print(&path, mapping->dataset, block);
    REQUIRE_MEMORY(!file.failed && !path.failed);
    struct digest names = digest_extend((struct digest){0}, file.data, file.size + 1);
    names = digest_extend(names, path.data, path.size);
    struct source *known = table_find(&virtual->sources, names.low, digest_matches, &names);
    *out = known && is_usable(known) ? &known->location : NULL;
    if (*out)
        return OK;
    if (known)
        close_source(virtual, known);

    AUTO_LOCATION struct location found = {0};
    status opened = open_source(&found, location, access, buffer_text(&file), buffer_text(&path));
    if (opened == E_NOT_FOUND) {
        error_clear();
        return OK;
    }
    TRY_IN(opened, "source %s in %s", buffer_text(&path), buffer_text(&file));
    TRY(keep_source(virtual, names, &found));
    *out = &virtual->newest->location;
    return OK;
}

status virtual_flush(const struct virtual *virtual)
{
    const struct source *source;
    TABLE_EACH (source, &virtual->sources) {
        struct file *file = source->location.object->file;
        if (source->location.virtual)
            TRY(virtual_flush(source->location.virtual));
        if (is_usable(source) && source->location.file->parent && file->writable)
            TRY(session_flush(file, false));
    }
    return OK;
}

/* How many coordinates of its unlimited dimension the sources of a series fill. */
static status survey_series(uint64_t *out, struct location *location, const struct dapl *access,
                            size_t index)
{
    const struct mapping *mapping = &location->virtual->mappings->list.items[index];
    uint64_t *found = &location->virtual->blocks_found[index];
    uint64_t gap = access->virtual_view == H5D_VDS_LAST_AVAILABLE ? access->printf_gap : 0;
    for (uint64_t block = *found; block - *found <= gap; block++) {
        struct location *source;
        TRY(virtual_source(&source, location, access, mapping, block));
        if (source)
            *found = block + 1;
    }
    const struct slab *slabs = space_regular(mapping->virtual);
    REQUIRE(checked_mul(out, *found, slabs[space_endless_dimension(mapping->virtual)].block),
            E_LIMIT, "the sources have more elements than a dataset can");
    return OK;
}

/* The same for a mapping from one source that can grow. */
static status survey_source(uint64_t *out, struct location *location, const struct dapl *access,
                            const struct mapping *mapping)
{
    struct location *source;
    struct dataset *dataset;
    *out = 0;
    TRY(virtual_source(&source, location, access, mapping, 0));
    if (!source)
        return OK;
    TRY(dataset_of(&dataset, source->object));
    int d = space_endless_dimension(mapping->source);
    if ((unsigned)d < dataset->extent.rank)
        *out = slab_count_before(space_regular(mapping->source)[d], dataset->extent.dims[d]);
    return OK;
}

/* For each dimension: how far the limited selections reach, and the unlimited ones. */
struct reach {
    uint64_t limited[MAX_RANK], unlimited[MAX_RANK];
    uint32_t has_unlimited;
};

static status survey_mapping(struct reach *reach, struct location *location,
                             const struct dapl *access, size_t index)
{
    const struct mapping *mapping = &location->virtual->mappings->list.items[index];
    if (space_selection_kind(mapping->virtual) != H5S_SEL_HYPERSLABS)
        return OK;
    int endless = space_endless_dimension(mapping->virtual);
    uint64_t first[MAX_RANK], last[MAX_RANK], count;
    TRY(space_bounds(first, last, mapping->virtual));
    for (unsigned d = 0; d < space_extent(mapping->virtual)->rank; d++)
        if ((int)d != endless)
            reach->limited[d] = max_u64(reach->limited[d], last[d] + 1);
    if (endless < 0)
        return OK;
    TRY(mapping_is_series(mapping) ? survey_series(&count, location, access, index)
                                   : survey_source(&count, location, access, mapping));
    struct slab slab = space_regular(mapping->virtual)[endless];
    uint64_t *end = &reach->unlimited[endless];
    if (access->virtual_view == H5D_VDS_FIRST_MISSING) {
        bool has_nothing = count == 0 && mapping_is_series(mapping);
        uint64_t missing = has_nothing ? 0 : slab_coordinate(slab, count);
        *end = reach->has_unlimited >> endless & 1 ? min_u64(*end, missing) : missing;
    } else if (count > 0) {
        *end = max_u64(*end, min_u64(slab_coordinate(slab, count - 1), UNLIMITED - 1) + 1);
    }
    reach->has_unlimited |= 1U << endless;
    return OK;
}

status virtual_survey(struct extent *out, struct location *location, const struct dapl *access)
{
    struct virtual *virtual;
    TRY(virtual_of(&virtual, location));
    *out = virtual->extent;
    if (!virtual->has_unlimited)
        return OK;
    struct reach reach = {0};
    for (size_t i = 0; i < mappings_count(virtual->mappings); i++)
        TRY(survey_mapping(&reach, location, access, i));
    for (unsigned d = 0; d < out->rank; d++)
        if (reach.has_unlimited >> d & 1)
            out->dims[d] = min_u64(max_u64(reach.limited[d], reach.unlimited[d]), out->max_dims[d]);
    TRY(extent_check(out));
    /* A dataset that has this one as a source goes by the extent that is stored. */
    const struct file *file = location->object->file;
    if (file->writable && file->team->size == 1 && !extent_equal(out, &virtual->extent))
        TRY(dataset_resize(location->object, out->dims));
    virtual->extent = *out;
    virtual->surveyed = true;
    return OK;
}
