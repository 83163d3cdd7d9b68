/* Property list classes: the predefined ones, with their default lists, and those of programs. */
#include <string.h>

#include "api/plist_internal.h"
#include "api/startup.h"
#include "base/checked.h"

/* Class, parent, name, own parts. A parent comes before its children. */
#define ABSTRACT_CLASSES(X)                                                      \
    X(H5P_CLS_ROOT_ID_g, no_parent, "root", 0)                                   \
    X(H5P_CLS_OBJECT_CREATE_ID_g, H5P_CLS_ROOT_ID_g, "object create", PART_OCPL) \
    X(H5P_CLS_STRING_CREATE_ID_g, H5P_CLS_ROOT_ID_g, "string create", PART_SCPL)

/* The same, then the default list. */
#define CONCRETE_CLASSES(X)                                                                        \
    X(H5P_CLS_LINK_ACCESS_ID_g, H5P_CLS_ROOT_ID_g, "link access", PART_LAPL,                       \
      H5P_LST_LINK_ACCESS_ID_g)                                                                    \
    X(H5P_CLS_GROUP_CREATE_ID_g, H5P_CLS_OBJECT_CREATE_ID_g, "group create", PART_GCPL,            \
      H5P_LST_GROUP_CREATE_ID_g)                                                                   \
    X(H5P_CLS_OBJECT_COPY_ID_g, H5P_CLS_ROOT_ID_g, "object copy", PART_OCPYPL,                     \
      H5P_LST_OBJECT_COPY_ID_g)                                                                    \
    X(H5P_CLS_GROUP_ACCESS_ID_g, H5P_CLS_LINK_ACCESS_ID_g, "group access", 0,                      \
      H5P_LST_GROUP_ACCESS_ID_g)                                                                   \
    X(H5P_CLS_FILE_CREATE_ID_g, H5P_CLS_GROUP_CREATE_ID_g, "file create", PART_FCPL,               \
      H5P_LST_FILE_CREATE_ID_g)                                                                    \
    X(H5P_CLS_FILE_ACCESS_ID_g, H5P_CLS_ROOT_ID_g, "file access", PART_FAPL,                       \
      H5P_LST_FILE_ACCESS_ID_g)                                                                    \
    X(H5P_CLS_DATASET_CREATE_ID_g, H5P_CLS_OBJECT_CREATE_ID_g, "dataset create", PART_DCPL,        \
      H5P_LST_DATASET_CREATE_ID_g)                                                                 \
    X(H5P_CLS_DATASET_ACCESS_ID_g, H5P_CLS_LINK_ACCESS_ID_g, "dataset access", PART_DAPL,          \
      H5P_LST_DATASET_ACCESS_ID_g)                                                                 \
    X(H5P_CLS_DATASET_XFER_ID_g, H5P_CLS_ROOT_ID_g, "data transfer", PART_DXPL,                    \
      H5P_LST_DATASET_XFER_ID_g)                                                                   \
    X(H5P_CLS_FILE_MOUNT_ID_g, H5P_CLS_ROOT_ID_g, "file mount", 0, H5P_LST_FILE_MOUNT_ID_g)        \
    X(H5P_CLS_DATATYPE_CREATE_ID_g, H5P_CLS_OBJECT_CREATE_ID_g, "datatype create", 0,              \
      H5P_LST_DATATYPE_CREATE_ID_g)                                                                \
    X(H5P_CLS_DATATYPE_ACCESS_ID_g, H5P_CLS_LINK_ACCESS_ID_g, "datatype access", 0,                \
      H5P_LST_DATATYPE_ACCESS_ID_g)                                                                \
    X(H5P_CLS_MAP_CREATE_ID_g, H5P_CLS_OBJECT_CREATE_ID_g, "map create", 0,                        \
      H5P_LST_MAP_CREATE_ID_g)                                                                     \
    X(H5P_CLS_MAP_ACCESS_ID_g, H5P_CLS_LINK_ACCESS_ID_g, "map access", 0, H5P_LST_MAP_ACCESS_ID_g) \
    X(H5P_CLS_ATTRIBUTE_CREATE_ID_g, H5P_CLS_STRING_CREATE_ID_g, "attribute create", 0,            \
      H5P_LST_ATTRIBUTE_CREATE_ID_g)                                                               \
    X(H5P_CLS_ATTRIBUTE_ACCESS_ID_g, H5P_CLS_LINK_ACCESS_ID_g, "attribute access", 0,              \
      H5P_LST_ATTRIBUTE_ACCESS_ID_g)                                                               \
    X(H5P_CLS_LINK_CREATE_ID_g, H5P_CLS_STRING_CREATE_ID_g, "link create", PART_LCPL,              \
      H5P_LST_LINK_CREATE_ID_g)                                                                    \
    X(H5P_CLS_VOL_INITIALIZE_ID_g, H5P_CLS_ROOT_ID_g, "VOL initialization", 0,                     \
      H5P_LST_VOL_INITIALIZE_ID_g)                                                                 \
    X(H5P_CLS_REFERENCE_ACCESS_ID_g, H5P_CLS_FILE_ACCESS_ID_g, "reference access", 0,              \
      H5P_LST_REFERENCE_ACCESS_ID_g)

#define AS_GLOBAL(class, ...)                        hid_t class = H5I_INVALID_HID;
#define AS_GLOBALS(class, parent, name, parts, list) AS_GLOBAL(class) AS_GLOBAL(list)
ABSTRACT_CLASSES(AS_GLOBAL)
CONCRETE_CLASSES(AS_GLOBALS)

static const hid_t no_parent = H5P_DEFAULT;

