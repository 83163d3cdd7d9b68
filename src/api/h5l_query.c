/* H5L: asking about links, and iterating over them. */
#include "api/api.h"
#include "api/arguments.h"
#include "api/link_class.h"
#include "api/path.h"
#include "api/walk.h"

/* A link that a call has found, and what keeps it alive. */
struct found {
    struct site site;
    struct sequence links;
    struct entry entry;
};

static void found_drop(struct found *found)
{
    sequence_end(&found->links);
    site_drop(&found->site);
}

#define AUTO_FOUND CLEANUP(found_drop)

static status find_named(struct found *out, hid_t from, const char *name, hid_t lapl)
{
    TRY(path_site(&out->site, from, name, lapl));
    return site_entry(&out->entry, &out->site);
}

static status find_nth(struct found *out, hid_t from, const char *name, H5_index_t index_by,
                       H5_iter_order_t order, hsize_t index, hid_t lapl)
{
    const struct entry *entry;
    TRY(path_open(&out->site.group, from, name, lapl));
    TRY(sequence_of_links(&out->links, out->site.group.object, index_by, order));
    TRY(sequence_at(&entry, &out->links, index));
    out->entry = *entry;
    return OK;
}

static status describe(H5L_info2_t *out, const struct entry *entry)
{
    const struct link *link = &entry->link;
    uint64_t address = link->address;
    if (entry->target)
        TRY(object_address(&address, entry->target));
    if (!out)
        return OK;
    *out = (H5L_info2_t){link->type, link->has_order, link->order, link->charset, {{{0}}}};
    if (link->type == LINK_HARD)
        out->u.token = token_of_address(address);
    else if (link->type == LINK_SOFT)
        out->u.val_size = link->value.size + 1;
    else
        TRY(link_class_query(&out->u.val_size, NULL, 0, link));
    return OK;
}

static status describe_old(H5L_info1_t *out, const struct entry *entry)
{
    H5L_info2_t info;
    TRY(describe(&info, entry));
    if (!out)
        return OK;
    *out = (H5L_info1_t){info.type, info.corder_valid, info.corder, info.cset, {0}};
    if (info.type == H5L_TYPE_HARD)
        out->u.address = token_address(&info.u.token);
    else
        out->u.val_size = info.u.val_size;
    return OK;
}

static status give_value(void *out, size_t size, const struct link *link)
{
    REQUIRE(link->type != LINK_HARD, E_ARGUMENT, "\"%s\" is a hard link, which has no value",
            link->name);
    size_t length;
    if (link->type != LINK_SOFT)
        return link_class_query(&length, out, size, link);
    if (!out || size == 0)
        return OK;
    length = link->value.size < size ? link->value.size : size - 1;
    *(char *)mempcpy(out, link->value.data, length) = '\0';
    return OK;
}

/* A missing group on the way is an error, as in stock. */
htri_t H5Lexists(hid_t from, const char *name, hid_t lapl)
{
    API_SCOPE;
    AUTO_SITE struct site site = {0};
    struct entry entry;
    if (path_site(&site, from, name, lapl) != OK)
        return -1;
    if (strcmp(site.name, ".") == 0)
        return strcmp(name, "/") == 0;
    if (group_lookup(&entry, site.group.object, site.name, &site.pool) != OK)
        return -1;
    return entry.link.name != NULL;
}

herr_t H5Lget_info2(hid_t from, const char *name, H5L_info2_t *info, hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    return find_named(&found, from, name, lapl) == OK ? api_herr(describe(info, &found.entry)) : -1;
}

herr_t H5Lget_info1(hid_t from, const char *name, H5L_info1_t *info, hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_named(&found, from, name, lapl) != OK)
        return -1;
    return api_herr(describe_old(info, &found.entry));
}

herr_t H5Lget_val(hid_t from, const char *name, void *value, size_t size, hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_named(&found, from, name, lapl) != OK)
        return -1;
    return api_herr(give_value(value, size, &found.entry.link));
}

herr_t H5Lget_info_by_idx2(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order,
                           hsize_t index, H5L_info2_t *info, hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_nth(&found, from, name, index_by, order, index, lapl) != OK)
        return -1;
    return api_herr(describe(info, &found.entry));
}

herr_t H5Lget_info_by_idx1(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order,
                           hsize_t index, H5L_info1_t *info, hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_nth(&found, from, name, index_by, order, index, lapl) != OK)
        return -1;
    return api_herr(describe_old(info, &found.entry));
}

herr_t H5Lget_val_by_idx(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order,
                         hsize_t index, void *value, size_t size, hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_nth(&found, from, name, index_by, order, index, lapl) != OK)
        return -1;
    return api_herr(give_value(value, size, &found.entry.link));
}

ssize_t H5Lget_name_by_idx(hid_t from, const char *group_name, H5_index_t index_by,
                           H5_iter_order_t order, hsize_t index, char *name, size_t size,
                           hid_t lapl)
{
    API_SCOPE;
    AUTO_FOUND struct found found = {0};
    if (find_nth(&found, from, group_name, index_by, order, index, lapl) != OK)
        return -1;
    return api_copy_text(name, size, found.entry.link.name);
}

