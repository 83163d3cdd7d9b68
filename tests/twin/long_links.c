/* Links whose names are too long for a message in an object header. */
#include <string.h>

#include "observe.h"

enum { LONGEST = 300000, LONGEST_VALUE = 65535 };

static char name[LONGEST + 1], seen[LONGEST + 1];

static const char *repeat(char letter, size_t length)
{
    memset(name, letter, length);
    name[length] = '\0';
    return name;
}

static void show(hid_t file)
{
    H5G_info_t info;
    MUST(H5Gget_info(file, &info));
    for (hsize_t i = 0; i < info.nlinks; i++) {
        OBSERVE(H5Lget_name_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, i, seen, sizeof seen,
                                   H5P_DEFAULT));
        OBSERVE(strspn(seen, (char[]){seen[0], 0}));
        OBSERVE(H5Oexists_by_name(file, seen, H5P_DEFAULT));
    }
}

static void run(size_t length)
{
    hid_t file = MUST(H5Fcreate("long.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Gclose(
        MUST(H5Gcreate2(file, repeat('g', length), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))));
    OBSERVE(H5Lcreate_hard(file, "/", file, repeat('h', length), H5P_DEFAULT, H5P_DEFAULT));
    OBSERVE(H5Lcreate_soft("/", file, repeat('s', length), H5P_DEFAULT, H5P_DEFAULT));
    OBSERVE(H5Lcreate_soft(repeat('v', LONGEST_VALUE), file, "v", H5P_DEFAULT, H5P_DEFAULT));
    show(file);
    MUST(H5Fclose(file));

    file = MUST(H5Fopen("long.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    OBSERVE(H5Ldelete(file, repeat('h', length), H5P_DEFAULT));
    OBSERVE(H5Lmove(file, repeat('g', length), file, "m", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Fclose(file));

    file = MUST(H5Fopen("long.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    show(file);
    MUST(H5Lget_val(file, "v", seen, sizeof seen, H5P_DEFAULT));
    OBSERVE(strlen(seen));
    MUST(H5Fclose(file));
}

int main(void)
{
    run(65520);
    run(65536);
    run(LONGEST);
    return 0;
}
