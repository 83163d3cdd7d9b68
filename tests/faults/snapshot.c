#include "snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "workloads.h"

static void mix(uint64_t *digest, uint64_t word)
{
    *digest = (*digest ^ word ^ *digest >> 29) * 0x9e3779b97f4a7c15U + 1;
}

static void mix_text(uint64_t *digest, const char *text)
{
    for (; text && *text; text++)
        mix(digest, (unsigned char)*text);
    mix(digest, 0);
}

/* Reads a dataset or an attribute as one word an element, and mixes its shape into the digest. */
static uint32_t *read_elements(size_t *count, uint64_t *form, hid_t id)
{
    bool attribute = H5Iget_type(id) == H5I_ATTR;
    AUTO_ID space = CALL(attribute ? H5Aget_space(id) : H5Dget_space(id));
    AUTO_ID type = CALL(attribute ? H5Aget_type(id) : H5Dget_type(id));
    hsize_t dims[H5S_MAX_RANK] = {0, 1};
    mix(form, (uint64_t)CALL(H5Sget_simple_extent_dims(space, dims, NULL)));
    mix(form, dims[0]);
    mix(form, dims[1]);
    mix(form, (uint64_t)CALL(H5Tcommitted(type)));
    bool strings = H5Tget_class(type) == H5T_STRING;
    *count = dims[0] * dims[1];
    uint32_t *words = calloc(*count + 1, sizeof *words);
    char **texts = calloc(strings ? *count + 1 : 1, sizeof *texts);
    NEED(words && texts);
    hid_t memory = strings ? type : H5T_NATIVE_INT;
    void *values = strings ? (void *)texts : words;
    herr_t read = attribute ? CALL(H5Aread(id, memory, values))
                            : CALL(H5Dread(id, memory, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    for (size_t i = 0; strings && read >= 0 && i < *count; i++) {
        uint64_t digest = 0;
        mix_text(&digest, texts[i]);
        words[i] = (uint32_t)(digest >> 32);
        CALL(H5free_memory(texts[i]));
    }
    free(texts);
    return words;
}

/* A walk over an object's attributes or links. */
struct tour {
    struct snapshot *snapshot;
    struct object *object;
    hsize_t seen;
};

static herr_t visit_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *context)
{
    (void)info;
    struct tour *tour = context;
    tour->seen++;
    mix_text(&tour->object->form, name);
    AUTO_ID attribute = CALL(H5Aopen(owner, name, H5P_DEFAULT));
    size_t count;
    uint32_t *words = read_elements(&count, &tour->object->form, attribute);
    for (size_t i = 0; i < count; i++)
        mix(&tour->object->form, words[i]);
    free(words);
    return 0;
}

static void add_object(struct snapshot *snapshot, hid_t place, const char *name, const char *path);

static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    struct tour *tour = context;
    tour->seen++;
    mix_text(&tour->object->form, name);
    char target[NAME_SIZE] = "";
    if (link->type == H5L_TYPE_HARD)
        add_object(tour->snapshot, group, name, NAME("%s/%s", tour->object->path, name));
    else
        CALL(H5Lget_val(group, name, target, sizeof target - 1, H5P_DEFAULT));
    mix_text(&tour->object->form, target);
    return 0;
}

static herr_t count_link(hid_t group, const char *name, const H5L_info_t *link, void *seen)
{
    (void)group, (void)name, (void)link;
    ++*(hsize_t *)seen;
    return 0;
}

static herr_t count_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *seen)
{
    (void)info;
    return count_link(owner, name, NULL, seen);
}

static void expect_count(hsize_t seen, hsize_t expected, const char *what)
{
    if (seen != expected)
        (void)call_failed(what, true);
}

/* The indexes by creation order must hold as much as those by name. */
static void read_group(struct snapshot *snapshot, struct object *object, hid_t group,
                       hsize_t attributes)
{
    struct tour tour = {snapshot, object, 0};
    CALL(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_link, &tour));
    H5G_info_t info = {0};
    CALL(H5Gget_info(group, &info));
    expect_count(tour.seen, info.nlinks, "counting links");
    AUTO_ID list = CALL(H5Gget_create_plist(group));
    unsigned order = 0;
    CALL(H5Pget_link_creation_order(list, &order));
    if (!order)
        return;
    hsize_t seen = 0;
    CALL(H5Literate(group, H5_INDEX_CRT_ORDER, H5_ITER_NATIVE, NULL, count_link, &seen));
    CALL(H5Aiterate2(group, H5_INDEX_CRT_ORDER, H5_ITER_NATIVE, NULL, count_attribute, &seen));
    expect_count(seen, tour.seen + attributes, "counting by creation order");
}

static void add_object(struct snapshot *snapshot, hid_t place, const char *name, const char *path)
{
    AUTO_ID id = CALL(H5Oopen(place, name, H5P_DEFAULT));
    H5G_stat_t facts;
    if (id < 0 || CALL(H5Gget_objinfo(place, name, false, &facts)) < 0)
        return;
    struct object object = {.address = facts.objno[0], .link_count = facts.nlink};
    format_name(object.path, "%s", path);
    H5G_stat_t parent = {0};
    CALL(H5Gget_objinfo(place, ".", false, &parent));
    object.link = parent.objno[0];
    mix_text(&object.link, name);
    object.is_group = facts.type == H5G_GROUP;
    mix(&object.form, (uint64_t)facts.type);
    struct tour tour = {snapshot, &object, 0};
    CALL(H5Aiterate2(id, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_attribute, &tour));
    expect_count(tour.seen, (hsize_t)CALL(H5Aget_num_attrs(id)), "counting attributes");
    object.has_attributes = tour.seen > 0;
    if (object.is_group)
        read_group(snapshot, &object, id, tour.seen);
    if (facts.type == H5G_DATASET)
        object.elements = read_elements(&object.element_count, &object.form, id);
    object.digest = object.form;
    for (size_t i = 0; i < object.element_count; i++)
        mix(&object.digest, object.elements[i]);
    if (strncmp(name, IN_PLACE, strlen(IN_PLACE)) != 0) {
        free(object.elements);
        object.elements = NULL;
    }
    snapshot->objects = reallocarray(snapshot->objects, snapshot->count + 1, sizeof object);
    NEED(snapshot->objects);
    snapshot->objects[snapshot->count++] = object;
}

struct snapshot snapshot_of(hid_t file)
{
    struct snapshot snapshot = {0};
    add_object(&snapshot, file, "/", "");
    return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->count; i++)
        free(snapshot->objects[i].elements);
    free(snapshot->objects);
    *snapshot = (struct snapshot){0};
}

const struct object *snapshot_find(const struct snapshot *snapshot, const char *path)
{
    for (size_t i = 0; i < snapshot->count; i++)
        if (strcmp(snapshot->objects[i].path, path) == 0)
            return &snapshot->objects[i];
    return NULL;
}
