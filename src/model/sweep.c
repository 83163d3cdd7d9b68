/* Counts the links to each edited object, and finds the objects that none is left to. */
#include "model/attribute.h"
#include "model/rescue.h"

typedef VECTOR(struct object *) object_list;

static void fate_begin(struct object *object)
{
    struct fate *fate = &object->fate;
    fate->links = object_is_new(object) || object->orphan ? 0 : object->header.link_count;
    fate->links += object->pins;
    fate->lost_link = object->pins < 0;
    fate->doomed = false;
    fate->abandoned = object->orphan;
    fate->gained = 0;
    fate->removal = (struct removal){0};
    fate->links_given[0] = fate->links_given[1] = NULL;
    fate->named_by_all = false;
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
    if (removal.edit || !(*out)->fate.removal.edit)
        (*out)->fate.removal = removal;
    return OK;
}

static void note_link_given(struct fate *fate, const struct link_edit *edit)
{
    if (!fate->links_given[1])
        fate->links_given[fate->links_given[0] != NULL] = edit;
}

static status count_edit(struct object *group, struct link_edit *edit)
{
    struct object *target = edit->entry.target;
    if (target && target->fate.rejected) {
        group->links.growth -= edit->edit.present;
        edit->edit.present = false;
        edit->entry.target = NULL;
    } else if (target) {
        struct fate *fate = &target->fate;
        fate->links++;
        fate->gained++;
        fate->named_by_all |= fate->creators && edit->edit.authors &&
                              ranks_contain(edit->edit.authors, fate->creators);
        note_link_given(fate, edit);
    }
    if (edit->masked_target != ADDR_UNDEF) {
        struct entry masked = {.link.address = edit->masked_target};
        TRY(lose_link(&target, group->file, &masked, (struct removal){group, edit, NULL}));
    }
    return OK;
}

/* A link that lost a contest is a later word on its object than any that was removed. */
static void count_rivals(struct object *group, struct link_edit *edit)
{
    for (const struct link_edit *rival = edit->rival; rival; rival = rival->rival) {
        if (rival->entry.target) {
            rival->entry.target->fate.removal = (struct removal){group, edit, rival};
            if (!rival->entry.target->fate.links_given[0]) /* It is no second name. */
                note_link_given(&rival->entry.target->fate, rival);
        }
    }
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
    type->fate.gained += change > 0;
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
    if (object_is_new(object) && !object->shares_types)
        return OK;
    for (const struct edit *edit = object->attributes.first; edit; edit = edit->next) {
        CLEANUP(pool_free) struct pool pool = {0};
        struct attribute_record masked = {0};
        if (edit->masks)
            TRY(attributes_find(&masked, &file->medium, &object->header, edit->name, &pool));
        if (!masked.is_in_table)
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
        if (!record->is_in_table && !edit_set_find(&object->attributes, record->name))
            TRY(count_attribute_share(unlinked, file, record, -1));
    for (const struct edit *edit = object->attributes.first; edit; edit = edit->next)
        TRY(count_attribute_share(unlinked, file, &((const struct attribute *)edit)->record, -1));
    return count_dataset_share(unlinked, object, -1);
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
        TRY(lose_link(&member, object->file, entry,
                      object->fate.rejected ? (struct removal){0} : object->fate.removal));
        member->fate.abandoned |= object->fate.abandoned && !member->fate.removal.edit;
        if (member->fate.links == 0 && is_unlinked(member))
            TRY(VECTOR_PUSH(unlinked, member));
    }
    return OK;
}

static status count_links(struct file *file)
{
    VECTOR_EACH (object, &file->edited)
        fate_begin(*object);
    for (size_t i = 0; i < file->edited.count; i++) {
        struct object *object = file->edited.items[i];
        for (struct edit *edit = object->links.first; edit; edit = edit->next)
            TRY(count_edit(object, (struct link_edit *)edit));
        TRY(count_new_shares(object));
    }
    VECTOR_EACH (object, &file->edited)
        for (struct edit *edit = (*object)->links.first; edit; edit = edit->next)
            count_rivals(*object, (struct link_edit *)edit);
    return OK;
}

/* With `rescued`, stops at the first rescue. With `sparing`, leaves what is open. */
static status sweep_once(bool *rescued, struct commit *commit, bool sparing)
{
    struct file *file = commit->file;
    TRY(count_links(file));
    AUTO_FREE object_list unlinked = {0};
    VECTOR_EACH (object, &file->edited)
        if (is_unlinked(*object))
            TRY(VECTOR_PUSH(&unlinked, *object));
    while (unlinked.count > 0) {
        struct object *object = unlinked.items[--unlinked.count];
        if (rescued)
            TRY(rescue_unlinked(rescued, commit, object));
        if (rescued && *rescued)
            return OK;
        bool spared = sparing && (object->fate.in_use || object->users > 0);
        if (!spared || object->fate.rejected)
            TRY(doom(&unlinked, object));
    }
    return rescued ? rescue_cycles(rescued, commit) : OK;
}

status commit_sweep_own(struct commit *commit)
{
    commit->file->committing = true; /* It may already have been closed to the program. */
    status swept = sweep_once(NULL, commit, false);
    commit->file->committing = false;
    return swept;
}

status commit_sweep(struct commit *commit)
{
    struct file *file = commit->file;
    VECTOR_EACH (orphan, &file->orphans)
        TRY(object_edit(*orphan));
    for (bool rescued = commit->differ; rescued;) {
        rescued = false;
        TRY(sweep_once(&rescued, commit, false));
    }
    TRY(sweep_once(NULL, commit, !commit->closing));
    VECTOR_EACH (object, &file->edited)
        report_shared_by_chance(commit, *object);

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
