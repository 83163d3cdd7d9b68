/* H5O: describing objects, one at a time or all below a group. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/path.h"
#include "api/walk.h"
#include "format/footprint.h"
#include "model/attribute.h"

enum { PORTABLE_FIELDS = H5O_INFO_BASIC | H5O_INFO_TIME | H5O_INFO_NUM_ATTRS };

static status describe(H5O_info2_t *out, struct object *object, unsigned fields)
{
    REQUIRE_RESULT(out);
    REQUIRE((fields & ~H5O_INFO_ALL) == 0, E_ARGUMENT, "%#x is not a set of fields", fields);
    static const H5O_type_t types[] = {[OBJECT_GROUP] = H5O_TYPE_GROUP,
                                       [OBJECT_DATASET] = H5O_TYPE_DATASET,
                                       [OBJECT_DATATYPE] = H5O_TYPE_NAMED_DATATYPE};
    TRY(object_ready(object));
    *out = (H5O_info2_t){.type = H5O_TYPE_UNKNOWN, .token = H5O_TOKEN_UNDEF_g};
    if (fields & H5O_INFO_BASIC) {
        uint64_t address;
        TRY(object_address(&address, object));
        out->fileno = object->file->serial_number;
        out->token = token_of_address(address);
        out->type = types[object->kind];
        out->rc = object_link_count(object);
    }
    if (fields & H5O_INFO_TIME) {
        out->atime = object->header.access_time;
        out->mtime = object->header.modify_time;
        out->ctime = object->header.change_time;
        out->btime = object->header.birth_time;
    }
    uint64_t count = 0;
    if (fields & H5O_INFO_NUM_ATTRS)
        TRY(attribute_count(&count, object));
    out->num_attrs = count;
    return OK;
}

/* The header as last committed. */
static void describe_header(H5O_hdr_info_t *out, const struct header *header)
{
    const struct header_options *options = &header->options;
    *out = (H5O_hdr_info_t){.version = header->version,
                            .nmesgs = (unsigned)header->messages.count,
                            .nchunks = (unsigned)header->chunks.count};
    out->flags = (options->track_times ? H5O_HDR_STORE_TIMES : 0U) |
                 (options->track_attribute_order ? H5O_HDR_ATTR_CRT_ORDER_TRACKED : 0U) |
                 (options->index_attribute_order ? H5O_HDR_ATTR_CRT_ORDER_INDEXED : 0U);
    VECTOR_EACH (message, &header->messages) {
        uint64_t bit = message->type < 64 ? (uint64_t)1 << message->type : 0;
        out->space.mesg += message->body.size;
        out->mesg.present |= bit;
        out->mesg.shared |= message->flags & MESSAGE_SHARED ? bit : 0;
    }
    VECTOR_EACH (chunk, &header->chunks)
        out->space.total += chunk->size;
    if (out->space.total < out->space.mesg)
        out->space.total = out->space.mesg;
    out->space.meta = out->space.total - out->space.mesg;
}

static status describe_native(H5O_native_info_t *out, struct object *object, unsigned fields)
{
    REQUIRE_RESULT(out);
    REQUIRE((fields & ~H5O_NATIVE_INFO_ALL) == 0, E_ARGUMENT, "%#x is not a set of fields", fields);
    TRY(object_ready(object));
    *out = (H5O_native_info_t){0};
    if (fields & H5O_NATIVE_INFO_HDR)
        describe_header(&out->hdr, &object->header);
    if (!(fields & H5O_NATIVE_INFO_META_SIZE))
        return OK;
    struct footprint own, attributes;
    TRY(footprint_of_object(&own, &object->file->medium, &object->header));
    TRY(footprint_of_attributes(&attributes, &object->file->medium, &object->header));
    out->meta_size.obj = (H5_ih_info_t){own.index, own.heap};
    out->meta_size.attr = (H5_ih_info_t){attributes.index, attributes.heap};
    return OK;
}

static status describe_old(H5O_info1_t *out, struct object *object, unsigned fields)
{
    REQUIRE_RESULT(out);
    H5O_info2_t info;
    H5O_native_info_t native;
    TRY(describe(&info, object, fields));
    TRY(describe_native(&native, object, fields & ~(unsigned)PORTABLE_FIELDS));
    *out = (H5O_info1_t){.fileno = info.fileno,
                         .addr = token_address(&info.token),
                         .type = info.type,
                         .rc = info.rc,
                         .atime = info.atime,
                         .mtime = info.mtime,
                         .ctime = info.ctime,
                         .btime = info.btime,
                         .num_attrs = info.num_attrs,
                         .hdr = native.hdr,
                         .meta_size = {native.meta_size.obj, native.meta_size.attr}};
    return OK;
}

#define NO_FIELDS
#define WITH_FIELDS , unsigned fields

