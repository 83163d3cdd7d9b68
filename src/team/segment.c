#include "team/segment.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/stat.h>

#include "base/checked.h"

status segment_attach(struct segment *out, int id, size_t size)
{
    struct shmid_ds about;
    REQUIRE(shmctl(id, IPC_STAT, &about) == 0, E_MEMORY, "cannot find shared memory: %s",
            strerror(errno));
    REQUIRE(about.shm_segsz == size, E_MEMORY, "shared memory has the wrong size");
    void *bytes = shmat(id, NULL, 0);
    REQUIRE((intptr_t)bytes != -1, E_MEMORY, "cannot attach shared memory: %s", strerror(errno));
    *out = (struct segment){bytes, size, id};
    return OK;
}

status segment_create(struct segment *out, size_t size, bool shared)
{
    if (!shared) {
        *out = (struct segment){aligned_alloc(CACHE_LINE, round_up(size, CACHE_LINE)), size, -1};
        REQUIRE_MEMORY(out->bytes);
        return OK;
    }
    int id = shmget(IPC_PRIVATE, size, IPC_CREAT | S_IRUSR | S_IWUSR);
    REQUIRE(id >= 0, E_MEMORY, "cannot make %zu bytes of shared memory: %s", size, strerror(errno));
    status attached = segment_attach(out, id, size);
    if (shmctl(id, IPC_RMID, NULL) != 0 && attached == OK) {
        attached = FAIL(E_MEMORY, "cannot mark shared memory for removal: %s", strerror(errno));
        segment_detach(out);
    }
    return attached;
}

void segment_detach(struct segment *segment)
{
    if (segment->id < 0)
        free(segment->bytes);
    else if (segment->bytes)
        (void)shmdt(segment->bytes); /* Fails only for an address that is not attached. */
    *segment = (struct segment){0};
}
