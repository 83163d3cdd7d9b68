#include "model/edit_record.h"

#include "model/dataset.h"
#include "type/significant.h"

/* Records are either cast or, with no commit, only summed. */
struct sink {
    struct commit *commit;
    struct digest sum;
    struct buffer body, note;
};

static void sink_free(struct sink *sink)
{
    buffer_free(&sink->body);
    buffer_free(&sink->note);
}

void buffer_put_key(struct buffer *b, struct digest key)
{
    buffer_put_uint(b, key.low, 8);
    buffer_put_uint(b, key.high, 8);
}

struct digest cursor_key(struct cursor *c)
{
    struct digest key;
    key.low = cursor_u64(c);
    key.high = cursor_u64(c);
    return key;
}

static struct buffer *begin(struct sink *sink, enum record_kind kind, const struct object *object)
{
    sink->body.size = sink->note.size = 0;
    buffer_put_uint(&sink->body, kind, 1);
    buffer_put_key(&sink->body, object->key);
    if (sink->commit)
        buffer_put_string(&sink->note, object->path ? object->path : "");
    return &sink->body;
}

static status finish(struct sink *sink)
{
    REQUIRE_MEMORY(!sink->body.failed && !sink->note.failed);
    if (sink->commit)
        return ballot_cast(&sink->commit->ballot, sink->commit->file->team,
                           buffer_bytes(&sink->body), buffer_bytes(&sink->note));
    struct digest digest = digest_of(sink->body.data, sink->body.size);
    sink->sum.low += digest.low;
    sink->sum.high += digest.high;
    return OK;
}

static status emit_creation(struct sink *sink, const struct object *object)
{
    buffer_put_key(begin(sink, RECORD_CREATE, object), object->definition);
    if (sink->commit) {
        const struct header_options *options = &object->header.options;
        buffer_put_uint(&sink->note, options->track_times, 1);
        buffer_put_uint(&sink->note, options->track_attribute_order, 1);
        buffer_put_uint(&sink->note, options->index_attribute_order, 1);
        buffer_put_uint(&sink->note, options->max_compact_attributes, 2);
        buffer_put_uint(&sink->note, options->min_dense_attributes, 2);
        VECTOR_EACH (message, &object->header.messages) {
            buffer_put_uint(&sink->note, message->type, 2);
            buffer_put_uint(&sink->note, message->flags, 1);
            buffer_put_sized(&sink->note, message->body);
        }
    }
    return finish(sink);
}

status record_decode_header(struct header *out, const char **path, struct bytes note)
{
    struct cursor c = cursor_over(note.data, note.size);
    *path = cursor_string(&c);
    struct header_options options;
    options.track_times = cursor_u8(&c);
    options.track_attribute_order = cursor_u8(&c);
    options.index_attribute_order = cursor_u8(&c);
    options.max_compact_attributes = cursor_u16(&c);
    options.min_dense_attributes = cursor_u16(&c);
    header_init(out, options);
    header_stamp_birth(out);
    while (cursor_left(&c) > 0) {
        struct message message = {0};
        message.type = cursor_u16(&c);
        message.flags = cursor_u8(&c);
        message.body = cursor_sized(&c);
        TRY(header_add(out, message));
    }
    return OK;
}

static status emit_link(struct sink *sink, const struct object *group, const struct link_edit *edit)
{
    struct buffer *b = begin(sink, RECORD_LINK, group);
    const struct link *link = &edit->entry.link;
    buffer_put_string(b, link->name);
    buffer_put_uint(b, edit->edit.present, 1);
    buffer_put_uint(b, edit->edit.masks, 1);
    buffer_put_uint(b, edit->generation, 4);
    buffer_put_uint(b, edit->masked_target, 8);
    buffer_put_uint(b, link->type, 1);
    buffer_put_uint(b, link->charset, 1);
    buffer_put_sized(b, link->value);
    buffer_put_key(b, edit->entry.target ? edit->entry.target->key : (struct digest){0});
    if (sink->commit && edit->entry.target)
        buffer_put_string(&sink->note, edit->entry.target->path ? edit->entry.target->path : "");
    return finish(sink);
}

struct link_edit record_decode_link(struct digest *target, struct cursor *c)
{
    struct link_edit edit = {0};
    struct link *link = &edit.entry.link;
    link->name = cursor_string(c);
    edit.edit.present = cursor_u8(c);
    edit.edit.masks = cursor_u8(c);
    edit.generation = cursor_u32(c);
    edit.masked_target = cursor_u64(c);
    link->type = cursor_u8(c);
    link->charset = cursor_u8(c);
    link->value = cursor_sized(c);
    *target = cursor_key(c);
    return edit;
}

/* Values that differ only in bytes that mean nothing are one edit. The note has them as written. */
static void put_values(struct sink *sink, const struct attribute *attribute)
{
    struct bytes data = attribute->record.data;
    buffer_put_uint(&sink->body, data.size, 8);
    size_t start = sink->body.size;
    buffer_put_zeros(&sink->body, data.size);
    if (sink->body.failed || data.size == 0)
        return;
    uint8_t *significant = sink->body.data + start;
    type_copy_significant(significant, data.data, attribute->type, attribute->count);
    if (sink->commit && memcmp(significant, data.data, data.size) != 0)
        buffer_put_sized(&sink->note, data);
}

