/* The fields of a table, and the attributes that name them and give their fill values. */
#pragma once

#include "highlevel/table.h"

/* How the fields of a new table differ from those of an old one. */
struct field_edit {
    enum { SAME_FIELDS, INSERT_FIELD, DELETE_FIELD } kind;
    unsigned position;
    const char *name; /* This and the rest are for an inserted field. */
    hid_t type;
    const void *fill, *values;
};

/* The old field that the new one at `index` comes from, or -1. */
static inline int field_origin(const struct field_edit *edit, unsigned index)
{
    if (edit->kind == SAME_FIELDS || index < edit->position)
        return (int)index;
    if (edit->kind == DELETE_FIELD)
        return (int)index + 1;
    return index == edit->position ? -1 : (int)index - 1;
}

herr_t table_create(struct scope *scope, struct table_dataset *out, hid_t location,
                    const char *name, hid_t type, hid_t creation, hsize_t record_count);

herr_t table_put_attributes(struct scope *scope, const struct table_dataset *table,
                            const char *title, const void *fill);

/* `fill` is one record, or NULL. */
herr_t table_put_field_attributes(struct scope *scope, const struct table_dataset *table,
                                  const char *fill);

herr_t table_put_fill(struct scope *scope, const struct table_dataset *table, unsigned index,
                      const void *value);

/* Reads a dataset's fill attributes into a record of the edited type; false if it has none. */
htri_t table_get_fill(struct scope *scope, void *record, hid_t type, hid_t dataset,
                      const struct field_edit *edit);

ssize_t member_size(struct scope *scope, hid_t compound, unsigned index);
