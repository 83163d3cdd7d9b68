#include "api/walk.h"

#include "api/arguments.h"
#include "api/mount.h"

static status check_order(H5_index_t index_by, H5_iter_order_t order)
{
    REQUIRE(index_by == H5_INDEX_NAME || index_by == H5_INDEX_CRT_ORDER, E_ARGUMENT,
            "%d is not an index type", index_by);
    REQUIRE(order > H5_ITER_UNKNOWN && order < H5_ITER_N, E_ARGUMENT,
            "%d is not an iteration order", order);
    return OK;
}

status sequence_of_links(struct sequence *out, struct object *group, H5_index_t index_by,
                         H5_iter_order_t order)
{
    TRY(check_order(index_by, order));
    out->backwards = order == H5_ITER_DEC;
    return listing_of_links(&out->listing, group,
                            index_by == H5_INDEX_NAME ? BY_NAME : BY_CREATION);
}

status sequence_of_attributes(struct sequence *out, struct object *owner, H5_index_t index_by,
                              H5_iter_order_t order)
{
    TRY(check_order(index_by, order));
    out->backwards = order == H5_ITER_DEC;
    enum listing_order by_name = order == H5_ITER_NATIVE ? AS_STORED : BY_NAME;
    return listing_of_attributes(&out->listing, owner,
                                 index_by == H5_INDEX_NAME ? by_name : BY_CREATION);
}

static const struct entry *entry_at(const struct sequence *sequence, size_t index)
{
    const entry_list *entries = &sequence->listing->entries;
    return &entries->items[sequence->backwards ? entries->count - 1 - index : index];
}

status sequence_at(const struct entry **out, const struct sequence *sequence, uint64_t index)
{
    REQUIRE(index < sequence_length(sequence), E_RANGE,
            "index out of bound: %" PRIu64 " is not below %zu", index, sequence_length(sequence));
    *out = entry_at(sequence, index);
    return OK;
}

herr_t callback_verdict(herr_t verdict)
{
    if (verdict < 0 && error_latest()->code == OK)
        error_record(E_CALLBACK, "the iteration callback failed");
    return verdict;
}

herr_t sequence_iterate(const struct sequence *sequence, hsize_t *position,
                        herr_t (*visit)(const struct entry *entry, void *context), void *context)
{
    const struct entry *first;
    size_t next = position ? *position : 0;
    if (next > 0 && sequence_at(&first, sequence, next) != OK)
        return -1;
    herr_t verdict = 0;
    while (verdict == 0 && next < sequence_length(sequence))
        verdict = visit(entry_at(sequence, next++), context);
    GIVE(position, next);
    return callback_verdict(verdict);
}

static bool has_seen(const struct walk *walk, struct digest key)
{
    return table_find(&walk->seen, hash_u64(key.low), digest_matches, &key);
}

static status note_seen(struct walk *walk, const struct object *object)
{
    struct digest in_file = object->key;
    in_file.high += object->file->serial_number; /* Mounts lead into other files. */
    walk->first_visit = !has_seen(walk, in_file);
    if (!walk->first_visit)
        return OK;
    struct digest *key = pool_copy(&walk->keys, &in_file, sizeof in_file);
    REQUIRE_MEMORY(key);
    return table_add(&walk->seen, hash_u64(key->low), key);
}

/* A group that does not track creation order is walked by name. */
static status enter(struct walk *walk, struct object *group)
{
    struct links_info info;
    TRY(object_ready(group));
    TRY(group_describe(&info, group));
    TRY(VECTOR_RESERVE(&walk->levels, walk->levels.count + 1));
    struct walk_level level = {.group = group, .path_size = walk->path.size};
    TRY(sequence_of_links(&level.links, group,
                          info.options.track_order ? walk->index_by : H5_INDEX_NAME, walk->order));
    (void)object_retain(group);
    walk->levels.items[walk->levels.count++] = level;
    return OK;
}

static void leave(struct walk *walk)
{
    struct walk_level *level = &walk->levels.items[--walk->levels.count];
    sequence_end(&level->links);
    object_release(level->group);
}

status walk_begin(struct walk *walk, struct object *start, H5_index_t index_by,
                  H5_iter_order_t order)
{
    *walk = (struct walk){.index_by = index_by, .order = order};
    TRY(check_order(index_by, order));
    walk->object = object_retain(start);
    return note_seen(walk, start);
}

status walk_next(const struct entry **out, struct walk *walk)
{
    *out = NULL;
    AUTO_OBJECT struct object *last = TAKE(walk->object);
    if (last && walk->first_visit && last->kind == OBJECT_GROUP)
        TRY(enter(walk, last));
    for (; walk->levels.count > 0; leave(walk)) {
        struct walk_level *level = &walk->levels.items[walk->levels.count - 1];
        if (level->next == sequence_length(&level->links))
            continue;
        const struct entry *entry = entry_at(&level->links, level->next++);
        walk->path.size = level->path_size;
        buffer_print(&walk->path, level->path_size > 0 ? "/%s" : "%s", entry->link.name);
        TRY(buffer_status(&walk->path));
        *out = entry;
        if (entry->link.type != LINK_HARD)
            return OK;
        TRY_IN(entry_open(&walk->object, level->group->file, entry), "%s",
               buffer_text(&walk->path));
        const struct location *mounted = mount_on(walk->object);
        if (mounted) {
            object_release(walk->object);
            walk->object = object_retain(mounted->object);
            TRY(object_ready(walk->object));
        }
        return note_seen(walk, walk->object);
    }
    return OK;
}

void walk_end(struct walk *walk)
{
    while (walk->levels.count > 0)
        leave(walk);
    VECTOR_FREE(&walk->levels);
    object_release(walk->object);
    buffer_free(&walk->path);
    table_free(&walk->seen);
    pool_free(&walk->keys);
}
