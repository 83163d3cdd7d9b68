/* flips CHECK LS FILE...: built on stock. Changes one random byte of a file, again and again.
 * Neither tool may crash or hang, and stock must read whatever tutti check calls sound.
 * FLIPS sets how many, and FLIPS_FIRST the number of the first, from which all else follows. */
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../corpus/must.h"

enum { USUAL_FLIPS = 200, SECONDS = 20, BYTES_MAX = 1 << 22, STOCK_FAILED = 1 };

static const char *const mutant = "mutant";

static herr_t print_cause(unsigned depth, const H5E_error2_t *error, void *unused)
{
    (void)depth, (void)unused;
    /* A flip can turn a message into the same one of a version that only a later HDF5 knows. */
    if (H5_VERS_MAJOR < 2 && strstr(error->desc, "bad version number for datatype"))
        _exit(EXIT_SUCCESS);
    printf("Stock fails in %s: %s\n", error->func_name, error->desc);
    return H5_ITER_STOP;
}

static herr_t give_up(hid_t stack, void *unused)
{
    H5Ewalk2(stack, H5E_WALK_UPWARD, print_cause, unused);
    _exit(STOCK_FAILED);
}

/* NULL if the values are too many to read, which a change to a dimension can rightly make them. */
static void *room_for(hid_t type, hid_t space)
{
    double size = (double)H5Sget_simple_extent_npoints(space) * (double)H5Tget_size(type);
    return size >= 0 && size < BYTES_MAX ? calloc(1, (size_t)size + 1) : NULL;
}

static void follow_references(hid_t near, hid_t type, hid_t space, const char *values)
{
    bool is_region = H5Tequal(type, H5T_STD_REF_DSETREG) > 0;
    if (!is_region && H5Tequal(type, H5T_STD_REF_OBJ) <= 0)
        return;
    size_t size = H5Tget_size(type);
    H5R_type_t kind = is_region ? H5R_DATASET_REGION : H5R_OBJECT;
    for (hssize_t i = H5Sget_simple_extent_npoints(space); i-- > 0; values += size)
        if (memcmp(values, &(hobj_ref_t){0}, sizeof(hobj_ref_t)) != 0)
            H5Rdereference2(near, H5P_DEFAULT, kind, values);
}

static herr_t read_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *unused)
{
    (void)info, (void)unused;
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT);
    hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    char *values = room_for(type, space);
    if (values && H5Aread(attribute, type, values) >= 0)
        follow_references(owner, type, space, values);
    free(values);
    return 0;
}

/* Data in other datasets or files is outside what tutti check vouches for. */
static void read_dataset(hid_t dataset)
{
    hid_t dcpl = H5Dget_create_plist(dataset);
    if (H5Pget_layout(dcpl) == H5D_VIRTUAL || H5Pget_external_count(dcpl) > 0)
        return;
    hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    char *values = room_for(type, space);
    if (values && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0)
        follow_references(dataset, type, space, values);
    free(values);
}

static herr_t read_link(hid_t root, const char *name, const H5L_info_t *info, void *unused)
{
    if (info->type != H5L_TYPE_HARD)
        return H5Lget_val(root, name, NULL, 0, H5P_DEFAULT);
    hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, read_attribute, unused);
    if (H5Iget_type(object) == H5I_DATASET)
        read_dataset(object);
    return 0;
}

/* It runs in a child, which closes nothing, and ends at the first error. */
static int read_with_stock(char *const unused[])
{
    (void)unused;
    H5Eset_auto2(H5E_DEFAULT, give_up, NULL);
    hid_t file = H5Fopen(mutant, H5F_ACC_RDONLY, H5P_DEFAULT);
    read_link(file, "/", &(H5L_info_t){.type = H5L_TYPE_HARD}, NULL);
    return H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, read_link, NULL) < 0;
}

static int run_tool(char *const command[])
{
    MUST(dup2((int)MUST(open("/dev/null", O_WRONLY)), STDOUT_FILENO));
    MUST(dup2((int)MUST(open("errors", O_WRONLY | O_CREAT | O_TRUNC, 0666)), STDERR_FILENO));
    return execv(command[0], command);
}

/* The exit status, or -1 after a signal. */
static int in_child(int (*step)(char *const[]), char *const command[])
{
    pid_t child = (pid_t)MUST(fork());
    if (child == 0) {
        alarm(SECONDS);
        _exit(step(command));
    }
    int ending;
    MUST(waitpid(child, &ending, 0));
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : -1;
}

static uint64_t draw(uint64_t *state, uint64_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ((*state ^ *state >> 31) * 0x9e3779b97f4a7c15U >> 32) % bound;
}

/* Files are largely unused zeros, so the byte is near one that is not. */
static size_t write_mutant(uint64_t *state, const char *path)
{
    static uint8_t bytes[BYTES_MAX];
    int file = (int)MUST(open(path, O_RDONLY));
    size_t size = (size_t)MUST(read(file, bytes, sizeof bytes)), at;
    MUST(close(file));
    do
        at = draw(state, size);
    while (bytes[at] == 0);
    at = (at + draw(state, 8)) % size;
    bytes[at] ^= (uint8_t)(draw(state, 2) ? 1U << draw(state, 8) : 1 + draw(state, 255));
    file = (int)MUST(open(mutant, O_WRONLY | O_CREAT, 0666));
    MUST(write(file, bytes, size) == (ssize_t)size ? ftruncate(file, (off_t)size) : -1);
    MUST(close(file));
    return at;
}

static unsigned long setting(const char *name, unsigned long usual)
{
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : usual;
}

static const char *judge(unsigned long verdicts[3], char *check, char *ls)
{
    int verdict = in_child(run_tool, (char *[]){check, (char *)mutant, NULL});
    if (verdict < 0 || verdict > 2)
        return "tutti check crashed or hung";
    verdicts[verdict]++;
    int listing = in_child(run_tool, (char *[]){ls, "--attributes", (char *)mutant, NULL});
    if (listing < 0 || listing > 2)
        return "tutti ls crashed or hung";
    if (verdict == 0 && listing != 0)
        return "tutti ls cannot list a sound file";
    return verdict == 0 && in_child(read_with_stock, NULL) != 0 ? "stock cannot read a sound file"
                                                                : NULL;
}

int main(int count, char **arguments)
{
    MUST(count - 4);
    MUST(-setvbuf(stdout, NULL, _IOLBF, 0) | H5open());
    /* The sanitizers' usual status is that of a damaged file. */
    MUST(setenv("ASAN_OPTIONS", "exitcode=99:allocator_may_return_null=1", true) |
         setenv("UBSAN_OPTIONS", "exitcode=99", true));
    unsigned long first = setting("FLIPS_FIRST", 0), flips = setting("FLIPS", USUAL_FLIPS);
    unsigned long verdicts[3] = {0}, failures = 0;
    for (uint64_t number = first; number < first + flips; number++) {
        uint64_t state = number;
        const char *path = arguments[3 + draw(&state, (uint64_t)count - 3)];
        size_t at = write_mutant(&state, path);
        const char *fault = judge(verdicts, arguments[1], arguments[2]);
        if (fault) {
            printf("Flip %lu, of byte %zu in %s: %s\n", (unsigned long)number, at, path, fault);
            MUST(system("head -n 30 errors"));
            failures++;
        }
    }
    printf("%lu sound, %lu damaged, %lu unverified; %lu failed\n", verdicts[0], verdicts[1],
           verdicts[2], failures);
    return failures > 0 || (flips >= USUAL_FLIPS && (verdicts[0] == 0 || verdicts[1] == 0));
}
