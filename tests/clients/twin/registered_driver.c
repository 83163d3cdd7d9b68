/* A driver that the program registers, which stacks on a built-in one through the H5FD calls and
 * stores every byte inverted; the H5FD transfers; file image callbacks; and the splitter. */
#include <hdf5_hl.h>
#include <string.h>

#include "../../twin/observe.h"

struct inverted {
    H5FD_t shell;
    H5FD_t *below;
};

static int open_files, stored_mark;

static H5FD_t *below(const H5FD_t *file)
{
    return ((const struct inverted *)file)->below;
}

static H5FD_t *inverted_open(const char *name, unsigned flags, hid_t access, haddr_t max_address)
{
    const int *setting = H5Pget_driver_info(access);
    H5FD_t *opened =
        setting && *setting == 7 ? H5FDopen(name, flags, H5P_DEFAULT, max_address) : NULL;
    struct inverted *file = opened ? calloc(1, sizeof *file) : NULL;
    if (!file)
        return NULL;
    file->below = opened;
    open_files++;
    return &file->shell;
}

static herr_t inverted_close(H5FD_t *file)
{
    herr_t closed = H5FDclose(below(file));
    free(file);
    open_files--;
    return closed;
}

static int inverted_compare(const H5FD_t *a, const H5FD_t *b)
{
    return H5FDcmp(below(a), below(b));
}

static haddr_t inverted_get_end(const H5FD_t *file, H5FD_mem_t kind)
{
    return H5FDget_eoa(below(file), kind);
}

static herr_t inverted_set_end(H5FD_t *file, H5FD_mem_t kind, haddr_t end)
{
    return H5FDset_eoa(below(file), kind, end);
}

static haddr_t inverted_size(const H5FD_t *file, H5FD_mem_t kind)
{
    return H5FDget_eof(below(file), kind);
}

static void invert(unsigned char *to, const unsigned char *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = from[i] ? (unsigned char)(256 - from[i]) : 0; /* A hole still reads as zeros. */
}

static herr_t inverted_read(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address,
                            size_t size, void *bytes)
{
    herr_t result = H5FDread(below(file), kind, transfer, address, size, bytes);
    invert(bytes, bytes, size);
    return result;
}

static herr_t inverted_write(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t address,
                             size_t size, const void *bytes)
{
    unsigned char *copy = malloc(size);
    if (!copy)
        return -1;
    invert(copy, bytes, size);
    herr_t result = H5FDwrite(below(file), kind, transfer, address, size, copy);
    free(copy);
    return result;
}

static herr_t inverted_truncate(H5FD_t *file, hid_t transfer, bool closing)
{
    return H5FDtruncate(below(file), transfer, closing);
}

static hsize_t record_size(H5FD_t *file)
{
    (void)file;
    return 8;
}

static herr_t record_encode(H5FD_t *file, char *name, unsigned char *bytes)
{
    (void)file;
    memcpy(name, "INVERTED", 9);
    memset(bytes, 42, 8);
    return 0;
}

static herr_t record_decode(H5FD_t *file, const char *name, const unsigned char *bytes)
{
    (void)file;
    stored_mark = strcmp(name, "INVERTED") == 0 ? bytes[7] : -1;
    return 0;
}

static herr_t inverted_delete(const char *name, hid_t access)
{
    (void)access;
    return H5FDdelete(name, H5P_DEFAULT);
}

static const H5FD_class_t inverted_class = {
    .version = H5FD_CLASS_VERSION,
    .value = 300,
    .name = "inverted",
    .maxaddr = (haddr_t)1 << 40,
    .fc_degree = H5F_CLOSE_WEAK,
    .sb_size = record_size,
    .sb_encode = record_encode,
    .sb_decode = record_decode,
    .fapl_size = sizeof(int),
    .open = inverted_open,
    .close = inverted_close,
    .cmp = inverted_compare,
    .get_eoa = inverted_get_end,
    .set_eoa = inverted_set_end,
    .get_eof = inverted_size,
    .read = inverted_read,
    .write = inverted_write,
    .truncate = inverted_truncate,
    .del = inverted_delete,
    .fl_map = H5FD_FLMAP_DICHOTOMY,
};

