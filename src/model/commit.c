/* Writing the merged view, and taking up the result. */
#include "model/commit.h"

#include <time.h>

#include "base/checked.h"
#include "model/dataset_commit.h"
#include "model/edit_record.h"
#include "model/extent.h"
#include "model/foreign.h"
#include "model/garbage.h"
#include "model/heap.h"
#include "model/moves.h"

/* The outcome that rank zero sends is a list of these. */
enum news {
    NEWS_EXTENT, /* A key, its address, a rank, and the dimensions before and after. */
    NEWS_OBJECT, /* A key, and the address where it was written or ADDR_UNDEF. */
    NEWS_NAME, /* The owner's address, the kind and name of what only some ranks made, and they. */
};

void commit_free(struct commit *commit)
{
    ballot_free(&commit->ballot);
    buffer_free(&commit->outcome);
}

static void announce_object(struct commit *commit, const struct object *object, uint64_t address)
{
    buffer_put_uint(&commit->outcome, NEWS_OBJECT, 1);
    buffer_put_key(&commit->outcome, object->key);
    buffer_put_uint(&commit->outcome, address, 8);
}

static void announce_extent(struct commit *commit, const struct object *object)
{
    const struct dataset *dataset = object->dataset;
    if (!dataset || !dataset->resized || !commit->differ)
        return;
    buffer_put_uint(&commit->outcome, NEWS_EXTENT, 1);
    buffer_put_key(&commit->outcome, object->key);
    buffer_put_uint(&commit->outcome, object->address, 8);
    buffer_put_uint(&commit->outcome, dataset->extent.rank, 1);
    for (unsigned d = 0; d < dataset->extent.rank; d++) {
        buffer_put_uint(&commit->outcome, dataset->committed_extent.dims[d], 8);
        buffer_put_uint(&commit->outcome, dataset->extent.dims[d], 8);
    }
}

static void announce_names(struct commit *commit, const struct object *owner, enum name_kind kind,
                           const struct edit_set *edits)
{
    struct rank_range all = {0, commit->file->team->size - 1};
    for (const struct edit *edit = edits->first; edit; edit = edit->next) {
        const rank_set *authors = edit->authors;
        if (!edit->present || edit->masks || !authors ||
            ranks_contain(authors, &(rank_set){.items = &all, .count = 1}))
            continue;
        buffer_put_uint(&commit->outcome, NEWS_NAME, 1);
        buffer_put_uint(&commit->outcome, owner->address, 8);
        buffer_put_uint(&commit->outcome, kind, 1);
        buffer_put_string(&commit->outcome, edit->name);
        buffer_put_sized(&commit->outcome, (struct bytes){(const uint8_t *)authors->items,
                                                          authors->count * sizeof *authors->items});
    }
}

static status write_links(bool *changed, struct object *group)
{
    struct medium *medium = &group->file->medium;
    AUTO_FREE VECTOR(struct link_change) changes = {0};
    TRY(VECTOR_RESERVE(&changes, group->links.count));
    for (const struct edit *edit = group->links.first; edit; edit = edit->next) {
        const struct entry *entry = &((const struct link_edit *)edit)->entry;
        struct link_change change = {entry->link, !edit->present};
        /* Members are written before their groups, except where links go up or across. */
        if (entry->target && entry->target->address == ADDR_UNDEF)
            TRY(medium_allocate(&entry->target->address, medium, HEADER_RESERVED_ANCHOR, true));
        if (entry->target)
            change.link.address = entry->target->address;
        if (edit->present || (edit->masks && !group->fate.removes_last))
            TRY(VECTOR_PUSH(&changes, change));
    }
    *changed |= changes.count > 0 || group->next_link_order >= 0;
    TRY(links_update(&group->header, medium, changes.items, changes.count));
    return group->next_link_order < 0
               ? OK
               : links_set_next_order(&group->header, medium, (uint64_t)group->next_link_order);
}

