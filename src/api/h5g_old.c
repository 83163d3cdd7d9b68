/* H5G: the calls of HDF5 1.6 that H5L and H5O replaced. Most only pass their arguments on. */
#include <limits.h>

#include "api/api.h"
#include "api/arguments.h"
#include "api/path.h"
#include "api/walk.h"

herr_t H5Glink2(hid_t from, const char *target, H5L_type_t type, hid_t to, const char *name)
{
    if (type == H5L_TYPE_HARD)
        return H5Lcreate_hard(from, target, to, name, H5P_DEFAULT, H5P_DEFAULT);
    if (type == H5L_TYPE_SOFT)
        return H5Lcreate_soft(target, to == H5L_SAME_LOC ? from : to, name, H5P_DEFAULT,
                              H5P_DEFAULT);
    API_SCOPE;
    return api_herr(FAIL(E_ARGUMENT, "link type %d is neither hard nor soft", type));
}

herr_t H5Glink(hid_t from, H5L_type_t type, const char *target, const char *name)
{
    return H5Glink2(from, target, type, H5L_SAME_LOC, name);
}

herr_t H5Gmove2(hid_t from, const char *old_name, hid_t to, const char *name)
{
    return H5Lmove(from, old_name, to, name, H5P_DEFAULT, H5P_DEFAULT);
}

herr_t H5Gmove(hid_t from, const char *old_name, const char *name)
{
    return H5Lmove(from, old_name, H5L_SAME_LOC, name, H5P_DEFAULT, H5P_DEFAULT);
}

herr_t H5Gunlink(hid_t from, const char *name)
{
    API_SCOPE;
    return id_location(from) ? H5Ldelete(from, name, H5P_DEFAULT) : -1;
}

herr_t H5Gget_linkval(hid_t from, const char *name, size_t size, char *value)
{
    return H5Lget_val(from, name, value, size, H5P_DEFAULT);
}

herr_t H5Gset_comment(hid_t from, const char *name, const char *comment)
{
    return H5Oset_comment_by_name(from, name, comment, H5P_DEFAULT);
}

int H5Gget_comment(hid_t from, const char *name, size_t size, char *comment)
{
    API_SCOPE;
    if (size > 0 && !comment)
        return api_herr(FAIL(E_ARGUMENT, "the buffer for the comment is NULL"));
    /* A comment is one header message, so it is shorter than 64 KiB. */
    return (int)H5Oget_comment_by_name(from, name, comment, size, H5P_DEFAULT);
}

ssize_t H5Gget_objname_by_idx(hid_t group, hsize_t index, char *name, size_t size)
{
    return H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, index, name, size,
                              H5P_DEFAULT);
}

herr_t H5Gget_num_objs(hid_t id, hsize_t *count)
{
    API_SCOPE;
    H5G_info_t info;
    if (!VALID_RESULT(count))
        return -1;
    if (!id_group_location(id) || H5Gget_info(id, &info) < 0)
        return -1;
    *count = info.nlinks;
    return 0;
}

static H5G_obj_t type_of_object(const struct object *object)
{
    static const H5G_obj_t types[] = {
        [OBJECT_GROUP] = H5G_GROUP, [OBJECT_DATASET] = H5G_DATASET, [OBJECT_DATATYPE] = H5G_TYPE};
    return types[object->kind];
}

/* Soft and external links are followed, as they have been since HDF5 1.12. */
H5G_obj_t H5Gget_objtype_by_idx(hid_t group, hsize_t index)
{
    API_SCOPE;
    AUTO_LOCATION struct location found = {0};
    if (path_open_nth(&found, group, ".", H5_INDEX_NAME, H5_ITER_INC, index, H5P_DEFAULT) != OK)
        return H5G_UNKNOWN;
    return type_of_object(found.object);
}

/* Leaves the type unknown if the name ends in a hard link. */
static status describe_link(H5G_stat_t *out, hid_t from, const char *name)
{
    AUTO_SITE struct site site = {0};
    struct entry entry;
    TRY(path_site(&site, from, name, H5P_DEFAULT));
    if (strcmp(site.name, ".") == 0)
        return OK;
    TRY(site_entry(&entry, &site));
    if (entry.link.type == LINK_HARD)
        return OK;
    out->fileno[0] = site.group.object->file->serial_number;
    out->type = entry.link.type == LINK_SOFT ? H5G_LINK : H5G_UDLINK;
    out->linklen = entry.link.value.size + (entry.link.type == LINK_SOFT);
    return OK;
}

herr_t H5Gget_objinfo(hid_t from, const char *name, bool follow_link, H5G_stat_t *info)
{
    API_SCOPE;
    H5G_stat_t found = {.type = H5G_UNKNOWN};
    if (!follow_link && describe_link(&found, from, name) != OK)
        return -1;
    if (found.type == H5G_UNKNOWN) {
        AUTO_LOCATION struct location location = {0};
        H5O_info1_t object;
        if (path_open(&location, from, name, H5P_DEFAULT) != OK)
            return -1;
        /* Programs pass no structure to ask whether the name exists, which needs no address. */
        if (!info)
            return 0;
        if (H5Oget_info_by_name2(from, name, &object, H5O_INFO_BASIC | H5O_INFO_TIME | H5O_INFO_HDR,
                                 H5P_DEFAULT) < 0)
            return -1;
        found = (H5G_stat_t){.fileno = {object.fileno},
                             .objno = {object.addr},
                             .nlink = object.rc,
                             .type = type_of_object(location.object),
                             .mtime = object.ctime,
                             .ohdr = {object.hdr.space.total, object.hdr.space.free,
                                      object.hdr.nmesgs, object.hdr.nchunks}};
    }
    GIVE(info, found);
    return 0;
}

struct visitor {
    H5G_iterate_t visit;
    void *context;
    hid_t group;
};

static herr_t call_visitor(const struct entry *entry, void *context)
{
    const struct visitor *visitor = context;
    return visitor->visit(visitor->group, entry->link.name, visitor->context);
}

herr_t H5Giterate(hid_t from, const char *name, int *position, H5G_iterate_t visit, void *context)
{
    API_SCOPE;
    if (!visit || (position && *position < 0))
        return api_herr(FAIL(E_ARGUMENT, "the callback is NULL or the position is negative"));
    AUTO_LOCATION struct location group = {0};
    AUTO_SEQUENCE struct sequence links = {0};
    if (path_open(&group, from, name, H5P_DEFAULT) != OK ||
        sequence_of_links(&links, group.object, H5_INDEX_NAME, H5_ITER_INC) != OK)
        return -1;
    AUTO_LOAN hid_t lent = location_register_as(OK, &group, OBJECT_GROUP);
    if (lent < 0)
        return -1;
    struct visitor visitor = {visit, context, lent};
    hsize_t next = position ? (hsize_t)*position : 0;
    herr_t verdict = sequence_iterate(&links, &next, call_visitor, &visitor);
    if (position && verdict >= 0)
        *position = next < INT_MAX ? (int)next : INT_MAX;
    return verdict;
}
