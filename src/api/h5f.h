/* Files, as the other entry points see them. */
#pragma once

#include "api/location.h"

/* What H5Dflush and its kin do: a commit of the whole file. NULL is a failed lookup. */
herr_t flush_object(const struct location *location);

/* Whole pages of what the access list asked for; zero unless the file is paged. */
size_t page_buffer_size(const struct file_handle *handle);
