/* H5Ocopy: defining the copies, and linking them. */
#include "api/api.h"
#include "api/copy.h"
#include "api/file_handle.h"
#include "api/virtual.h"
#include "api/walk.h"
#include "type/definition.h"

static uint64_t hash_of(const struct object *object)
{
    return hash_u64((uintptr_t)object);
}

bool copying_made(const struct copying *copying, const struct object *object)
{
    return table_find(&copying->by_copy, hash_of(object), NULL, NULL);
}

static void copying_end(struct copying *copying)
{
    VECTOR_EACH (twin, &copying->twins) {
        object_release((*twin)->copy);
        location_drop(&(*twin)->source);
    }
    VECTOR_FREE(&copying->twins);
    table_free(&copying->by_source);
    table_free(&copying->by_copy);
    merge_end(copying);
    pool_free(&copying->pool);
    location_drop(&copying->target);
}

static status note_twin(struct copying *copying, const struct location *source, struct object *copy,
                        bool is_new, unsigned depth)
{
    struct twin *twin = pool_alloc(&copying->pool, sizeof *twin);
    REQUIRE_MEMORY(twin);
    *twin = (struct twin){.wants_contents = is_new, .depth = depth};
    TRY(VECTOR_PUSH(&copying->twins, twin));
    TRY(location_make(&twin->source, source->object, source, NULL));
    twin->copy = object_retain(copy);
    TRY(table_add(&copying->by_source, hash_of(source->object), twin));
    return is_new ? table_add(&copying->by_copy, hash_of(copy), twin) : OK;
}

static status define_dataset(struct header *out, struct stored_type *type, struct copying *copying,
                             const struct location *source)
{
    struct file *file = copying->target.object->file;
    struct dataset *dataset;
    CLEANUP(buffer_free) struct buffer fill = {0}, block = {0};
    TRY(dataset_of(&dataset, source->object));
    TRY(copy_type(type, copying, dataset->type, dataset->type_owner, source));
    TRY(copy_fill_value(&fill, copying, source, type->type));
    TRY(dataset_of(&dataset, source->object));
    if (dataset->layout.kind == H5D_VIRTUAL) {
        AUTO_MAPPINGS struct mappings *mappings = NULL;
        TRY(virtual_mappings(&mappings, dataset));
        TRY(virtual_block(&block, mappings, file));
    }
    struct dataset_request request = {.header = source->object->header.options,
                                      .type = *type,
                                      .extent = &dataset->extent,
                                      .layout = dataset->layout.kind,
                                      .chunk_rank = dataset->layout.rank,
                                      .chunk_dims = dataset->layout.chunk_dims,
                                      .fill = dataset->fill,
                                      .pipeline = &dataset->pipeline,
                                      .unfiltered_edges = dataset->layout.unfiltered_edges,
                                      .external = dataset->external,
                                      .virtual_block = buffer_bytes(&block)};
    request.fill.value = buffer_bytes(&fill);
    return dataset_define(out, file, &request);
}

/* `type` is set to what a dataset stores. */
static status define(struct header *out, struct stored_type *type, struct copying *copying,
                     const struct location *source)
{
    struct file *file = copying->target.object->file;
    struct object *object = source->object;
    if (object->kind == OBJECT_DATASET)
        return define_dataset(out, type, copying, source);
    if (object->kind == OBJECT_GROUP) {
        struct links_info info;
        TRY(group_describe(&info, object));
        return group_define(out, file, object->header.options, info.options);
    }
    AUTO_TYPE struct type *stored = NULL;
    TRY(header_type(&stored, NULL, object->file, header_find(&object->header, MESSAGE_DATATYPE)));
    TRY(copy_type(type, copying, stored, ADDR_UNDEF, source));
    return stored_type_define(out, file, object->header.options, type->type);
}

static status keep_unknown_messages(struct header *header, const struct header *source)
{
    VECTOR_EACH (message, &source->messages)
        if (message->type > MESSAGE_CACHE_IMAGE && !(message->flags & MESSAGE_SHARED))
            TRY(header_add(header, *message));
    return OK;
}