static status emit_attribute(struct sink *sink, const struct object *owner,
                             const struct attribute *attribute)
{
    struct buffer *b = begin(sink, RECORD_ATTRIBUTE, owner);
    const struct attribute_record *record = &attribute->record;
    buffer_put_string(b, record->name);
    buffer_put_uint(b, attribute->edit.present, 1);
    buffer_put_uint(b, attribute->edit.masks, 1);
    buffer_put_uint(b, attribute->written, 1);
    buffer_put_uint(b, record->charset, 1);
    buffer_put_uint(b, record->shared_type, 1);
    buffer_put_uint(b, record->shared_space, 1);
    buffer_put_sized(b, record->type);
    buffer_put_sized(b, record->space);
    put_values(sink, attribute);
    buffer_put_sized(b, buffer_bytes(&attribute->waiting));
    return finish(sink);
}

status record_decode_attribute(struct attribute **out, struct file *file, struct cursor *c,
                               struct bytes note)
{
    struct attribute_record record = {.name = cursor_string(c)};
    bool present = cursor_u8(c);
    bool masks = cursor_u8(c);
    bool written = cursor_u8(c);
    record.charset = cursor_u8(c);
    record.shared_type = cursor_u8(c);
    record.shared_space = cursor_u8(c);
    record.type = cursor_sized(c);
    record.space = cursor_sized(c);
    record.data = cursor_sized(c);
    struct cursor details = cursor_over(note.data, note.size);
    (void)cursor_string(&details);
    if (cursor_left(&details) > 0)
        record.data = cursor_sized(&details);
    struct bytes waiting = cursor_sized(c);
    TRY(attribute_from_record(out, file, &record, present));
    (*out)->edit.masks = masks;
    (*out)->written = written;
    if (waiting.size > 0)
        buffer_put(&(*out)->waiting, waiting.data, waiting.size);
    return buffer_status(&(*out)->waiting);
}

static status emit_edits(struct sink *sink, const struct object *object)
{
    if (object_is_new(object))
        TRY(emit_creation(sink, object));
    for (const struct edit *edit = object->links.first; edit; edit = edit->next)
        TRY(emit_link(sink, object, (const struct link_edit *)edit));
    for (const struct edit *edit = object->attributes.first; edit; edit = edit->next)
        TRY(emit_attribute(sink, object, (const struct attribute *)edit));
    if (object->comment) {
        buffer_put_string(begin(sink, RECORD_COMMENT, object), object->comment);
        TRY(finish(sink));
    }
    if (object->pins != 0) {
        buffer_put_uint(begin(sink, RECORD_PINS, object), (uint64_t)object->pins, 8);
        TRY(finish(sink));
    }
    const struct dataset *dataset = object->dataset;
    if (!dataset || !dataset->resized)
        return OK;
    struct buffer *b = begin(sink, RECORD_EXTENT, object);
    buffer_put_uint(b, dataset->shrunk, 4);
    buffer_put_uint(b, dataset->regrowths > 0, 1);
    for (unsigned d = 0; d < dataset->extent.rank; d++) {
        buffer_put_uint(b, dataset->extent.dims[d], 8);
        buffer_put_uint(b, dataset->cut[d], 8);
    }
    return finish(sink);
}

status commit_digest(struct digest *out, const struct file *file)
{
    CLEANUP(sink_free) struct sink sink = {0};
    VECTOR_EACH (object, &file->edited)
        TRY(emit_edits(&sink, *object));
    *out = sink.sum;
    return OK;
}

static status emit_use(struct sink *sink, const struct object *object)
{
    if (object->users > 0 && !sink->commit->closing) {
        (void)begin(sink, RECORD_IN_USE, object);
        TRY(finish(sink));
    }
    if (!sink->commit->differ)
        return OK;
    if (object->edited && object->fate.doomed) {
        (void)begin(sink, RECORD_DELETED, object);
        TRY(finish(sink));
    }
    if (!object->wrote)
        return OK;
    (void)begin(sink, RECORD_WROTE, object);
    TRY(finish(sink));
    const struct dataset *dataset = object->dataset;
    if (!dataset || dataset->layout.kind != H5D_CHUNKED)
        return OK;
    buffer_put(begin(sink, RECORD_REACH, object), dataset->reach,
               dataset->extent.rank * sizeof(uint64_t));
    return finish(sink);
}

status commit_cast(struct commit *commit, bool removals)
{
    CLEANUP(sink_free) struct sink sink = {.commit = commit};
    VECTOR_EACH (edited, &commit->file->edited)
        TRY(emit_edits(&sink, *edited));
    if (commit->differ && commit->file->removals)
        TRY(commit_sweep_own(commit));
    const struct object *object;
    if (removals)
        TABLE_EACH (object, &commit->file->objects)
            TRY(emit_use(&sink, object));
    return OK;
}
