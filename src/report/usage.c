#include "report/usage.h"

#include <stdio.h>

#include "base/checked.h"
#include "filter/registry.h"
#include "space/select.h"

enum { DATASETS_MAX = 4096 };

static struct usage unrecorded;
static struct tally loose;   /* Of calls that named no file. */
static struct usage *latest; /* The record that was last charged, while it lasts. */

static struct {
    bool has_file;
    struct usage *usage; /* NULL if that file is not reported. */
    struct tally tally;
    uint64_t block[USAGE_RANK_MAX], block_bytes;
} call;

static uint64_t weight_of(const struct dataset_usage *dataset)
{
    return dataset->key == dataset->path ? tally_bytes(&dataset->tally)
                                         : tally_work(&dataset->tally);
}

void dataset_usage_merge(struct dataset_usage *into, const struct dataset_usage *other)
{
    if (other->key == 0)
        return;
    struct tally tally = into->tally;
    tally_add(&tally, &other->tally);
    bool several =
        other->several || (into->key != 0 && (into->several || into->path != other->path));
    if (into->key == 0 || other->block_bytes > into->block_bytes)
        *into = *other;
    into->tally = tally;
    into->several = several;
}

int dataset_usage_compare(const void *first, const void *second)
{
    const struct dataset_usage *a = *(struct dataset_usage *const *)first;
    const struct dataset_usage *b = *(struct dataset_usage *const *)second;
    int order = compare_u64(weight_of(b), weight_of(a));
    if (order == 0)
        order = strverscmp(a->name, b->name);
    return order != 0 ? order : compare_u64(a->key, b->key);
}

struct usage *usage_begin(const char *path)
{
    profiling = true;
    AUTO_FREE struct usage *usage = calloc(1, sizeof *usage);
    if (!usage || !(usage->path = strdup(path)))
        return &unrecorded;
    if (latest)
        tally_add(&latest->tally, &loose);
    loose = (struct tally){0};
    struct tally so_far = profile_take();
    tally_add(&call.tally, &so_far);
    usage->opened = profile_now() - tally_time(&call.tally);
    usage_note_file(usage);
    return TAKE(usage);
}

static void charge(struct usage *usage)
{
    tally_add(&usage->tally, &call.tally);
    tally_add(&usage->tally, &loose);
    loose = call.tally = (struct tally){0};
    latest = usage;
}

void usage_finish(struct usage *usage)
{
    if (usage == &unrecorded)
        return;
    struct tally rest = profile_take();
    tally_add(&call.tally, &rest);
    usage->commit_time += call.tally.of[PHASE_METADATA];
    call.tally.of[COUNT_FLUSHES] = 0; /* The close is no flush. */
    charge(usage);
    if (call.usage == usage)
        call.usage = NULL;
    latest = NULL;
}

void usage_free(struct usage *usage)
{
    if (usage == &unrecorded)
        return;
    for (size_t grouping = 0; grouping < GROUPINGS; grouping++) {
        struct dataset_usage *dataset;
        TABLE_EACH (dataset, &usage->datasets[grouping])
            free(dataset);
        table_free(&usage->datasets[grouping]);
    }
    free(usage->path);
    free(usage);
}

void usage_note_file(struct usage *usage)
{
    if (!call.has_file)
        call.usage = usage == &unrecorded ? NULL : usage;
    call.has_file = true;
}

void usage_end_call(void)
{
    struct tally rest = profile_take();
    tally_add(&call.tally, &rest);
    if (call.usage && call.tally.of[COUNT_FLUSHES] > 0) {
        call.usage->flush_time += tally_time(&call.tally);
        call.usage->commit_time += call.tally.of[PHASE_METADATA];
    }
    if (call.usage)
        charge(call.usage);
    else if (!call.has_file)
        tally_add(&loose, &call.tally);
    call.tally = (struct tally){0};
    call.has_file = false;
    call.usage = NULL;
}