enum { COUNT = 5000 };

static void store(hid_t file, const char *name, int step)
{
    static int values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = i * step;
    MUST(H5LTmake_dataset_int(file, name, 1, (hsize_t[]){COUNT}, values));
}

static int last_of(hid_t file, const char *name)
{
    static int values[COUNT];
    MUST(H5LTread_dataset_int(file, name, values));
    return values[COUNT - 1];
}

static void registered(void)
{
    hid_t driver = MUST(H5FDregister(&inverted_class)), list = MUST(H5Pcreate(H5P_FILE_ACCESS));
    OBSERVE(H5FDis_driver_registered_by_name("inverted"));
    OBSERVE(H5FDis_driver_registered_by_value(301));
    MUST(H5Pset_driver(list, driver, &(int){7}));
    OBSERVE(H5Pget_driver(list) == driver);
    MUST(H5FDunregister(driver)); /* The list keeps it. */
    hid_t file = MUST(H5Fcreate("inverted.bin", H5F_ACC_EXCL, H5P_DEFAULT, list));
    store(file, "a", 2);
    MUST(H5Fclose(file));
    OBSERVE(H5Fis_accessible("inverted.bin", H5P_DEFAULT));
    OBSERVE(H5Fis_accessible("inverted.bin", list));
    OBSERVE(H5Fcreate("inverted.bin", H5F_ACC_EXCL, H5P_DEFAULT, list));
    file = MUST(H5Fopen("inverted.bin", H5F_ACC_RDWR, list));
    OBSERVE(stored_mark);
    store(file, "b", 3);
    hid_t again = MUST(H5Fopen("inverted.bin", H5F_ACC_RDWR, list));
    OBSERVE(last_of(again, "a") + last_of(again, "b"));
    OBSERVE(open_files);
    MUST(H5Fclose(again) | H5Fclose(file));
    OBSERVE(open_files);
    OBSERVE(H5Fdelete("inverted.bin", list));
    OBSERVE(H5Fopen("inverted.bin", H5F_ACC_RDONLY, list));
    MUST(H5Pclose(list));
}

static void transfers(void)
{
    const H5FD_mem_t raw = H5FD_MEM_DRAW;
    H5FD_t *file =
        H5FDopen("raw.bin", H5F_ACC_RDWR | H5F_ACC_CREAT | H5F_ACC_TRUNC, H5P_DEFAULT, HADDR_UNDEF);
    char text[17] = "";
    MUST(file ? 0 : -1);
    OBSERVE(H5FDwrite(file, raw, H5P_DEFAULT, 0, 4, "four"));
    OBSERVE(H5FDalloc(file, raw, H5P_DEFAULT, 16));
    OBSERVE(H5FDalloc(file, raw, H5P_DEFAULT, 5));
    OBSERVE(H5FDfree(file, raw, H5P_DEFAULT, 16, 5));
    OBSERVE(H5FDget_eoa(file, raw));
    OBSERVE(H5FDwrite(file, raw, H5P_DEFAULT, 0, 16, "................"));
    OBSERVE(H5FDwrite_vector(file, H5P_DEFAULT, 3, (H5FD_mem_t[]){raw, H5FD_MEM_NOLIST, raw},
                             (haddr_t[]){0, 3, 6}, (size_t[]){2, 0, 9},
                             (const void *[]){"ab", "cd", "ef"}));
    hid_t memory = MUST(H5Screate_simple(1, (hsize_t[]){3}, NULL));
    hid_t spread = MUST(H5Screate_simple(1, (hsize_t[]){7}, NULL));
    MUST(H5Sselect_hyperslab(spread, H5S_SELECT_SET, (hsize_t[]){0}, (hsize_t[]){3}, (hsize_t[]){3},
                             NULL));
    OBSERVE(H5FDwrite_selection(file, raw, H5P_DEFAULT, 1, &memory, &spread, (haddr_t[]){9},
                                (size_t[]){1}, (const void *[]){"XYZ"}));
    OBSERVE(H5FDread(file, raw, H5P_DEFAULT, 0, 16, text));
    puts(text);
    OBSERVE(H5FDread_selection(file, raw, H5P_DEFAULT, 1, &memory, &spread, (haddr_t[]){1},
                               (size_t[]){1}, (void *[]){text}));
    puts(text);
    OBSERVE(H5FDlock(file, true) | H5FDunlock(file) | H5FDflush(file, H5P_DEFAULT, false));
    OBSERVE(H5FDget_eof(file, raw));
    MUST(H5Sclose(memory) | H5Sclose(spread) | H5FDclose(file));

    const hid_t drivers[] = {H5FD_SEC2, H5FD_CORE, H5FD_LOG, H5FD_FAMILY, H5FD_MULTI, H5FD_STDIO};
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++) {
        unsigned long features;
        MUST(H5FDdriver_query(drivers[i], &features));
        printf("features: %#lx\n", features);
    }
}

