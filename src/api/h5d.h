/* Dataset identifiers. */
#pragma once

#include "api/location.h"
#include "model/dataset.h"

/* The dataset, which lasts until the next commit, or NULL with the error recorded. `location`
 * may be NULL. */
struct dataset *id_dataset(struct location **location, hid_t id);

/* As location_register_as, keeping a copy of the access list. */
hid_t dataset_register(status found, struct location *location, hid_t dapl);
