/* A file's links and attributes as text, from Tutti and from stock. */
#pragma once

#include "object_rig.h"

/* A line for each link and attribute under the root, by name. It also looks each one up. With
 * `values`, an attribute's line has the checksum of its data. */
MUST_CHECK status listing_of(struct buffer *out, struct rig *rig, bool values);

/* Asserts that stock's h5dump lists the file as Tutti does. */
void assert_stock_lists_alike(const char *path);

/* Runs one of the programs that lie beside stock's h5dump, and asserts that it succeeds. */
void run_stock_tool(const char *tool, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
