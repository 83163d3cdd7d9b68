/* A libFuzzer target: opens its input as a file, walks it and reads what it finds. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../corpus/describe.h"

#define INPUT "input.h5"

static struct describer describer = {.physical = true, .confined = true, .most_bytes = 1 << 14};
static int input;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    describer.out = fopen("/dev/null", "w");
    input = open(INPUT, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!describer.out || input < 0 || H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 ||
        H5PLset_loading_state(0) < 0)
        abort();
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Most changes keep to a few bytes near some that are not zero: a file is mostly padding, and
 * moving its bytes would spoil every address after them. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    enum { WINDOW = 32, BEFORE = 8, TRIES = 16 };
    if (size <= WINDOW || seed % 16 == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    size_t at = 0;
    for (int i = 0; i < TRIES; i++) {
        at = (size_t)rand_r(&seed) % (size - WINDOW);
        if (data[at + BEFORE] != 0)
            break;
    }
    size_t window = 1 + (size_t)rand_r(&seed) % WINDOW;
    uint8_t changed[WINDOW];
    memcpy(changed, data + at, window);
    memcpy(data + at, changed, LLVMFuzzerMutate(changed, window, window));
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (pwrite(input, data, size, 0) != (ssize_t)size || ftruncate(input, (off_t)size) != 0)
        abort();
    describe_file(&describer, INPUT);
    /* An identifier that a failed call left behind would keep the file open. */
    if (H5Fget_obj_count(H5F_OBJ_ALL,
                         H5F_OBJ_FILE | H5F_OBJ_DATASET | H5F_OBJ_GROUP | H5F_OBJ_ATTR) != 0)
        abort();
    return 0;
}
