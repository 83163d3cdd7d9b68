#include "model/rescue.h"

status link_aside(struct buffer *name, struct object *group, struct entry entry, const char *stem,
                  const rank_set *authors)
{
    name->size = 0;
    buffer_print(name, "%.1000s.rank%u", stem, authors ? authors->items[0].first : 0);
    for (;; buffer_print(name, "+")) {
        TRY(buffer_status(name));
        entry.link.name = buffer_text(name);
        status linked = group_link(group, &entry);
        if (linked != E_EXISTS)
            return linked;
        error_clear();
    }
}

/* The ranks that count on an object: those that wrote it and did not delete it, or, if no rank
 * deleted it, any that linked it. NULL if there are none. */
static const rank_set *keepers_of(const struct fate *fate)
{
    if (fate->writers && !(fate->deleters && ranks_contain(fate->deleters, fate->writers)))
        return fate->writers;
    if (fate->deleters)
        return NULL;
    return fate->stranders || !fate->links_given[0] ? fate->stranders
                                                    : fate->links_given[0]->edit.authors;
}

/* Goes back to the link that the removal replaced. What the undone edits had linked is set aside.
 */
static status undo_removal(struct removal removal)
{
    struct object *group = removal.group;
    struct link_edit *last_undone = removal.edit;
    while (last_undone->rival != removal.loser)
        last_undone = last_undone->rival;
    struct link_edit *restored = last_undone->rival;
    if (restored) {
        TRY(group_take_order(&restored->entry.link, group));
        TRY(edit_set_put(&group->links, &restored->edit, &removal.edit->edit));
    } else {
        TRY(group_resume_orders(group));
        edit_set_remove(&group->links, &removal.edit->edit);
    }
    last_undone->rival = NULL;
    CLEANUP(buffer_free) struct buffer name = {0};
    status kept = OK;
    for (const struct link_edit *edit = removal.edit; edit && kept == OK; edit = edit->rival)
        if (edit->edit.present)
            kept = link_aside(&name, group, edit->entry, edit->edit.name, edit->edit.authors);
    link_edit_drop(&removal.edit->edit);
    return kept;
}

static status keep_in_root(struct commit *commit, struct object *object, const rank_set *keepers,
                           const char *why)
{
    struct file *file = commit->file;
    AUTO_OBJECT struct object *root = NULL;
    CLEANUP(buffer_free) struct buffer name = {0};
    TRY(object_open(&root, file, file->superblock.root));
    const char *stem = object->path ? strrchr(object->path, '/') + 1 : "";
    TRY(link_aside(&name, root, (struct entry){.target = object}, stem[0] ? stem : "kept",
                   keepers));
    commit_conflict(commit, "%s %s: %s; it is kept as \"/%s\"", object_kind_name(object->kind),
                    object_path(object), why, buffer_text(&name));
    return OK;
}

status rescue_unlinked(bool *rescued, struct commit *commit, struct object *object)
{
    const struct fate *fate = &object->fate;
    const rank_set *keepers = keepers_of(fate);
    struct removal removal = fate->removal;
    *rescued = keepers && !fate->rejected && (!fate->abandoned || fate->links_given[0]);
    if (!*rescued)
        return OK;
    if (fate->stranders)
        return keep_in_root(commit, object, keepers, "its group is in dispute");
    if (!removal.edit)
        return keep_in_root(commit, object, keepers, "its last name was deleted");

    AUTO_FREE rank_set removers = {0};
    for (const struct link_edit *edit = removal.edit; edit != removal.loser; edit = edit->rival)
        if (edit->edit.authors)
            TRY(ranks_add(&removers, edit->edit.authors));
    struct ranks_text removers_text = ranks_text(&removers);
    commit_conflict(commit, "%s %s: %s deleted \"%s\" in %s, %s %s it; it is kept",
                    object_kind_name(object->kind), object_path(object), removers_text.text,
                    removal.edit->edit.name, object_path(removal.group), ranks_text(keepers).text,
                    keepers == fate->writers ? "wrote to" : "linked");
    return undo_removal(removal);
}

