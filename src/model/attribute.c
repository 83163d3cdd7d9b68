#include "model/attribute.h"

#include "base/checked.h"
#include "base/slab.h"
#include "format/dataset_messages.h"
#include "model/foreign.h"
#include "model/listing.h"
#include "type/definition.h"

enum { NAME_MAX_BYTES = 65000, ORDER_MAX = UINT16_MAX - 1 };

static struct attribute *find_edit(const struct object *owner, const char *name)
{
    return (struct attribute *)edit_set_find(&owner->attributes, name);
}

static struct bytes place_bytes(uint8_t **at, struct bytes bytes)
{
    if (bytes.data)
        memcpy(*at, bytes.data, bytes.size);
    else
        memset(*at, 0, bytes.size);
    *at += bytes.size;
    return (struct bytes){*at - bytes.size, bytes.size};
}

/* Copies a record into one allocation; data that is NULL becomes zeros. */
static status attribute_new(struct attribute **out, const struct attribute_record *record,
                            struct type *type, uint64_t count)
{
    struct bytes name = {(const uint8_t *)record->name, strlen(record->name) + 1};
    struct attribute *attribute = slab_alloc(sizeof *attribute + name.size + record->type.size +
                                             record->space.size + record->data.size);
    REQUIRE_MEMORY(attribute);
    *attribute = (struct attribute){.edit.present = type != NULL,
                                    .references = 1,
                                    .record = *record,
                                    .type = type ? type_retain(type) : NULL,
                                    .count = count};
    uint8_t *at = (uint8_t *)(attribute + 1);
    attribute->record.data = place_bytes(&at, record->data);
    attribute->record.type = place_bytes(&at, record->type);
    attribute->record.space = place_bytes(&at, record->space);
    attribute->record.name = attribute->edit.name = (const char *)place_bytes(&at, name).data;
    *out = attribute;
    return OK;
}

static struct message as_message(enum message_type type, bool shared, struct bytes body)
{
    return (struct message){
        .type = (uint16_t)type, .flags = shared ? MESSAGE_SHARED : 0, .body = body};
}

status attribute_extent(struct extent *out, struct file *file,
                        const struct attribute_record *record)
{
    CLEANUP(pool_free) struct pool pool = {0};
    struct message message = as_message(MESSAGE_DATASPACE, record->shared_space, record->space);
    struct bytes body;
    uint64_t owner;
    TRY(message_resolve(&body, &owner, &file->medium, &message, &pool));
    return dataspace_decode(out, body, file->medium.widths);
}

status attribute_type_owner(uint64_t *out, const struct file *file,
                            const struct attribute_record *record)
{
    struct message message = as_message(MESSAGE_DATATYPE, record->shared_type, record->type);
    return message_owner(out, &message, file->medium.widths);
}

status attribute_from_record(struct attribute **out, struct file *file,
                             const struct attribute_record *record, bool present)
{
    if (!present)
        return attribute_new(out, &(struct attribute_record){.name = record->name}, NULL, 0);
    AUTO_TYPE struct type *type = NULL;
    struct message message = as_message(MESSAGE_DATATYPE, record->shared_type, record->type);
    TRY(header_type(&type, NULL, file, &message));
    struct extent extent;
    TRY(attribute_extent(&extent, file, record));
    struct attribute_record exact = *record;
    REQUIRE(checked_mul(&exact.data.size, extent_count(&extent), type_size(type)) &&
                exact.data.size <= record->data.size,
            E_CORRUPT, "it has fewer values than its dataspace");
    return attribute_new(out, &exact, type, extent_count(&extent));
}

void attribute_release(struct attribute *attribute)
{
    if (!attribute || --attribute->references > 0)
        return;
    type_release(attribute->type);
    buffer_free(&attribute->waiting);
    VECTOR_FREE(&attribute->outvoted);
    slab_free(attribute);
}

void attribute_edit_drop(struct edit *edit)
{
    struct attribute *attribute = (struct attribute *)edit;
    attribute->is_edit = false;
    attribute_release(attribute);
}

