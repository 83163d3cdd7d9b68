/* The merge rules: rank zero takes the other ranks' distinct edits into its own view. */
#include <stdarg.h>
#include <stdio.h>

#include "base/checked.h"
#include "base/settings.h"
#include "base/slab.h"
#include "model/dataset.h"
#include "model/definition.h"
#include "model/edit_record.h"
#include "model/extent.h"
#include "model/rescue.h"

/* One record, with the cursor past its kind and key. */
struct incoming {
    struct commit *commit;
    const struct vote *vote;
    struct cursor c;
    struct digest key;
    bool own; /* Rank zero made this edit too, so the view has it already. */
};

/* A mistake that every rank makes in its own way must not fill the log. */
static void print_report(struct commit *commit, const char *text)
{
    enum { REPORTS_MAX = 100 };
    if (++commit->reports <= REPORTS_MAX)
        error_warn("%s: ranks disagree about %s", commit->file->path, text);
    else if (commit->reports == REPORTS_MAX + 1)
        error_warn("%s: ranks disagree about more, which is not shown", commit->file->path);
}

void commit_conflict(struct commit *commit, const char *format, ...)
{
    char text[ERROR_TEXT_MAX];
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(text, sizeof text, format, arguments) < 0)
        text[0] = '\0';
    va_end(arguments);
    (void)error_keep(&commit->conflict,
                     FAIL(E_CONFLICT, "%s: ranks disagree about %s", commit->file->path, text));
    error_clear();
    print_report(commit, text);
}

/* The result is borrowed: being edited keeps it alive. */
static status edited_object(struct object **out, struct file *file, struct digest key)
{
    AUTO_OBJECT struct object *opened = NULL;
    if (key_is_address(key))
        TRY(object_open(&opened, file, key.low));
    *out = opened ? opened : object_find(file, key);
    REQUIRE(*out, E_MPI, "another rank's edit names an object that no rank created");
    return object_edit(*out);
}

static status subject(struct object **out, const struct incoming *in)
{
    TRY(edited_object(out, in->commit->file, in->key));
    const char *path = (const char *)in->vote->note.data;
    return object_name(*out, *path ? path : NULL);
}

static status reject(struct incoming *in, struct object *object, const struct header *header)
{
    static const char *const calls[] = {[OBJECT_GROUP] = "H5Gcreate2",
                                        [OBJECT_DATASET] = "H5Dcreate2",
                                        [OBJECT_DATATYPE] = "H5Tcommit2"};
    struct difference difference;
    TRY(definitions_compare(&difference, object->file, &object->header, header, false));
    if (!difference.aspect)
        difference = (struct difference){"creation properties", "of one kind", "another"};
    enum object_kind kind;
    TRY(header_kind(&kind, header));
    struct ranks_text first = ranks_text(object->fate.creators);
    commit_conflict(in->commit, "%s %s: %s gave %s %s, %s gave %s in %s",
                    object_kind_name(object->kind), object_path(object), first.text,
                    difference.aspect, difference.first, ranks_text(&in->vote->ranks).text,
                    difference.second, calls[kind]);
    object->fate.rejected = true;
    return OK;
}

/* A datatype that loses its name in a clash lives on for as long as anything shares it. */
static status keep_rival_type(struct file *file, struct digest key, struct header *header)
{
    enum object_kind kind;
    TRY(header_kind(&kind, header));
    if (kind != OBJECT_DATATYPE)
        return OK;
    struct digest definition = header_definition(header);
    AUTO_OBJECT struct object *type = NULL;
    TRY(object_create(&type, file, key_derive(key, &definition, sizeof definition), header));
    type->anchor = anchor_store(key, type);
    return object_find_address(type);
}

static status merge_creation(struct incoming *in)
{
    struct file *file = in->commit->file;
    struct object *known = object_find(file, in->key);
    if (in->own) {
        known->fate.creators = &in->vote->ranks;
        return known->kind == OBJECT_DATATYPE ? object_find_address(known) : OK;
    }
    CLEANUP(header_free) struct header header;
    const char *path;
    TRY(record_decode_header(&header, &path, in->vote->note));
    if (known && !known->fate.rejected)
        TRY(reject(in, known, &header));
    if (known)
        return keep_rival_type(file, in->key, &header);
    AUTO_OBJECT struct object *object = NULL;
    TRY(object_create(&object, file, in->key, &header));
    object->fate.creators = &in->vote->ranks;
    if (object->kind == OBJECT_DATATYPE) /* Those that share it name it by its address. */
        TRY(object_find_address(object));
    return object_name(object, *path ? path : NULL);
}