static status write_attributes(bool *changed, struct object *owner)
{
    AUTO_FREE VECTOR(struct attribute_change) changes = {0};
    TRY(VECTOR_RESERVE(&changes, owner->attributes.count));
    for (struct edit *edit = owner->attributes.first; edit; edit = edit->next) {
        struct attribute *attribute = (struct attribute *)edit;
        TRY(attribute_store_waiting(owner, attribute));
        if (edit->present || edit->masks)
            TRY(VECTOR_PUSH(&changes,
                            (struct attribute_change){attribute->record, !edit->present}));
    }
    struct medium *medium = &owner->file->medium;
    int64_t next_order = owner->next_attribute_order;
    *changed |= changes.count > 0 || next_order >= 0;
    TRY(attributes_update(&owner->header, medium, changes.items, changes.count));
    return next_order < 0 ? OK
                          : attributes_set_next_order(&owner->header, medium, (uint64_t)next_order);
}

static status write_comment(bool *changed, struct object *object)
{
    if (!object->comment)
        return OK;
    *changed = true;
    header_remove(&object->header, MESSAGE_COMMENT);
    struct bytes text = {(const uint8_t *)object->comment, strlen(object->comment) + 1};
    if (text.size == 1)
        return OK;
    return header_add(&object->header, (struct message){.type = MESSAGE_COMMENT, .body = text});
}

static status write_object(struct commit *commit, struct object *object)
{
    struct header *header = &object->header;
    bool changed = object->fate.removes_last;
    medium_trim(&object->file->medium);
    if (object->kind == OBJECT_DATASET)
        TRY(dataset_commit(&changed, object));
    TRY(write_links(&changed, object));
    TRY(write_attributes(&changed, object));
    TRY(write_comment(&changed, object));
    uint32_t links = object->fate.links > 0 ? (uint32_t)object->fate.links : 0;
    if (!changed && !object_is_new(object) && (links == header->link_count || object->orphan))
        return OK;

    if (!commit->moves || links > header->link_count || object_is_new(object) || object->orphan)
        header->link_count = links;
    header->address = object->address;
    if (header->options.track_times && !object_is_new(object))
        header->access_time = header->change_time = (uint32_t)time(NULL);
    TRY(header_write(header, &object->file->medium));
    object->address = header->address;
    if (commit->closing)
        return OK;
    announce_extent(commit, object);
    announce_object(commit, object, object->fate.rejected ? ADDR_UNDEF : object->address);
    announce_names(commit, object, NAME_LINK, &object->links);
    announce_names(commit, object, NAME_ATTRIBUTE, &object->attributes);
    return OK;
}

static status destroy_object(struct commit *commit, struct object *object)
{
    struct medium *medium = &object->file->medium;
    announce_object(commit, object, ADDR_UNDEF);
    if (object_is_new(object))
        return OK;
    medium_trim(medium);
    if (object->kind == OBJECT_GROUP)
        TRY(links_destroy(&object->header, medium));
    if (object->kind == OBJECT_DATASET)
        TRY(dataset_destroy(object));
    TRY(attributes_destroy(&object->header, medium));
    return header_destroy(&object->header, medium);
}

/* The order in which old objects are switched, so that no link count is ever too low. */
enum { TURN_GAINS_LINKS, TURN_PLAIN, TURN_LOSES_LINKS, TURNS = MOVE_TURNS };

static unsigned turn_of(const struct commit *commit, const struct object *object)
{
    if (commit->moves)
        return object->fate.turn;
    if (object->fate.links == object->header.link_count)
        return TURN_PLAIN;
    return object->fate.links > object->header.link_count ? TURN_GAINS_LINKS : TURN_LOSES_LINKS;
}