static void measure_block(const struct space *selection)
{
    KEEP_FAILURE;
    uint64_t first[MAX_RANK], last[MAX_RANK];
    if (space_bounds(first, last, selection) != OK)
        return;
    for (unsigned d = 0; d < min_u64(space_extent(selection)->rank, USAGE_RANK_MAX); d++)
        call.block[d] = last[d] - first[d] + 1;
}

void usage_note_transfer(const struct dataset *dataset, const struct space *selection,
                         uint64_t count, bool writing)
{
    if (count == 0)
        return;
    call.block_bytes = count * type_size(dataset->type);
    profile_count(COUNT_TRANSFERS, 1);
    profile_count(writing ? COUNT_WRITTEN : COUNT_READ, call.block_bytes);
    memcpy(call.block, dataset->extent.dims, sizeof call.block);
    if (selection && dataset->layout.kind == H5D_CHUNKED)
        measure_block(selection);
}

void usage_note_decode(uint64_t chunk_bytes, uint64_t stored_bytes, bool writing)
{
    if (writing) {
        profile_count(COUNT_REWRITTEN, 1);
        return;
    }
    profile_count(COUNT_DECODED, chunk_bytes);
    profile_count(COUNT_FETCHED, stored_bytes);
}

static void describe_filters(struct dataset_usage *out, const struct pipeline *pipeline)
{
    CLEANUP(buffer_free) struct buffer text = {0};
    for (size_t i = 0; i < pipeline->count; i++) {
        H5Z_filter_t id = pipeline->steps[i].id;
        const char *name = filter_name(id);
        buffer_print(&text, "%s", i > 0 ? "+" : "");
        if (name && name[0])
            buffer_print(&text, "%.*s", (int)strcspn(name, " ;:,"), name);
        else
            buffer_print(&text, "filter %d", id);
        out->compresses |= id != H5Z_FILTER_SHUFFLE && id != H5Z_FILTER_FLETCHER32;
    }
    (void)snprintf(out->filters, sizeof out->filters, "%s", buffer_text(&text));
}

static uint64_t key_of_path(const char *path)
{
    return hash_bytes(path, strlen(path)) | 1;
}

static void set_path(struct dataset_usage *out, const char *path)
{
    out->path = key_of_path(path);
    const char *end = path + strlen(path);
    bool fits = (size_t)(end - path) < sizeof out->name;
    if (!fits)
        path = end - (sizeof out->name - sizeof "...");
    while (!fits && (*path & 0xc0) == 0x80) /* Not in the middle of a character. */
        path++;
    (void)snprintf(out->name, sizeof out->name, "%s%s", fits ? "" : "...", path);
}

static void describe(struct dataset_usage *out, const struct dataset *dataset)
{
    describe_filters(out, &dataset->pipeline);
    out->element_size = type_size(dataset->type);
    if (dataset->layout.kind != H5D_CHUNKED)
        return;
    out->chunk_bytes = dataset_unit_size(dataset);
    out->rank = dataset->extent.rank <= USAGE_RANK_MAX ? dataset->extent.rank : 0;
    memcpy(out->chunk, dataset->layout.chunk_dims, sizeof out->chunk);
    memcpy(out->max_dims, dataset->extent.max_dims, sizeof out->max_dims);
}

static uint64_t kind_of(const struct dataset_usage *dataset)
{
    uint64_t shape = hash_bytes(dataset->chunk, dataset->rank * sizeof *dataset->chunk);
    uint64_t sizes = hash_u64(hash_u64(dataset->chunk_bytes) + dataset->element_size);
    return (hash_u64(shape + sizes) ^ hash_bytes(dataset->filters, strlen(dataset->filters))) | 1;
}

static status forget_lighter_half(struct table *datasets)
{
    AUTO_FREE VECTOR(struct dataset_usage *) all = {0};
    struct dataset_usage *dataset;
    TABLE_EACH (dataset, datasets)
        TRY(VECTOR_PUSH(&all, dataset));
    VECTOR_SORT(&all, dataset_usage_compare);
    for (size_t i = all.count / 2; i < all.count; i++) {
        table_remove(datasets, all.items[i]->key, all.items[i]);
        free(all.items[i]);
    }
    return OK;
}

