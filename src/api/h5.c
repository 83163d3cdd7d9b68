/* H5: the version, and memory. These enter the library only to report a failure: asking must not
 * start it, and plugins allocate from any thread. */
#include <stdlib.h>

#include "api/api.h"
#include "api/arguments.h"
#include "base/checked.h"
#include "base/memory.h"

static herr_t refuse(const char *call, status code, const char *why)
{
    CLEANUP(api_leave) struct api api = api_enter(call, true);
    return api_herr(FAIL(code, "%s", why));
}

static herr_t give_flag(const char *call, bool *out, bool flag)
{
    if (!out)
        return refuse(call, E_ARGUMENT, NO_PLACE_FOR_RESULT);
    *out = flag;
    return 0;
}

herr_t H5is_library_terminating(bool *is_terminating)
{
    return give_flag(__func__, is_terminating, H5_libterm_g);
}

herr_t H5is_library_threadsafe(bool *is_safe)
{
    return give_flag(__func__, is_safe, true);
}

herr_t H5get_libversion(unsigned *major, unsigned *minor, unsigned *release)
{
    GIVE(major, abi.major);
    GIVE(minor, abi.minor);
    GIVE(release, abi.release);
    return 0;
}

/* Before 2.0 each minor version had an ABI of its own. */
herr_t H5check_version(unsigned major, unsigned minor, unsigned release)
{
    if (major == abi.major && (major > 1 || minor == abi.minor))
        return 0;
    API_SCOPE;
    return api_herr(FAIL(E_UNSUPPORTED,
                         "the program was built for HDF5 %u.%u.%u, but this library serves %u.%u",
                         major, minor, release, abi.major, abi.minor));
}

void *H5allocate_memory(size_t size, bool clear)
{
    if (size == 0)
        return NULL;
    void *memory = clear ? calloc(1, size) : malloc(size);
    if (!memory)
        refuse(__func__, E_MEMORY, "out of memory");
    return memory;
}

void *H5resize_memory(void *memory, size_t size)
{
    if (size == 0) {
        free(memory);
        return NULL;
    }
    void *resized = realloc(memory, size);
    if (!resized)
        refuse(__func__, E_MEMORY, "out of memory");
    return resized;
}

herr_t H5free_memory(void *memory)
{
    free(memory);
    return 0;
}

/* Tutti keeps no free lists, so there is nothing to collect and any limit is met. */
herr_t H5garbage_collect(void)
{
    return 0;
}

herr_t H5set_free_list_limits(int regular_total, int regular_each, int array_total, int array_each,
                              int block_total, int block_each)
{
    (void)regular_total, (void)regular_each, (void)array_total, (void)array_each;
    (void)block_total, (void)block_each;
    return 0;
}

herr_t H5get_free_list_sizes(size_t *regular, size_t *array, size_t *block, size_t *factory)
{
    size_t *sizes[] = {regular, array, block, factory};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i])
            *sizes[i] = 0;
    return 0;
}