static void prefetch(const void *start, size_t size)
{
    for (size_t at = 0; start && at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

/* Thousands of new objects outgrow the processor's cache, and each is a chain of pointers. */
static void prefetch_before(const struct file *file, size_t index)
{
    if (index < 4)
        return;
    prefetch(file->edited.items[index - 4], sizeof(struct object));
    const struct object *soon = file->edited.items[index - 2];
    prefetch(soon->header.messages.items, soon->header.messages.count * sizeof(struct message));
    prefetch(soon->links.first, sizeof(struct link_edit));
    prefetch(soon->attributes.first, sizeof(struct attribute));
    prefetch(soon->attributes.last, sizeof(struct attribute));
    const struct object *next = file->edited.items[index - 1];
    if (next->attributes.count > 2) {
        prefetch(next->attributes.first->next, sizeof(struct attribute));
        prefetch(next->attributes.last->previous, sizeof(struct attribute));
    }
}

static status write_objects(struct commit *commit)
{
    struct file *file = commit->file;
    AUTO_FREE uint8_t *turns = calloc(file->edited.count + 1, 1);
    REQUIRE_MEMORY(turns);
    for (size_t i = file->edited.count; i-- > 0;) {
        struct object *object = file->edited.items[i];
        prefetch_before(file, i);
        turns[i] =
            (uint8_t)(object->fate.doomed || object_is_new(object) ? TURNS
                                                                   : turn_of(commit, object));
        if (object->fate.doomed)
            TRY_IN(destroy_object(commit, object), "deleting %s", object_path(object));
        else if (object_is_new(object))
            TRY_IN(write_object(commit, object), "%s", object_path(object));
        /* Its edits are freed much faster now, while they are in the processor's cache. */
        if (commit->closing && !commit->moves && turns[i] == TURNS &&
            object->kind != OBJECT_DATATYPE)
            object_unload(object);
    }
    for (unsigned turn = 0; turn < TURNS; turn++) {
        TRY(medium_fence(&file->medium));
        for (size_t i = 0; i < file->edited.count; i++)
            if (turns[i] == turn)
                TRY_IN(write_object(commit, file->edited.items[i]), "%s",
                       object_path(file->edited.items[i]));
    }
    return OK;
}

/* Strikes a store from those that nothing is known to want, and says whether it was among them. */
static bool strike(struct table *unwanted, struct digest store)
{
    const struct digest *found = table_find(unwanted, hash_u64(store.low), digest_matches, &store);
    if (found)
        table_remove(unwanted, hash_u64(store.low), found);
    return found;
}

static status take_claims(struct table *unwanted, struct object *object)
{
    if (object->kind == OBJECT_DATASET)
        (void)strike(unwanted, dataset_store(object));
    if (!object_is_new(object) || unwanted->count == 0)
        return OK;
    return strike(unwanted, object->anchor) ? object_find_address(object) : OK;
}

/* Gives new objects the addresses that any rank reserved, and frees the claims of lost objects. */
static status sort_claims(struct file *file)
{
    AUTO_FREE store_list stores = {0};
    CLEANUP(table_free) struct table unwanted = {0};
    TRY(claims_stores(&stores, file->claims));
    VECTOR_EACH (store, &stores)
        TRY(table_add(&unwanted, hash_u64(store->low), store));
    VECTOR_EACH (object, &file->edited)
        if (!(*object)->fate.doomed)
            TRY(take_claims(&unwanted, *object));

    CLEANUP(claim_list_free) struct claim_list list = {0};
    const struct digest *store;
    TABLE_EACH (store, &unwanted) {
        TRY(claims_list(&list, file->claims, *store));
        VECTOR_EACH (claim, &list.claims)
            TRY(file_free(file, claim->address, claim->size));
    }
    return OK;
}

status commit_find_written(struct commit *commit)
{
    struct file *file = commit->file;
    AUTO_FREE store_list stores = {0};
    TRY(claims_stores(&stores, file->claims));
    VECTOR_EACH (store, &stores) {
        AUTO_OBJECT struct object *object = NULL;
        if (key_is_address(*store)) {
            TRY(object_open(&object, file, store->low));
            TRY(object_edit(object));
        }
    }
    return OK;
}

static status mark_end(struct file *file)
{
    TRY(superblock_patch(&file->superblock, &file->medium));
    return medium_commit(&file->medium);
}

/* Space is reused only now that nothing in the file points at it. */
static status reclaim(struct commit *commit)
{
    struct file *file = commit->file;
    struct medium *medium = &file->medium;
    if (file->has_readers)
        medium->released.count = 0;
    VECTOR_EACH (stretch, &medium->released) {
        TRY(file_free(file, stretch->address, stretch->size));
        file->bytes_released += stretch->size;
    }
    medium->released.count = 0;
    uint64_t end = free_space_trim(&medium->free, medium->end);
    if (end == medium->end)
        return OK;
    medium->end = end;
    commit->shortened = true;
    return mark_end(file);
}

static status begin_moves(struct file *file)
{
    TRY(moves_raise_counts(file));
    TRY(mark_end(file));
    return moves_adopt_counts(file);
}

/* Leaves the last step in the batch. */
static status finish_moves(struct file *file)
{
    TRY(mark_end(file));
    TRY(moves_remove_links(file));
    TRY(mark_end(file));
    return moves_lower_counts(file);
}

status commit_write(struct commit *commit)
{
    struct file *file = commit->file;
    TRY(sort_claims(file));
    commit->moves = moves_plan(file);
    if (commit->moves)
        TRY(begin_moves(file));
    TRY(write_objects(commit));
    TRY(buffer_status(&commit->outcome));
    VECTOR_EACH (borrowed, claims_borrowed(file->claims))
        TRY(medium_release(&file->medium, borrowed->address, borrowed->size));
    TRY(garbage_release(file));
    TRY(heap_seal(file, file->team->size == 1));
    if (commit->moves)
        TRY(finish_moves(file));
    TRY(mark_end(file));
    TRY(reclaim(commit));
    return claims_reset(file->claims, file->medium.end);
}

static status adopt_name(struct file *file, struct cursor *c)
{
    uint64_t owner = cursor_u64(c);
    enum name_kind kind = cursor_u8(c);
    const char *name = cursor_string(c);
    struct bytes authors = cursor_sized(c);
    for (struct cursor ranges = cursor_over(authors.data, authors.size); cursor_left(&ranges);) {
        uint32_t first = cursor_u32(&ranges);
        uint32_t last = cursor_u32(&ranges);
        if (first <= file->team->rank && file->team->rank <= last)
            return OK;
    }
    return foreign_name_add(file, owner, kind, name);
}

static status adopt_extent(struct file *file, struct cursor *c)
{
    struct object *object = object_find(file, cursor_key(c));
    uint64_t address = cursor_u64(c), before[MAX_RANK], after[MAX_RANK];
    unsigned rank = cursor_u8(c);
    for (unsigned d = 0; d < rank; d++) {
        before[d] = cursor_u64(c);
        after[d] = cursor_u64(c);
    }
    return own_extent_note(file, address, object, before, after, rank);
}

static status adopt_object(struct file *file, struct cursor *c)
{
    struct digest key = cursor_key(c);
    uint64_t address = cursor_u64(c);
    struct object *object = object_find(file, key);
    if (address == ADDR_UNDEF && key_is_address(key))
        own_extent_forget(file, key.low);
    return object ? object_adopt(object, address) : OK;
}

status commit_adopt(struct commit *commit)
{
    struct file *file = commit->file;
    struct cursor c = cursor_over(commit->outcome.data, commit->outcome.size);
    medium_catch_up(&file->medium);
    file->commits++;
    if (file->team->rank != 0)
        TRY(claims_reset(file->claims, file->medium.end));
    while (cursor_left(&c) > 0) {
        enum news kind = cursor_u8(&c);
        TRY((kind == NEWS_NAME     ? adopt_name
             : kind == NEWS_EXTENT ? adopt_extent
                                   : adopt_object)(file, &c));
    }
    objects_settle(file);
    return OK;
}
