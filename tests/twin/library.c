/* H5: starting, stopping and memory. */
#include <string.h>

#include "observe.h"

static void memory(void)
{
    static const char zeros[64];
    char *block = H5allocate_memory(sizeof zeros, 1);
    OBSERVE(block && memcmp(block, zeros, sizeof zeros) == 0);
    if (block)
        memcpy(block, "kept", 5);
    block = H5resize_memory(block, 1 << 20);
    OBSERVE(block && strcmp(block, "kept") == 0);
    OBSERVE(H5resize_memory(block, 0) == NULL);
    block = H5resize_memory(NULL, 8);
    OBSERVE(block != NULL);
    OBSERVE(H5free_memory(block));
    OBSERVE(H5free_memory(NULL));
    OBSERVE(H5allocate_memory(0, 0) == NULL);
    OBSERVE(H5garbage_collect());
    OBSERVE(H5set_free_list_limits(-1, -1, 0, 0, 1, 1));
}

static void version(void)
{
    unsigned major = 0, minor = 0, release = 0;
    OBSERVE(H5get_libversion(&major, &minor, &release));
    OBSERVE(major == H5_VERS_MAJOR && minor == H5_VERS_MINOR && release == H5_VERS_RELEASE);
    OBSERVE(H5get_libversion(NULL, NULL, NULL));
    OBSERVE(H5check());
}

static void restart(void)
{
    hid_t code = H5E_NOTFOUND;
    for (int i = 0; i < 3; i++) {
        hid_t stack = MUST(H5Ecreate_stack());
        OBSERVE(H5close());
        OBSERVE(H5close());
        OBSERVE(H5Iis_valid(stack));
        OBSERVE(H5Eget_msg(code, NULL, NULL, 0) > 0 && code == H5E_NOTFOUND);
    }
}

int main(void)
{
    OBSERVE(H5close());
    OBSERVE(H5open());
    OBSERVE(H5open());
    OBSERVE(H5dont_atexit());
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    version();
    memory();
    restart();
    return 0;
}