/* NULL if there is no memory. */
static struct dataset_usage *add_dataset(struct table *datasets, const struct dataset_usage *model,
                                         uint64_t key)
{
    KEEP_FAILURE;
    AUTO_FREE struct dataset_usage *dataset = malloc(sizeof *dataset);
    if (!dataset || (datasets->count >= DATASETS_MAX && forget_lighter_half(datasets) != OK))
        return NULL;
    *dataset = *model;
    dataset->key = key;
    dataset->tally = (struct tally){0};
    dataset->block_bytes = 0;
    return table_add(datasets, key, dataset) == OK ? TAKE(dataset) : NULL;
}

static uint64_t key_while_unnamed(const struct object *object)
{
    return hash_bytes(&object->key, sizeof object->key) | 1;
}

void usage_note_path(struct usage *usage, const struct object *object)
{
    const char *path = object->path;
    if (!usage || !usage->has_unnamed || object->kind != OBJECT_DATASET || !path)
        return;
    struct table *datasets = &usage->datasets[BY_PATH];
    AUTO_FREE struct dataset_usage *old =
        table_find(datasets, key_while_unnamed(object), NULL, NULL);
    if (!old)
        return;
    table_remove(datasets, old->key, old);
    struct dataset_usage *kind = table_find(&usage->datasets[BY_KIND], old->kind, NULL, NULL);
    if (kind && kind->path == old->path)
        set_path(kind, path);
    set_path(old, path);
    old->key = old->path;
    struct dataset_usage *named = table_find(datasets, old->key, NULL, NULL);
    if (named || (named = add_dataset(datasets, old, old->key)))
        dataset_usage_merge(named, old);
}

/* By path if it has one, because an object's key changes at its first commit. */
static struct dataset_usage *find_dataset(struct usage *usage, const struct object *object)
{
    struct table *datasets = &usage->datasets[BY_PATH];
    uint64_t key = object->path ? key_of_path(object->path) : key_while_unnamed(object);
    usage->has_unnamed |= !object->path;
    struct dataset_usage *found = table_find(datasets, key, NULL, NULL);
    if (found)
        return found;
    struct dataset_usage model = {0};
    set_path(&model, object_path(object));
    model.path = key;
    describe(&model, object->dataset);
    model.kind = kind_of(&model);
    return add_dataset(datasets, &model, key);
}

static struct dataset_usage *find_kind(struct table *kinds, const struct dataset_usage *dataset)
{
    struct dataset_usage *kind = table_find(kinds, dataset->kind, NULL, NULL);
    if (!kind)
        return add_dataset(kinds, dataset, dataset->kind);
    kind->several |= kind->path != dataset->path;
    return kind;
}

static void add_job(struct dataset_usage *dataset, const struct tally *job, uint64_t block_bytes)
{
    if (!dataset)
        return;
    tally_add(&dataset->tally, job);
    if (block_bytes > dataset->block_bytes) {
        dataset->block_bytes = block_bytes;
        memcpy(dataset->block, call.block, sizeof dataset->block);
    }
}

void usage_end_job(struct usage *usage, const struct object *object)
{
    uint64_t block_bytes = call.block_bytes;
    call.block_bytes = 0;
    if (!usage || usage == &unrecorded || !object || !object->dataset)
        return;
    usage_note_file(usage);
    struct tally job = profile_take();
    if (error_latest()->code != OK)
        job.of[COUNT_TRANSFERS] = job.of[COUNT_WRITTEN] = job.of[COUNT_READ] = block_bytes = 0;
    /* A call may use several files, as a virtual dataset does. */
    tally_add(usage == call.usage ? &call.tally : &usage->tally, &job);

    struct dataset_usage *dataset = find_dataset(usage, object);
    add_job(dataset, &job, block_bytes);
    if (dataset)
        add_job(find_kind(&usage->datasets[BY_KIND], dataset), &job, block_bytes);
}
