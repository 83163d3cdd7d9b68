#include "model/group.h"

#include "base/slab.h"
#include "model/definition.h"
#include "model/extent.h"
#include "model/foreign.h"
#include "model/listing.h"

enum { NAME_MAX_BYTES = 16 * 1024 * 1024 };

static struct link_edit *find_edit(const struct object *group, const char *name)
{
    return (struct link_edit *)edit_set_find(&group->links, name);
}

static status require_group(const struct object *group)
{
    REQUIRE(group->kind == OBJECT_GROUP, E_ARGUMENT, "%s is a %s, not a group", object_path(group),
            object_kind_name(group->kind));
    return OK;
}

static status entry_copy(struct entry *out, const struct entry *entry, struct pool *pool)
{
    *out = *entry;
    out->link.name = pool_text(pool, entry->link.name, strlen(entry->link.name));
    out->link.value.data = pool_copy(pool, entry->link.value.data, entry->link.value.size);
    REQUIRE_MEMORY(out->link.name && out->link.value.data);
    return OK;
}

static status find_committed(struct link *out, struct object *group, const char *name,
                             struct pool *pool)
{
    *out = (struct link){0};
    if (object_is_new(group))
        return OK;
    medium_trim(&group->file->medium);
    return links_find(out, &group->file->medium, &group->header, name, pool);
}

status group_lookup(struct entry *out, struct object *group, const char *name, struct pool *pool)
{
    TRY(require_group(group));
    *out = (struct entry){0};
    const struct link_edit *edit = find_edit(group, name);
    if (!edit)
        return find_committed(&out->link, group, name, pool);
    return edit->edit.present ? entry_copy(out, &edit->entry, pool) : OK;
}

status group_list(entry_list *out, struct object *group, struct pool *pool)
{
    TRY(require_group(group));
    AUTO_FREE link_list committed = {0};
    medium_trim(&group->file->medium);
    TRY(links_list(&committed, &group->file->medium, &group->header, pool));
    TRY(VECTOR_RESERVE(out, out->count + committed.count + group->links.count));
    VECTOR_EACH (link, &committed)
        if (!find_edit(group, link->name))
            out->items[out->count++] = (struct entry){.link = *link};
    for (const struct edit *edit = group->links.first; edit; edit = edit->next) {
        if (edit->present) {
            TRY(entry_copy(&out->items[out->count], &((const struct link_edit *)edit)->entry,
                           pool));
            out->count++;
        }
    }
    return OK;
}

status entry_open(struct object **out, struct file *file, const struct entry *entry)
{
    if (!entry->target)
        return object_open(out, file, entry->link.address);
    TRY(object_ready(entry->target));
    *out = object_retain(entry->target);
    return OK;
}

status group_count(uint64_t *out, struct object *group)
{
    TRY(require_group(group));
    TRY(links_count(out, &group->file->medium, &group->header));
    *out += (uint64_t)group->links.growth;
    return OK;
}

status group_describe(struct links_info *out, struct object *group)
{
    TRY(require_group(group));
    TRY(links_describe(out, &group->file->medium, &group->header));
    if (group->next_link_order >= 0)
        out->next_order = group->next_link_order;
    return OK;
}

status group_take_order(struct link *link, struct object *group)
{
    struct links_info info;
    TRY(group_describe(&info, group));
    link->has_order = info.options.track_order;
    link->order = link->has_order ? info.next_order : 0;
    REQUIRE(link->order < INT64_MAX, E_LIMIT, "the group has run out of creation orders");
    if (link->has_order)
        group->next_link_order = link->order + 1;
    return OK;
}

/* A group that has lost its last link counts creation orders from zero again. */
static status restart_orders_if_empty(struct object *group)
{
    struct links_info info;
    TRY(group_describe(&info, group));
    if (!info.options.track_order)
        return OK;
    uint64_t count;
    TRY(group_count(&count, group));
    if (count == 0) {
        group->next_link_order = 0;
        group->link_orders_restarted = true;
    }
    return OK;
}

