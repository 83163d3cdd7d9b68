/* Threads of the library's own. */
#pragma once

#include <stdbool.h>

/* Starts a thread that nobody joins and that takes no signals. False if the system refuses. */
bool thread_start(void *(*run)(void *argument), void *argument);
