/* Times what no library can avoid, on one rank for each core. trial.h has the output.
 *
 *     limit BYTES FOLDER [FILE]
 *
 * It moves that many bytes through pwrite and pread in the folder, in each of several ways, under
 * the label "io-". If FILE has a compressed dataset, it runs the bare codec on that, as "codec-".
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bare_codec.h"
#include "job.h"
#include "trial.h"

struct stretch {
    const char *path;
    char *bytes;
    size_t offset, size;
    bool reserved; /* Whether blocks are allocated before they are written. */
};

static void move(const struct stretch *stretch, bool writing)
{
    if (stretch->size == 0)
        return;
    int file = open(stretch->path, writing ? O_WRONLY | O_CREAT : O_RDONLY, 0600);
    EXPECT(file >= 0, "%s: %m", stretch->path);
    /* Where the file system cannot do this, the way is the same as the one without. */
    if (writing && stretch->reserved)
        (void)fallocate(file, 0, (off_t)stretch->offset, (off_t)stretch->size);
    for (size_t done = 0; done < stretch->size;) {
        off_t offset = (off_t)(stretch->offset + done);
        ssize_t moved = writing ? pwrite(file, stretch->bytes + done, stretch->size - done, offset)
                                : pread(file, stretch->bytes + done, stretch->size - done, offset);
        EXPECT(moved > 0, "%s: %m", stretch->path);
        done += (size_t)moved;
    }
    EXPECT(close(file) == 0, "%s: %m", stretch->path);
}

static void write_stretch(void *stretch)
{
    move(stretch, true);
}

static void read_stretch(void *stretch)
{
    move(stretch, false);
}

static void erase(void *context)
{
    const struct stretch *stretch = context;
    memset(stretch->bytes, 0, stretch->size);
}

static void check(void *context)
{
    const struct stretch *stretch = context;
    EXPECT(!memchr(stretch->bytes, 0, stretch->size), "%s came back changed", stretch->path);
}

/* The first `movers` ranks each move one stretch of the file. */
static void time_io(const char *folder, size_t total, size_t movers, bool reserved)
{
    size_t rank = (size_t)job_rank, offset = total * rank / movers;
    size_t size = rank < movers ? total * (rank + 1) / movers - offset : 0;
    char *path = trial_path(folder), *bytes = memset(job_allocate(size, 1), 1, size);
    struct stretch stretch = {path, bytes, offset, size, reserved};
    trial_repeat(
        &(struct trial){"io-", folder, &stretch, write_stretch, read_stretch, erase, check});
    free(bytes);
    free(path);
}

int main(int count, char **arguments)
{
    job_start(&count, &arguments);
    EXPECT(count == 3 || count == 4, "usage: limit BYTES FOLDER [FILE]");
    size_t total = strtoull(arguments[1], NULL, 10);
    for (int reserved = 0; reserved < 2; reserved++) {
        time_io(arguments[2], total, (size_t)job_size, reserved);
        time_io(arguments[2], total, 1, reserved);
    }
    if (count == 4)
        time_bare_codec(arguments[3]);
    return MPI_Finalize();
}
