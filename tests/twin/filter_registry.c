/* The plugin path, and filters that a program registers. */
#include "observe.h"

static void print_path(void)
{
    unsigned count = 0;
    MUST(H5PLsize(&count));
    for (unsigned i = 0; i < count; i++) {
        char folder[32];
        OBSERVE(H5PLget(i, folder, sizeof folder));
        printf("%u: %s\n", i, folder);
    }
}

static void edit_path(void)
{
    print_path();
    OBSERVE(H5PLappend("last"));
    OBSERVE(H5PLprepend("first"));
    OBSERVE(H5PLinsert("middle", 2));
    OBSERVE(H5PLreplace("replaced", 1));
    OBSERVE(H5PLremove(3));
    OBSERVE(H5PLappend(""));
    OBSERVE(H5PLprepend(NULL));
    OBSERVE(H5PLreplace("", 0));
    OBSERVE(H5PLinsert("beyond", 4));
    OBSERVE(H5PLreplace("beyond", 4));
    OBSERVE(H5PLremove(4));
    print_path();
    char start[4];
    OBSERVE(H5PLget(0, start, sizeof start));
    printf("%s\n", start);
    OBSERVE(H5PLget(0, NULL, 0));
    OBSERVE(H5PLget(4, start, sizeof start));

    unsigned state = 0;
    OBSERVE(H5PLget_loading_state(NULL));
    MUST(H5PLget_loading_state(&state));
    OBSERVE(state);
    OBSERVE(H5PLset_loading_state(H5PL_FILTER_PLUGIN));
    MUST(H5PLget_loading_state(&state));
    OBSERVE(state);
}

static size_t pass(unsigned flags, size_t count, const unsigned values[], size_t size,
                   size_t *capacity, void **data)
{
    (void)flags, (void)count, (void)values, (void)capacity, (void)data;
    return size;
}

static void print_filter(H5Z_filter_t id)
{
    unsigned config = 99;
    OBSERVE(H5Zfilter_avail(id));
    OBSERVE(H5Zget_filter_info(id, &config));
    printf("filter %d: %u\n", id, config);
}

static void register_filters(void)
{
    for (H5Z_filter_t id = H5Z_FILTER_DEFLATE; id <= H5Z_FILTER_FLETCHER32; id++)
        print_filter(id);
    print_filter(400);
    OBSERVE(H5Zfilter_avail(-1));
    OBSERVE(H5Zfilter_avail(65536));
    OBSERVE(H5Zregister(NULL));
    OBSERVE(H5Zregister(&(H5Z_class1_t){.id = 255, .filter = pass}));
    OBSERVE(H5Zregister(&(H5Z_class1_t){.id = 65536, .filter = pass}));
    OBSERVE(H5Zregister(&(H5Z_class1_t){.id = 400}));
    OBSERVE(H5Zregister(&(H5Z_class1_t){.id = 400, .filter = pass}));
    print_filter(400);
    OBSERVE(H5Zregister(&(H5Z_class2_t){H5Z_CLASS_T_VERS, 400, 0, 1, "pass", NULL, NULL, pass}));
    print_filter(400);
    OBSERVE(H5Zunregister(400));
    print_filter(400);
    OBSERVE(H5Zunregister(400));
    OBSERVE(H5Zunregister(H5Z_FILTER_DEFLATE));
}

int main(void)
{
    MUST(setenv("HDF5_PLUGIN_PATH", "one::two words:", 1));
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    edit_path();
    register_filters();
    return 0;
}
