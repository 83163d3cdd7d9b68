#include "model/extent.h"

#include "base/checked.h"

struct own_extent {
    bool resizing; /* This rank has resized the dataset itself. */
    uint64_t dims[];
};

static struct own_extent *find_own(const struct file *file, uint64_t address)
{
    return table_find(&file->own_extents, hash_u64(address), NULL, NULL);
}

void own_extent_forget(struct file *file, uint64_t address)
{
    AUTO_FREE struct own_extent *own = find_own(file, address);
    if (own)
        table_remove(&file->own_extents, hash_u64(address), own);
}

status own_extent_note(struct file *file, uint64_t address, const struct object *object,
                       const uint64_t before[], const uint64_t after[], unsigned rank)
{
    const struct dataset *dataset = object ? object->dataset : NULL;
    const struct own_extent *old = find_own(file, address);
    bool resized = dataset && dataset->asked, behind = false;
    const uint64_t *dims = resized ? dataset->own : old ? old->dims : before;
    AUTO_FREE struct own_extent *own = malloc(sizeof *own + rank * sizeof *dims);
    REQUIRE_MEMORY(own);
    own->resizing = resized || (old && old->resizing);
    for (unsigned d = 0; d < rank; d++) {
        own->dims[d] = min_u64(dims[d], after[d]);
        behind |= dims[d] < after[d];
    }
    own_extent_forget(file, address);
    if (behind) {
        TRY(table_add(&file->own_extents, hash_u64(address), own));
        own = NULL;
    }
    return OK;
}

void dataset_extent_seen(const struct object *object)
{
    const struct own_extent *own = find_own(object->file, object->address);
    if (own && !own->resizing)
        own_extent_forget(object->file, object->address);
}

bool dataset_would_regrow(const struct dataset *dataset, const uint64_t dims[])
{
    for (unsigned d = 0; d < dataset->layout.rank; d++)
        if ((dataset->uncleared >> d & 1) && dims[d] > dataset->extent.dims[d])
            return true;
    return false;
}

status dataset_check_resize(const struct dataset *dataset, const uint64_t dims[])
{
    TRY(file_check_writable(dataset->file));
    REQUIRE(dataset->layout.kind >= H5D_CHUNKED || dataset->external.count > 0, E_ARGUMENT,
            "only a chunked, virtual or external dataset can be resized");
    uint64_t count = 1;
    for (unsigned d = 0; d < dataset->extent.rank; d++) {
        REQUIRE(dims[d] <= dataset->extent.max_dims[d], E_RANGE,
                "dimension cannot exceed the existing maximal size: %llu is above %llu in "
                "dimension %u",
                (unsigned long long)dims[d], (unsigned long long)dataset->extent.max_dims[d], d);
        REQUIRE(d == 0 || dataset->external.count == 0 || dims[d] == dataset->extent.dims[d],
                E_ARGUMENT, "with external files, only the first dimension can change");
        REQUIRE(checked_mul(&count, count, max_u64(dims[d], 1)) && count <= INT64_MAX, E_LIMIT,
                "a dataset holds fewer than 2^63 elements");
        unsigned width = dataset->file->medium.widths.length;
        REQUIRE(width >= sizeof *dims || dims[d] < ((uint64_t)1 << (8 * width)) - 1, E_LIMIT,
                "the file's lengths have only %u bytes", width);
    }
    REQUIRE(dataset->external.count == 0 || count <= INT64_MAX / type_size(dataset->type), E_LIMIT,
            "a dataset without chunks must be smaller than 8 EiB");
    return OK;
}

void dataset_note_cut(struct dataset *dataset, unsigned d, uint64_t size)
{
    dataset->cut[d] = dataset->shrunk >> d & 1 ? min_u64(dataset->cut[d], size) : size;
    dataset->shrunk |= 1U << d;
}

static void note_shrink(struct dataset *dataset, unsigned d, uint64_t size)
{
    dataset_note_cut(dataset, d, size);
    dataset->uncleared |= 1U << d;
    dataset->cut_own_writes |= dataset->reach[d] > size;
    dataset->reach[d] = min_u64(dataset->reach[d], size);
    dataset->file->removals = true;
}

status dataset_resize(struct object *object, const uint64_t dims[])
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    TRY(dataset_check_resize(dataset, dims));
    TRY(object_edit(object));
    struct own_extent *own = find_own(object->file, object->address);
    dataset->listed_state = 0;
    for (unsigned d = 0; d < dataset->extent.rank; d++) {
        uint64_t *size = &dataset->extent.dims[d];
        if (dims[d] < (own ? own->dims[d] : *size))
            note_shrink(dataset, d, dims[d]);
        dataset->resized |= dims[d] != *size || own;
        dataset->widest[d] = max_u64(dataset->widest[d], *size);
        *size = dataset->own[d] = dims[d];
    }
    dataset->asked = true;
    if (own) {
        own->resizing = true;
        memcpy(own->dims, dims, dataset->extent.rank * sizeof *dims);
    }
    return OK;
}

void dataset_settle_extent(struct dataset *dataset)
{
    for (unsigned d = 0; d < dataset->extent.rank; d++)
        if (!(dataset->shrunk >> d & 1))
            dataset->extent.dims[d] =
                max_u64(dataset->extent.dims[d], dataset->committed_extent.dims[d]);
}
