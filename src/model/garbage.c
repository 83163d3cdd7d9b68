#include "model/garbage.h"

#include "base/checked.h"
#include "format/global_heap.h"
#include "model/heap.h"

enum { BLOCK_ELEMENTS = 4096 };

static const uint64_t DUE_BYTES = 4 * MIB;

/* One collection's: a bit for each object number. */
struct dead {
    uint64_t address;
    bool pending;
    struct buffer bits;
};

struct finder {
    heap_id_list *ids;
    uint64_t bytes;
    struct convert_context file;
};

static status find_value(struct bytes *out, void *context, struct heap_id id)
{
    struct finder *finder = context;
    TRY(finder->file.heap_get(out, finder->file.heap, id));
    finder->bytes += out->size;
    return VECTOR_PUSH(finder->ids, id);
}

static status drop_value(struct heap_id *out, void *context, struct bytes value)
{
    (void)context, (void)value;
    *out = (struct heap_id){0};
    return OK;
}

/* Copying the elements visits every value, however deep. */
status heap_ids_in(heap_id_list *out, uint64_t *total, struct file *file, struct type *type,
                   const void *elements, size_t count)
{
    AUTO_CONVERSION struct conversion *conversion = NULL;
    TRY(conversion_plan(&conversion, type, type));
    AUTO_FREE void *copy = calloc(min_u64(count, BLOCK_ELEMENTS) + 1, type_size(type));
    REQUIRE_MEMORY(copy);
    struct finder finder = {.ids = out};
    TRY(heap_attach(&finder.file, file));
    struct convert_context context = {
        .file = file, .heap = &finder, .heap_get = find_value, .heap_put = drop_value};
    for (size_t done = 0; conversion && done < count; done += BLOCK_ELEMENTS)
        TRY(conversion_run(conversion, copy, (const uint8_t *)elements + done * type_size(type),
                           min_u64(BLOCK_ELEMENTS, count - done), &context));
    if (total)
        *total += finder.bytes;
    return OK;
}

/* With room for `size` bytes of bits. */
static status find_dead(struct dead **out, struct file *file, uint64_t address, size_t size)
{
    *out = table_find(&file->garbage, hash_u64(address), NULL, NULL);
    if (!*out) {
        AUTO_FREE struct dead *dead = calloc(1, sizeof *dead);
        REQUIRE_MEMORY(dead);
        dead->address = address;
        TRY(table_add(&file->garbage, hash_u64(address), dead));
        *out = TAKE(dead);
    }
    (*out)->pending = file->garbage_pending = true;
    if (size > (*out)->bits.size)
        buffer_put_zeros(&(*out)->bits, size - (*out)->bits.size);
    return buffer_status(&(*out)->bits);
}

static bool is_listed(const heap_id_list *ids, struct heap_id id)
{
    VECTOR_EACH (listed, ids)
        if (listed->address == id.address && listed->index == id.index)
            return true;
    return false;
}

/* Unwritten elements all point to the fill value's own. */
status garbage_add(struct dataset *dataset, const heap_id_list *ids, uint64_t bytes)
{
    struct file *file = dataset->file;
    AUTO_FREE heap_id_list fill = {0};
    if (dataset->fill.value.size > 0)
        TRY(heap_ids_in(&fill, NULL, file, dataset->type, dataset->fill.value.data, 1));
    VECTOR_EACH (id, ids) {
        struct dead *dead;
        if (id->index > COLLECTION_OBJECTS_MAX || is_listed(&fill, *id))
            continue;
        TRY(find_dead(&dead, file, id->address, id->index / 8 + 1));
        dead->bits.data[id->index / 8] |= (uint8_t)(1U << id->index % 8);
    }
    file->garbage_bytes += bytes + ids->count * COLLECTION_PREFIX;
    return OK;
}

bool garbage_is_due(const struct file *file)
{
    return file->garbage_bytes >= DUE_BYTES && file->garbage_bytes >= claims_end(file->claims) / 4;
}

bool garbage_is_pending(const struct file *file)
{
    return file->garbage_pending;
}

static void dead_free(struct dead *dead)
{
    buffer_free(&dead->bits);
    free(dead);
}

void garbage_forget(struct file *file)
{
    struct dead *dead;
    TABLE_EACH (dead, &file->garbage)
        dead_free(dead);
    table_free(&file->garbage);
    file->garbage_pending = false;
    file->garbage_bytes = 0;
}

static status cast_all(struct ballot *ballot, struct file *file)
{
    CLEANUP(buffer_free) struct buffer body = {0};
    const struct dead *dead;
    TABLE_EACH (dead, &file->garbage) {
        body.size = 0;
        buffer_put_uint(&body, dead->address, 8);
        buffer_put(&body, dead->bits.data, dead->bits.size);
        TRY(buffer_status(&body));
        TRY(ballot_cast(ballot, file->team, buffer_bytes(&body), (struct bytes){body.data, 0}));
    }
    garbage_forget(file);
    return OK;
}

static status absorb_all(struct file *file, const struct ballot *ballot)
{
    VECTOR_EACH (vote, &ballot->votes) {
        struct cursor c = cursor_over((*vote)->body.data, (*vote)->body.size);
        uint64_t address = cursor_u64(&c);
        struct dead *dead;
        TRY(find_dead(&dead, file, address, cursor_left(&c)));
        for (size_t i = 0; cursor_left(&c) > 0; i++)
            dead->bits.data[i] |= cursor_u8(&c);
    }
    return OK;
}

status garbage_gather(struct file *file)
{
    struct team *team = file->team;
    CLEANUP(ballot_free) struct ballot ballot = {0};
    TRY(ballot_collect(&ballot, team, team->rank > 0 ? cast_all(&ballot, file) : OK));
    return team_agree(team, team->rank == 0 ? absorb_all(file, &ballot) : OK);
}

static bool holds_only(const collection_objects *objects, const struct buffer *bits)
{
    for (size_t i = 1; i < objects->count; i++)
        if (objects->items[i].data && (i / 8 >= bits->size || !(bits->data[i / 8] >> i % 8 & 1)))
            return false;
    return true;
}

status garbage_release(struct file *file)
{
    if (!file->garbage_pending)
        return OK;
    TRY(heap_seal(file, false));
    AUTO_FREE VECTOR(struct dead *) pending = {0};
    struct dead *dead;
    TABLE_EACH (dead, &file->garbage)
        if (dead->pending)
            TRY(VECTOR_PUSH(&pending, dead));
    VECTOR_EACH (next, &pending) {
        const collection_objects *objects;
        uint64_t size;
        dead = *next;
        dead->pending = false;
        TRY(heap_survey(&objects, &size, file, dead->address));
        if (!holds_only(objects, &dead->bits))
            continue;
        TRY(medium_release(&file->medium, dead->address, size));
        table_remove(&file->garbage, hash_u64(dead->address), dead);
        dead_free(dead);
    }
    file->garbage_pending = false;
    file->garbage_bytes = 0;
    return OK;
}
