/* Files, as the other entry points see them. */
#pragma once

#include "api/location.h"

/* Whole pages of what the access list asked for; zero unless the file is paged. */
size_t page_buffer_size(const struct file_handle *handle);
