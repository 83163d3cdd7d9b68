/* A file as a list of (offset, length, buffer), over POSIX, MPI-IO or memory. Offsets are relative
 * to the base, which skips the user block. Calls come from one thread at a time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/memory.h"

struct file_image;
struct gate;
struct storage;
struct team;

enum storage_mode { STORAGE_READ, STORAGE_UPDATE, STORAGE_CREATE_NEW, STORAGE_REPLACE };

static inline bool storage_mode_creates(enum storage_mode mode)
{
    return mode == STORAGE_CREATE_NEW || mode == STORAGE_REPLACE;
}

/* Whether to lock a file, and whether to carry on where the file system has no locks. */
enum storage_locking { LOCKING_OFF, LOCKING_IF_POSSIBLE, LOCKING_REQUIRED };

struct io_part {
    uint64_t offset;
    size_t size;
    void *bytes;
};

typedef VECTOR(struct io_part) part_list;

/* Tells whether two paths name the same file. */
struct file_identity {
    uint64_t device, inode;
    uint64_t reading; /* Tells apart the drivers that see different things in one file. */
};

/* False if there is no such file. */
bool storage_identify(struct file_identity *out, const char *path);

/* What HDF5_USE_FILE_LOCKING asks for or, if it asks nothing, the access list. */
enum storage_locking storage_locking_wanted(bool use_locks, bool ignore_disabled);

/* Takes flock's shared lock (reading) or exclusive lock before anything is truncated. */
MUST_CHECK status storage_open_posix(struct storage **out, const char *path, enum storage_mode mode,
                                     enum storage_locking locking);

struct memory_options {
    bool write_back;
    enum storage_locking locking;
    size_t increment;               /* Memory grows by multiples of this. */
    const struct file_image *image; /* Its callbacks and, if it has any, the file's first bytes. */
};

/* Held in memory. An existing file is loaded at once; with `write_back`, changes go to the file at
 * each storage_publish and at close. */
MUST_CHECK status storage_open_memory(struct storage **out, const char *path,
                                      enum storage_mode mode, bool write_back);
MUST_CHECK status storage_open_image(struct storage **out, const char *path, enum storage_mode mode,
                                     const struct memory_options *options);

/* Open, sync, resize and close are collective; reads and writes are not. `hints` is as
 * team_hints_capture makes it, or NULL. If a failure leaves *out set, every rank must close it. */
MUST_CHECK status storage_open_mpiio(struct storage **out, const char *path, enum storage_mode mode,
                                     struct team *team, const char *hints);

/* Frees the handle whatever the result. */
MUST_CHECK status storage_close(struct storage *storage);

/* Whether every rank must make the calls that storage_open_mpiio lists. */
bool storage_is_collective(const struct storage *storage);

void storage_set_base(struct storage *storage, uint64_t base);

/* Every write then passes the gate, which may be NULL. */
void storage_set_gate(struct storage *storage, struct gate *gate);
struct gate *storage_gate(const struct storage *storage);

/* Is shown every write afterwards. If it was not `made`, the file may hold any of it. */
struct write_witness {
    void (*see)(void *context, const struct io_part *parts, size_t count, bool made);
    void *context;
};

void storage_set_witness(struct storage *storage, struct write_witness witness);

/* A hint: the file will be at least this long, and a run of writes may well go on that far. */
void storage_expect_writes(struct storage *storage, uint64_t end);

/* Parts that touch end to end, in the order given, go to the system together. Bytes past the end
 * of the file read as zero. */
MUST_CHECK status storage_read_parts(struct storage *storage, const struct io_part *parts,
                                     size_t count);
MUST_CHECK status storage_write_parts(struct storage *storage, const struct io_part *parts,
                                      size_t count);
MUST_CHECK status storage_read(struct storage *storage, uint64_t offset, void *bytes, size_t size);
MUST_CHECK status storage_write(struct storage *storage, uint64_t offset, const void *bytes,
                                size_t size);

/* These sizes leave out the bytes before the base. */
MUST_CHECK status storage_size(uint64_t *out, struct storage *storage);
MUST_CHECK status storage_resize(struct storage *storage, uint64_t size);

/* Makes what was written readable by other processes. Only the memory back end has work to do. */
MUST_CHECK status storage_publish(struct storage *storage);

/* Waits until what was written is on stable storage. */
MUST_CHECK status storage_sync(struct storage *storage);

/* Replaces the lock that the file has, if any. It does not wait. */
enum lock_kind { LOCK_KIND_NONE, LOCK_KIND_SHARED, LOCK_KIND_EXCLUSIVE };
MUST_CHECK status storage_lock(struct storage *storage, enum lock_kind kind);

/* What H5Fget_vfd_handle gives. `member` chooses among several files: see H5Pset_family_offset and
 * H5Pset_multi_type. */
struct member_choice {
    uint64_t offset;
    int kind;
};
MUST_CHECK status storage_handle(void **out, struct storage *storage, struct member_choice member);

/* Some drivers keep a named record in the superblock. This gives it for a file that ends at `end`,
 * always at one size; the name is empty if there is none. */
enum { DRIVER_NAME_SIZE = 9 };
MUST_CHECK status storage_describe(char name[DRIVER_NAME_SIZE], struct buffer *data,
                                   struct storage *storage, uint64_t end);

/* Checks the record that a superblock has. Raises *end if the file has addresses beyond it.
 * The name is empty before the record has been read. */
MUST_CHECK status storage_recognise(struct storage *storage, const char *name, struct bytes data,
                                    uint64_t *end);
