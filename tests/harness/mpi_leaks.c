/* Linked into the MPI tests under AddressSanitizer, so that it reports our leaks and not MPI's. */
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>

/* A leak is excused by the name of the library that made it, so MPI's modules must stay loaded. */
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

/* The unwinder loses its way inside vasprintf, before it reaches the MPI code that called it. */
const char *__lsan_default_suppressions(void)
{
    return "leak:/libmpi\nleak:/libopen-\nleak:/libmca_\nleak:/mca_\nleak:/libpmix\n"
           "leak:/libhwloc\nleak:/hwloc/\nleak:/libevent\nleak:/libuc\nleak:vasprintf\n";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