herr_t H5Lunpack_elink_val(const void *value, size_t size, unsigned *flags, const char **file_name,
                           const char **path)
{
    API_SCOPE;
    const char *names[2];
    if (!value)
        return api_herr(FAIL(E_ARGUMENT, "the link's value is NULL"));
    if (external_link_decode(&names[0], &names[1], (struct bytes){value, size}) != OK)
        return -1;
    GIVE(flags, 0);
    GIVE(file_name, names[0]);
    GIVE(path, names[1]);
    return 0;
}

/* One of the two callbacks is set. */
struct visitor {
    H5L_iterate1_t old;
    H5L_iterate2_t current;
    void *context;
    hid_t group;
};

static herr_t call(const struct visitor *visitor, const char *name, const struct entry *entry)
{
    H5L_info1_t old;
    H5L_info2_t info;
    if (visitor->old)
        return describe_old(&old, entry) == OK
                   ? visitor->old(visitor->group, name, &old, visitor->context)
                   : -1;
    return describe(&info, entry) == OK
               ? visitor->current(visitor->group, name, &info, visitor->context)
               : -1;
}

static herr_t call_by_own_name(const struct entry *entry, void *visitor)
{
    return call(visitor, entry->link.name, entry);
}

static herr_t call_for_all_below(struct visitor *visitor, struct object *group, H5_index_t index_by,
                                 H5_iter_order_t order)
{
    CLEANUP(walk_end) struct walk walk;
    if (walk_begin(&walk, group, index_by, order) != OK)
        return -1;
    for (;;) {
        const struct entry *entry;
        if (walk_next(&entry, &walk) != OK)
            return -1;
        herr_t verdict = entry ? call(visitor, buffer_text(&walk.path), entry) : 0;
        if (!entry || verdict != 0)
            return callback_verdict(verdict);
    }
}

struct tour {
    H5_index_t index_by;
    H5_iter_order_t order;
    hsize_t *position;
    bool deep;
};

/* The callback gets an identifier of its own for the group. */
static herr_t iterate(hid_t from, const char *name, hid_t lapl, struct tour tour,
                      struct visitor visitor)
{
    if (!visitor.old && !visitor.current)
        return api_herr(FAIL(E_ARGUMENT, "the callback is NULL"));
    AUTO_LOCATION struct location group = {0}, given = {0};
    AUTO_SEQUENCE struct sequence links = {0};
    if (path_open(&group, from, name, lapl) != OK ||
        (!tour.deep && sequence_of_links(&links, group.object, tour.index_by, tour.order) != OK))
        return -1;
    AUTO_LOAN hid_t lent =
        location_register_as(location_copy(&given, &group), &given, OBJECT_GROUP);
    if (lent < 0)
        return -1;
    visitor.group = lent;
    return tour.deep ? call_for_all_below(&visitor, group.object, tour.index_by, tour.order)
                     : sequence_iterate(&links, tour.position, call_by_own_name, &visitor);
}

#define ITERATION_CALLS(member, T, iterate_here, iterate_by_name, visit_here, visit_by_name)       \
    herr_t iterate_here(hid_t group, H5_index_t index_by, H5_iter_order_t order,                   \
                        hsize_t *position, T visit, void *context)                                 \
    {                                                                                              \
        API_SCOPE;                                                                                 \
        return iterate(group, ".", H5P_DEFAULT, (struct tour){index_by, order, position, false},   \
                       (struct visitor){.member = visit, .context = context});                     \
    }                                                                                              \
    herr_t iterate_by_name(hid_t from, const char *name, H5_index_t index_by,                      \
                           H5_iter_order_t order, hsize_t *position, T visit, void *context,       \
                           hid_t lapl)                                                             \
    {                                                                                              \
        API_SCOPE;                                                                                 \
        return iterate(from, name, lapl, (struct tour){index_by, order, position, false},          \
                       (struct visitor){.member = visit, .context = context});                     \
    }                                                                                              \
    herr_t visit_here(hid_t group, H5_index_t index_by, H5_iter_order_t order, T visit,            \
                      void *context)                                                               \
    {                                                                                              \
        API_SCOPE;                                                                                 \
        return iterate(group, ".", H5P_DEFAULT, (struct tour){index_by, order, NULL, true},        \
                       (struct visitor){.member = visit, .context = context});                     \
    }                                                                                              \
    herr_t visit_by_name(hid_t from, const char *name, H5_index_t index_by, H5_iter_order_t order, \
                         T visit, void *context, hid_t lapl)                                       \
    {                                                                                              \
        API_SCOPE;                                                                                 \
        return iterate(from, name, lapl, (struct tour){index_by, order, NULL, true},               \
                       (struct visitor){.member = visit, .context = context});                     \
    }

ITERATION_CALLS(old, H5L_iterate1_t, H5Literate1, H5Literate_by_name1, H5Lvisit1, H5Lvisit_by_name1)
ITERATION_CALLS(current, H5L_iterate2_t, H5Literate2, H5Literate_by_name2, H5Lvisit2,
                H5Lvisit_by_name2)
