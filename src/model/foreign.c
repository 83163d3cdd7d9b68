#include "model/foreign.h"

static struct digest foreign_digest(uint64_t owner, enum name_kind kind, const char *name)
{
    return digest_extend((struct digest){owner, kind}, name, strlen(name));
}

status foreign_name_add(struct file *file, uint64_t owner, enum name_kind kind, const char *name)
{
    AUTO_FREE struct digest *digest = malloc(sizeof *digest);
    REQUIRE_MEMORY(digest);
    *digest = foreign_digest(owner, kind, name);
    if (!table_find(&file->foreign, digest->low, digest_matches, digest)) {
        TRY(table_add(&file->foreign, digest->low, digest));
        digest = NULL;
    }
    return OK;
}

bool foreign_name_take(const struct object *owner, enum name_kind kind, const char *name)
{
    struct table *foreign = &owner->file->foreign;
    if (foreign->count == 0 || object_is_new(owner))
        return false;
    struct digest digest = foreign_digest(owner->address, kind, name);
    AUTO_FREE struct digest *found = table_find(foreign, digest.low, digest_matches, &digest);
    if (found)
        table_remove(foreign, digest.low, found);
    return found;
}