/* Each creation and each removal of a name is one more step of its history. */
static uint64_t history_length(const struct link_edit *edit)
{
    return 2 * (uint64_t)edit->generation + !edit->edit.present;
}

static void describe_link(struct buffer *text, const struct entry *entry)
{
    if (entry->target)
        buffer_print(text, "%s %s", object_kind_name(entry->target->kind),
                     object_path(entry->target));
    else if (entry->link.type == LINK_SOFT)
        buffer_print(text, "a soft link to %.*s", (int)entry->link.value.size,
                     (const char *)entry->link.value.data);
    else
        buffer_print(text, "an external link");
}

/* The lower rank keeps the name. The other's object gets another, so that its data is not lost. */
static status separate_links(struct commit *commit, struct object *group,
                             const struct link_edit *kept, const struct link_edit *other)
{
    if (kept->entry.target == other->entry.target &&
        kept->entry.link.type == other->entry.link.type &&
        bytes_equal(kept->entry.link.value, other->entry.link.value))
        return OK; /* Only the character sets differ. */
    CLEANUP(buffer_free) struct buffer first = {0}, second = {0}, name = {0};
    describe_link(&first, &kept->entry);
    describe_link(&second, &other->entry);
    TRY(link_aside(&name, group, other->entry, other->edit.name, other->edit.authors));
    struct ranks_text kept_ranks = ranks_text(kept->edit.authors);
    commit_conflict(commit, "\"%s\" in %s: %s made it %s, %s made it %s, which is kept as \"%s\"",
                    kept->edit.name, object_path(group), kept_ranks.text, buffer_text(&first),
                    ranks_text(other->edit.authors).text, buffer_text(&second), buffer_text(&name));
    return OK;
}

/* The longest history wins. The others become its rivals, in case the sweep finds that it removed
 * what their ranks wrote. */
static status contest_link(struct commit *commit, struct object *group, struct link_edit *winner,
                           struct link_edit **incoming)
{
    if (!winner || history_length(*incoming) > history_length(winner)) {
        if ((*incoming)->edit.present)
            TRY(group_take_order(&(*incoming)->entry.link, group));
        TRY(edit_set_put(&group->links, &(*incoming)->edit, winner ? &winner->edit : NULL));
        TAKE(*incoming)->rival = winner;
        return OK;
    }
    if (history_length(*incoming) == history_length(winner))
        return separate_links(commit, group, winner, *incoming);
    struct link_edit **place = &winner->rival;
    while (*place && history_length(*place) >= history_length(*incoming))
        place = &(*place)->rival;
    (*incoming)->rival = *place;
    *place = TAKE(*incoming);
    return OK;
}

static status find_target(struct link_edit *edit, const struct incoming *in, struct digest key)
{
    if (!edit->edit.present || edit->entry.link.type != LINK_HARD)
        return OK;
    const char *path = (const char *)in->vote->note.data;
    path += strlen(path) + 1; /* The target's follows the group's. */
    TRY(edited_object(&edit->entry.target, in->commit->file, key));
    return object_name(edit->entry.target, *path ? path : NULL);
}

/* A link in a rejected group is dropped, but its object is still wanted. */
static status note_stranded(struct incoming *in)
{
    struct digest target;
    struct link_edit decoded = record_decode_link(&target, &in->c);
    TRY(find_target(&decoded, in, target));
    if (decoded.entry.target && !decoded.entry.target->fate.stranders)
        decoded.entry.target->fate.stranders = &in->vote->ranks;
    return OK;
}

static status merge_link(struct incoming *in, struct object *group)
{
    struct digest target;
    struct link_edit decoded = record_decode_link(&target, &in->c);
    struct edit *existing = edit_set_find(&group->links, decoded.entry.link.name);
    if (in->own) {
        existing->authors = &in->vote->ranks;
        return OK;
    }
    decoded.edit.authors = &in->vote->ranks;
    TRY(find_target(&decoded, in, target));
    AUTO_SLAB struct link_edit *edit = NULL;
    TRY(link_edit_copy(&edit, &decoded));
    return contest_link(in->commit, group, (struct link_edit *)existing, &edit);
}

