/* Counts the links to each edited object, and finds the objects that none is left to. */
#include "model/attribute.h"
#include "model/commit.h"
#include "model/group.h"

typedef VECTOR(struct object *) object_list;

static void fate_begin(struct object *object)
{
    struct fate *fate = &object->fate;
    fate->links = object_is_new(object) || object->orphan ? 0 : object->header.link_count;
    fate->links += object->pins;
    fate->lost_link = object->pins < 0;
    fate->doomed = false;
    fate->removal = (struct removal){0};
    fate->first_link = NULL;
}

/* The result is borrowed: being edited keeps it alive. */
static status counted_object(struct object **out, struct file *file, const struct entry *entry)
{
    AUTO_OBJECT struct object *target = NULL;
    TRY(entry_open(&target, file, entry));
    if (!target->edited)
        fate_begin(target);
    *out = target;
    return object_edit(target);
}

static status lose_link(struct object **out, struct file *file, const struct entry *entry,
                        struct removal removal)
{
    TRY(counted_object(out, file, entry));
    (*out)->fate.links--;
    (*out)->fate.lost_link = true;
    (*out)->fate.removal = removal;
    return OK;
}

/* Two ranks that each made an anonymous object of their own, alike, have written to one. */
static void check_anonymous(struct commit *commit, struct object *target,
                            const struct link_edit *edit)
{
    const struct link_edit *first = target->fate.first_link;
    if (!first) {
        target->fate.first_link = edit;
        return;
    }
    const rank_set *a = first->edit.authors, *b = edit->edit.authors;
    if (!a || !b || ranks_contain(a, b) || ranks_contain(b, a))
        return;
    struct ranks_text first_ranks = ranks_text(a);
    commit_conflict(commit,
                    "an anonymous %s: %s named it \"%s\", %s named it \"%s\"; both names now "
                    "lead to one object",
                    object_kind_name(target->kind), first_ranks.text, first->edit.name,
                    ranks_text(b).text, edit->edit.name);
}

static status count_edit(struct commit *commit, struct object *group, struct link_edit *edit)
{
    struct object *target = edit->entry.target;
    if (target && target->fate.rejected) {
        edit->edit.present = false;
        edit->entry.target = NULL;
    } else if (target) {
        target->fate.links++;
        if (target->anonymous)
            check_anonymous(commit, target, edit);
    }
    for (const struct link_edit *rival = edit->rival; rival; rival = rival->rival)
        if (rival->entry.target)
            rival->entry.target->fate.removal = (struct removal){group, edit, rival};
    if (edit->masked_target == ADDR_UNDEF)
        return OK;
    struct entry masked = {.link.address = edit->masked_target};
    return lose_link(&target, group->file, &masked, (struct removal){group, edit, NULL});
}

static bool is_unlinked(const struct object *object)
{
    return object->fate.links <= 0 && object->address != object->file->superblock.root &&
           (object_is_new(object) || object->orphan || object->fate.lost_link);
}

/* Each dataset or attribute that shares a committed datatype counts as a link to it. */
static status count_share(object_list *unlinked, struct file *file, uint64_t address, int change)
{
    if (address == ADDR_UNDEF)
        return OK;
    struct object *type;
    TRY(counted_object(&type, file, &(struct entry){.link.address = address}));
    type->fate.links += change;
    type->fate.lost_link |= change < 0;
    return unlinked && type->fate.links == 0 && is_unlinked(type) ? VECTOR_PUSH(unlinked, type)
                                                                  : OK;
}

static status count_dataset_share(object_list *unlinked, struct object *object, int change)
{
    if (object->kind != OBJECT_DATASET)
        return OK;
    uint64_t address;
    TRY(message_owner(&address, header_find(&object->header, MESSAGE_DATATYPE),
                      object->file->medium.widths));
    return count_share(unlinked, object->file, address, change);
}

static status count_attribute_share(object_list *unlinked, struct file *file,
                                    const struct attribute_record *record, int change)
{
    uint64_t address;
    TRY(attribute_type_owner(&address, file, record));
    return count_share(unlinked, file, address, change);
}

static status count_new_shares(struct object *object)
{
    struct file *file = object->file;
    if (object_is_new(object))
        TRY(count_dataset_share(NULL, object, 1));
    for (const struct edit *edit = object->attributes.first; edit; edit = edit->next) {
        CLEANUP(pool_free) struct pool pool = {0};
        struct attribute_record masked = {0};
        if (edit->masks)
            TRY(attributes_find(&masked, &file->medium, &object->header, edit->name, &pool));
        TRY(count_attribute_share(NULL, file, &masked, -1));
        TRY(count_attribute_share(NULL, file, &((const struct attribute *)edit)->record, 1));
    }
    return OK;
}

