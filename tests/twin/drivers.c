/* The built-in file drivers. With the argument "read" it only reads, and with "change" it only
 * changes, the files that a run with "write" left, perhaps on the other library. */
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

#include "observe.h"

enum { COUNT = 3000, MEMBER = 4096 };

static void add_dataset(hid_t file, const char *name, int seed)
{
    static int values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = seed * i;
    hid_t space = MUST(H5Screate_simple(1, (hsize_t[]){COUNT}, NULL));
    hid_t creation = MUST(H5Pcreate(H5P_DATASET_CREATE));
    if (seed % 2 == 1) {
        MUST(H5Pset_chunk(creation, 1, (hsize_t[]){700}));
        MUST(H5Pset_fletcher32(creation));
    }
    hid_t dataset =
        MUST(H5Dcreate2(file, name, H5T_NATIVE_INT, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    MUST(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    hid_t text = MUST(H5Tcopy(H5T_C_S1)), scalar = MUST(H5Screate(H5S_SCALAR));
    MUST(H5Tset_size(text, H5T_VARIABLE));
    hid_t attribute = MUST(H5Acreate2(dataset, "name", text, scalar, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Awrite(attribute, text, &name));
    MUST(H5Aclose(attribute) | H5Tclose(text) | H5Sclose(scalar));
    MUST(H5Dclose(dataset) | H5Pclose(creation) | H5Sclose(space));
}

static herr_t show_dataset(hid_t group, const char *name, const H5L_info_t *link, void *unused)
{
    (void)link, (void)unused;
    static int values[COUNT];
    hid_t dataset = MUST(H5Dopen2(group, name, H5P_DEFAULT));
    MUST(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    long long sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += (long long)values[i] * (i + 1);
    hid_t attribute = MUST(H5Aopen(dataset, "name", H5P_DEFAULT));
    hid_t type = MUST(H5Aget_type(attribute));
    char *text;
    MUST(H5Aread(attribute, type, &text));
    printf("  %s: %s %lld\n", name, text, sum);
    MUST(H5free_memory(text) | H5Tclose(type) | H5Aclose(attribute) | H5Dclose(dataset));
    return 0;
}

static void show_and_close(hid_t file)
{
    MUST(H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, show_dataset, NULL));
    MUST(H5Fclose(file));
}

static const char *const names[] = {"sec2.h5",  "stdio.h5", "log.h5", "core.h5",
                                    "f%03d.h5", "split",    "multi",  "nested%d.h5"};
enum { SEC2, STDIO, LOG, CORE, FAMILY, SPLIT, MULTI, NESTED, DRIVERS };

static hid_t access_for(int driver)
{
    hid_t list = MUST(H5Pcreate(H5P_FILE_ACCESS));
    /* Tutti writes a multi file only if its object headers go with the superblock. */
    const H5FD_mem_t map[H5FD_MEM_NTYPES] = {[H5FD_MEM_OHDR] = H5FD_MEM_SUPER};
    hid_t member = driver == NESTED ? access_for(CORE) : H5P_DEFAULT;
    MUST(driver == SEC2    ? H5Pset_fapl_sec2(list)
         : driver == STDIO ? H5Pset_fapl_stdio(list)
         : driver == LOG   ? H5Pset_fapl_log(list, "log.txt", H5FD_LOG_LOC_IO, 0)
         : driver == CORE  ? H5Pset_fapl_core(list, 512, true)
         : driver == SPLIT ? H5Pset_fapl_split(list, "-m.h5", H5P_DEFAULT, "-r.h5", H5P_DEFAULT)
         : driver == MULTI ? H5Pset_fapl_multi(list, map, NULL, NULL, NULL, true)
                           : H5Pset_fapl_family(list, MEMBER, member));
    MUST(H5Pclose(member));
    return list;
}

static long long size_of(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? facts.st_size : -1;
}

static void write_file(int driver, hid_t list)
{
    hid_t file = MUST(H5Fcreate(names[driver], H5F_ACC_TRUNC, H5P_DEFAULT, list));
    add_dataset(file, "a", 1);
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    add_dataset(file, "b", 2);
    OBSERVE(H5Fcreate(names[driver], H5F_ACC_TRUNC, H5P_DEFAULT, list));
    hid_t kept = MUST(H5Fget_access_plist(file));
    OBSERVE(H5Pget_driver(kept) == H5Pget_driver(list));
    MUST(H5Pclose(kept) | H5Fclose(file));
}

/* Tutti refuses to change a file that stock has spread over several members. */
static void change_file(int driver, hid_t list)
{
    hid_t file = H5Fopen(names[driver], H5F_ACC_RDWR, list);
    if (file < 0 && (driver == SPLIT || driver == MULTI))
        return;
    add_dataset(MUST(file), "c", 3);
    MUST(H5Fclose(file));
}

static void family_settings(void)
{
    hid_t list = access_for(FAMILY), member;
    hsize_t size;
    OBSERVE(H5Pget_fapl_family(list, &size, &member));
    OBSERVE(size);
    OBSERVE(H5Pget_driver(member) == H5FD_SEC2);
    OBSERVE(H5Pget_fapl_family(member, &size, NULL));
    OBSERVE(size_of("f001.h5"));
    OBSERVE(H5Fopen("f000.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    OBSERVE(H5Fcreate("plain.h5", H5F_ACC_TRUNC, H5P_DEFAULT, list));
    MUST(H5Pset_fapl_family(list, 2 * (hsize_t)MEMBER, member));
    OBSERVE(H5Fopen(names[FAMILY], H5F_ACC_RDONLY, list));
    MUST(H5Pset_fapl_family(list, MEMBER, member));
    hid_t file = MUST(H5Fopen(names[FAMILY], H5F_ACC_RDONLY, list));
    struct stat opened, named;
    void *handle;
    MUST(H5Pset_family_offset(member, MEMBER + 1));
    MUST(H5Fget_vfd_handle(file, member, &handle));
    MUST(fstat(*(int *)handle, &opened) | stat("f001.h5", &named));
    OBSERVE(opened.st_ino == named.st_ino);
    MUST(H5Fclose(file) | H5Pclose(member) | H5Pclose(list));
}

static void multi_settings(int driver)
{
    hid_t list = access_for(driver), members[H5FD_MEM_NTYPES];
    H5FD_mem_t map[H5FD_MEM_NTYPES];
    char *patterns[H5FD_MEM_NTYPES];
    haddr_t addresses[H5FD_MEM_NTYPES];
    hbool_t relax;
    MUST(H5Pget_fapl_multi(list, map, members, patterns, addresses, &relax));
    for (int kind = H5FD_MEM_SUPER; kind < H5FD_MEM_NTYPES; kind++) {
        int member = map[kind] == H5FD_MEM_DEFAULT ? kind : (int)map[kind];
        printf("%d: %d %s %llx %d\n", kind, map[kind], patterns[member],
               (unsigned long long)addresses[member], relax);
    }
    for (int kind = 0; kind < H5FD_MEM_NTYPES; kind++) {
        free(patterns[kind]);
        MUST(members[kind] < 0 ? 0 : H5Pclose(members[kind]));
    }
    MUST(H5Pclose(list));
}

static void images(void)
{
    hid_t list = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_fapl_core(list, 1000, false));
    hid_t file = MUST(H5Fcreate("memory", H5F_ACC_EXCL, H5P_DEFAULT, list));
    add_dataset(file, "a", 5);
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    size_t size = (size_t)MUST(H5Fget_file_image(file, NULL, 0)), copy_size;
    void *image = malloc(size), *copy;
    OBSERVE(H5Fget_file_image(file, image, size - 1));
    OBSERVE(H5Fget_file_image(file, image, size) == (ssize_t)size);
    MUST(H5Fclose(file));
    OBSERVE(size_of("memory"));

    OBSERVE(H5Pset_file_image(list, image, 0));
    MUST(H5Pset_file_image(list, image, size));
    MUST(H5Pget_file_image(list, &copy, &copy_size));
    OBSERVE(copy_size == size && memcmp(copy, image, size) == 0);
    MUST(H5free_memory(copy));
    free(image);
    show_and_close(MUST(H5Fopen("memory", H5F_ACC_RDONLY, list)));
    OBSERVE(H5Fopen(names[SEC2], H5F_ACC_RDONLY, list));
    MUST(H5Pset_fapl_core(list, 1000, true));
    file = MUST(H5Fopen("saved.h5", H5F_ACC_RDWR, list));
    add_dataset(file, "b", 6);
    MUST(H5Fclose(file));
    show_and_close(MUST(H5Fopen("saved.h5", H5F_ACC_RDONLY, H5P_DEFAULT)));
    MUST(H5Pset_fapl_sec2(list));
    OBSERVE(H5Fopen("saved.h5", H5F_ACC_RDONLY, list));
    MUST(H5Pclose(list));
}

/* The steps "write-apart" and "read-apart". */
static int headers_apart(bool writing)
{
    hid_t list = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_fapl_multi(list, NULL, NULL, NULL, NULL, true));
    if (writing)
        write_file(MULTI, list);
    else
        show_and_close(MUST(H5Fopen(names[MULTI], H5F_ACC_RDONLY, list)));
    return (int)MUST(H5Pclose(list));
}

static void empty_file(void)
{
    FILE *stream = fopen("empty.h5", "w");
    MUST(stream ? fclose(stream) : -1);
    OBSERVE(H5Fopen("empty.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    hid_t file = MUST(H5Fopen("empty.h5", H5F_ACC_RDWR, H5P_DEFAULT));
    add_dataset(file, "a", 7);
    show_and_close(file);
}

int main(int count, char **arguments)
{
    const char *step = count > 1 ? arguments[1] : NULL;
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    for (int driver = 0; driver < DRIVERS; driver++) {
        printf("%s\n", names[driver]);
        hid_t list = access_for(driver);
        if (!step || strcmp(step, "write") == 0)
            write_file(driver, list);
        if (!step || strcmp(step, "change") == 0)
            change_file(driver, list);
        if (!step || strcmp(step, "read") == 0)
            show_and_close(MUST(H5Fopen(names[driver], H5F_ACC_RDONLY, list)));
        MUST(H5Pclose(list));
    }
    if (step)
        return strstr(step, "apart") ? headers_apart(strstr(step, "write")) : 0;
    OBSERVE(size_of("log.txt") > 0);
    family_settings();
    multi_settings(SPLIT);
    multi_settings(MULTI);
    images();
    empty_file();
    return 0;
}