status group_resume_orders(struct object *group)
{
    if (!group->link_orders_restarted)
        return OK;
    struct links_info committed;
    TRY(links_describe(&committed, &group->file->medium, &group->header));
    REQUIRE(group->next_link_order < INT64_MAX - committed.next_order, E_LIMIT,
            "the group has run out of creation orders");
    for (struct edit *edit = group->links.first; edit; edit = edit->next)
        if (edit->present)
            ((struct link_edit *)edit)->entry.link.order += committed.next_order;
    group->next_link_order += committed.next_order;
    group->link_orders_restarted = false;
    return OK;
}

status link_edit_copy(struct link_edit **out, const struct link_edit *like)
{
    const struct link *link = &like->entry.link;
    size_t name_size = strlen(link->name) + 1;
    struct link_edit *edit = slab_alloc(sizeof *edit + name_size + link->value.size);
    REQUIRE_MEMORY(edit);
    *edit = *like;
    char *name = memcpy(edit + 1, link->name, name_size);
    edit->edit.name = edit->entry.link.name = name;
    edit->entry.link.value.data = (uint8_t *)name + name_size;
    if (link->value.size > 0)
        memcpy(name + name_size, link->value.data, link->value.size);
    *out = edit;
    return OK;
}

void link_edit_drop(struct edit *edit)
{
    for (struct link_edit *link = (struct link_edit *)edit, *rival; link; link = rival) {
        rival = link->rival;
        slab_free(link);
    }
}

/* What this rank knows of a name: its edit, or else an edit that would change nothing. */
static status history_of(struct link_edit *out, struct object *group, const char *name,
                         struct pool *pool)
{
    TRY(require_group(group));
    TRY(object_edit(group));
    const struct link_edit *edit = find_edit(group, name);
    if (edit) {
        *out = *edit;
        return OK;
    }
    *out = (struct link_edit){.masked_target = ADDR_UNDEF};
    TRY(find_committed(&out->entry.link, group, name, pool));
    out->edit.present = out->edit.masks = out->entry.link.name != NULL;
    if (out->edit.masks && out->entry.link.type == LINK_HARD)
        out->masked_target = out->entry.link.address;
    return OK;
}

static status record(struct object *group, const struct link_edit *history)
{
    AUTO_SLAB struct link_edit *edit = NULL;
    TRY(link_edit_copy(&edit, history));
    struct link_edit *old = find_edit(group, edit->edit.name);
    TRY(edit_set_put(&group->links, &edit->edit, old ? &old->edit : NULL));
    edit = old;
    listings_drop(group->link_listings);
    return OK;
}

static status add_link(struct object *group, struct link_edit *history, const struct entry *entry)
{
    REQUIRE(strlen(entry->link.name) <= NAME_MAX_BYTES, E_LIMIT,
            "a link's name may have at most %d bytes", NAME_MAX_BYTES);
    REQUIRE(entry->link.value.size <= LINK_VALUE_MAX, E_LIMIT,
            "a link's value may have at most %d bytes", LINK_VALUE_MAX);
    history->edit.present = true;
    history->generation++;
    history->entry = *entry;
    if (entry->target)
        TRY(object_edit(entry->target));
    TRY(group_take_order(&history->entry.link, group));
    TRY(record(group, history));
    if (entry->target)
        entry->target->added_links++;
    group->wrote = true;
    return OK;
}

static status refuse_taken(const struct object *group, const char *name)
{
    return FAIL(E_EXISTS, "name already exists: \"%s\" in %s", name, object_path(group));
}

static bool is_same_link(const struct entry *existing, const struct entry *wanted)
{
    if (existing->link.type != wanted->link.type)
        return false;
    return wanted->target ? wanted->target->address == existing->link.address
                          : bytes_equal(existing->link.value, wanted->link.value);
}

status group_link(struct object *group, const struct entry *entry)
{
    CLEANUP(pool_free) struct pool pool = {0};
    struct link_edit history;
    const char *name = entry->link.name;
    TRY(history_of(&history, group, name, &pool));
    if (!history.edit.present)
        return add_link(group, &history, entry);
    if (history.generation == 0 && is_same_link(&history.entry, entry) &&
        foreign_name_take(group, NAME_LINK, name))
        return OK;
    return refuse_taken(group, name);
}

