/* One object's header, links and attributes. */
#include <inttypes.h>

#include "format/attribute_message.h"
#include "format/catalog.h"
#include "format/datatype_message.h"
#include "format/field.h"
#include "format/shared_message.h"
#include "format/symbol_table.h"
#include "inspect/check.h"
#include "type/definition.h"

#define IN_HEADER "object header at address %" PRIu64

/* A committed datatype counts its users as links, and may have no name of its own. */
static status count_sharing(struct check *check, const struct message *message)
{
    if (!(message->flags & MESSAGE_SHARED))
        return OK;
    const uint8_t *id;
    uint64_t owner;
    TRY(message_heap_id(&id, message, check->medium->widths));
    TRY(message_owner(&owner, message, check->medium->widths));
    return id ? check_shared_use(check, message->type, id)
              : check_follow(check, "(its datatype)", owner);
}

/* The others are decoded as parts of the group, the dataset or an attribute. */
static status check_message(struct check *check, const struct message *message)
{
    if (message->type == MESSAGE_COMMENT)
        REQUIRE(message->body.size > 0 && memchr(message->body.data, '\0', message->body.size),
                E_CORRUPT, "comment message has no end");
    if (message->type == MESSAGE_DATATYPE && !(message->flags & MESSAGE_SHARED))
        TRY(datatype_verify(message->body));
    return message->type == MESSAGE_ATTRIBUTE ? OK : count_sharing(check, message);
}

static status check_link(const struct link *link, const struct link *previous)
{
    const char *file, *path;
    REQUIRE(!strchr(link->name, '/') && strcmp(link->name, ".") != 0, E_CORRUPT,
            "no path can lead to it");
    REQUIRE(!previous || strcmp(previous->name, link->name) != 0, E_CORRUPT,
            "another has the same name");
    REQUIRE(link->charset < H5T_NCSET, E_CORRUPT, "its character set is unknown");
    REQUIRE(link->type != LINK_SOFT || link->value.size > 0, E_CORRUPT, "its path is empty");
    return link->type == LINK_EXTERNAL ? external_link_parse(&file, &path, link->value) : OK;
}

static status check_symbol_table(struct check *check, struct bytes message)
{
    struct symbol_table table;
    bool siblings_agree;
    TRY(symbol_table_open(&table, check->medium, message));
    TRY(symbol_table_verify(&table));
    TRY(btree1_siblings_agree(&siblings_agree, &table.tree));
    REQUIRE(siblings_agree, E_CORRUPT,
            "B-tree at address %" PRIu64 " has a node that names a wrong neighbour",
            table.tree.address);
    return OK;
}

static status check_link_storage(struct check *check, const struct header *header)
{
    struct links_info info;
    TRY(links_describe(&info, check->medium, header));
    TRY(check_hold_released(check, "the links", links_destroy(header, check->medium)));
    if (info.storage == LINKS_SYMBOL_TABLE)
        return check_symbol_table(check, header_find(header, MESSAGE_SYMBOL_TABLE)->body);
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &link_family, check->medium, header));
    return catalog.has_opened_dense ? dense_verify(&catalog.dense) : OK;
}

static status check_group(struct check *check, const struct header *header)
{
    check_passes(check, check_link_storage(check, header));
    CLEANUP(pool_free) struct pool pool = {0};
    AUTO_FREE link_list links = {0};
    check_passes(check, survey_links(&links, check->medium, header, &pool));
    links_sort(&links);
    VECTOR_EACH (link, &links) {
        if (check_link(link, link > links.items ? link - 1 : NULL) != OK)
            check_find(check, SEVERITY_DAMAGED, IN_HEADER ": link \"%.200s\": %s", header->address,
                       link->name, error_latest()->text);
        if (link->type == LINK_HARD)
            TRY(check_follow(check, link->name, link->address));
    }
    return check_spend(check, links.count);
}