/* Ranks that make the same copy agree on the key, and ranks that make different ones do not. */
static status create_unnamed(struct object **out, struct copying *copying, struct header *header)
{
    struct file *file = copying->target.object->file;
    do
        copying->key = key_derive(copying->key, "", 1);
    while (object_find(file, copying->key));
    header_stamp_birth(header);
    file->removals = true; /* The commit is to drop it if nothing has come to use it. */
    return object_create(out, file, copying->key, header);
}

/* Where a copy is to be linked. The group is NULL for nowhere. */
struct place {
    struct object *group;
    struct link link;
    unsigned depth;
};

static status link_hard(const struct place *place, struct object *target)
{
    struct link link = {.name = place->link.name, .charset = place->link.charset};
    return place->group ? group_link(place->group, &(struct entry){link, target}) : OK;
}

static status create_copy(struct object **out, struct copying *copying,
                          const struct location *source, const struct place *place)
{
    CLEANUP(header_free) struct header header = {0};
    struct stored_type type = {0};
    status defined = define(&header, &type, copying, source);
    type_release(type.type);
    TRY(defined);
    TRY(keep_unknown_messages(&header, &source->object->header));
    TRY(place->group
            ? group_create_member(out, place->group, place->link.name, place->link.charset, &header)
            : create_unnamed(out, copying, &header));
    stored_type_note_use(type);
    return OK;
}

/* Gives the copy, borrowed, after making it if there is none yet. */
static status copy_object(struct object **out, struct copying *copying,
                          const struct location *source, const struct place *place)
{
    const struct twin *twin = table_find(&copying->by_source, hash_of(source->object), NULL, NULL);
    *out = twin ? twin->copy : NULL;
    bool merging = source->object->kind == OBJECT_DATATYPE &&
                   copying_has(copying, H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG);
    if (!twin && merging)
        TRY(merge_find(out, copying, source->object));
    if (*out && !twin)
        TRY(note_twin(copying, source, *out, false, 0));
    if (*out)
        return link_hard(place, *out);
    AUTO_OBJECT struct object *copy = NULL;
    TRY_IN(create_copy(&copy, copying, source, place), "copying %s", object_path(source->object));
    TRY(note_twin(copying, source, copy, true, place->depth));
    *out = copy;
    return merging ? merge_offer(copying, source->object, copy) : OK;
}

status copy_type(struct stored_type *out, struct copying *copying, struct type *type,
                 uint64_t owner, const struct location *user)
{
    AUTO_TYPE struct type *in_memory = NULL;
    AUTO_LOCATION struct location committed = {0};
    *out = (struct stored_type){0};
    TRY(type_for_memory(&in_memory, type));
    if (owner != ADDR_UNDEF) {
        TRY(location_at_address(&committed, user, owner));
        REQUIRE(committed.object->kind == OBJECT_DATATYPE, E_CORRUPT,
                "a shared datatype is not one");
        TRY(copy_object(&out->owner, copying, &committed, &(struct place){0}));
    }
    return type_for_file(&out->type, in_memory, copying->target.object->file->medium.widths.offset);
}

/* Its copy gets a name later, if no link of the copied tree turns out to lead to it. */
status copy_referent(uint64_t *out, struct copying *copying, const struct location *near,
                     uint64_t address)
{
    AUTO_LOCATION struct location source = {0};
    struct object *copy;
    TRY_IN(location_at_address(&source, near, address), "following a reference");
    TRY(copy_object(&copy, copying, &source, &(struct place){.depth = 1}));
    return object_address(out, copy);
}

/* *out stays empty for a link that is to be copied as it is. */
static status open_member(struct location *out, const struct copying *copying,
                          const struct location *group, const struct entry *entry)
{
    unsigned type = entry->link.type;
    if (type == LINK_HARD) {
        AUTO_OBJECT struct object *object = NULL;
        TRY_IN(entry_open(&object, group->object->file, entry), "object \"%s\"", entry->link.name);
        return location_make(out, object, group, NULL);
    }
    if (!(type == LINK_SOFT && copying_has(copying, H5O_COPY_EXPAND_SOFT_LINK_FLAG)) &&
        !(type == LINK_EXTERNAL && copying_has(copying, H5O_COPY_EXPAND_EXT_LINK_FLAG)))
        return OK;
    status found = path_open_at(out, group, entry->link.name, H5P_DEFAULT);
    if (found != E_NOT_FOUND)
        return found;
    error_clear();
    return OK;
}

