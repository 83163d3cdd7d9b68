/* describe physical|logical FILE...: prints everything in the files. */
#include "describe.h"
#include "each_file.h"

static struct describer describer = {.most_bytes = 16 << 20};

static void work(const char *name)
{
    describe_file(&describer, name);
}

int main(int argc, char *argv[])
{
    if (argc < 3 || H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0)
        return EXIT_FAILURE;
    describer.out = stdout;
    describer.physical = strcmp(argv[1], "physical") == 0;
    return each_file(argv + 2, work);
}
