/* Groups, as the other entry points see them. */
#pragma once

#include "api/location.h"

/* A new list of a class that has the group creation properties, set as the group has them. */
hid_t group_creation_list(struct object *group, hid_t class_id);
