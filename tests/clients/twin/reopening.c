/* Opening a file whose format, or whose other opening, is at odds with the access list. */
#include "observe.h"

static const char name[] = "reopened.h5";

static hid_t bounded(H5F_libver_t low, H5F_libver_t high)
{
    hid_t access = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_libver_bounds(access, low, high));
    return access;
}

static hid_t closing(H5F_close_degree_t degree)
{
    hid_t access = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_fclose_degree(access, degree));
    return access;
}

/* These two close the access list. */
static hid_t create(hid_t access)
{
    hid_t file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    MUST(H5Pclose(access));
    return file;
}

static void try_opening(unsigned flags, hid_t access)
{
    hid_t file = H5Fopen(name, flags, access);
    MUST(H5Pclose(access));
    if (file < 0) {
        puts("refused");
        return;
    }
    H5F_libver_t low, high;
    access = MUST(H5Fget_access_plist(file));
    MUST(H5Pget_libver_bounds(access, &low, &high));
    printf("bounds %d to %d\n", low, high);
    MUST(H5Pclose(access) | H5Fclose(file));
}

static void version_bounds(void)
{
    MUST(H5Fclose(create(bounded(H5F_LIBVER_V110, H5F_LIBVER_LATEST))));
    for (unsigned flags = H5F_ACC_RDONLY; flags <= H5F_ACC_RDWR; flags++) {
        printf("flags %u\n", flags);
        try_opening(flags, bounded(H5F_LIBVER_EARLIEST, H5F_LIBVER_V18));
        try_opening(flags, bounded(H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST));
        try_opening(flags, bounded(H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
    }
}

static void close_degrees(void)
{
    for (H5F_close_degree_t first = H5F_CLOSE_DEFAULT; first <= H5F_CLOSE_STRONG; first++) {
        hid_t file = create(closing(first));
        for (H5F_close_degree_t second = H5F_CLOSE_DEFAULT; second <= H5F_CLOSE_STRONG; second++) {
            printf("degrees %d and %d: ", first, second);
            try_opening(H5F_ACC_RDWR, closing(second));
        }
        MUST(H5Fclose(file));
    }
    hid_t file = create(closing(H5F_CLOSE_SEMI)), root = MUST(H5Gopen2(file, "/", H5P_DEFAULT));
    OBSERVE(H5Idec_ref(file));
    MUST(H5Gclose(root));
    OBSERVE(H5Idec_ref(file));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    version_bounds();
    close_degrees();
    return 0;
}
