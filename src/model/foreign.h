/* Names that other ranks created and that this rank may yet create, meaning the same thing. */
#pragma once

#include "model/object.h"

enum name_kind { NAME_LINK, NAME_ATTRIBUTE };

/* `owner` is the address of the group, or of the attribute's object. */
MUST_CHECK status foreign_name_add(struct file *file, uint64_t owner, enum name_kind kind,
                                   const char *name);

/* Says whether it is such a name, and forgets it. */
bool foreign_name_take(const struct object *owner, enum name_kind kind, const char *name);
