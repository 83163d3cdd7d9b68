/* Property list classes, and the properties and callbacks that programs add. */
#include <string.h>

#include "observe.h"

static void show_ancestry(hid_t class)
{
    hid_t list = MUST(H5Pcreate(class));
    hid_t current = MUST(H5Pget_class(list));
    OBSERVE(H5Pequal(current, class));
    while (current >= 0) {
        char *name = H5Pget_class_name(current);
        printf("  %s: %d\n", name, H5Pisa_class(list, current));
        hid_t parent = H5Pget_class_parent(current);
        MUST(H5free_memory(name) | H5Pclose_class(current));
        current = parent;
    }
    printf("  %d %d\n", H5Pisa_class(list, H5P_OBJECT_CREATE), H5Pisa_class(list, H5P_LINK_ACCESS));
    MUST(H5Pclose(list));
}

static void predefined(void)
{
    const hid_t classes[] = {
        H5P_FILE_CREATE,     H5P_FILE_ACCESS,     H5P_DATASET_CREATE,   H5P_DATASET_ACCESS,
        H5P_DATASET_XFER,    H5P_FILE_MOUNT,      H5P_GROUP_CREATE,     H5P_GROUP_ACCESS,
        H5P_DATATYPE_CREATE, H5P_DATATYPE_ACCESS, H5P_ATTRIBUTE_CREATE, H5P_ATTRIBUTE_ACCESS,
        H5P_OBJECT_COPY,     H5P_LINK_CREATE,     H5P_LINK_ACCESS,
    };
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        show_ancestry(classes[i]);
    OBSERVE(H5Pcreate(H5P_DEFAULT));
    OBSERVE(H5Pcopy(H5P_DEFAULT));
    OBSERVE(H5Pclose(H5P_DEFAULT));
    OBSERVE(H5Pclose(H5P_FILE_ACCESS));
    OBSERVE(H5Pequal(H5P_FILE_ACCESS, H5P_FILE_ACCESS_DEFAULT));
    OBSERVE(H5Pequal(H5P_GROUP_ACCESS, H5P_DATATYPE_ACCESS));
    OBSERVE(H5Pequal(H5P_GROUP_ACCESS_DEFAULT, H5P_DATATYPE_ACCESS_DEFAULT));
    OBSERVE(H5Pisa_class(H5P_DEFAULT, H5P_ROOT));
    OBSERVE(H5Pget_layout(H5P_DEFAULT));
}

/* Each callback adds one, so that later output shows whose result was kept. */
static herr_t note(const char *event, const char *name, void *value)
{
    printf("  %s %s %d\n", event, name, (*(int *)value)++);
    return 0;
}

#define CALLBACK(event, ...)                                                         \
    static herr_t on_##event(__VA_ARGS__ const char *name, size_t size, void *value) \
    {                                                                                \
        return size == sizeof(int) ? note(#event, name, value) : -1;                 \
    }
#define UNUSED_LIST __attribute__((unused)) hid_t list,

CALLBACK(create, )
CALLBACK(copy, )
CALLBACK(close, )
CALLBACK(set, UNUSED_LIST)
CALLBACK(get, UNUSED_LIST)
CALLBACK(delete, UNUSED_LIST)

static herr_t on_list(hid_t list, void *event)
{
    printf("  list %s: %d\n", (const char *)event, H5Pexist(list, "second"));
    return 0;
}

static herr_t on_list_copy(hid_t copy, hid_t original, void *event)
{
    return copy == original ? -1 : on_list(copy, event);
}

static herr_t visit(hid_t list, const char *name, void *last)
{
    printf("  visit %s: %d\n", name, H5Pexist(list, name));
    return last && strcmp(name, last) == 0 ? 5 : 0;
}

static void values(hid_t list)
{
    int value = 400;
    OBSERVE(H5Pinsert2(list, "added", sizeof value, &value, on_set, on_get, on_delete, on_copy,
                       NULL, on_close));
    OBSERVE(H5Pinsert2(list, "first", sizeof value, &value, NULL, NULL, NULL, NULL, NULL, NULL));
    OBSERVE(H5Pget(list, "first", &value));
    OBSERVE(H5Pget(list, "first", &value));
    OBSERVE(value);
    OBSERVE(H5Pset(list, "first", &(int){500}));
    OBSERVE(H5Pset(list, "second", &(int){600}));
    OBSERVE(H5Pset(list, "second", &(int){700}));
    OBSERVE(H5Pget(list, "void", &value));
    OBSERVE(H5Pget(list, "absent", &value));
    OBSERVE(H5Pexist(list, "absent"));
    OBSERVE(H5Pexist(list, ""));

    size_t size;
    MUST(H5Pget_nprops(list, &size));
    OBSERVE(size);
    MUST(H5Pget_size(list, "added", &size));
    OBSERVE(size);
    int position = 0;
    OBSERVE(H5Piterate(list, &position, visit, NULL));
    OBSERVE(position);
    position = 1;
    OBSERVE(H5Piterate(list, &position, visit, "second"));
    OBSERVE(position);
}

static void user_classes(void)
{
    hid_t class = MUST(H5Pcreate_class(H5P_ROOT, "mine", on_list, "made", on_list_copy, "copied",
                                       on_list, "closed"));
    OBSERVE(H5Pregister2(class, "first", sizeof(int), &(int){100}, on_create, on_set, on_get,
                         on_delete, on_copy, NULL, on_close));
    OBSERVE(H5Pregister2(class, "second", sizeof(int), &(int){200}, NULL, on_set, on_get, on_delete,
                         on_copy, NULL, on_close));
    OBSERVE(H5Pregister2(class, "void", 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    OBSERVE(H5Pregister2(class, "void", 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    OBSERVE(H5Pregister2(class, "no value", 4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    hid_t twin = MUST(H5Pcopy(class));
    OBSERVE(H5Pequal(class, twin));
    OBSERVE(H5Punregister(twin, "void"));
    OBSERVE(H5Pequal(class, twin));
    OBSERVE(H5Pcopy_prop(twin, class, "void"));
    OBSERVE(H5Pexist(twin, "void"));

    hid_t list = MUST(H5Pcreate(class));
    MUST(H5Pclose_class(class) | H5Pclose_class(twin));
    values(list);
    hid_t copy = MUST(H5Pcopy(list));
    OBSERVE(H5Pequal(list, copy));
    OBSERVE(H5Premove(copy, "first"));
    OBSERVE(H5Premove(copy, "first"));
    OBSERVE(H5Pcopy_prop(copy, list, "first"));
    OBSERVE(H5Pcopy_prop(copy, list, "void"));
    OBSERVE(H5Pclose(copy));
    OBSERVE(H5Pclose(list));
    OBSERVE(H5Pclose(list));
}

static void derived_from_predefined(void)
{
    hid_t class =
        MUST(H5Pcreate_class(H5P_DATASET_CREATE, "derived", NULL, NULL, NULL, NULL, NULL, NULL));
    hid_t list = MUST(H5Pcreate(class));
    OBSERVE(H5Pset_deflate(list, 1));
    OBSERVE(H5Pisa_class(list, H5P_DATASET_CREATE));
    MUST(H5Pclose(list) | H5Pclose_class(class));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    predefined();
    user_classes();
    derived_from_predefined();
    return 0;
}