static status drop_shares(object_list *unlinked, struct object *object)
{
    struct file *file = object->file;
    CLEANUP(pool_free) struct pool pool = {0};
    AUTO_FREE attribute_list committed = {0};
    TRY(attributes_list(&committed, &file->medium, &object->header, &pool));
    VECTOR_EACH (record, &committed)
        if (!edit_set_find(&object->attributes, record->name))
            TRY(count_attribute_share(unlinked, file, record, -1));
    for (const struct edit *edit = object->attributes.first; edit; edit = edit->next)
        TRY(count_attribute_share(unlinked, file, &((const struct attribute *)edit)->record, -1));
    return count_dataset_share(unlinked, object, -1);
}

/* Undoes the removal that unlinked an object if a rank that had no part in it wrote the object. */
static status defend(bool *undone, struct commit *commit, const struct object *object)
{
    struct removal removal = object->fate.removal;
    if (!object->fate.writers || !removal.edit || object->fate.rejected)
        return OK;
    AUTO_FREE rank_set removers = {0};
    for (const struct link_edit *edit = removal.edit; edit != removal.loser; edit = edit->rival)
        if (edit->edit.authors)
            TRY(ranks_add(&removers, edit->edit.authors));
    if (ranks_contain(&removers, object->fate.writers))
        return OK;

    struct ranks_text removers_text = ranks_text(&removers);
    commit_conflict(commit, "%s %s: %s deleted \"%s\" in %s, %s wrote to it; it is kept",
                    object_kind_name(object->kind), object_path(object), removers_text.text,
                    removal.edit->edit.name, object_path(removal.group),
                    ranks_text(object->fate.writers).text);
    struct link_edit *last_undone = removal.edit;
    while (last_undone->rival != removal.loser)
        last_undone = last_undone->rival;
    struct link_edit *restored = last_undone->rival;
    if (restored) {
        TRY(group_take_order(&restored->entry.link, removal.group));
        TRY(edit_set_put(&removal.group->links, &restored->edit, &removal.edit->edit));
    } else {
        edit_set_remove(&removal.group->links, &removal.edit->edit);
    }
    last_undone->rival = NULL;
    link_edit_drop(&removal.edit->edit);
    *undone = true;
    return OK;
}

static status doom(object_list *unlinked, struct object *object)
{
    object->fate.doomed = true;
    TRY(drop_shares(unlinked, object));
    if (object->kind != OBJECT_GROUP)
        return OK;
    CLEANUP(pool_free) struct pool pool = {0};
    AUTO_FREE entry_list entries = {0};
    TRY(group_list(&entries, object, &pool));
    VECTOR_EACH (entry, &entries) {
        if (entry->link.type != LINK_HARD)
            continue;
        struct object *member;
        TRY(lose_link(&member, object->file, entry, object->fate.removal));
        if (member->fate.links == 0 && is_unlinked(member))
            TRY(VECTOR_PUSH(unlinked, member));
    }
    return OK;
}

static status sweep_once(bool *undone, struct commit *commit)
{
    struct file *file = commit->file;
    VECTOR_EACH (object, &file->edited)
        fate_begin(*object);
    for (size_t i = 0; i < file->edited.count; i++) {
        struct object *object = file->edited.items[i];
        for (struct edit *edit = object->links.first; edit; edit = edit->next)
            TRY(count_edit(commit, object, (struct link_edit *)edit));
        TRY(count_new_shares(object));
    }

    AUTO_FREE object_list unlinked = {0};
    VECTOR_EACH (object, &file->edited)
        if (is_unlinked(*object))
            TRY(VECTOR_PUSH(&unlinked, *object));
    while (unlinked.count > 0 && !*undone) {
        struct object *object = unlinked.items[--unlinked.count];
        TRY(defend(undone, commit, object));
        bool in_use = !commit->closing && (object->fate.in_use || object->users > 0);
        if (!*undone && (!in_use || object->fate.rejected))
            TRY(doom(&unlinked, object));
    }
    return OK;
}

status commit_sweep(struct commit *commit)
{
    struct file *file = commit->file;
    VECTOR_EACH (orphan, &file->orphans)
        TRY(object_edit(*orphan));
    for (bool undone = true; undone;) {
        undone = false;
        TRY(sweep_once(&undone, commit));
    }

    /* What is unlinked but still open stays in the file until a later commit. */
    VECTOR_EACH (orphan, &file->orphans) {
        (*orphan)->orphan = false;
        (*orphan)->fate.lost_link = true;
        object_release(*orphan);
    }
    file->orphans.count = 0;
    VECTOR_EACH (object, &file->edited) {
        if (is_unlinked(*object) && !(*object)->fate.doomed) {
            TRY(VECTOR_PUSH(&file->orphans, *object));
            object_retain(*object)->orphan = true;
        }
    }
    return OK;
}
