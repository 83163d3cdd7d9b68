/* What the plist*.c files share. Every list holds every part, at its default unless the list's
 * class has that part; so making, copying and comparing lists do not depend on the class. */
#pragma once

#include "api/api.h"
#include "api/arguments.h"
#include "api/ids.h"
#include "api/plist.h"
#include "api/plist_properties.h"
#include "api/plist_tuning.h"

enum plist_part {
    PART_FAPL = 1 << 0,
    PART_FCPL = 1 << 1,
    PART_OCPL = 1 << 2,
    PART_GCPL = 1 << 3,
    PART_DCPL = 1 << 4,
    PART_DXPL = 1 << 5,
    PART_SCPL = 1 << 6,
    PART_LCPL = 1 << 7,
    PART_LAPL = 1 << 8,
    PART_DAPL = 1 << 9,
    PART_OCPYPL = 1 << 10,
};

/* A B-tree node holds twice this many entries, and counts them in 16 bits. */
enum { MAX_NODE_K = 32767 };

struct class_callbacks {
    H5P_cls_create_func_t create;
    void *create_data;
    H5P_cls_copy_func_t copy;
    void *copy_data;
    H5P_cls_close_func_t close;
    void *close_data;
};

/* Counted: by its identifiers, its lists and the classes derived from it. */
struct plist_class {
    size_t references;
    struct plist_class *parent;
    unsigned parts; /* Its own and those it inherits. */
    struct class_callbacks callbacks;
    property_set properties; /* Its own only. */
    char name[];
};

struct plist {
    struct plist_class *class;
    hid_t id;
    bool permanent;          /* One of the H5P_LST_* lists, which cannot be changed. */
    bool announced;          /* The class's create or copy callbacks have accepted it. */
    property_set properties; /* With those of its class, as they were when it was made. */
    struct fapl fapl;
    struct fcpl fcpl;
    struct ocpl ocpl;
    struct gcpl gcpl;
    struct dcpl dcpl;
    struct dapl dapl;
    struct dxpl dxpl;
    struct scpl scpl;
    struct lcpl lcpl;
    struct lapl lapl;
    struct ocpypl ocpypl;
    struct tuning tuning;
};

/* Each gives a list that has one of `parts`, or NULL with the error recorded. The first two refuse
 * H5P_DEFAULT, as most of stock's setters and getters do. */
struct plist *plist_to_change(hid_t id, unsigned parts);
const struct plist *plist_to_read(hid_t id, unsigned parts);
const struct plist *plist_or_default(hid_t id, unsigned parts);

/* plist_values.c: the parts and the tuning of a list. */
extern struct plist plist_defaults;
void plist_defaults_start(void);
/* Replaces the pointers that a bitwise copy shares with its original. Even after a failure, the
 * copy is fit for plist_values_free. */
MUST_CHECK status plist_values_unshare(struct plist *copy, const struct plist *original);
MUST_CHECK status plist_values_free(struct plist *list);
MUST_CHECK status plist_values_equal(bool *out, const struct plist *a, const struct plist *b);

/* plist_sources.c: the external files and the virtual mappings. */
void sources_free(struct dcpl *dcpl);
MUST_CHECK status sources_copy(struct dcpl *copy, const struct dcpl *original);
bool sources_equal(const struct dcpl *a, const struct dcpl *b);

/* plist_dataset.c: sets the layout, and forgets the details of the one before. */
void layout_reset(struct dcpl *dcpl, H5D_layout_t layout);

/* plist_file.c: records why, if they are not. */
bool version_bounds_usable(H5F_libver_t low, H5F_libver_t high);

/* plist_object.c */
MUST_CHECK status external_access_set(struct lapl *lapl, hid_t access);
MUST_CHECK status merge_path_add(struct ocpypl *ocpypl, const char *path);
void merge_paths_free(struct ocpypl *ocpypl);

/* plist_fill.c */
void fill_value_free(struct dcpl *dcpl);
MUST_CHECK status fill_value_equal(bool *out, const struct dcpl *a, const struct dcpl *b);

/* plist_class.c */
void plist_class_release(struct plist_class *class);
bool plist_class_equal(const struct plist_class *a, const struct plist_class *b);
hid_t plist_class_copy(hid_t id);

/* These define getters with one, two or three results, each a type and a value that may use `list`.
 */
#define PLIST_GETTER_BODY(part, ...)                        \
    {                                                       \
        API_SCOPE;                                          \
        const struct plist *list = plist_to_read(id, part); \
        if (!list)                                          \
            return -1;                                      \
        __VA_ARGS__;                                        \
        return 0;                                           \
    }
#define PLIST_GETTER(get, part, A, first) \
    herr_t get(hid_t id, A *a) PLIST_GETTER_BODY(part, GIVE(a, first))
#define PLIST_GETTER2(get, part, A, first, B, second) \
    herr_t get(hid_t id, A *a, B *b) PLIST_GETTER_BODY(part, GIVE(a, first), GIVE(b, second))
#define PLIST_GETTER3(get, part, A, first, B, second, C, third) \
    herr_t get(hid_t id, A *a, B *b, C *c)                      \
        PLIST_GETTER_BODY(part, GIVE(a, first), GIVE(b, second), GIVE(c, third))

/* Defines a setter of two members, each a type and a path in the list. `valid` tests the new values
 * `a` and `b`, and records why they fail. */
#define PLIST_SETTER2(set, part, A, first, B, second, valid) \
    herr_t set(hid_t id, A a, B b)                           \
    {                                                        \
        API_SCOPE;                                           \
        struct plist *list = plist_to_change(id, part);      \
        if (!list || !(valid))                               \
            return -1;                                       \
        list->first = (__typeof__(list->first))a;            \
        list->second = (__typeof__(list->second))b;          \
        return 0;                                            \
    }

/* The setter and getter of a callback and its data. */
#define PLIST_CALLBACK(set, get, part, T, callback, data) \
    PLIST_PAIR(set, get, part, T, callback, void *, data, \
               VALID(a || !b, "the callback is NULL, but its data is not"))

/* The setter and getter of an owned string, which reads as empty when it is NULL. */
#define PLIST_TEXT(set, get, part, member)                                                  \
    herr_t set(hid_t id, const char *text)                                                  \
    {                                                                                       \
        API_SCOPE;                                                                          \
        struct plist *list = plist_to_change(id, part);                                     \
        return list ? api_herr(plist_set_text(&list->member, text)) : -1;                   \
    }                                                                                       \
    ssize_t get(hid_t id, char *text, size_t capacity)                                      \
    {                                                                                       \
        API_SCOPE;                                                                          \
        const struct plist *list = plist_to_read(id, part);                                 \
        return !list ? -1 : list->member ? api_copy_text(text, capacity, list->member) : 0; \
    }

/* The setter and its getter. */
#define PLIST_PAIR(set, get, part, A, first, B, second, valid) \
    PLIST_SETTER2(set, part, A, first, B, second, valid)       \
    PLIST_GETTER2(get, part, A, list->first, B, list->second)
