#include "model/edit_set.h"

enum { LONGEST_UNINDEXED = 8 };

static bool has_name(const void *edit, const void *name)
{
    return strcmp(((const struct edit *)edit)->name, name) == 0;
}

struct edit *edit_set_find(const struct edit_set *set, const char *name)
{
    if (set->by_name.count > 0)
        return table_find(&set->by_name, hash_bytes(name, strlen(name)), has_name, name);
    struct edit *edit = set->first;
    while (edit && !has_name(edit, name))
        edit = edit->next;
    return edit;
}

static status add_to_index(struct edit_set *set, struct edit *edit)
{
    edit->hash = hash_bytes(edit->name, strlen(edit->name));
    return table_add(&set->by_name, edit->hash, edit);
}

static status build_index(struct edit_set *set)
{
    for (struct edit *edit = set->first; edit; edit = edit->next) {
        status added = add_to_index(set, edit);
        if (added != OK) {
            table_free(&set->by_name);
            return added;
        }
    }
    return OK;
}

status edit_set_put(struct edit_set *set, struct edit *edit, struct edit *old)
{
    if (set->by_name.count == 0 && set->count >= LONGEST_UNINDEXED)
        TRY(build_index(set));
    if (set->by_name.count > 0)
        TRY(add_to_index(set, edit));
    if (old)
        edit_set_remove(set, old);
    edit->previous = set->last;
    edit->next = NULL;
    *(set->last ? &set->last->next : &set->first) = edit;
    set->last = edit;
    set->count++;
    set->growth += edit->present - edit->masks;
    return OK;
}

void edit_set_remove(struct edit_set *set, struct edit *edit)
{
    table_remove(&set->by_name, edit->hash, edit);
    *(edit->previous ? &edit->previous->next : &set->first) = edit->next;
    *(edit->next ? &edit->next->previous : &set->last) = edit->previous;
    set->count--;
    set->growth -= edit->present - edit->masks;
}

void edit_set_clear(struct edit_set *set, void (*drop)(struct edit *edit))
{
    for (struct edit *edit = set->first, *next; edit; edit = next) {
        next = edit->next;
        drop(edit);
    }
    table_free(&set->by_name);
    *set = (struct edit_set){0};
}
