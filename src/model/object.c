#include "model/object.h"

#include <time.h>

#include "base/shared_text.h"
#include "base/slab.h"
#include "model/attribute.h"
#include "model/dataset.h"
#include "model/listing.h"

enum { PATH_KEPT = 512 };

static uint64_t key_hash(struct digest key)
{
    return hash_u64(key.low);
}

static bool has_key(const void *object, const void *key)
{
    return digest_equal(((const struct object *)object)->key, *(const struct digest *)key);
}

struct digest key_derive(struct digest from, const void *bytes, size_t size)
{
    struct digest key = digest_extend(from, bytes, size);
    key.high |= 1;
    return key;
}

void header_stamp_birth(struct header *header)
{
    if (header->options.track_times)
        header->access_time = header->modify_time = header->change_time = header->birth_time =
            (uint32_t)time(NULL);
}

struct object *object_find(const struct file *file, struct digest key)
{
    return table_find(&file->objects, key_hash(key), has_key, &key);
}

static status object_new(struct object **out, struct file *file, struct digest key)
{
    AUTO_SLAB struct object *object = slab_alloc(sizeof *object);
    REQUIRE_MEMORY(object);
    *object = (struct object){.file = file,
                              .references = 1,
                              .key = key,
                              .address = key_is_address(key) ? key.low : ADDR_UNDEF,
                              .next_link_order = -1,
                              .next_attribute_order = -1};
    TRY(table_add(&file->objects, key_hash(key), object));
    (void)file_retain(file);
    *out = TAKE(object);
    return OK;
}

status header_kind(enum object_kind *out, const struct header *header)
{
    if (header_find(header, MESSAGE_LINK_INFO) || header_find(header, MESSAGE_SYMBOL_TABLE)) {
        *out = OBJECT_GROUP;
        return OK;
    }
    REQUIRE(header_find(header, MESSAGE_DATATYPE), E_CORRUPT,
            "the object header at %llu is not of a group, dataset or datatype",
            (unsigned long long)header->address);
    *out = header_find(header, MESSAGE_DATASPACE) ? OBJECT_DATASET : OBJECT_DATATYPE;
    return OK;
}

struct digest header_definition(const struct header *header)
{
    struct digest digest = {0};
    VECTOR_EACH (message, &header->messages)
        if (message->type != MESSAGE_LINK_INFO && message->type != MESSAGE_GROUP_INFO)
            digest = digest_extend(digest, message->body.data, message->body.size);
    return digest;
}

void object_unload(struct object *object)
{
    if (!object->loaded)
        return;
    listings_drop(object->link_listings);
    listings_drop(object->attribute_listings);
    free(TAKE(object->comment));
    object->pins = 0;
    edit_set_clear(&object->links, link_edit_drop);
    edit_set_clear(&object->attributes, attribute_edit_drop);
    dataset_free(TAKE(object->dataset));
    header_free(&object->header);
    object->loaded = false;
    object->added_links = 0;
    object->next_link_order = object->next_attribute_order = -1;
    object->link_orders_restarted = false;
    object->attributes_version++;
}

status object_ready(struct object *object)
{
    TRY(file_check_usable(object->file));
    REQUIRE(!object->gone, E_NOT_FOUND, "%s is no longer in the file", object_path(object));
    if (object->loaded)
        return OK;
    medium_trim(&object->file->medium);
    TRY(header_read(&object->header, &object->file->medium, object->address));
    object->loaded = true;
    status known = header_kind(&object->kind, &object->header);
    if (known != OK)
        object_unload(object);
    return known;
}

/* Keeps the latest objects decoded, since programs open the same paths again and again. */
static void remember(struct object *object)
{
    struct object **slot = &object->file->recent[object->file->recent_count++ % RECENT_OBJECTS];
    object_release(*slot);
    *slot = object_retain(object);
}

