/* H5Piterate visits a list's own properties before its class's. Within each the order is not
 * promised, so the names are ones that both libraries sort alike. */
#include "observe.h"

static herr_t print_name(hid_t list, const char *name, void *data)
{
    (void)list, (void)data;
    printf("%s ", name);
    return 0;
}

int main(void)
{
    int value = 1, position = 1;
    hid_t class = MUST(H5Pcreate_class(H5P_ROOT, "fruit", NULL, NULL, NULL, NULL, NULL, NULL));
    for (const char *const *name = (const char *[]){"p3", "p1", "p2", NULL}; *name; name++)
        MUST(H5Pregister2(class, *name, sizeof value, &value, NULL, NULL, NULL, NULL, NULL, NULL,
                          NULL));
    hid_t list = MUST(H5Pcreate(class));
    MUST(H5Pinsert2(list, "p4", sizeof value, &value, NULL, NULL, NULL, NULL, NULL, NULL));
    OBSERVE(H5Piterate(list, NULL, print_name, NULL));
    MUST(H5Pset(list, "p3", &value));
    OBSERVE(H5Piterate(list, &position, print_name, NULL));
    OBSERVE(position);
    hid_t copy = MUST(H5Pcopy(list));
    OBSERVE(H5Piterate(copy, NULL, print_name, NULL));
    OBSERVE(H5Piterate(class, NULL, print_name, NULL));
    return H5Pclose(copy) | H5Pclose(list) | H5Pclose_class(class);
}