/* Three calls that differ in how they find the object. */
#define INFO_CALLS(T, more_parameters, fields, describe_it, by_id, by_name, by_index)         \
    herr_t by_id(hid_t id, T *info more_parameters)                                           \
    {                                                                                         \
        API_SCOPE;                                                                            \
        const struct location *found = id_location(id);                                       \
        return found ? api_herr(describe_it(info, found->object, fields)) : -1;               \
    }                                                                                         \
    herr_t by_name(hid_t from, const char *name, T *info more_parameters, hid_t lapl)         \
    {                                                                                         \
        API_SCOPE;                                                                            \
        AUTO_LOCATION struct location found = {0};                                            \
        if (path_open(&found, from, name, lapl) != OK)                                        \
            return -1;                                                                        \
        return api_herr(describe_it(info, found.object, fields));                             \
    }                                                                                         \
    herr_t by_index(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order, \
                    hsize_t index, T *info more_parameters, hid_t lapl)                       \
    {                                                                                         \
        API_SCOPE;                                                                            \
        AUTO_LOCATION struct location found = {0};                                            \
        if (path_open_nth(&found, from, name, index_by, order, index, lapl) != OK)            \
            return -1;                                                                        \
        return api_herr(describe_it(info, found.object, fields));                             \
    }

INFO_CALLS(H5O_info1_t, NO_FIELDS, H5O_INFO_ALL, describe_old, H5Oget_info1, H5Oget_info_by_name1,
           H5Oget_info_by_idx1)
INFO_CALLS(H5O_info1_t, WITH_FIELDS, fields, describe_old, H5Oget_info2, H5Oget_info_by_name2,
           H5Oget_info_by_idx2)
INFO_CALLS(H5O_info2_t, WITH_FIELDS, fields, describe, H5Oget_info3, H5Oget_info_by_name3,
           H5Oget_info_by_idx3)
INFO_CALLS(H5O_native_info_t, WITH_FIELDS, fields, describe_native, H5Oget_native_info,
           H5Oget_native_info_by_name, H5Oget_native_info_by_idx)

/* One of the two callbacks is set. */
struct visitor {
    H5O_iterate1_t old;
    H5O_iterate2_t current;
    void *context;
    unsigned wanted;
    hid_t start;
};

static herr_t call(const struct visitor *visitor, const char *name, struct object *object)
{
    H5O_info1_t old;
    H5O_info2_t info;
    unsigned fields = visitor->wanted | H5O_INFO_BASIC;
    if (visitor->old)
        return describe_old(&old, object, fields) == OK
                   ? visitor->old(visitor->start, name, &old, visitor->context)
                   : -1;
    return describe(&info, object, fields) == OK
               ? visitor->current(visitor->start, name, &info, visitor->context)
               : -1;
}

static herr_t call_for_all(const struct visitor *visitor, struct walk *walk)
{
    herr_t verdict = call(visitor, ".", walk->object);
    while (verdict == 0) {
        const struct entry *entry;
        if (walk_next(&entry, walk) != OK)
            return -1;
        if (!entry)
            break;
        if (walk->object && walk->first_visit)
            verdict = call(visitor, buffer_text(&walk->path), walk->object);
    }
    return callback_verdict(verdict);
}

static herr_t visit_all(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order,
                        struct visitor visitor, hid_t lapl)
{
    if (!visitor.old && !visitor.current)
        return api_herr(FAIL(E_ARGUMENT, "the callback is NULL"));
    AUTO_LOCATION struct location start = {0};
    if (path_open(&start, from, name, lapl) != OK)
        return -1;
    CLEANUP(walk_end) struct walk walk;
    if (walk_begin(&walk, start.object, index_by, order) != OK)
        return -1;
    AUTO_LOAN hid_t lent = location_lend(&start);
    visitor.start = lent;
    return lent < 0 ? -1 : call_for_all(&visitor, &walk);
}

#define VISIT_CALLS(member, T, more_parameters, fields, by_id, by_name)                      \
    herr_t by_id(hid_t id, H5_index_t index_by, H5_iter_order_t order, T visit,              \
                 void *context more_parameters)                                              \
    {                                                                                        \
        API_SCOPE;                                                                           \
        struct visitor visitor = {.member = visit, .context = context, .wanted = (fields)};  \
        return visit_all(id, ".", index_by, order, visitor, H5P_DEFAULT);                    \
    }                                                                                        \
    herr_t by_name(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order, \
                   T visit, void *context more_parameters, hid_t lapl)                       \
    {                                                                                        \
        API_SCOPE;                                                                           \
        struct visitor visitor = {.member = visit, .context = context, .wanted = (fields)};  \
        return visit_all(from, name, index_by, order, visitor, lapl);                        \
    }

VISIT_CALLS(old, H5O_iterate1_t, NO_FIELDS, H5O_INFO_ALL, H5Ovisit1, H5Ovisit_by_name1)
VISIT_CALLS(old, H5O_iterate1_t, WITH_FIELDS, fields, H5Ovisit2, H5Ovisit_by_name2)
VISIT_CALLS(current, H5O_iterate2_t, WITH_FIELDS, fields, H5Ovisit3, H5Ovisit_by_name3)
