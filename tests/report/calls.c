/* calls NAME: makes calls whose trace is known. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "job.h"

static void make_group(hid_t file, const char *name)
{
    hid_t group = MUST(H5Gcreate2(file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Gclose(group));
}

static hid_t create_together(void)
{
    job_start(NULL, NULL);
    return MUST(H5Fcreate("out.h5", H5F_ACC_TRUNC, H5P_DEFAULT, job_file_access(MPI_COMM_WORLD)));
}

/* Rank 1 makes one group more than the others. */
static void diverge(void)
{
    hid_t file = create_together();
    make_group(file, "common");
    if (job_rank == 1)
        make_group(file, "extra");
    MUST(H5Fclose(file));
    MUST_MPI(MPI_Finalize());
}

/* Rank 1 never comes to the close. */
static void hang(void)
{
    hid_t file = create_together();
    make_group(file, "last");
    if (job_rank == 1)
        sleep(100);
    MUST(H5Fclose(file));
}

static herr_t visit(hid_t group, const char *name, const H5L_info2_t *info, void *unused)
{
    (void)info, (void)unused;
    return H5Lexists(group, name, H5P_DEFAULT) > 0 ? 0 : -1;
}

static void names(void)
{
    char long_name[2001] = "";
    for (size_t i = 0; i < sizeof long_name - 1; i += 2)
        memcpy(long_name + i, "\xc3\xa9", sizeof "\xc3\xa9");
    hid_t file = MUST(H5Fcreate("out.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    make_group(file, "quote\" back\\ line\n \xe2\x82\xac \xf0\x9f\x8e\xbb");
    make_group(file, "bad \xff \xc0\x80 \xed\xa0\x80 \xe2\x82");
    make_group(file, long_name);
    MUST(H5Literate2(file, H5_INDEX_NAME, H5_ITER_INC, NULL, visit, NULL));

    static int values[1 << 20];
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){1 << 20}, NULL));
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(creation, 1, (hsize_t[]){1 << 20}));
    MUST(H5Pset_deflate(creation, 6));
    hid_t dataset =
        MUST(H5Dcreate2(file, "data", H5T_NATIVE_INT, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    hid_t scalar = MUST(H5Screate(H5S_SCALAR));
    hid_t units =
        MUST(H5Acreate2(dataset, "units", H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Awrite(units, H5T_NATIVE_INT, values));
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    EXPECT(H5Dopen2(file, "missing", H5P_DEFAULT) < 0, "it was found");
    _exit(0); /* As after a failure many programs do, in one way or another. */
}

static void *make_spaces(void *count)
{
    for (int i = 0; i < *(int *)count; i++) {
        hid_t space = MUST(H5Screate(H5S_SCALAR));
        MUST(H5Sclose(space));
    }
    return NULL;
}

static void run_threads(void)
{
    pthread_t other;
    EXPECT(pthread_create(&other, NULL, make_spaces, &(int){2500}) == 0, "no thread");
    make_spaces(&(int){2500});
    EXPECT(pthread_join(other, NULL) == 0, "no thread");
}

/* The parent and two children each make 10,000 calls at once, in another folder. */
static void family(void)
{
    hid_t list = MUST(H5Pcreate(H5P_FILE_ACCESS));
    EXPECT(chdir("/") == 0, "no root");
    for (int i = 0; i < 2; i++) {
        pid_t child = fork();
        EXPECT(child >= 0, "no child");
        if (child == 0) {
            make_spaces(&(int){5000});
            exit(0);
        }
    }
    run_threads();
    for (int i = 0, status; i < 2; i++)
        EXPECT(wait(&status) > 0 && status == 0, "a child failed");
    MUST(H5Pclose(list));
}

static void busy(void)
{
    make_spaces(&(int){5000});
}

static void on_alarm(int number)
{
    (void)number;
    exit(0); // NOLINT(bugprone-signal-handler,cert-sig30-c): real programs do.
}

/* The signal comes while the trace waits to write, as the program has taken the lock on its file.
 */
static void interrupted(void)
{
    make_spaces(&(int){1});
    int trace = open("tutti-trace.json", O_RDWR);
    EXPECT(trace >= 0 && signal(SIGALRM, on_alarm) != SIG_ERR, "no trace");
    struct flock lock = {.l_type = F_WRLCK, .l_len = 1};
    EXPECT(fcntl(trace, F_OFD_SETLKW, &lock) == 0, "no lock");
    alarm(1);
    for (;;)
        busy();
}

/* Stays until its input ends. A close has written its calls by the time that it prints. */
static void linger(void)
{
    hid_t file = MUST(H5Fcreate("out.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Fclose(file));
    EXPECT(puts("ready") >= 0 && fflush(stdout) == 0 && getchar() == EOF, "it was not told to go");
}

static void limited(void)
{
    EXPECT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){400000, 400000}) == 0, "no limit");
    make_spaces(&(int){20000});
    hid_t file = MUST(H5Fcreate("out.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    make_group(file, "after");
    MUST(H5Fclose(file));
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenes[] = {{"diverge", diverge}, {"hang", hang},
                  {"names", names},     {"family", family},
                  {"busy", busy},       {"limited", limited},
                  {"linger", linger},   {"interrupted", interrupted}};
    for (size_t i = 0; count == 2 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(arguments[1], scenes[i].name) == 0) {
            scenes[i].run();
            return 0;
        }
    }
    return 2;
}
