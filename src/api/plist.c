/* The life of a property list, and finding its parts. */
#include "api/plist_internal.h"

/* In the order of enum plist_part. */
static const char *const part_names[] = {
    "file access",
    "file creation",
    "object creation",
    "group creation",
    "dataset creation",
    "data transfer",
    "link or attribute creation",
    "link creation",
    "link access",
    "dataset access",
    "object copy",
};

static struct plist *list_with(hid_t id, unsigned parts)
{
    struct plist *list = id_object(id, H5I_GENPROP_LST);
    if (list && !EXPECT(list->class->parts & parts, E_IDENTIFIER,
                        "the property list is of class \"%s\", but one for %s is needed",
                        list->class->name, part_names[__builtin_ctz(parts)]))
        return NULL;
    return list;
}

static struct plist *list_or_default(hid_t id, unsigned parts)
{
    return id == H5P_DEFAULT ? &plist_defaults : list_with(id, parts);
}

struct plist *plist_to_change(hid_t id, unsigned parts)
{
    struct plist *list = list_or_default(id, parts);
    if (list && !EXPECT(list != &plist_defaults && !list->permanent, E_READ_ONLY,
                        "a default property list cannot be changed; make one with H5Pcreate"))
        return NULL;
    return list;
}

const struct plist *plist_to_read(hid_t id, unsigned parts)
{
    return list_with(id, parts);
}

const struct plist *plist_or_default(hid_t id, unsigned parts)
{
    return list_or_default(id, parts);
}

#define PART_ACCESSOR(function, member, part)           \
    struct member *function(hid_t id)                   \
    {                                                   \
        struct plist *list = list_or_default(id, part); \
        return list ? &list->member : NULL;             \
    }

PART_ACCESSOR(plist_fapl, fapl, PART_FAPL)
PART_ACCESSOR(plist_fcpl, fcpl, PART_FCPL)
PART_ACCESSOR(plist_ocpl, ocpl, PART_OCPL)
PART_ACCESSOR(plist_gcpl, gcpl, PART_GCPL)
PART_ACCESSOR(plist_dcpl, dcpl, PART_DCPL)
PART_ACCESSOR(plist_dapl, dapl, PART_DAPL)
PART_ACCESSOR(plist_dxpl, dxpl, PART_DXPL)
PART_ACCESSOR(plist_scpl, scpl, PART_SCPL)
PART_ACCESSOR(plist_lcpl, lcpl, PART_LCPL)
PART_ACCESSOR(plist_lapl, lapl, PART_LAPL)
PART_ACCESSOR(plist_ocpypl, ocpypl, PART_OCPYPL)

static status list_close(void *object)
{
    struct plist *list = object;
    status result = OK;
    for (struct plist_class *class = list->class; class && list->announced; class = class->parent) {
        const struct class_callbacks *callbacks = &class->callbacks;
        if (callbacks->close && callbacks->close(list->id, callbacks->close_data) < 0)
            result = callback_result(-1, "close", class->name);
    }
    status closed = properties_close(&list->properties);
    status freed = plist_values_free(list);
    plist_class_release(list->class);
    free(list);
    return freed != OK ? freed : closed != OK ? closed : result;
}

/* `original` is NULL for a new list. */
static status list_populate(struct plist *list, const struct plist *original)
{
    if (original || list->fapl.driver_settings) /* HDF5_DRIVER can give the defaults some. */
        TRY(plist_values_unshare(list, original ? original : &plist_defaults));
    if (original)
        return properties_inherit(&list->properties, &original->properties, true);
    for (const struct plist_class *class = list->class; class; class = class->parent)
        if (class->properties.count > 0)
            TRY(properties_inherit(&list->properties, &class->properties, false));
    return OK;
}