status attribute_find(struct attribute **out, struct object *owner, const char *name)
{
    struct attribute *edit = find_edit(owner, name);
    *out = edit && edit->edit.present ? edit : NULL;
    if (*out)
        (*out)->references++;
    if (edit || object_is_new(owner))
        return OK;

    CLEANUP(pool_free) struct pool pool = {0};
    struct attribute_record record;
    medium_trim(&owner->file->medium);
    TRY(attributes_find(&record, &owner->file->medium, &owner->header, name, &pool));
    if (!record.name)
        return OK;
    TRY_IN(attribute_from_record(out, owner->file, &record, true), "attribute \"%s\" of %s", name,
           object_path(owner));
    (*out)->edit.masks = (*out)->written = true;
    (*out)->version = owner->attributes_version;
    return OK;
}

status attribute_open(struct attribute **out, struct object *owner, const char *name)
{
    TRY(attribute_find(out, owner, name));
    REQUIRE(*out, E_NOT_FOUND, "can't locate attribute: '%s' of %s", name, object_path(owner));
    return OK;
}

status attribute_refresh(struct attribute **attribute, struct object *owner)
{
    TRY(object_ready(owner));
    if ((*attribute)->is_edit || (*attribute)->version == owner->attributes_version)
        return OK;
    struct attribute *current;
    TRY(attribute_open(&current, owner, (*attribute)->record.name));
    attribute_release(*attribute);
    *attribute = current;
    return OK;
}

status attribute_install(struct object *owner, struct attribute *attribute)
{
    TRY(object_edit(owner));
    if (attribute->is_edit)
        return OK;
    struct attribute *old = find_edit(owner, attribute->record.name);
    if (old)
        attribute->edit.masks = old->edit.masks;
    TRY(edit_set_put(&owner->attributes, &attribute->edit, old ? &old->edit : NULL));
    listings_drop(owner->attribute_listings);
    owner->shares_types |= attribute->record.shared_type;
    attribute->is_edit = true;
    attribute->references++;
    attribute->version = owner->attributes_version++;
    if (old)
        attribute_edit_drop(&old->edit);
    return OK;
}

status attribute_take_order(struct attribute_record *record, struct object *owner)
{
    if (!owner->header.options.track_attribute_order)
        return OK;
    if (owner->next_attribute_order < 0) {
        struct attributes_info info;
        TRY(attributes_describe(&info, &owner->file->medium, &owner->header));
        owner->next_attribute_order = info.next_order;
    }
    REQUIRE(owner->next_attribute_order <= ORDER_MAX, E_LIMIT,
            "%s has used all %d attribute creation orders", object_path(owner), ORDER_MAX + 1);
    record->order = (uint32_t)owner->next_attribute_order++;
    return OK;
}

static status check_name(const char *name)
{
    REQUIRE(name[0], E_ARGUMENT, "an attribute's name is empty");
    REQUIRE(strlen(name) <= NAME_MAX_BYTES, E_LIMIT,
            "an attribute's name may have at most %d bytes", NAME_MAX_BYTES);
    return OK;
}

static status refuse_taken(const struct object *owner, const char *name)
{
    return FAIL(E_EXISTS, "attribute already exists: '%s' of %s", name, object_path(owner));
}

/* The record points into `messages`. */
static status define(struct attribute_record *record, struct buffer *messages, struct file *file,
                     struct stored_type type, const struct extent *extent)
{
    TRY(type_check_storable(type.type));
    record->shared_type = type.owner;
    REQUIRE(checked_mul(&record->data.size, extent_count(extent), type_size(type.type)) &&
                record->data.size < 2 * GIB,
            E_LIMIT, "an attribute must be smaller than 2 GiB");
    TRY(stored_type_encode(messages, file, type));
    size_t type_end = messages->size;
    TRY(dataspace_encode(messages, extent, file->medium.widths));
    TRY(buffer_status(messages));
    record->type = (struct bytes){messages->data, type_end};
    record->space = (struct bytes){messages->data + type_end, messages->size - type_end};
    return OK;
}