static const struct predefined {
    hid_t *id;
    const hid_t *parent_id;
    const char *name;
    unsigned parts;
    hid_t *list_id;
} predefined[] = {
#define AS_ABSTRACT_ROW(class, parent, name, parts)       {&class, &parent, name, parts, NULL},
#define AS_CONCRETE_ROW(class, parent, name, parts, list) {&class, &parent, name, parts, &list},
    ABSTRACT_CLASSES(AS_ABSTRACT_ROW) CONCRETE_CLASSES(AS_CONCRETE_ROW)};

void plist_class_release(struct plist_class *class)
{
    while (class && --class->references == 0) {
        struct plist_class *parent = class->parent;
        properties_free(&class->properties);
        free(class);
        class = parent;
    }
}

static status class_close(void *class)
{
    plist_class_release(class);
    return OK;
}

static hid_t class_register(struct plist_class *class)
{
    class->references++;
    return id_register(H5I_GENPROP_CLS, class, class_close);
}

/* With no reference yet, or NULL with the error recorded. */
static struct plist_class *class_make(struct plist_class *parent, const char *name, unsigned parts,
                                      struct class_callbacks callbacks)
{
    size_t name_size = strlen(name) + 1;
    struct plist_class *class = malloc(sizeof *class + name_size);
    if (!EXPECT(class, E_MEMORY, "out of memory"))
        return NULL;
    *class = (struct plist_class){.parent = parent, .parts = parts, .callbacks = callbacks};
    memcpy(class->name, name, name_size);
    if (parent) {
        parent->references++;
        class->parts |= parent->parts;
    }
    return class;
}

static hid_t class_derive(hid_t parent_id, const char *name, unsigned parts,
                          struct class_callbacks callbacks)
{
    struct plist_class *parent = NULL;
    if (parent_id != H5P_DEFAULT && !(parent = id_object(parent_id, H5I_GENPROP_CLS)))
        return H5I_INVALID_HID;
    struct plist_class *class = class_make(parent, name, parts, callbacks);
    return class ? class_register(class) : H5I_INVALID_HID;
}

status plist_start(void)
{
    plist_defaults_start();
    for (const struct predefined *row = predefined; row < predefined + COUNT_OF(predefined);
         row++) {
        *row->id =
            class_derive(*row->parent_id, row->name, row->parts, (struct class_callbacks){0});
        if (*row->id == H5I_INVALID_HID)
            return error_latest()->code;
        if (!row->list_id)
            continue;
        *row->list_id = plist_create(*row->id);
        if (*row->list_id == H5I_INVALID_HID)
            return error_latest()->code;
        struct plist *list = id_object(*row->list_id, H5I_GENPROP_LST);
        list->permanent = true;
    }
    return OK;
}

hid_t plist_class_copy(hid_t id)
{
    struct plist_class *class = id_object(id, H5I_GENPROP_CLS);
    struct plist_class *copy =
        class ? class_make(class->parent, class->name, class->parts, class->callbacks) : NULL;
    if (!copy)
        return H5I_INVALID_HID;
    copy->references++;
    bool filled = properties_clone(&copy->properties, &class->properties) == OK;
    hid_t copy_id = filled ? class_register(copy) : H5I_INVALID_HID;
    plist_class_release(copy);
    return copy_id;
}

bool plist_class_equal(const struct plist_class *a, const struct plist_class *b)
{
    return a == b || (a->parts == b->parts && strcmp(a->name, b->name) == 0 &&
                      memcmp(&a->callbacks, &b->callbacks, sizeof a->callbacks) == 0 &&
                      properties_equal(&a->properties, &b->properties));
}

hid_t H5Pcreate_class(hid_t parent_id, const char *name, H5P_cls_create_func_t create,
                      void *create_data, H5P_cls_copy_func_t copy, void *copy_data,
                      H5P_cls_close_func_t close, void *close_data)
{
    API_SCOPE;
    if (!VALID(name && *name, "the class needs a name") ||
        !VALID((create || !create_data) && (copy || !copy_data) && (close || !close_data),
               "data is given for a callback that is NULL"))
        return H5I_INVALID_HID;
    return class_derive(
        parent_id, name, 0,
        (struct class_callbacks){create, create_data, copy, copy_data, close, close_data});
}

herr_t H5Pclose_class(hid_t id)
{
    API_SCOPE;
    return api_herr(id_release(id, H5I_GENPROP_CLS));
}

hid_t H5Pget_class(hid_t id)
{
    API_SCOPE;
    struct plist *list = id_object(id, H5I_GENPROP_LST);
    return list ? class_register(list->class) : H5I_INVALID_HID;
}

hid_t H5Pget_class_parent(hid_t id)
{
    API_SCOPE;
    struct plist_class *class = id_object(id, H5I_GENPROP_CLS);
    if (!class || !EXPECT(class->parent, E_NOT_FOUND, "class \"%s\" has no parent", class->name))
        return H5I_INVALID_HID;
    return class_register(class->parent);
}

char *H5Pget_class_name(hid_t id)
{
    API_SCOPE;
    const struct plist_class *class = id_object(id, H5I_GENPROP_CLS);
    if (!class)
        return NULL;
    char *name = strdup(class->name);
    return EXPECT(name, E_MEMORY, "out of memory") ? name : NULL;
}

htri_t H5Pisa_class(hid_t id, hid_t class_id)
{
    API_SCOPE;
    const struct plist *list = id_object(id, H5I_GENPROP_LST);
    const struct plist_class *wanted = list ? id_object(class_id, H5I_GENPROP_CLS) : NULL;
    if (!wanted)
        return -1;
    for (const struct plist_class *class = list->class; class; class = class->parent)
        if (plist_class_equal(class, wanted))
            return true;
    return false;
}
