/* The plugin path, and the search along it. The path and the loading state start from
 * HDF5_PLUGIN_PATH and HDF5_PLUGIN_PRELOAD. Callers hold the library lock. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

MUST_CHECK status plugin_path_count(size_t *out);
MUST_CHECK status plugin_path_get(const char **out, size_t index);      /* Borrowed. */
MUST_CHECK status plugin_path_insert(size_t index, const char *folder); /* index <= the count. */
MUST_CHECK status plugin_path_remove(size_t index);

/* The H5PL_*_PLUGIN bits. The environment can hold them at zero. */
unsigned plugins_loading_state(void);
void plugins_set_loading_state(unsigned state);

/* The class, of either version, of the first plugin with this filter; NULL if there is none. */
MUST_CHECK status plugins_find_filter(const void **class, H5Z_filter_t id);

/* Why the latest search may have found nothing, as a clause for a message. */
const char *plugins_explain_miss(void);

void plugins_stop(void);