static void report_values(struct commit *commit, const struct object *owner,
                          const struct attribute *kept)
{
    struct ranks_text first = ranks_text(kept->edit.authors);
    char text[ERROR_TEXT_MAX];
    (void)snprintf(
        text, sizeof text, "attribute \"%.200s\" of %.300s: kept the value of %s, not of %s",
        kept->edit.name, object_path(owner), first.text, ranks_text(&kept->outvoted).text);
    if (settings()->strict)
        commit_conflict(commit, "%s", text);
    else
        print_report(commit, text);
}

static bool defined_alike(const struct attribute *a, const struct attribute *b)
{
    return bytes_equal(a->record.type, b->record.type) &&
           bytes_equal(a->record.space, b->record.space);
}

static bool values_differ(const struct attribute *a, const struct attribute *b)
{
    if (!a->edit.present || !b->edit.present)
        return false;
    return !defined_alike(a, b) ||
           (a->written && b->written &&
            (!bytes_equal(a->record.data, b->record.data) ||
             !bytes_equal(buffer_bytes(&a->waiting), buffer_bytes(&b->waiting))));
}

/* Whether `other`, from higher ranks, replaces `kept`. */
static bool contest_attribute(struct commit *commit, const struct object *owner,
                              const struct attribute *kept, const struct attribute *other)
{
    if (kept->edit.present != other->edit.present) {
        const struct attribute *removed = kept->edit.present ? other : kept;
        const struct attribute *present = kept->edit.present ? kept : other;
        if (!present->written)
            return removed == other;
        struct ranks_text removers = ranks_text(removed->edit.authors);
        commit_conflict(commit, "attribute \"%s\" of %s: %s deleted it, %s wrote it; it is kept",
                        kept->edit.name, object_path(owner), removers.text,
                        ranks_text(present->edit.authors).text);
        return present == other;
    }
    /* Ranks that created it alike but wrote nothing have no value to defend. */
    return defined_alike(kept, other) && !kept->written && other->written;
}

static status merge_attribute(struct incoming *in, struct object *owner)
{
    struct cursor peek = in->c;
    struct edit *existing = edit_set_find(&owner->attributes, cursor_string(&peek));
    if (in->own) {
        existing->authors = &in->vote->ranks;
        return OK;
    }
    AUTO_ATTRIBUTE struct attribute *attribute = NULL, *replaced = NULL;
    TRY(record_decode_attribute(&attribute, owner->file, &in->c, in->vote->note));
    attribute->edit.authors = &in->vote->ranks;
    struct attribute *kept = (struct attribute *)existing;
    if (kept && !contest_attribute(in->commit, owner, kept, attribute))
        return values_differ(kept, attribute) ? ranks_add(&kept->outvoted, &in->vote->ranks) : OK;
    if (kept && attribute->edit.present)
        TRY(ranks_add(&attribute->outvoted, &kept->outvoted));
    TRY(attribute_find(&replaced, owner, attribute->record.name));
    if (replaced)
        attribute->record.order = replaced->record.order;
    else if (attribute->edit.present)
        TRY(attribute_take_order(&attribute->record, owner));
    return attribute_install(owner, attribute);
}

static status merge_extent(struct incoming *in, struct object *object)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    uint32_t shrunk = cursor_u32(&in->c);
    dataset->regrowths |= cursor_u8(&in->c);
    for (unsigned d = 0; d < dataset->extent.rank; d++) {
        uint64_t size = cursor_u64(&in->c);
        uint64_t cut = cursor_u64(&in->c);
        dataset->extent.dims[d] = dataset->resized ? max_u64(dataset->extent.dims[d], size) : size;
        if (shrunk >> d & 1)
            dataset_note_cut(dataset, d, cut);
    }
    dataset->resized = true;
    return shrunk ? ranks_add(&dataset->shrinkers, &in->vote->ranks) : OK;
}