static status copy_link(struct copying *copying, const struct twin *group,
                        const struct entry *entry)
{
    AUTO_LOCATION struct location member = {0};
    TRY(open_member(&member, copying, &group->source, entry));
    TRY(object_ready(group->copy));
    if (!member.object)
        return group_link(group->copy, &(struct entry){.link = entry->link});
    if (copying_made(copying, member.object)) /* The copy lies within its own source. */
        return OK;
    struct object *copy;
    return copy_object(&copy, copying, &member,
                       &(struct place){group->copy, entry->link, group->depth + 1});
}

static status copy_links(struct copying *copying, const struct twin *group)
{
    if (group->depth > 0 && copying_has(copying, H5O_COPY_SHALLOW_HIERARCHY_FLAG))
        return OK;
    struct links_info info;
    AUTO_LISTING struct listing *links = NULL;
    TRY(group_describe(&info, group->source.object));
    TRY(listing_of_links(&links, group->source.object,
                         info.options.track_order ? BY_CREATION : BY_NAME));
    VECTOR_EACH (entry, &links->entries)
        TRY(copy_link(copying, group, entry));
    return OK;
}

static status copy_contents(struct copying *copying, const struct twin *twin)
{
    struct object *source = twin->source.object;
    const char *comment;
    TRY(object_ready(source));
    TRY(object_comment(&comment, source));
    if (comment[0])
        TRY(object_set_comment(twin->copy, comment));
    if (source->kind == OBJECT_GROUP)
        TRY(copy_links(copying, twin));
    if (!copying_has(copying, H5O_COPY_WITHOUT_ATTR_FLAG))
        TRY(copy_attributes(copying, twin));
    return source->kind == OBJECT_DATASET ? copy_data(copying, twin) : OK;
}

/* An object that only references lead to is linked in the root group, under the name stock uses. */
static status name_referents(struct copying *copying)
{
    VECTOR_EACH (twin, &copying->twins) {
        struct object *copy = (*twin)->copy;
        if (!(*twin)->wants_contents || object_link_count(copy) > 0)
            continue;
        char name[48];
        uint64_t address;
        TRY(object_address(&address, copy));
        (void)snprintf(name, sizeof name, "~obj_pointed_by_%" PRIu64, address);
        TRY(link_hard(&(struct place){copying->target.object, {.name = name}, 0}, copy));
    }
    return OK;
}

static status fill_copies(struct copying *copying)
{
    for (size_t i = 0; i < copying->twins.count; i++) {
        const struct twin *twin = copying->twins.items[i];
        if (twin->wants_contents)
            TRY_IN(copy_contents(copying, twin), "copying %s", object_path(twin->source.object));
    }
    return name_referents(copying);
}

static status copy(hid_t from, const char *name, hid_t to, const char *new_name, hid_t ocpypl,
                   hid_t lcpl)
{
    AUTO_LOCATION struct location source = {0};
    AUTO_SITE struct site site = {0};
    CLEANUP(copying_end) struct copying copying = {.options = plist_ocpypl(ocpypl)};
    if (!copying.options)
        return E_IDENTIFIER;
    TRY(path_open(&source, from, name, H5P_DEFAULT));
    TRY(path_new_site(&site, to, new_name, lcpl, H5P_DEFAULT));
    TRY(location_copy(&copying.target, &site.group.file->root));
    struct object *group = site.group.object, *top;
    copying.key = key_derive(group->key, site.name, strlen(site.name) + 1);
    struct link link = {.name = site.name, .charset = (uint8_t)site.charset};
    TRY(copy_object(&top, &copying, &source, &(struct place){group, link, 0}));
    struct failure first = {0};
    if (!error_keep(&first, fill_copies(&copying)))
        (void)error_keep(&first, group_unlink(group, site.name));
    return error_restore(&first);
}

herr_t H5Ocopy(hid_t from, const char *name, hid_t to, const char *new_name, hid_t ocpypl,
               hid_t lcpl)
{
    API_SCOPE;
    return api_herr(copy(from, name, to, new_name, ocpypl, lcpl));
}
