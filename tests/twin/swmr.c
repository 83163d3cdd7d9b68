/* One writer and a reader in another process, in step through pipes; and file locks. Two arguments
 * name the launchers of the writer and the reader, so that each may run on either library; an empty
 * one is none. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "observe.h"

enum { ROUNDS = 12, STEP = 70, TO_PEER = 20, FROM_PEER = 21, SECONDS = 60 };

static void signal_peer(void)
{
    MUST(write(TO_PEER, "", 1) - 1);
}

static void await_peer(void)
{
    char byte;
    MUST(read(FROM_PEER, &byte, 1) - 1);
}

static void append(hid_t dataset, hsize_t start)
{
    int values[STEP];
    for (int i = 0; i < STEP; i++)
        values[i] = (int)start + i;
    MUST(H5Dset_extent(dataset, (hsize_t[]){start + STEP}));
    hid_t space = MUST(H5Dget_space(dataset));
    hid_t memory = MUST(H5Screate_simple(1, (hsize_t[]){STEP}, NULL));
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, NULL, (hsize_t[]){STEP}, NULL));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, memory, space, H5P_DEFAULT, values));
    MUST(H5Dflush(dataset) | H5Sclose(space) | H5Sclose(memory));
}

static void write_series(void)
{
    hid_t access = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_LATEST));
    hid_t file = MUST(H5Fcreate("series.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(creation, 1, (hsize_t[]){100}) | H5Pset_deflate(creation, 1));
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){0}, (hsize_t[]){H5S_UNLIMITED}));
    hid_t dataset =
        MUST(H5Dcreate2(file, "series", H5T_NATIVE_INT, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    signal_peer();
    await_peer();
    MUST(H5Fstart_swmr_write(file));
    MUST(H5Fstart_swmr_write(file) < 0 ? 0 : -1);
    unsigned intent;
    MUST(H5Fget_intent(file, &intent));
    MUST(intent == (H5F_ACC_RDWR | H5F_ACC_SWMR_WRITE) ? 0 : -1);
    for (hsize_t round = 0; round < ROUNDS; round++) {
        append(dataset, round * STEP);
        signal_peer();
        await_peer();
    }
    MUST(H5Dclose(dataset) | H5Sclose(space) | H5Pclose(creation) | H5Pclose(access));
    MUST(H5Fclose(file));
}

static void show_series(hid_t dataset)
{
    static int values[ROUNDS * STEP];
    hid_t space = MUST(H5Dget_space(dataset));
    hssize_t count = H5Sget_simple_extent_npoints(space), right = 0;
    MUST(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    while (right < count && values[right] == right)
        right++;
    printf("%lld elements, %lld right\n", (long long)count, (long long)right);
    MUST(H5Sclose(space));
}

static void read_series(void)
{
    const unsigned following = H5F_ACC_RDONLY | H5F_ACC_SWMR_READ;
    await_peer();
    OBSERVE(H5Fopen("series.h5", following, H5P_DEFAULT));
    OBSERVE(H5Fopen("series.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    signal_peer();
    await_peer();
    OBSERVE(H5Fopen("series.h5", H5F_ACC_RDWR | H5F_ACC_SWMR_READ, H5P_DEFAULT));
    hid_t file = MUST(H5Fopen("series.h5", following, H5P_DEFAULT));
    hid_t dataset = MUST(H5Dopen2(file, "series", H5P_DEFAULT));
    unsigned intent;
    MUST(H5Fget_intent(file, &intent));
    OBSERVE(intent);
    for (int round = 1; round < ROUNDS; round++) {
        show_series(dataset);
        signal_peer();
        await_peer();
        MUST(H5Drefresh(dataset));
    }
    show_series(dataset);
    OBSERVE(H5Grefresh(dataset));
    MUST(H5Dclose(dataset) | H5Fclose(file));
    OBSERVE(H5Fopen("series.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    signal_peer();
}

static void play(const char *role)
{
    alarm(SECONDS);
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    if (strcmp(role, "writer") == 0)
        write_series();
    else
        read_series();
}

static pid_t start(const char *role, const char *launcher, char *program, const int to[2],
                   const int from[2])
{
    pid_t child = (pid_t)MUST(fork());
    if (child > 0)
        return child;
    MUST(dup2(to[1], TO_PEER) | dup2(from[0], FROM_PEER));
    MUST(close(to[0]) | close(to[1]) | close(from[0]) | close(from[1]));
    if (launcher[0])
        MUST(execl(launcher, launcher, "run", program, role, NULL));
    return (pid_t)MUST(execl(program, program, role, NULL));
}

int main(int count, char **arguments)
{
    if (count == 2) {
        play(arguments[1]);
        return 0;
    }
    int down[2], up[2], written, read;
    MUST(pipe(down) | pipe(up));
    pid_t writer = start("writer", count == 3 ? arguments[1] : "", arguments[0], down, up);
    pid_t reader = start("reader", count == 3 ? arguments[2] : "", arguments[0], up, down);
    MUST(close(down[0]) | close(down[1]) | close(up[0]) | close(up[1]));
    MUST(waitpid(writer, &written, 0) | waitpid(reader, &read, 0));
    return written != 0 || read != 0;
}
