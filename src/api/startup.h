/* The steps of starting and stopping the library, in the order in which they run. The library may
 * start again after it stops, so each start must leave nothing behind but identifiers, and must
 * register them in the same order every time. */
#pragma once

#include "base/error.h"

/* Does nothing if the library is running, starting or stopping. A failure is left recorded. */
void library_start(void);

MUST_CHECK status error_codes_start(void);
MUST_CHECK status drivers_start(void);
MUST_CHECK status connectors_start(void);
MUST_CHECK status h5t_start(void);
void files_start(void);
MUST_CHECK status plist_start(void);

/* Closes every file and its objects. The remaining identifiers are destroyed after this. */
MUST_CHECK status files_stop(void);
void user_kinds_stop(void);
void filters_stop(void);
