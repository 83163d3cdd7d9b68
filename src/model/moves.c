#include "model/moves.h"

#include "model/group.h"

/* New or deleted groups that are nested deeper than this get the slower, orderless way. */
enum { HOPS_MAX = 64 };

static bool stays(const struct object *object)
{
    return !object_is_new(object) && !object->fate.doomed;
}

static void note_receivers(struct file *file)
{
    VECTOR_EACH (group, &file->edited) {
        for (struct edit *edit = (*group)->links.first; edit; edit = edit->next) {
            struct object *target = ((struct link_edit *)edit)->entry.target;
            if (target && !(*group)->fate.doomed && !target->fate.receiver)
                target->fate.receiver = *group;
        }
    }
}

/* The most links that it can have at any moment of the commit. */
static uint32_t peak_count(const struct object *object)
{
    int64_t peak = object->header.link_count + object->fate.gained;
    return (uint32_t)(peak > object->fate.links ? peak : object->fate.links);
}

static bool needs_care(const struct object *object)
{
    const struct fate *fate = &object->fate;
    bool same_count = fate->links == object->header.link_count;
    if (!same_count && object->links.count > 0)
        return true;
    bool renamed =
        fate->gained == 1 && same_count && fate->receiver && fate->receiver == fate->removal.group;
    return fate->gained > 0 && fate->lost_link && !renamed;
}

/* Makes the old group whose switch takes an object away wait for the one whose switch shows it.
 * Returns whether a turn changed. */
static bool order_move(const struct object *object, bool last_round)
{
    struct object *receiver = object->fate.receiver, *giver = object->fate.removal.group;
    if (!receiver)
        return false;
    for (int hops = 0; giver && giver->fate.doomed && hops < HOPS_MAX; hops++)
        giver = giver->fate.removal.group;
    for (int hops = 0; receiver && object_is_new(receiver) && hops < HOPS_MAX; hops++)
        receiver = receiver->fate.receiver;
    if (!giver || !stays(giver) || giver == receiver)
        return false;
    bool known = receiver && stays(receiver);
    if (known && giver->fate.turn > receiver->fate.turn)
        return false;
    if (last_round)
        giver->fate.removes_last = true;
    else if (known && receiver->fate.turn + 1 < MOVE_TURNS)
        giver->fate.turn = receiver->fate.turn + 1;
    return true;
}

bool moves_plan(struct file *file)
{
    note_receivers(file);
    bool needed = false;
    VECTOR_EACH (object, &file->edited)
        needed |= stays(*object) && needs_care(*object);
    for (int round = 0, changed = needed; changed && round <= MOVE_TURNS; round++) {
        changed = false;
        VECTOR_EACH (object, &file->edited)
            changed |= stays(*object) && order_move(*object, round == MOVE_TURNS);
    }
    return needed;
}

static status write_count(const struct object *object, uint32_t count)
{
    struct medium *medium = &object->file->medium;
    CLEANUP(header_free) struct header header = {0};
    medium_trim(medium);
    TRY(header_read(&header, medium, object->address));
    header.link_count = count;
    return header_write(&header, medium);
}

status moves_raise_counts(struct file *file)
{
    VECTOR_EACH (object, &file->edited)
        if (stays(*object) && peak_count(*object) > (*object)->header.link_count)
            TRY(write_count(*object, peak_count(*object)));
    return OK;
}

static status adopt_count(struct object *object)
{
    CLEANUP(header_free) struct header stored = {0};
    medium_trim(&object->file->medium);
    TRY(header_read(&stored, &object->file->medium, object->address));
    stretch_list stale = object->header.chunks;
    object->header.chunks = stored.chunks;
    stored.chunks = stale;
    object->header.link_count = stored.link_count;
    return OK;
}

status moves_adopt_counts(struct file *file)
{
    VECTOR_EACH (object, &file->edited)
        if (stays(*object) && peak_count(*object) > (*object)->header.link_count)
            TRY(adopt_count(*object));
    return OK;
}

static status remove_links(const struct object *group)
{
    struct medium *medium = &group->file->medium;
    AUTO_FREE VECTOR(struct link_change) changes = {0};
    for (const struct edit *edit = group->links.first; edit; edit = edit->next) {
        struct link_change change = {((const struct link_edit *)edit)->entry.link, true};
        if (edit->masks && !edit->present)
            TRY(VECTOR_PUSH(&changes, change));
    }
    if (changes.count == 0)
        return OK;
    CLEANUP(header_free) struct header header = {0};
    medium_trim(medium);
    TRY(header_read(&header, medium, group->address));
    TRY(links_update(&header, medium, changes.items, changes.count));
    return header_write(&header, medium);
}

status moves_remove_links(struct file *file)
{
    VECTOR_EACH (group, &file->edited)
        if ((*group)->fate.removes_last)
            TRY(remove_links(*group));
    return OK;
}

status moves_lower_counts(struct file *file)
{
    VECTOR_EACH (object, &file->edited) {
        int64_t links = (*object)->fate.links;
        if (stays(*object) && links > 0 && links < (*object)->header.link_count)
            TRY(write_count(*object, (uint32_t)links));
    }
    return OK;
}