status object_open(struct object **out, struct file *file, uint64_t address)
{
    TRY(file_check_usable(file));
    struct object *known = object_find(file, key_of_address(address));
    if (!known)
        known = table_find(&file->reserved, hash_u64(address), NULL, NULL);
    AUTO_OBJECT struct object *object = known ? object_retain(known) : NULL;
    if (!known)
        TRY(object_new(&object, file, key_of_address(address)));
    TRY(object_ready(object));
    if (!known)
        remember(object);
    *out = TAKE(object);
    return OK;
}

status object_create(struct object **out, struct file *file, struct digest key,
                     struct header *header)
{
    AUTO_OBJECT struct object *object = NULL;
    TRY(object_new(&object, file, key));
    object->header = *header;
    object->loaded = true;
    header_init(header, header->options);
    object->definition = header_definition(&object->header);
    TRY(header_kind(&object->kind, &object->header));
    object->anchor = anchor_store(key, object);
    TRY(VECTOR_PUSH(&file->edited, object));
    object->edited = true;
    *out = object_retain(TAKE(object));
    return OK;
}

status object_create_anonymous(struct object **out, struct file *file, struct header *header)
{
    TRY(file_check_writable(file));
    header_stamp_birth(header);
    struct digest key = key_derive(header_definition(header), "", 1);
    struct object *first = object_find(file, key);
    if (first) {
        first->likes++;
        key = key_derive(key, &first->likes, sizeof first->likes);
    }
    TRY(object_create(out, file, key, header));
    file->removals = true;
    return OK;
}

struct object *object_retain(struct object *object)
{
    object->references++;
    return object;
}

void object_release(struct object *object)
{
    if (!object || --object->references > 0)
        return;
    object_unload(object);
    table_remove(&object->file->objects, key_hash(object->key), object);
    file_release(object->file);
    shared_text_drop(object->path);
    slab_free(object);
}

status object_edit(struct object *object)
{
    if (!object->file->committing)
        TRY(file_check_writable(object->file));
    TRY(object_ready(object));
    if (object->edited)
        return OK;
    TRY(header_check_writable(&object->header));
    TRY(VECTOR_PUSH(&object->file->edited, object));
    object_retain(object)->edited = true;
    return OK;
}

uint32_t object_link_count(const struct object *object)
{
    int64_t count = object->added_links + object->pins;
    if (!object_is_new(object) && !object->orphan)
        count += object->header.link_count;
    return count > 0 ? (uint32_t)count : 0;
}

status object_pin(struct object *object, int change)
{
    TRY(object_edit(object));
    REQUIRE(change > 0 || object_link_count(object) > 0, E_RANGE, "the link count of %s is zero",
            object_path(object));
    object->pins += change;
    object->file->removals |= change < 0;
    return OK;
}

status object_comment(const char **out, const struct object *object)
{
    const struct message *message = header_find(&object->header, MESSAGE_COMMENT);
    *out = object->comment ? object->comment : "";
    if (object->comment || !message)
        return OK;
    struct cursor c = cursor_over(message->body.data, message->body.size);
    *out = cursor_string(&c);
    REQUIRE(!c.overrun, E_CORRUPT, "the comment of %s has no end", object_path(object));
    return OK;
}

status object_set_comment(struct object *object, const char *comment)
{
    TRY(object_edit(object));
    TRY(header_check_size(&object->header, strlen(comment) + 1));
    char *copy = strdup(comment);
    REQUIRE_MEMORY(copy);
    free(object->comment);
    object->comment = copy;
    return OK;
}

/* Whole paths would make a deep tree's memory grow with the square of its depth. */
static const char *path_end(const char *path)
{
    size_t length = strlen(path);
    const char *slash = length > PATH_KEPT ? strchr(path + length - PATH_KEPT, '/') : path;
    return slash ? slash : strrchr(path, '/');
}

status object_name(struct object *object, const char *path)
{
    if (object->path || !path)
        return OK;
    const char *end = path_end(path), *mark = end > path ? "..." : "";
    object->path = shared_text_new(strlen(mark) + strlen(end) + 1);
    REQUIRE_MEMORY(object->path);
    memcpy(stpcpy(object->path, mark), end, strlen(end) + 1);
    return OK;
}

