/* The summary that TUTTI_REPORT prints at a file's close. */
#pragma once

#include "base/settings.h"
#include "report/usage.h"

void report_start(enum report_wish wish);

/* What this rank wishes. If any rank of a team wants a file reported, all call usage_begin. */
enum report_wish report_wish(void);

/* Collective, once the file is closed. Frees `usage`, and leaves no failure recorded. */
void report_close(struct usage *usage, struct team *team) __attribute__((cold));
