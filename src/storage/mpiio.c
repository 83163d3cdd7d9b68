/* The back end for several hosts: independent MPI-IO transfers on a file that the team opened. */
#include "storage/mpiio.h"

#include <string.h>

#include "base/buffer.h"
#include "base/checked.h"
#include "base/memory.h"
#include "base/profile.h"
#include "storage/backend.h"
#include "team/mpi_setup.h"
#include "team/team.h"

/* MPI counts in an int. */
#define CALL_BYTES_MAX GIB

/* Neighbouring parts below GATHER_PART are copied together, up to GATHER_TOTAL a call. A derived
 * datatype would save the copy, but MPI libraries handle those slowly and each in its own way. */
#define GATHER_PART  (256 * KIB)
#define GATHER_TOTAL (4 * MIB)

struct mpi_file {
    struct storage storage;
    MPI_File handle, own; /* `own` is MPI_FILE_NULL until it is needed. */
    char *full_path;      /* The program may change its working folder. */
    struct buffer gathered;
};

static MPI_File handle_of(const struct storage *storage)
{
    const struct mpi_file *file = (const struct mpi_file *)storage;
    return file->own != MPI_FILE_NULL ? file->own : file->handle;
}

static status check(int result, const char *call, const struct storage *storage)
{
    TRY_IN(mpi_check(result, call), "file '%s'", storage->path);
    return OK;
}

#define CHECKED(storage, call, ...) check(call(__VA_ARGS__), #call, (storage))

static status move_some(int *moved, struct storage *storage, enum io_direction direction,
                        struct io_part part)
{
    MPI_Offset offset = (MPI_Offset)part.offset;
    int size = (int)min_u64(part.size, CALL_BYTES_MAX);
    MPI_Status outcome;
    if (direction == IO_READ)
        TRY(CHECKED(storage, MPI_File_read_at, handle_of(storage), offset, part.bytes, size,
                    MPI_BYTE, &outcome));
    else
        TRY(CHECKED(storage, MPI_File_write_at, handle_of(storage), offset, part.bytes, size,
                    MPI_BYTE, &outcome));
    TRY(CHECKED(storage, MPI_Get_count, &outcome, MPI_BYTE, moved));
    REQUIRE(*moved >= (direction == IO_WRITE) && *moved <= size, E_IO,
            "unable to %s file '%s': MPI-IO moved %d of %d bytes",
            direction == IO_READ ? "read" : "write", storage->path, *moved, size);
    return OK;
}

static status move_all(struct storage *storage, enum io_direction direction, struct io_part part)
{
    while (part.size > 0) {
        int moved;
        TRY(move_some(&moved, storage, direction, part));
        if (moved == 0) {
            memset(part.bytes, 0, part.size);
            break;
        }
        part = (struct io_part){part.offset + (size_t)moved, part.size - (size_t)moved,
                                (char *)part.bytes + moved};
    }
    return OK;
}

static void copy_parts(uint8_t *gathered, enum io_direction direction, const struct io_part *parts,
                       size_t count)
{
    for (size_t i = 0; i < count; gathered += parts[i++].size) {
        if (parts[i].size == 0)
            continue;
        if (direction == IO_READ)
            memcpy(parts[i].bytes, gathered, parts[i].size);
        else
            memcpy(gathered, parts[i].bytes, parts[i].size);
    }
}

/* `whole` gives the offset and size of the parts together. */
static status move_group(struct storage *storage, enum io_direction direction, struct io_part whole,
                         const struct io_part *parts, size_t count)
{
    if (count == 1)
        return move_all(storage, direction, whole);
    struct buffer *gathered = &((struct mpi_file *)storage)->gathered;
    TRY(buffer_reset(gathered, whole.size));
    whole.bytes = gathered->data;
    if (direction == IO_WRITE)
        copy_parts(gathered->data, direction, parts, count);
    TRY(move_all(storage, direction, whole));
    if (direction == IO_READ)
        copy_parts(gathered->data, direction, parts, count);
    return OK;
}

static status mpiio_transfer(struct storage *storage, enum io_direction direction, uint64_t offset,
                             const struct io_part *parts, size_t count)
{
    for (size_t first = 0, next; first < count; first = next) {
        struct io_part whole = {offset, parts[first].size, parts[first].bytes};
        for (next = first + 1; next < count; whole.size += parts[next++].size)
            if (max_u64(parts[first].size, parts[next].size) >= GATHER_PART ||
                whole.size + parts[next].size > GATHER_TOTAL)
                break;
        TRY(move_group(storage, direction, whole, parts + first, next - first));
        offset += whole.size;
    }
    return OK;
}

