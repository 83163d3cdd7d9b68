/* H5Ocopy: finding a committed datatype in the target to use in place of a copy. */
#include "api/copy.h"
#include "api/walk.h"
#include "model/attribute.h"
#include "model/dataset.h"
#include "type/definition.h"

struct known_type {
    struct digest likeness;
    struct object *object;
};

static status add_type(struct digest *digest, struct type *type)
{
    AUTO_TYPE struct type *in_memory = NULL;
    TRY(type_for_memory(&in_memory, type));
    *digest = digest_extend(*digest, &in_memory->digest, sizeof in_memory->digest);
    return OK;
}

static status add_attribute(struct digest *digest, struct object *owner, const char *name)
{
    AUTO_ATTRIBUTE struct attribute *attribute = NULL;
    struct extent extent;
    TRY(attribute_open(&attribute, owner, name));
    TRY(attribute_extent(&extent, owner->file, &attribute->record));
    *digest = digest_extend(*digest, name, strlen(name) + 1);
    *digest = digest_extend(*digest, extent.dims, extent.rank * sizeof *extent.dims);
    *digest = digest_extend(*digest, attribute->record.data.data, attribute->record.data.size);
    *digest = digest_extend(*digest, attribute->waiting.data, attribute->waiting.size);
    return add_type(digest, attribute->type);
}

static status likeness_of(struct digest *out, struct object *object, bool with_attributes)
{
    AUTO_TYPE struct type *type = NULL;
    AUTO_LISTING struct listing *names = NULL;
    *out = (struct digest){0};
    TRY(header_type(&type, NULL, object->file, header_find(&object->header, MESSAGE_DATATYPE)));
    TRY(add_type(out, type));
    if (!with_attributes)
        return OK;
    TRY(listing_of_attributes(&names, object, BY_NAME));
    VECTOR_EACH (entry, &names->entries)
        TRY(add_attribute(out, object, entry->link.name));
    return OK;
}

static struct object *find_known(const struct copying *copying, struct digest likeness)
{
    const struct known_type *known =
        table_find(&copying->known_types, likeness.low, digest_matches, &likeness);
    return known ? known->object : NULL;
}

status merge_offer(struct copying *copying, struct object *source, struct object *copy)
{
    struct known_type known = {.object = copy};
    TRY(likeness_of(&known.likeness, source, !copying_has(copying, H5O_COPY_WITHOUT_ATTR_FLAG)));
    if (find_known(copying, known.likeness))
        return OK;
    struct known_type *kept = pool_copy(&copying->pool, &known, sizeof known);
    REQUIRE_MEMORY(kept);
    TRY(table_add(&copying->known_types, known.likeness.low, kept));
    (void)object_retain(copy);
    return OK;
}

void merge_end(struct copying *copying)
{
    struct known_type *known;
    TABLE_EACH (known, &copying->known_types)
        object_release(known->object);
    table_free(&copying->known_types);
}

static status offer_owner(struct copying *copying, uint64_t address)
{
    AUTO_OBJECT struct object *type = NULL;
    if (address == ADDR_UNDEF)
        return OK;
    TRY(object_open(&type, copying->target.object->file, address));
    REQUIRE(type->kind == OBJECT_DATATYPE, E_CORRUPT, "a shared datatype is not one");
    return copying_made(copying, type) ? OK : merge_offer(copying, type, type);
}

/* A datatype without a name is found through whatever uses it. */
static status search_object(struct copying *copying, struct object *object)
{
    if (object->file != copying->target.object->file || copying_made(copying, object))
        return OK;
    if (object->kind == OBJECT_DATATYPE)
        TRY(merge_offer(copying, object, object));
    uint64_t owner;
    if (object->kind == OBJECT_DATASET) {
        TRY(message_owner(&owner, header_find(&object->header, MESSAGE_DATATYPE),
                          object->file->medium.widths));
        TRY(offer_owner(copying, owner));
    }
    AUTO_LISTING struct listing *names = NULL;
    TRY(listing_of_attributes(&names, object, AS_STORED));
    VECTOR_EACH (entry, &names->entries) {
        AUTO_ATTRIBUTE struct attribute *attribute = NULL;
        TRY(attribute_open(&attribute, object, entry->link.name));
        TRY(attribute_type_owner(&owner, object->file, &attribute->record));
        TRY(offer_owner(copying, owner));
    }
    return OK;
}

/* A path that leads nowhere has nothing to offer. */
static status search_below(struct copying *copying, const char *path)
{
    AUTO_LOCATION struct location start = {0};
    status found = path_open_at(&start, &copying->target, path, H5P_DEFAULT);
    if (found == E_NOT_FOUND)
        error_clear();
    if (found != OK)
        return found == E_NOT_FOUND ? OK : found;
    CLEANUP(walk_end) struct walk walk;
    TRY(walk_begin(&walk, start.object, H5_INDEX_NAME, H5_ITER_INC));
    const struct entry *entry;
    do {
        if (walk.object && walk.first_visit)
            TRY(search_object(copying, walk.object));
        TRY(walk_next(&entry, &walk));
    } while (entry);
    return OK;
}

status merge_find(struct object **out, struct copying *copying, struct object *source)
{
    const struct ocpypl *options = copying->options;
    struct digest likeness;
    TRY(likeness_of(&likeness, source, !copying_has(copying, H5O_COPY_WITHOUT_ATTR_FLAG)));
    for (size_t i = options->merge_paths.count; !copying->searched_paths && i-- > 0;)
        TRY(search_below(copying, options->merge_paths.items[i]));
    copying->searched_paths = true;
    *out = find_known(copying, likeness);
    if (*out || copying->searched_file)
        return OK;
    H5O_mcdt_search_ret_t verdict =
        options->on_search ? options->on_search(options->search_data) : H5O_MCDT_SEARCH_CONT;
    if (verdict == H5O_MCDT_SEARCH_STOP)
        return OK;
    REQUIRE(verdict == H5O_MCDT_SEARCH_CONT, E_CALLBACK, "the datatype search callback failed");
    copying->searched_file = true;
    TRY(search_below(copying, "."));
    *out = find_known(copying, likeness);
    return OK;
}