static status list_announce(struct plist *list, const struct plist *original)
{
    for (const struct plist_class *class = list->class; class; class = class->parent) {
        const struct class_callbacks *callbacks = &class->callbacks;
        if (original && callbacks->copy)
            TRY(callback_result(callbacks->copy(list->id, original->id, callbacks->copy_data),
                                "copy", class->name));
        if (!original && callbacks->create)
            TRY(callback_result(callbacks->create(list->id, callbacks->create_data), "create",
                                class->name));
    }
    list->announced = true;
    return OK;
}

/* Disposes of a list that could not be finished, and has no identifier yet, keeping the reason. */
__attribute__((cold)) static hid_t list_abandon(struct plist *list)
{
    struct failure first = *error_latest();
    error_keep(&first, list_close(list));
    error_restore(&first);
    return H5I_INVALID_HID;
}

static hid_t list_make(struct plist_class *class, const struct plist *original)
{
    struct plist *list = malloc(sizeof *list);
    if (!EXPECT(list, E_MEMORY, "out of memory"))
        return H5I_INVALID_HID;
    *list = original ? *original : plist_defaults;
    list->class = class;
    class->references++;
    list->id = H5I_INVALID_HID;
    list->permanent = list->announced = false;
    list->properties = (property_set){0};
    if (list_populate(list, original) != OK)
        return list_abandon(list);

    hid_t id = id_register(H5I_GENPROP_LST, list, list_close);
    if (id == H5I_INVALID_HID)
        return id;
    list->id = id;
    return list_announce(list, original) == OK ? id : id_abandon(id);
}

hid_t plist_create(hid_t class_id)
{
    struct plist_class *class = id_object(class_id, H5I_GENPROP_CLS);
    return class ? list_make(class, NULL) : H5I_INVALID_HID;
}

hid_t plist_copy(hid_t id, hid_t class_id)
{
    if (id == H5P_DEFAULT)
        return plist_create(class_id);
    struct plist *original = id_object(id, H5I_GENPROP_LST);
    return original ? list_make(original->class, original) : H5I_INVALID_HID;
}

status plist_hold_copy(hid_t *out, hid_t id)
{
    hid_t copy = id == H5P_DEFAULT ? id : plist_copy(id, H5I_INVALID_HID);
    if (copy == H5I_INVALID_HID)
        return error_latest()->code;
    *out = copy;
    id_hold(copy);
    return copy == H5P_DEFAULT ? OK : id_release(copy, H5I_GENPROP_LST);
}

status plist_hold_access(hid_t *out, hid_t id)
{
    struct fapl *fapl = plist_fapl(id);
    if (!fapl)
        return E_IDENTIFIER;
    struct file_image image = fapl->image;
    fapl->image = (struct file_image){0};
    status copied = plist_hold_copy(out, id);
    fapl->image = image;
    return copied;
}

hid_t H5Pcreate(hid_t class_id)
{
    API_SCOPE;
    return plist_create(class_id);
}

hid_t H5Pcopy(hid_t id)
{
    API_SCOPE;
    if (id == H5P_DEFAULT)
        return H5P_DEFAULT;
    return id_kind(id) == H5I_GENPROP_CLS ? plist_class_copy(id) : plist_copy(id, H5I_INVALID_HID);
}

herr_t H5Pclose(hid_t id)
{
    API_SCOPE;
    return id == H5P_DEFAULT ? 0 : api_herr(id_release(id, H5I_GENPROP_LST));
}

htri_t H5Pequal(hid_t first_id, hid_t second_id)
{
    API_SCOPE;
    H5I_type_t kind = id_kind(first_id) == H5I_GENPROP_CLS ? H5I_GENPROP_CLS : H5I_GENPROP_LST;
    const void *first = id_object(first_id, kind);
    const void *second = first ? id_object(second_id, kind) : NULL;
    if (!second)
        return -1;
    if (kind == H5I_GENPROP_CLS)
        return plist_class_equal(first, second);

    const struct plist *a = first, *b = second;
    bool equal;
    if (plist_values_equal(&equal, a, b) != OK)
        return -1;
    return equal && plist_class_equal(a->class, b->class) &&
           properties_equal(&a->properties, &b->properties);
}
