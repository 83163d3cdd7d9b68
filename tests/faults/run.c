/* Ending a workload's steps, and taking up a file that a dead job left. */
#include <string.h>

#include "workloads.h"

void run_close(struct run *run)
{
    if (run->file >= 0)
        CALL(H5Fclose(run->file));
    run->file = H5I_INVALID_HID;
}

void workload_commit(struct run *run, const struct workload *workload)
{
    if (workload->commit == BY_FILE) {
        CALL(H5Fflush(run->file, H5F_SCOPE_GLOBAL));
    } else if (workload->commit == BY_REOPENING) {
        run_close(run);
        run->file = CALL(H5Fopen(run->path, H5F_ACC_RDWR, run->access));
    } else {
        const char *name = workload->commit == BY_GROUP ? "/" : "series";
        AUTO_ID object = CALL(H5Oopen(run->file, name, H5P_DEFAULT));
        if (workload->commit == BY_DATASET)
            CALL(H5Dflush(object));
        if (workload->commit == BY_GROUP)
            CALL(H5Gflush(object));
        if (workload->commit == BY_OBJECT)
            CALL(H5Oflush(object));
    }
}

struct paths {
    char items[256][NAME_SIZE];
    size_t count;
};

static herr_t note_path(hid_t group, const char *path, const H5L_info_t *link, void *context)
{
    (void)group;
    struct paths *paths = context;
    NEED(paths->count < COUNT_OF(paths->items));
    if (link->type == H5L_TYPE_HARD)
        format_name(paths->items[paths->count++], "%s", path);
    return 0;
}

static void extend_dataset(const struct run *run, hid_t dataset, const char *path)
{
    enum { ADDED_ROWS = 40 };
    AUTO_ID space = CALL(H5Dget_space(dataset));
    AUTO_ID type = CALL(H5Dget_type(dataset));
    hsize_t dims[2] = {0}, most[2] = {0};
    CALL(H5Sget_simple_extent_dims(space, dims, most));
    struct table table = {.name = path, .strings = H5Tget_class(type) == H5T_STRING};
    if (most[0] == H5S_UNLIMITED) {
        resize_table(run, &table, dims[0] + ADDED_ROWS);
        write_table(run, &table, dims[0], ADDED_ROWS);
    }
    if (dims[0] > 0)
        write_table(run, &table, 0, 1);
}

static void change_object(const struct run *run, const char *path)
{
    AUTO_ID object = CALL(H5Oopen(run->file, path, H5P_DEFAULT));
    set_attribute(run, path, "resumed", 20);
    if (H5Iget_type(object) == H5I_DATASET)
        extend_dataset(run, object, path);
    const struct table added = {NAME("%s/resumed", path), .rows = 50};
    if (H5Iget_type(object) == H5I_GROUP &&
        CALL(H5Lexists(run->file, added.name, H5P_DEFAULT)) == 0) {
        create_table(run, &added);
        write_table(run, &added, 10, 3);
    }
}

void carry_on(const char *path)
{
    static struct paths paths;
    paths.count = 0;
    struct run run = {path, CALL(H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT)), .ranks = 1, .step = 99};
    CALL(H5Lvisit(run.file, H5_INDEX_NAME, H5_ITER_INC, note_path, &paths));
    for (size_t i = 0; i < paths.count; i++)
        change_object(&run, paths.items[i]);
    if (paths.count > 1)
        delete_link(&run, paths.items[paths.count - 1]);
    CALL(H5Fflush(run.file, H5F_SCOPE_GLOBAL));
    change_object(&run, ".");
    run_close(&run);
}