status attribute_create(struct attribute **out, struct object *owner, const char *name,
                        H5T_cset_t charset, struct stored_type type, const struct extent *extent)
{
    TRY(check_name(name));
    TRY(object_edit(owner));
    CLEANUP(buffer_free) struct buffer messages = {0};
    struct attribute_record record = {.name = name, .charset = (uint8_t)charset};
    TRY(define(&record, &messages, owner->file, type, extent));
    TRY(attributes_check_fits(&owner->header, &record));

    AUTO_ATTRIBUTE struct attribute *existing = NULL, *attribute = NULL;
    TRY(attribute_find(&existing, owner, name));
    if (existing && !foreign_name_take(owner, NAME_ATTRIBUTE, name))
        return refuse_taken(owner, name);
    if (existing && bytes_equal(existing->record.type, record.type) &&
        bytes_equal(existing->record.space, record.space)) {
        *out = TAKE(existing);
        return OK;
    }
    TRY(attribute_take_order(&record, owner));
    TRY(attribute_new(&attribute, &record, type.type, extent_count(extent)));
    attribute->edit.masks = existing != NULL;
    TRY(attribute_install(owner, attribute));
    owner->wrote = true;
    stored_type_note_use(type);
    *out = TAKE(attribute);
    return OK;
}

status attribute_delete(struct object *owner, const char *name)
{
    AUTO_ATTRIBUTE struct attribute *existing = NULL, *removal = NULL;
    TRY(file_check_writable(owner->file));
    TRY(attribute_open(&existing, owner, name));
    TRY(attribute_from_record(&removal, owner->file, &existing->record, false));
    removal->edit.masks = existing->edit.masks;
    (void)foreign_name_take(owner, NAME_ATTRIBUTE, name);
    TRY(attribute_install(owner, removal));
    if (!owner->header.options.track_attribute_order)
        return OK;
    uint64_t count;
    TRY(attribute_count(&count, owner));
    if (count == 0)
        owner->next_attribute_order = 0;
    return OK;
}

status attribute_rename(struct object *owner, const char *from, const char *to)
{
    AUTO_ATTRIBUTE struct attribute *old = NULL, *taken = NULL, *renamed = NULL;
    TRY(check_name(to));
    TRY(file_check_writable(owner->file));
    TRY(attribute_open(&old, owner, from));
    if (strcmp(from, to) == 0)
        return OK;
    TRY(attribute_find(&taken, owner, to));
    if (taken)
        return refuse_taken(owner, to);

    struct attribute_record record = old->record;
    record.name = to;
    TRY(attributes_check_fits(&owner->header, &record));
    TRY(attribute_new(&renamed, &record, old->type, old->count));
    renamed->written = old->written;
    if (old->waiting.size > 0)
        buffer_put(&renamed->waiting, old->waiting.data, old->waiting.size);
    TRY(buffer_status(&renamed->waiting));
    if (owner->file->team->size > 1)
        TRY(attribute_recall_values(owner, renamed));
    TRY(attribute_install(owner, renamed));
    return attribute_delete(owner, from);
}

static status list_name(attribute_list *out, const struct attribute_record *record,
                        struct pool *pool)
{
    const char *name = pool_text(pool, record->name, strlen(record->name));
    REQUIRE_MEMORY(name);
    return VECTOR_PUSH(out, (struct attribute_record){
                                .name = name, .charset = record->charset, .order = record->order});
}

status attribute_list_names(attribute_list *out, struct object *owner, struct pool *pool)
{
    CLEANUP(pool_free) struct pool values = {0};
    AUTO_FREE attribute_list committed = {0};
    medium_trim(&owner->file->medium);
    TRY(attributes_list(&committed, &owner->file->medium, &owner->header, &values));
    VECTOR_EACH (record, &committed) {
        const struct attribute *edit = find_edit(owner, record->name);
        if (!edit || edit->edit.present)
            TRY(list_name(out, edit ? &edit->record : record, pool));
    }
    for (const struct edit *edit = owner->attributes.first; edit; edit = edit->next)
        if (edit->present && !edit->masks)
            TRY(list_name(out, &((const struct attribute *)edit)->record, pool));
    return OK;
}

status attribute_count(uint64_t *out, struct object *owner)
{
    struct attributes_info info;
    TRY(attributes_describe(&info, &owner->file->medium, &owner->header));
    *out = info.count + (uint64_t)owner->attributes.growth;
    return OK;
}
