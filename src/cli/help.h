/* What the tutti command says about itself. Each function gives the exit status. */
#pragma once

#include <stdio.h>

int help_overview(FILE *stream);
int help_run(void);
int help_settings(void);
int help_version(const char *description);
