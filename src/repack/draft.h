/* OUT while it is being written: a file in OUT's folder that takes OUT's name only when it is whole
 * and on the disk. Until then it has no name if that can be, and otherwise one that the janitor
 * watches. */
#pragma once

#include <stdint.h>
#include <sys/stat.h>

#include "base/error.h"

struct draft {
    int descriptor;
    char *path;      /* What the library opens. */
    char *temporary; /* The hidden name, whether it has that yet or not. */
    char *folder, *target;
    bool named, replaces;
    struct stat replaced;
};

#define DRAFT_NONE       \
    {                    \
        .descriptor = -1 \
    }

/* Other hosts can reach only a draft that is `named`. */
MUST_CHECK status draft_begin(struct draft *draft, const char *out, bool named);

/* Whether `path` is the file that the draft will replace. */
bool draft_replaces(const struct draft *draft, const char *path);

/* Has the system start writing what is there so far, which shortens the wait at the end. */
void draft_write_behind(const struct draft *draft);

/* Copies the first bytes of another file. */
MUST_CHECK status draft_copy_head(const struct draft *draft, const char *from, uint64_t size);

MUST_CHECK status draft_publish(struct draft *draft);
void draft_free(struct draft *draft);