static status mpiio_size(uint64_t *out, struct storage *storage)
{
    MPI_Offset size;
    TRY(CHECKED(storage, MPI_File_get_size, handle_of(storage), &size));
    *out = (uint64_t)size;
    return OK;
}

static status mpiio_resize(struct storage *storage, uint64_t size)
{
    return CHECKED(storage, MPI_File_set_size, ((struct mpi_file *)storage)->handle,
                   (MPI_Offset)size);
}

static status mpiio_sync(struct storage *storage)
{
    return CHECKED(storage, MPI_File_sync, handle_of(storage));
}

static status mpiio_close(struct storage *storage)
{
    struct mpi_file *file = (struct mpi_file *)storage;
    buffer_free(&file->gathered);
    free(file->full_path);
    struct failure first = {0};
    if (file->own != MPI_FILE_NULL)
        (void)error_keep(&first, CHECKED(storage, MPI_File_close, &file->own));
    (void)error_keep(&first, CHECKED(storage, MPI_File_close, &file->handle));
    return error_restore(&first);
}

static const struct backend mpiio_backend = {
    .collective = true,
    .transfer = mpiio_transfer,
    .size = mpiio_size,
    .resize = mpiio_resize,
    .sync = mpiio_sync,
    .close = mpiio_close,
};

static status open_handle(MPI_File *out, MPI_Comm comm, const char *path, enum storage_mode mode,
                          MPI_Info info)
{
    static const int access[] = {
        [STORAGE_READ] = MPI_MODE_RDONLY,
        [STORAGE_UPDATE] = MPI_MODE_RDWR,
        [STORAGE_CREATE_NEW] = MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL,
        [STORAGE_REPLACE] = MPI_MODE_RDWR | MPI_MODE_CREATE,
    };
    if (mpi_check(MPI_File_open(comm, path, access[mode], info, out), "MPI_File_open") != OK) {
        struct failure cause = *error_latest();
        return FAIL(E_NO_FILE, "unable to open file '%s'%s: %s", path,
                    strchr(path, ':') ? " (MPI-IO may take what precedes ':' for a file system)"
                                      : "",
                    cause.text);
    }
    TRY_MPI(MPI_File_set_errhandler, *out, MPI_ERRORS_RETURN);
    return OK;
}

/* After a truncation to zero, even of an empty file, ext4 writes everything out at close. */
static status empty(struct storage *storage, struct team *team)
{
    uint64_t size = 0;
    TRY(team_agree(team, team->rank == 0 ? mpiio_size(&size, storage) : OK));
    TRY(team_max(team, &size, 1));
    return size > 0 ? team_agree(team, mpiio_resize(storage, 0)) : OK;
}

/* If only some ranks open the file their handles stay open, since closing takes every rank. */
status storage_open_mpiio(struct storage **out, const char *path, enum storage_mode mode,
                          struct team *team, const char *hints)
{
    PHASE(PHASE_STORAGE);
    AUTO_FREE struct mpi_file *file = storage_new(sizeof *file, &mpiio_backend, path, mode);
    MPI_Info info = MPI_INFO_NULL;
    MPI_File handle = MPI_FILE_NULL;
    struct failure first = {0};
    status ready = file ? team_hints_restore(&info, hints) : FAIL(E_MEMORY, "out of memory");
    bool opens = error_keep(&first, team_agree(team, ready));
    if (opens)
        error_keep(&first, open_handle(&handle, team_comm(team), path, mode, info));
    if (info != MPI_INFO_NULL)
        error_keep(&first, mpi_check(MPI_Info_free(&info), "MPI_Info_free"));
    TRY(opens ? team_agree(team, error_restore(&first)) : error_restore(&first));
    REQUIRE_MEMORY(file);
    file->handle = handle;
    file->own = MPI_FILE_NULL;
    file->full_path = team->rank == 0 ? realpath(path, NULL) : NULL;
    *out = &TAKE(file)->storage;
    return mode == STORAGE_REPLACE ? empty(*out, team) : OK;
}

status mpiio_act_alone(struct storage *storage)
{
    struct mpi_file *file = (struct mpi_file *)storage;
    const char *path = file->full_path ? file->full_path : storage->path;
    if (file->own != MPI_FILE_NULL)
        return OK;
    return open_handle(&file->own, MPI_COMM_SELF, path, STORAGE_UPDATE, MPI_INFO_NULL);
}

status mpiio_sync_together(struct storage *storage)
{
    PHASE(PHASE_STORAGE);
    return CHECKED(storage, MPI_File_sync, ((struct mpi_file *)storage)->handle);
}