static int live_images, live_data;

static void *image_allocate(size_t size, H5FD_file_image_op_t why, void *data)
{
    (void)why, (void)data;
    live_images++;
    return malloc(size);
}

static void *image_resize(void *image, size_t size, H5FD_file_image_op_t why, void *data)
{
    (void)data;
    live_images += !image;
    return why == H5FD_FILE_IMAGE_OP_FILE_RESIZE && size % 1000 == 0 ? realloc(image, size) : NULL;
}

static herr_t image_release(void *image, H5FD_file_image_op_t why, void *data)
{
    (void)why, (void)data;
    live_images--;
    free(image);
    return 0;
}

static void *data_copy(void *data)
{
    live_data++;
    return data;
}

static herr_t data_release(void *data)
{
    (void)data;
    live_data--;
    return 0;
}

static void image_callbacks(void)
{
    static char image[10 * COUNT];
    H5FD_file_image_callbacks_t callbacks = {
        image_allocate, NULL, image_resize, image_release, data_copy, data_release, &live_data};
    hid_t list = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_fapl_core(list, 1000, false) | H5Pset_file_image_callbacks(list, &callbacks));
    hid_t file = MUST(H5Fcreate("image", H5F_ACC_EXCL, H5P_DEFAULT, list));
    store(file, "a", 4);
    OBSERVE(live_images);
    MUST(H5Fflush(file, H5F_SCOPE_LOCAL));
    MUST(
        H5Pset_file_image(list, image, (size_t)MUST(H5Fget_file_image(file, image, sizeof image))));
    MUST(H5Fclose(file));
    OBSERVE(H5Pset_file_image_callbacks(list, &callbacks));
    hid_t copy = MUST(H5Pcopy(list));
    OBSERVE(live_images);
    file = MUST(H5Fopen("image", H5F_ACC_RDWR, copy));
    store(file, "b", 5);
    OBSERVE(last_of(file, "a") + last_of(file, "b"));
    MUST(H5Fclose(file) | H5Pclose(copy) | H5Pclose(list));
    OBSERVE(live_images);
    OBSERVE(live_data);
}

static void splitter(void)
{
    static H5FD_splitter_vfd_config_t settings = {.magic = H5FD_SPLITTER_MAGIC,
                                                  .version = H5FD_CURR_SPLITTER_VFD_CONFIG_VERSION,
                                                  .wo_path = "copy.h5"};
    hid_t list = MUST(H5Pcreate(H5P_FILE_ACCESS));
    MUST(H5Pset_fapl_splitter(list, &settings));
    hid_t file = MUST(H5Fcreate("original.h5", H5F_ACC_TRUNC, H5P_DEFAULT, list));
    store(file, "a", 6);
    MUST(H5Fclose(file) | H5Pclose(list));
    file = MUST(H5Fopen("copy.h5", H5F_ACC_RDONLY, H5P_DEFAULT));
    OBSERVE(last_of(file, "a"));
    MUST(H5Fclose(file));
}

int main(void)
{
    MUST(H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    registered();
    transfers();
    image_callbacks();
    splitter();
    return 0;
}
