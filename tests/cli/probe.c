/* Prints the files that HDF5 and MPI came from, after loading the libraries named as arguments. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void print_home(const char *label, const char *symbol)
{
    Dl_info about;
    void *address = dlsym(RTLD_DEFAULT, symbol);
    char *path = address && dladdr(address, &about) ? realpath(about.dli_fname, NULL) : NULL;
    printf("%s=%s\n", label, path ? path : "");
    free(path);
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        if (!dlopen(arguments[i], RTLD_NOW | RTLD_GLOBAL)) {
            puts(dlerror());
            return EXIT_FAILURE;
        }
    }
    print_home("hdf5", "H5check_version");
    print_home("mpi", "PMPI_Comm_rank");
    return EXIT_SUCCESS;
}
