/* The walk through IN's links. It keeps its own stack, since groups may nest deeply. */
#include "repack/job.h"

/* The library keeps the path of each object, so memory grows with the square of the depth. */
enum { DEPTH_MAX = 20000 };

/* A group whose links are yet to be copied. */
struct pending {
    struct twin *twin;
    hid_t from, to;
    unsigned depth;
};

struct walk {
    struct job *job;
    VECTOR(struct pending) stack;
    struct pending group;
    status result;
};

static void walk_free(struct walk *walk)
{
    VECTOR_EACH (pending, &walk->stack) {
        id_close(&pending->from);
        id_close(&pending->to);
    }
    VECTOR_FREE(&walk->stack);
}

static hid_t refuse_to_follow(const char *name, hid_t group, const void *value, size_t size,
                              hid_t access, hid_t transfer)
{
    (void)name, (void)group, (void)value, (void)size, (void)access, (void)transfer;
    return H5I_INVALID_HID;
}

static ssize_t give_value(const char *name, const void *value, size_t size, void *out, size_t room)
{
    (void)name;
    if (out && size > 0)
        memcpy(out, value, size < room ? size : room);
    return (ssize_t)size;
}

/* A user-defined link can be read and made only through a class. These treat its value as bytes. */
static status register_link_classes(void)
{
    for (int type = H5L_TYPE_EXTERNAL + 1; type <= H5L_TYPE_MAX; type++)
        CALL(H5Lregister(&(H5L_class_t){.version = H5L_LINK_CLASS_T_VERS,
                                        .id = (H5L_type_t)type,
                                        .trav_func = refuse_to_follow,
                                        .query_func = give_value}));
    return OK;
}

static status copy_comment(hid_t from, hid_t to)
{
    size_t length = (size_t)CALL(H5Oget_comment(from, NULL, 0));
    if (length == 0)
        return OK;
    AUTO_FREE char *comment = malloc(length + 1);
    REQUIRE_MEMORY(comment);
    CALL(H5Oget_comment(from, comment, length + 1));
    CALL(H5Oset_comment(to, comment));
    return OK;
}

/* May take over both identifiers. */
static status copy_contents(struct walk *walk, struct twin *twin, struct source *source, hid_t *to)
{
    walk->job->visiting = twin;
    TRY(copy_comment(source->id, *to));
    if (source->attribute_count > 0)
        TRY(attributes_copy(walk->job, source->id, *to));
    if (source->kind == H5O_TYPE_DATASET)
        return dataset_fill(walk->job, twin, source, *to);
    if (source->kind != H5O_TYPE_GROUP)
        return OK;
    unsigned depth = twin->parent ? walk->group.depth + 1 : 0;
    REQUIRE(depth <= DEPTH_MAX, E_LIMIT, "groups nest more than %d deep", DEPTH_MAX);
    TRY(VECTOR_RESERVE(&walk->stack, walk->stack.count + 1));
    walk->stack.items[walk->stack.count++] =
        (struct pending){twin, id_take(&source->id), id_take(to), depth};
    return OK;
}

static status copy_hard_link(struct walk *walk, struct place place, H5O_token_t token)
{
    struct job *job = walk->job;
    haddr_t address;
    AUTO_ID hid_t to = 0;
    TRY(token_address(&address, job->in, token));
    struct twin *twin = twin_find(job, address);
    if (twin) {
        TRY(twin_open(&to, job, twin));
        CALL(H5Olink(to, place.group, place.name, place.link_creation, H5P_DEFAULT));
        if (twin->name)
            return OK;
        AUTO_ID hid_t unnamed = id_take(&twin->unnamed);
    }
    AUTO_SOURCE struct source source = {0};
    TRY(source_take(&source, H5Oopen(walk->group.from, place.name, H5P_DEFAULT)));
    if (!twin) {
        TRY(twin_add(&twin, job, address));
        job->visiting = twin;
        TRY(twin_create(&to, job, twin, &source, place));
    }
    twin->parent = walk->group.twin;
    twin->name = pool_text(&job->pool, place.name, strlen(place.name));
    REQUIRE_MEMORY(twin->name);
    return copy_contents(walk, twin, &source, &to);
}

static status copy_link(struct walk *walk, const char *name, const H5L_info2_t *info)
{
    struct place place = {walk->group.to, name,
                          info->cset == H5T_CSET_UTF8 ? walk->job->utf8_link : H5P_DEFAULT};
    if (info->type == H5L_TYPE_HARD)
        return copy_hard_link(walk, place, info->u.token);
    size_t size = info->u.val_size;
    AUTO_FREE char *value = calloc(1, size + 2);
    REQUIRE_MEMORY(value);
    CALL(H5Lget_val(walk->group.from, name, value, size, H5P_DEFAULT));
    if (info->type == H5L_TYPE_EXTERNAL) /* A byte of flags comes before the file's name. */
        TRY(neighbour_spare(walk->job, value + 1, "HDF5_EXT_PREFIX"));
    CALL(info->type == H5L_TYPE_SOFT
             ? H5Lcreate_soft(value, place.group, name, place.link_creation, H5P_DEFAULT)
             : H5Lcreate_ud(place.group, name, info->type, value, size, place.link_creation,
                            H5P_DEFAULT));
    return OK;
}

static herr_t visit_link(hid_t group, const char *name, const H5L_info2_t *info, void *context)
{
    (void)group;
    struct walk *walk = context;
    const struct twin link = {.parent = walk->group.twin, .name = name};
    walk->result = copy_link(walk, name, info);
    if (walk->result != OK)
        failure_name_object(twin_path(walk->job, &link));
    return walk->result == OK ? H5_ITER_CONT : H5_ITER_STOP;
}

static status iterate_links(struct walk *walk)
{
    AUTO_ID hid_t from = walk->group.from;
    AUTO_ID hid_t to = walk->group.to;
    AUTO_ID hid_t creation = CALL(H5Gget_create_plist(from));
    unsigned order;
    CALL(H5Pget_link_creation_order(creation, &order));
    CALL(H5Literate2(from, order & H5P_CRT_ORDER_TRACKED ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME,
                     H5_ITER_INC, NULL, visit_link, walk));
    return OK;
}

static status copy_object_at(struct walk *walk, struct twin *twin)
{
    AUTO_SOURCE struct source source = {0};
    AUTO_ID hid_t to = 0;
    TRY(source_take(&source, twin->name ? H5Oopen(walk->job->in, "/", H5P_DEFAULT)
                                        : H5Oopen_by_addr(walk->job->in, twin->address)));
    TRY(twin_open(&to, walk->job, twin));
    return copy_contents(walk, twin, &source, &to);
}

status walk_file(struct job *job)
{
    CLEANUP(walk_free) struct walk walk = {.job = job};
    haddr_t address;
    struct twin *root;
    TRY(register_link_classes());
    TRY(address_of(&address, job->in));
    TRY(twin_add(&root, job, address));
    root->name = "";
    TRY_IN(copy_object_at(&walk, root), "/");
    while (walk.stack.count > 0) {
        walk.group = walk.stack.items[--walk.stack.count];
        TRY_IN(iterate_links(&walk), "%s", twin_path(job, walk.group.twin));
        TRY(walk.result);
    }
    /* What still has no name is a committed type that had none. Its attributes may bring more. */
    for (size_t i = 0; i < job->early.count; i++)
        if (!job->early.items[i]->name)
            TRY_IN(copy_object_at(&walk, job->early.items[i]), "a datatype without a name");
    return OK;
}