status object_share_name(struct object *object, char *path)
{
    if (path_end(path) > path)
        return object_name(object, path);
    object->path = shared_text_retain(path);
    return OK;
}

const char *object_path(const struct object *object)
{
    return object->path ? object->path : "(unnamed)";
}

const char *object_kind_name(enum object_kind kind)
{
    static const char *const names[] = {
        [OBJECT_GROUP] = "group", [OBJECT_DATASET] = "dataset", [OBJECT_DATATYPE] = "datatype"};
    return names[kind];
}

/* What shares a datatype names it by its address, so each definition of one has its own. */
struct digest anchor_store(struct digest key, const struct object *object)
{
    if (object->kind == OBJECT_DATATYPE)
        key = key_derive(key, &object->definition, sizeof object->definition);
    return key_derive(key, "anchor", strlen("anchor"));
}

static status claim_anchor(uint64_t *out, struct file *file, const struct claim_key *key)
{
    struct claim claim;
    TRY(claims_get(&claim, file->claims, key, ALONE));
    if (claim.version == 0) {
        /* Aligned to its size, it crosses no page. */
        claim.size = HEADER_RESERVED_ANCHOR;
        uint64_t page = file->medium.page_size;
        TRY(file_extend(&claim.address, file, claim.size, page % claim.size ? page : claim.size));
        TRY(claims_put(file->claims, key, claim, ALONE));
    }
    *out = claim.address;
    return OK;
}

status object_address(uint64_t *out, struct object *object)
{
    struct file *file = object->file;
    if (object->address == ADDR_UNDEF) {
        struct claim_key key = {.store = object->anchor};
        uint64_t address = ADDR_UNDEF;
        TRY(claims_lock(file->claims, &key, ALONE));
        TRY(claims_unlock(file->claims, &key, ALONE, claim_anchor(&address, file, &key)));
        TRY(table_add(&file->reserved, hash_u64(address), object));
        object->address = address;
    }
    *out = object->address;
    return OK;
}

status object_find_address(struct object *object)
{
    struct file *file = object->file;
    if (object->address != ADDR_UNDEF)
        return OK;
    struct claim_key key = {.store = object->anchor};
    struct claim anchor;
    TRY(claims_get(&anchor, file->claims, &key, TOGETHER));
    if (anchor.version > 0) {
        TRY(table_add(&file->reserved, hash_u64(anchor.address), object));
        object->address = anchor.address;
    }
    return OK;
}

status object_adopt(struct object *object, uint64_t address)
{
    struct table *objects = &object->file->objects;
    object_unload(object);
    table_remove(objects, key_hash(object->key), object);
    object->gone = true;
    if (address == ADDR_UNDEF)
        return OK;
    object->key = key_of_address(address);
    object->address = address;
    TRY(table_add(objects, key_hash(object->key), object));
    object->gone = false;
    return OK;
}

void objects_settle(struct file *file)
{
    /* Link edits point at objects without holding them, so all edits end before any release. */
    VECTOR_EACH (edited, &file->edited) {
        struct object *object = *edited;
        object->gone |= object_is_new(object);
        object_unload(object);
        object->edited = object->wrote = false;
        object->fate = (struct fate){0};
    }
    VECTOR_EACH (edited, &file->edited)
        object_release(*edited);
    VECTOR_FREE(&file->edited);
    table_free(&file->reserved);
    file->removals = false;
}

void objects_unload_all(struct file *file)
{
    struct object *object;
    TABLE_EACH (object, &file->objects)
        if (!object->dataset || object->users == 0)
            object_unload(object);
}

void objects_drop_all(struct file *file)
{
    table_free(&file->objects);
    objects_settle(file);
    VECTOR_EACH (orphan, &file->orphans)
        object_release(*orphan);
    VECTOR_FREE(&file->orphans);
    for (size_t i = 0; i < RECENT_OBJECTS; i++)
        object_release(TAKE(file->recent[i]));
}