static status check_attribute(struct check *check, const struct attribute_record *record,
                              const struct named_message *message)
{
    AUTO_ATTRIBUTE struct attribute *attribute = NULL;
    TRY(survey_attribute(&attribute, &check->survey, *record));
    REQUIRE(field_get(message->body.data + 2, 2) == message->name.size + 1 &&
                record->charset < H5T_NCSET,
            E_CORRUPT, "attribute message has a damaged name");
    if (type_holds_addresses(attribute->type) && !record->shared_type)
        TRY(datatype_verify(record->type));
    /* All the owners of a shared attribute count as one user of its parts. */
    if (message->shared_id) {
        TRY(check_shared_use(check, MESSAGE_ATTRIBUTE, message->shared_id));
    } else {
        if (record->shared_type)
            TRY(count_sharing(
                check, &(struct message){MESSAGE_DATATYPE, MESSAGE_SHARED, 0, record->type}));
        if (record->shared_space)
            TRY(count_sharing(
                check, &(struct message){MESSAGE_DATASPACE, MESSAGE_SHARED, 0, record->space}));
    }
    return check_values(check, attribute->type, record->data.data, attribute->count);
}

static bool has_name(const void *item, const void *name)
{
    return strcmp(item, name) == 0;
}

/* `names` is NULL if an index has already shown them to differ. */
static status visit_attribute(struct check *check, struct table *names,
                              const struct named_message *message)
{
    struct attribute_record record;
    TRY(attribute_message_decode(&record, message->body));
    char *name = pool_text(&check->survey.pool, record.name, message->name.size);
    REQUIRE_MEMORY(name);
    check->subject.attribute = name;
    check->totals.attributes++;
    uint64_t hash = names ? hash_bytes(name, message->name.size) : 0;
    REQUIRE(!names || !table_find(names, hash, has_name, name), E_CORRUPT,
            "another has the same name");
    if (names)
        TRY(table_add(names, hash, name));
    return check_attribute(check, &record, message);
}

static status check_attributes(struct check *check, const struct header *header)
{
    if (!header_find(header, MESSAGE_ATTRIBUTE) && !header_find(header, MESSAGE_ATTRIBUTE_INFO))
        return OK;
    CLEANUP(catalog_close) struct catalog catalog;
    TRY(catalog_open(&catalog, &attribute_family, check->medium, header));
    if (catalog.has_opened_dense &&
        check_passes(check,
                     check_hold_released(check, "the attributes", dense_destroy(&catalog.dense))))
        check_passes(check, dense_verify(&catalog.dense));
    CLEANUP(table_free) struct table names = {0};
    struct catalog_walk walk = {.catalog = &catalog};
    while (!check_has_stopped(check)) {
        struct named_message next;
        TRY(catalog_next(&next, &walk));
        if (!next.body.data)
            break;
        status result = visit_attribute(check, catalog.has_opened_dense ? NULL : &names, &next);
        if (result != OK)
            error_prefix(IN_HEADER, header->address);
        check_passes(check, result);
        check->subject.attribute = NULL;
    }
    return OK;
}

static status check_datatype(struct check *check, const struct header *header)
{
    AUTO_TYPE struct type *type = NULL;
    REQUIRE(!header_find(header, MESSAGE_LAYOUT), E_CORRUPT,
            IN_HEADER " has a layout but no dataspace", header->address);
    TRY_IN(header_type(&type, NULL, check->survey.file, header_find(header, MESSAGE_DATATYPE)),
           IN_HEADER, header->address);
    return OK;
}

static status check_by_kind(struct check *check, struct header *header)
{
    enum object_kind kind;
    TRY(header_kind(&kind, header));
    REQUIRE(kind == OBJECT_GROUP || check->subject.site->parent, E_CORRUPT,
            IN_HEADER " is not a group's", header->address);
    check->totals.objects[kind]++;
    if (kind == OBJECT_GROUP)
        return check_group(check, header);
    return kind == OBJECT_DATASET ? check_dataset(check, header) : check_datatype(check, header);
}

void check_object(struct check *check)
{
    struct survey_site *site = check->subject.site;
    CLEANUP(header_free) struct header header;
    if (!check_passes(check, header_read_strictly(&header, check->medium, site->address)) &&
        header_read(&header, check->medium, site->address) != OK)
        return;
    site->is_read = true;
    site->stored_links = header.link_count;
    VECTOR_EACH (chunk, &header.chunks)
        check_passes(check, check_hold(check, "the object header", *chunk));
    VECTOR_EACH (message, &header.messages) {
        status result = check_message(check, message);
        if (result != OK)
            error_prefix(IN_HEADER, header.address);
        check_passes(check, result);
    }
    check_passes(check, check_by_kind(check, &header));
    check_passes(check, check_attributes(check, &header));
}