static status merge_reach(struct incoming *in, struct object *object)
{
    struct dataset *dataset;
    TRY(dataset_of(&dataset, object));
    bool beyond = false;
    for (unsigned d = 0; d < dataset->extent.rank; d++) {
        uint64_t reach = cursor_u64(&in->c);
        beyond |= (dataset->shrunk >> d & 1) && reach > dataset->cut[d];
        dataset->extent.dims[d] = max_u64(dataset->extent.dims[d], reach);
    }
    if (!beyond || ranks_contain(&dataset->shrinkers, &in->vote->ranks))
        return OK;
    return ranks_add(&dataset->overreachers, &in->vote->ranks);
}

static void report_overreach(struct commit *commit, const struct object *object)
{
    const struct dataset *dataset = object->dataset;
    uint64_t dims[MAX_RANK];
    for (unsigned d = 0; d < dataset->extent.rank; d++)
        dims[d] = dataset->shrunk >> d & 1 ? dataset->cut[d] : dataset->extent.dims[d];
    CLEANUP(buffer_free) struct buffer shape = {0};
    dims_print(&shape, dims, dataset->extent.rank);
    struct ranks_text shrinkers = ranks_text(&dataset->shrinkers);
    commit_conflict(commit, "dataset %s: %s shrank it to %s, %s wrote beyond that; %s",
                    object_path(object), shrinkers.text, buffer_text(&shape),
                    ranks_text(&dataset->overreachers).text,
                    dataset->regrowths > 0 ? "growing it again has cleared what was there by then"
                                           : "it is kept");
}

static status conclude(struct commit *commit, struct object *object)
{
    for (const struct edit *edit = object->attributes.first; commit->differ && edit;
         edit = edit->next)
        if (((const struct attribute *)edit)->outvoted.count > 0)
            report_values(commit, object, (const struct attribute *)edit);
    struct dataset *dataset = object->dataset;
    if (!dataset || !dataset->resized)
        return OK;
    dataset_settle_extent(dataset);
    if (dataset->overreachers.count > 0)
        report_overreach(commit, object);
    return extent_check(&dataset->extent);
}

/* The larger count wins, since too low a count would lose the object. */
static void merge_pins(struct incoming *in, struct object *object)
{
    int64_t pins = (int64_t)cursor_u64(&in->c);
    if (object->pins == 0 || pins > object->pins)
        object->pins = pins;
}

static status merge_record(struct incoming *in, enum record_kind kind)
{
    if (kind == RECORD_CREATE)
        return merge_creation(in);
    struct object *object;
    TRY(subject(&object, in));
    if (object->fate.rejected)
        return kind == RECORD_LINK ? note_stranded(in) : OK;
    switch (kind) {
    case RECORD_LINK:
        return merge_link(in, object);
    case RECORD_ATTRIBUTE:
        return merge_attribute(in, object);
    case RECORD_EXTENT:
        return merge_extent(in, object);
    case RECORD_REACH:
        return merge_reach(in, object);
    case RECORD_COMMENT:
        return object->comment ? OK : object_set_comment(object, cursor_string(&in->c));
    case RECORD_PINS:
        merge_pins(in, object);
        return OK;
    case RECORD_WROTE:
        object->fate.writers = &in->vote->ranks;
        return OK;
    case RECORD_DELETED:
        object->fate.deleters = &in->vote->ranks;
        return OK;
    default:
        object->fate.in_use = true;
        return OK;
    }
}

/* Objects come before the edits that name them, and extents before the writes held against them. */
static unsigned pass_of(enum record_kind kind)
{
    return kind == RECORD_CREATE ? 0 : kind == RECORD_REACH ? 2 : 1;
}

status commit_merge(struct commit *commit)
{
    for (unsigned pass = 0; pass < 3; pass++) {
        VECTOR_EACH (vote, &commit->ballot.votes) {
            struct incoming in = {.commit = commit,
                                  .vote = *vote,
                                  .c = cursor_over((*vote)->body.data, (*vote)->body.size),
                                  .own = (*vote)->ranks.items[0].first == 0};
            enum record_kind kind = cursor_u8(&in.c);
            in.key = cursor_key(&in.c);
            if (pass_of(kind) == pass)
                TRY(merge_record(&in, kind));
        }
    }
    VECTOR_EACH (object, &commit->file->edited)
        TRY(conclude(commit, *object));
    return OK;
}