static bool is_moved_group(const struct object *object)
{
    const struct fate *fate = &object->fate;
    return object->kind == OBJECT_GROUP && fate->links == 1 && !fate->doomed &&
           fate->links_given[0] && fate->links_given[0]->edit.authors &&
           (fate->lost_link || fate->removal.edit);
}

struct descent {
    VECTOR(struct object *) groups; /* Each is held. */
    struct table seen;
};

static void descent_free(struct descent *descent)
{
    VECTOR_EACH (group, &descent->groups)
        object_release(*group);
    VECTOR_FREE(&descent->groups);
    table_free(&descent->seen);
}

static status add_subgroups(struct descent *descent, struct object *group)
{
    CLEANUP(pool_free) struct pool pool = {0};
    AUTO_FREE entry_list entries = {0};
    TRY(group_list(&entries, group, &pool));
    VECTOR_EACH (entry, &entries) {
        AUTO_OBJECT struct object *member = NULL;
        if (entry->link.type == LINK_HARD)
            TRY(entry_open(&member, group->file, entry));
        uint64_t hash = hash_u64((uintptr_t)member);
        if (!member || member->kind != OBJECT_GROUP || table_find(&descent->seen, hash, NULL, NULL))
            continue;
        TRY(VECTOR_PUSH(&descent->groups, member));
        TRY(table_add(&descent->seen, hash, TAKE(member)));
    }
    return OK;
}

/* Whether the only way to a group starts from itself. A way out to the root would not help. */
static status holds_itself(bool *out, struct object *group)
{
    CLEANUP(descent_free) struct descent descent = {0};
    TRY(add_subgroups(&descent, group));
    *out = false;
    for (size_t i = 0; i < descent.groups.count && !*out; i++) {
        struct object *below = descent.groups.items[i];
        *out = below == group;
        if (below->address != group->file->superblock.root)
            TRY(add_subgroups(&descent, below));
    }
    return OK;
}

/* No rank's own view has such a loop, so it takes two moves by different ranks. */
status rescue_cycles(bool *rescued, struct commit *commit)
{
    struct file *file = commit->file;
    const rank_set *first = NULL;
    bool several = false;
    VECTOR_EACH (object, &file->edited) {
        if (!is_moved_group(*object))
            continue;
        const rank_set *movers = (*object)->fate.links_given[0]->edit.authors;
        first = first ? first : movers;
        several |= !ranks_contain(first, movers) || !ranks_contain(movers, first);
    }
    for (size_t i = 0; several && i < file->edited.count; i++) {
        struct object *group = file->edited.items[i];
        if (is_moved_group(group))
            TRY(holds_itself(rescued, group));
        if (*rescued)
            return keep_in_root(commit, group, group->fate.links_given[0]->edit.authors,
                                "their moves put it inside itself");
    }
    return OK;
}

void report_shared_by_chance(struct commit *commit, const struct object *object)
{
    const struct fate *fate = &object->fate;
    const struct link_edit *a = fate->links_given[0], *b = fate->links_given[1];
    if (!b || !fate->creators || fate->named_by_all || !fate->writers || fate->doomed ||
        !a->edit.authors || !b->edit.authors || !ranks_meet(a->edit.authors, fate->writers) ||
        !ranks_meet(b->edit.authors, fate->writers) || ranks_meet(a->edit.authors, b->edit.authors))
        return;
    struct ranks_text first = ranks_text(a->edit.authors);
    commit_conflict(
        commit,
        "%s %s, which they created alike and so share: %s wrote it and named it \"%s\", "
        "%s wrote it and named it \"%s\"; give each its own name from the start",
        object_kind_name(object->kind), object_path(object), first.text, a->edit.name,
        ranks_text(b->edit.authors).text, b->edit.name);
}
