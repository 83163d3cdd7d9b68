/* Committing a file, once the ranks have met. */
#pragma once

#include "model/file.h"

/* Also closes the file if every rank has released it. Any failure is every rank's. */
MUST_CHECK status flush_together(struct file *file, bool sync);
