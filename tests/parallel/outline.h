/* A file's whole contents as one line of text, the same from stock and from Tutti:
 *
 *   /d i32(1 2) @unit=text(m), /g #comment group, /g/h = /d, /s -> /d, /t type i16
 *
 * Members come in creation order where it is tracked, and otherwise by name. */
#pragma once

#include <hdf5.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUTLINE_PATH = 256, OUTLINE_OBJECTS = 512, OUTLINE_VALUES_SPELT = 64 };

struct outline {
    FILE *out;
    hid_t file;
    bool link_counts;
    size_t count, entries;
    struct {
        unsigned long address;
        bool described;
        char path[OUTLINE_PATH];
    } objects[OUTLINE_OBJECTS];
};

/* What to name if a call fails. */
static const char *outline_subject = "the file";

#define READ(call)                                                                    \
    ({                                                                                \
        __typeof__(call) read_ = (call);                                              \
        if (read_ < 0) {                                                              \
            (void)fprintf(stderr, "Reading %s: %s failed\n", outline_subject, #call); \
            (void)H5Eprint2(H5E_DEFAULT, stderr);                                     \
            _Exit(EXIT_FAILURE);                                                      \
        }                                                                             \
        read_;                                                                        \
    })

#define SAY(out, ...) ((void)READ(fprintf(out, __VA_ARGS__)))

static inline size_t outline_find(const struct outline *o, unsigned long address)
{
    size_t i = 0;
    while (i < o->count && o->objects[i].address != address)
        i++;
    return i;
}

static inline void outline_reference(struct outline *o, FILE *out, hid_t type, const void *value)
{
    hobj_ref_t address;
    memcpy(&address, value, sizeof address);
    hsize_t low[H5S_MAX_RANK], high[H5S_MAX_RANK];
    bool region = address != 0 && READ(H5Tequal(type, H5T_STD_REF_DSETREG));
    if (region) {
        H5G_stat_t about;
        hid_t target = READ(H5Rdereference2(o->file, H5P_DEFAULT, H5R_DATASET_REGION, value));
        hid_t space = READ(H5Rget_region(o->file, H5R_DATASET_REGION, value));
        READ(H5Gget_objinfo(target, ".", true, &about));
        READ(H5Sget_select_bounds(space, low, high));
        READ(H5Sclose(space) | H5Oclose(target));
        address = about.objno[0];
    }
    size_t i = outline_find(o, address);
    SAY(out, "%s", address == 0 ? "null" : i < o->count ? o->objects[i].path : "dangling");
    if (region)
        SAY(out, ":%llu-%llu", (unsigned long long)low[0], (unsigned long long)high[0]);
}

static inline void outline_value(struct outline *o, FILE *out, hid_t type, const char *value);

static inline void outline_parts(struct outline *o, FILE *out, hid_t type, const char *value)
{
    bool compound = H5Tget_class(type) == H5T_COMPOUND;
    hvl_t list = {0};
    if (!compound)
        memcpy(&list, value, sizeof list);
    size_t count = compound ? (size_t)READ(H5Tget_nmembers(type)) : list.len;
    SAY(out, "<");
    for (unsigned i = 0; i < count; i++) {
        hid_t part = READ(compound ? H5Tget_member_type(type, i) : H5Tget_super(type));
        SAY(out, "%s", i > 0 ? " " : "");
        outline_value(o, out, part,
                      compound ? value + H5Tget_member_offset(type, i)
                               : (const char *)list.p + i * H5Tget_size(part));
        READ(H5Tclose(part));
    }
    SAY(out, ">");
}

static inline void outline_value(struct outline *o, FILE *out, hid_t type, const char *value)
{
    H5T_class_t class = H5Tget_class(type);
    size_t size = H5Tget_size(type);
    if (class == H5T_INTEGER || class == H5T_FLOAT) {
        double number;
        memcpy(&number, value, size);
        READ(H5Tconvert(type, H5T_NATIVE_DOUBLE, 1, &number, NULL, H5P_DEFAULT));
        SAY(out, "%.10g", number);
    } else if (class == H5T_STRING && READ(H5Tis_variable_str(type))) {
        memcpy(&value, value, sizeof value);
        SAY(out, "%s", value && *value ? value : "-");
    } else if (class == H5T_STRING) {
        SAY(out, "%.*s", (int)size, value);
    } else if (class == H5T_REFERENCE) {
        outline_reference(o, out, type, value);
    } else {
        outline_parts(o, out, type, value);
    }
}

static inline void outline_type(FILE *out, hid_t type)
{
    static const char *const names[H5T_NCLASSES] = {
        [H5T_INTEGER] = "i",     [H5T_FLOAT] = "f",         [H5T_STRING] = "text",
        [H5T_REFERENCE] = "ref", [H5T_COMPOUND] = "record", [H5T_VLEN] = "list"};
    H5T_class_t class = READ(H5Tget_class(type));
    SAY(out, "%s", names[class]);
    if (class == H5T_INTEGER || class == H5T_FLOAT)
        SAY(out, "%zu", 8 * H5Tget_size(type));
}

/* Many values are given in runs, as "1000 of 7". */
static inline void outline_values(struct outline *o, hid_t type, const char *values, size_t count)
{
    size_t size = H5Tget_size(type);
    SAY(o->out, "(");
    for (size_t i = 0, run; i < count; i += run) {
        for (run = 1; count > OUTLINE_VALUES_SPELT && i + run < count; run++)
            if (memcmp(values + i * size, values + (i + run) * size, size) != 0)
                break;
        SAY(o->out, "%s", i > 0 ? " " : "");
        if (run > 1)
            SAY(o->out, "%zu of ", run);
        outline_value(o, o->out, type, values + i * size);
    }
    SAY(o->out, ")");
}

/* Of a dataset or an attribute. */
static inline void outline_data(struct outline *o, hid_t holder)
{
    bool dataset = H5Iget_type(holder) == H5I_DATASET;
    hid_t stored = READ(dataset ? H5Dget_type(holder) : H5Aget_type(holder));
    hid_t space = READ(dataset ? H5Dget_space(holder) : H5Aget_space(holder));
    hid_t type = READ(H5Tget_native_type(stored, H5T_DIR_ASCEND));
    SAY(o->out, "%s", READ(H5Tcommitted(stored)) ? "shared " : "");
    outline_type(o->out, stored);
    hsize_t shape[H5S_MAX_RANK];
    if (READ(H5Sget_simple_extent_dims(space, shape, NULL)) == 2)
        SAY(o->out, " %llux%llu", (unsigned long long)shape[0], (unsigned long long)shape[1]);

    size_t count = (size_t)READ(H5Sget_simple_extent_npoints(space));
    char *values = calloc(count + 1, H5Tget_size(type));
    if (!values)
        abort();
    READ(dataset ? H5Dread(holder, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values)
                 : H5Aread(holder, type, values));
    outline_values(o, type, values, count);
    READ(H5Dvlen_reclaim(type, space, H5P_DEFAULT, values));
    free(values);
    READ(H5Tclose(type) | H5Sclose(space) | H5Tclose(stored));
}

/* The order that a group keeps its links or its attributes in. */
static inline H5_index_t outline_order(hid_t object, herr_t (*get)(hid_t, unsigned *))
{
    if (H5Iget_type(object) != H5I_GROUP)
        return H5_INDEX_NAME;
    unsigned flags;
    hid_t creation = READ(H5Gget_create_plist(object));
    READ(get(creation, &flags) | H5Pclose(creation));
    return flags ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME;
}

static inline herr_t outline_attribute(hid_t owner, const char *name, const H5A_info_t *about,
                                       void *context)
{
    (void)about;
    struct outline *o = context;
    hid_t attribute = READ(H5Aopen(owner, name, H5P_DEFAULT));
    SAY(o->out, " @%s=", name);
    outline_data(o, attribute);
    return H5Aclose(attribute);
}

static inline void outline_object(struct outline *o, hid_t object, const H5G_stat_t *about)
{
    char comment[OUTLINE_PATH] = "";
    if (READ(H5Oget_comment(object, comment, sizeof comment)) > 0)
        SAY(o->out, "#%s ", comment);
    SAY(o->out, "%s", about->type == H5G_GROUP ? "group" : about->type == H5G_TYPE ? "type " : "");
    if (about->type == H5G_TYPE)
        outline_type(o->out, object);
    if (about->type == H5G_DATASET)
        outline_data(o, object);
    READ(H5Aiterate2(object, outline_order(object, H5Pget_attr_creation_order), H5_ITER_INC, NULL,
                     outline_attribute, o));
    if (o->link_counts && about->nlink != 1)
        SAY(o->out, " links=%u", about->nlink);
}

static inline void outline_visit(struct outline *o, const char *path);

static inline void outline_members(struct outline *o, hid_t group, const char *path)
{
    H5G_info_t about;
    READ(H5Gget_info(group, &about));
    H5_index_t order = outline_order(group, H5Pget_link_creation_order);
    for (hsize_t i = 0; i < about.nlinks; i++) {
        char member[OUTLINE_PATH];
        size_t used = (size_t)READ(snprintf(member, sizeof member, "%s/", path[1] ? path : ""));
        READ(H5Lget_name_by_idx(group, ".", order, H5_ITER_INC, i, member + used,
                                sizeof member - used, H5P_DEFAULT));
        outline_visit(o, member);
    }
}

/* Without a stream, only notes where the objects are, for references that point ahead. */
static inline void outline_visit(struct outline *o, const char *path)
{
    H5G_stat_t about;
    READ(H5Gget_objinfo(o->file, path, false, &about));
    bool shown = o->out && (path[1] || READ(H5Aget_num_attrs(o->file)) > 0);
    if (shown)
        SAY(o->out, "%s%s ", o->entries++ > 0 ? ", " : "", path);
    if (about.type == H5G_LINK) {
        char target[OUTLINE_PATH];
        READ(H5Lget_val(o->file, path, target, sizeof target, H5P_DEFAULT));
        if (shown)
            SAY(o->out, "-> %s", target);
        return;
    }
    size_t i = outline_find(o, about.objno[0]);
    if (i < o->count && (!o->out || o->objects[i].described)) {
        if (shown)
            SAY(o->out, "= %s", o->objects[i].path);
        return;
    }
    if (i == o->count) {
        if (++o->count == OUTLINE_OBJECTS)
            abort();
        o->objects[i].address = about.objno[0];
        READ(snprintf(o->objects[i].path, OUTLINE_PATH, "%s", path));
    }
    o->objects[i].described = o->out;
    hid_t object = READ(H5Oopen(o->file, path, H5P_DEFAULT));
    if (shown)
        outline_object(o, object, &about);
    if (about.type == H5G_GROUP)
        outline_members(o, object, path);
    READ(H5Oclose(object));
}

/* For the caller to free. */
static inline char *outline_of(hid_t file, bool link_counts)
{
    static struct outline o;
    o.out = NULL;
    o.file = READ(H5Gopen2(file, "/", H5P_DEFAULT));
    o.link_counts = link_counts;
    o.count = o.entries = 0;
    outline_visit(&o, "/");
    char *text;
    size_t size;
    if (!(o.out = open_memstream(&text, &size)))
        abort();
    outline_visit(&o, "/");
    READ(fclose(o.out) | H5Gclose(o.file));
    return text;
}

/* In a pattern, * stands for one value. One that begins with ~ lists, a line each, only some parts
 * that the outline must have. */
static inline bool outline_matches(const char *outline, const char *pattern)
{
    if (*pattern == '~') {
        for (size_t length; *pattern++; pattern += length) {
            length = strcspn(pattern, "\n");
            if (!memmem(outline, strlen(outline), pattern, length))
                return false;
        }
        return true;
    }
    for (; *pattern; pattern++) {
        if (*pattern == '*')
            outline += strcspn(outline, " )");
        else if (*pattern != *outline++)
            return false;
    }
    return !*outline;
}