/* An object that is moved or deleted need never have been opened by its path. */
static status name_member(struct object *member, const struct object *group, const char *name)
{
    if (member->path || !group->path)
        return OK;
    CLEANUP(buffer_free) struct buffer path = {0};
    buffer_print(&path, "%s/%s", strcmp(group->path, "/") == 0 ? "" : group->path, name);
    TRY(buffer_status(&path));
    return object_name(member, buffer_text(&path));
}

status group_unlink(struct object *group, const char *name)
{
    CLEANUP(pool_free) struct pool pool = {0};
    struct link_edit history;
    TRY(history_of(&history, group, name, &pool));
    REQUIRE(history.edit.present, E_NOT_FOUND, "link \"%s\" doesn't exist in %s", name,
            object_path(group));
    AUTO_OBJECT struct object *target = NULL;
    if (history.entry.link.type == LINK_HARD) {
        TRY(entry_open(&target, group->file, &history.entry));
        TRY(object_edit(target));
        TRY(name_member(target, group, name));
    }
    history.edit.present = false;
    history.entry = (struct entry){.link.name = name};
    TRY(record(group, &history));
    if (target)
        target->added_links--;
    (void)foreign_name_take(group, NAME_LINK, name);
    group->file->removals = true;
    return restart_orders_if_empty(group);
}

/* Quicker ranks may have grown it, but this one's buffers have the size that it asked for. */
static status take_own_extent(struct object *object, const struct header *wanted)
{
    struct dataset *dataset;
    struct extent own;
    TRY(dataset_of(&dataset, object));
    TRY(dataspace_decode(&own, header_find(wanted, MESSAGE_DATASPACE)->body,
                         object->file->medium.widths));
    bool behind = false;
    for (unsigned d = 0; d < own.rank; d++)
        behind |= own.dims[d] < dataset->extent.dims[d];
    if (!behind)
        return OK;
    TRY(own_extent_note(object->file, object->address, NULL, own.dims, dataset->extent.dims,
                        own.rank));
    return dataset_resize(object, own.dims);
}

/* This rank creates what a quicker rank created before the last flush. */
static status join_foreign(struct object **out, struct object *group, const struct entry *entry,
                           const struct header *wanted)
{
    AUTO_OBJECT struct object *object = NULL;
    TRY(entry_open(&object, group->file, entry));
    struct difference difference;
    TRY(definitions_compare(&difference, group->file, &object->header, wanted, true));
    if (difference.aspect) {
        status conflict =
            FAIL(E_CONFLICT,
                 "%s: ranks disagree about \"%s\" in %s: another rank gave %s %s, "
                 "rank %u gave %s",
                 group->file->path, entry->link.name, object_path(group), difference.aspect,
                 difference.first, group->file->team->rank, difference.second);
        error_warn("%s", error_latest()->text);
        file_note_failure(group->file, conflict);
        return conflict;
    }
    if (object->kind == OBJECT_DATASET)
        TRY(take_own_extent(object, wanted));
    *out = TAKE(object);
    return OK;
}

status group_create_member(struct object **out, struct object *group, const char *name,
                           H5T_cset_t charset, struct header *header)
{
    CLEANUP(pool_free) struct pool pool = {0};
    struct link_edit history;
    TRY(history_of(&history, group, name, &pool));
    if (history.edit.present) {
        if (history.generation == 0 && history.entry.link.type == LINK_HARD &&
            foreign_name_take(group, NAME_LINK, name))
            return join_foreign(out, group, &history.entry, header);
        return refuse_taken(group, name);
    }

    struct digest parent = group->key;
    parent.high += (uint64_t)history.generation << 1;
    struct digest key = key_derive(parent, name, strlen(name));
    AUTO_OBJECT struct object *object = NULL;
    header_stamp_birth(header);
    TRY(object_create(&object, group->file, key, header));
    struct entry entry = {{.name = name, .type = LINK_HARD, .charset = (uint8_t)charset}, object};
    status linked = add_link(group, &history, &entry);
    if (linked != OK) {
        TRY(object_adopt(object, ADDR_UNDEF)); /* Frees the key for another attempt. */
        object_release(group->file->edited.items[--group->file->edited.count]);
        return linked;
    }
    *out = TAKE(object);
    return OK;
}

status group_define(struct header *out, const struct file *file, struct header_options header,
                    struct link_options links)
{
    header_init(out, header);
    return links_init(out, file->medium.widths, links);
}
