/* Links that are neither hard nor soft: external links, and the classes that programs register. */
#pragma once

#include "api/location.h"
#include "api/plist.h"
#include "model/group.h"

/* Whether a link type is external, and the program has neither replaced nor removed that class. */
bool link_is_builtin_external(unsigned type);

/* Opens the file that an external link in `group` names. *path points into the link. */
MUST_CHECK status external_link_open(struct file_handle **out, const char **path,
                                     const struct location *group, const struct link *link,
                                     const struct lapl *access);

/* The two names in an external link's value. They point into it. */
MUST_CHECK status external_link_decode(const char **file, const char **path, struct bytes value);

/* Follows a link of a registered class. Its callback gets a copy of the access list, which allows
 * `links_left` more links. */
MUST_CHECK status link_class_follow(struct location *out, const struct location *group,
                                    const struct link *link, hid_t lapl, size_t links_left);

/* The size of the value that H5Lget_val gives; as much of it as fits goes to `value`. */
MUST_CHECK status link_class_query(size_t *out, void *value, size_t size, const struct link *link);

/* These tell the link's class, if it has one that wants to know, what is about to happen. */
MUST_CHECK status link_class_creating(const struct location *group, const struct link *link,
                                      hid_t lcpl);
MUST_CHECK status link_class_copying(const struct location *group, const struct link *link,
                                     bool moving);

/* The same, also for the links that would go with a group whose last link this is. */
MUST_CHECK status link_class_deleting(const struct location *group, const struct entry *entry);

/* Forgets what the program has registered. */
void link_classes_stop(void);
