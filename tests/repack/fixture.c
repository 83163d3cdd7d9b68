/* fixture KIND FILE [ARGUMENT...], or fixture peak COMMAND...: see main. */
#include "fixture.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 1200, UNKNOWN_FILTER = 312 };

/* Closing such a file closes its objects. */
hid_t create_file(const char *name)
{
    hid_t access = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_fclose_degree(access, H5F_CLOSE_STRONG));
    return MUST(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

hid_t open_file(const char *name)
{
    return MUST(H5Fopen(name, H5F_ACC_RDONLY, H5P_DEFAULT));
}

hid_t line_of(hsize_t length)
{
    return MUST(H5Screate_simple(1, &length, NULL));
}

hid_t chunked(int rank, const hsize_t chunk[])
{
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_chunk(creation, rank, chunk));
    return creation;
}

hid_t add_dataset(hid_t group, const char *name, hid_t type, hid_t space, hid_t creation,
                  const void *values)
{
    hid_t dataset = MUST(H5Dcreate2(group, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    if (values)
        MUST(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    return dataset;
}

static int *counting(void)
{
    static int numbers[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        numbers[i] = i;
    return numbers;
}

static hid_t square_of(hsize_t side)
{
    return MUST(H5Screate_simple(2, (hsize_t[]){side, side}, NULL));
}

static hid_t string_type(void)
{
    hid_t string = MUST(H5Tcopy(H5T_C_S1));
    MUST(H5Tset_size(string, H5T_VARIABLE));
    return string;
}

static void make_small(const char *name)
{
    static float waves[40 * 40];
    for (int i = 0; i < 40 * 40; i++)
        waves[i] = (float)(i * i % 977) / 7;
    hid_t file = create_file(name), packed = chunked(2, (hsize_t[]){8, 8});
    hid_t lossy = chunked(2, (hsize_t[]){8, 8});
    MUST(H5Pset_shuffle(packed) | H5Pset_deflate(packed, 6));
    MUST(H5Pset_scaleoffset(lossy, H5Z_SO_FLOAT_DSCALE, 1));
    add_dataset(file, "plain", H5T_NATIVE_INT, square_of(40), H5P_DEFAULT, counting());
    add_dataset(file, "packed", H5T_NATIVE_INT, square_of(40), packed, counting());
    add_dataset(file, "lossy", H5T_NATIVE_FLOAT, square_of(40), lossy, waves);
    add_dataset(file, "a,b:c", H5T_NATIVE_INT, line_of(100), H5P_DEFAULT, counting());
    add_dataset(file, "\033[2J\302\233\233", H5T_NATIVE_INT, line_of(1), H5P_DEFAULT, counting());
    add_dataset(file, "scalar", H5T_NATIVE_INT, MUST(H5Screate(H5S_SCALAR)), H5P_DEFAULT,
                counting());
    add_dataset(file, "growing", H5T_NATIVE_INT,
                MUST(H5Screate_simple(1, (hsize_t[]){9}, (hsize_t[]){H5S_UNLIMITED})),
                chunked(1, (hsize_t[]){4}), counting());
    static const char *strings[5000] = {"first", ""};
    add_dataset(file, "strings", string_type(), line_of(COUNT_OF(strings)), H5P_DEFAULT, strings);
    MUST(H5Lcreate_soft("/plain", file, "alias", H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Fclose(file));
}

/* Each dataset is large enough for ranks to share. */
static void make_large(const char *name)
{
    hid_t file = create_file(name), packed = chunked(2, (hsize_t[]){100, SIDE});
    MUST(H5Pset_fletcher32(packed) | H5Pset_alloc_time(packed, H5D_ALLOC_TIME_EARLY));
    add_dataset(file, "a", H5T_NATIVE_INT, square_of(SIDE), H5P_DEFAULT, counting());
    add_dataset(file, "b", H5T_NATIVE_INT, square_of(SIDE), packed, counting());
    add_dataset(file, "c", H5T_NATIVE_INT, square_of(SIDE / 2), H5P_DEFAULT, counting() + 7);
    MUST(H5Fclose(file));
}

/* Two stored elements among 2^50; and chunks that no filter can decode. */
static void make_cheap(const char *name)
{
    hid_t file = create_file(name), creation = chunked(2, (hsize_t[]){10, 10});
    MUST(H5Pset_fill_value(creation, H5T_NATIVE_INT, &(int){-1}));
    hid_t space = square_of(1 << 25);
    hid_t vast = add_dataset(file, "vast", H5T_NATIVE_INT, space, creation, NULL);
    MUST(H5Sselect_elements(space, H5S_SELECT_SET, 2, (hsize_t[]){3, 4, 30000001, 20000002}));
    MUST(H5Dwrite(vast, H5T_NATIVE_INT, line_of(2), space, H5P_DEFAULT, (int[]){34, 12}));
    for (int known = 0; known < 2; known++) {
        creation = chunked(1, (hsize_t[]){1000});
        MUST(known ? H5Pset_deflate(creation, 6)
                   : H5Pset_filter(creation, UNKNOWN_FILTER, H5Z_FLAG_OPTIONAL, 0, NULL));
        hid_t garbled = add_dataset(file, known ? "garbled" : "alien", H5T_NATIVE_INT,
                                    line_of(2000), creation, NULL);
        MUST(H5Dwrite_chunk(garbled, H5P_DEFAULT, 0, (hsize_t[]){1000}, 9, "nonsense"));
    }
    MUST(H5Fclose(file));
}

static void check_cheap(const char *name)
{
    hid_t file = open_file(name), vast = MUST(H5Dopen2(file, "vast", H5P_DEFAULT));
    hid_t space = MUST(H5Dget_space(vast));
    int values[3];
    MUST(H5Sselect_elements(space, H5S_SELECT_SET, 3, (hsize_t[]){3, 4, 30000001, 20000002, 3, 5}));
    MUST(H5Dread(vast, H5T_NATIVE_INT, line_of(3), space, H5P_DEFAULT, values));
    EXPECT(values[0] == 34 && values[1] == 12 && values[2] == -1);
    for (int known = 0; known < 2; known++) {
        char bytes[4000] = "";
        uint32_t mask;
        hid_t garbled = MUST(H5Dopen2(file, known ? "garbled" : "alien", H5P_DEFAULT));
        MUST(H5Dread_chunk(garbled, H5P_DEFAULT, (hsize_t[]){1000}, &mask, bytes));
        EXPECT(mask == 0 && strcmp(bytes, "nonsense") == 0 && H5Dget_storage_size(garbled) == 9);
    }
}

/* 576 MB that are a hole in the file, and 256 MiB of strings. */
static void make_heavy(const char *name)
{
    enum { STRINGS = 2048, LENGTH = 128 << 10 };
    static char text[LENGTH + STRINGS];
    static const char *strings[STRINGS];
    hid_t file = create_file(name), creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    MUST(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
    add_dataset(file, "hole", H5T_NATIVE_INT, square_of(12000), creation, NULL);
    memset(text, 'x', sizeof text - 1);
    for (int i = 0; i < STRINGS; i++)
        strings[i] = text + i;
    add_dataset(file, "strings", string_type(),
                MUST(H5Screate_simple(2, (hsize_t[]){2, STRINGS / 2}, NULL)), H5P_DEFAULT, strings);
    MUST(H5Fclose(file));
}

/* Prints the command's greatest use of memory, in MiB. */
static void print_peak(char **command)
{
    pid_t child = fork();
    if (child == 0)
        _exit(execv(command[0], command));
    int result;
    struct rusage usage;
    EXPECT(wait4(child, &result, 0, &usage) == child && result == 0);
    printf("%ld\n", usage.ru_maxrss >> 10);
}

/* Prints the layout, the chunk and the filters' numbers, each with its chief values. */
static void print_storage(const char *name, const char *path)
{
    hid_t creation = MUST(H5Dget_create_plist(MUST(H5Dopen2(open_file(name), path, H5P_DEFAULT))));
    H5D_layout_t layout = (H5D_layout_t)MUST(H5Pget_layout(creation));
    printf("%s", (const char *[]){"compact", "contiguous", "", "virtual"}[layout]);
    hsize_t chunk[H5S_MAX_RANK];
    for (int d = 0; layout == H5D_CHUNKED && d < H5Pget_chunk(creation, H5S_MAX_RANK, chunk); d++)
        printf("%s%llu", d > 0 ? "x" : "", (unsigned long long)chunk[d]);
    for (unsigned i = 0; (int)i < H5Pget_nfilters(creation); i++) {
        unsigned values[8];
        size_t count = COUNT_OF(values);
        int id = (int)MUST(H5Pget_filter2(creation, i, NULL, &count, values, 0, NULL, NULL));
        printf(" %d", id);
        size_t first = id == 32001 ? 4 : 0, end = id == 32001 ? 7 : id == H5Z_FILTER_SZIP ? 2 : 1;
        for (size_t v = first; v < end && v < count; v++)
            printf(",%d", (int)values[v]);
    }
    printf("\n");
}

int main(int count, char **arguments)
{
    static const struct {
        const char *kind;
        void (*run)(const char *name);
    } simple[] = {{"small", make_small},
                  {"large", make_large},
                  {"cheap", make_cheap},
                  {"check-cheap", check_cheap},
                  {"heavy", make_heavy},
                  {"everything", make_everything},
                  {"check-everything", check_everything}};
    MUST(H5dont_atexit()); /* HDF5 1.10 crashes at exit over a virtual dataset's open list. */
    EXPECT(count >= 3);
    const char *kind = arguments[1], *name = arguments[2];
    for (size_t i = 0; i < COUNT_OF(simple); i++)
        if (strcmp(kind, simple[i].kind) == 0)
            return simple[i].run(name), EXIT_SUCCESS;
    if (strcmp(kind, "peak") == 0)
        print_peak(arguments + 2);
    else if (strcmp(kind, "storage") == 0 && count == 4)
        print_storage(name, arguments[3]);
    else if (strcmp(kind, "arrays") == 0 && count == 5)
        make_arrays(name, (unsigned)strtoul(arguments[3], NULL, 10),
                    (int)strtol(arguments[4], NULL, 10));
    else if (strcmp(kind, "check-arrays") == 0 && count == 4)
        check_arrays(name, arguments[3]);
    else
        return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
