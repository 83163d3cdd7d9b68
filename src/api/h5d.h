/* Dataset identifiers. */
#pragma once

#include "api/location.h"
#include "api/plist.h"
#include "transfer/transfer.h"

/* The dataset, which lasts until the next commit, or NULL with the error recorded. `location`
 * may be NULL. */
struct dataset *id_dataset(struct location **location, hid_t id);

/* Whether the list's append boundary suits a dataset that can be written. */
MUST_CHECK status dataset_check_append(const struct dapl *access, H5D_layout_t layout,
                                       const struct extent *extent);

/* As location_register_as, keeping a copy of the access list. */
hid_t dataset_register(status found, struct location *location, hid_t dapl);

/* The same for an object of any kind, which keeps `lapl` only if that is a dataset access list. */
hid_t referent_register(status found, struct location *location, hid_t lapl);

/* Gives a transfer the size of the cache and the folder of the external files, which it keeps in
 * *prefix. */
MUST_CHECK status dataset_apply_access(struct transfer *transfer, struct buffer *prefix,
                                       const struct location *location, const struct dapl *access);
