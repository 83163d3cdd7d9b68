/* Another I/O library, which peer.c times on a workload's data. A program has one of them. */
#pragma once

#include "workload.h"

/* Each runs from open to close. */
void peer_write(const struct plain *plain, const char *path);
void peer_read(const struct plain *plain, const char *path);

enum { PEER_NAME_SIZE = 32 };

void peer_variable_name(char name[PEER_NAME_SIZE], size_t variable);

/* The array in memory of a variable, or of a step. */
void *peer_values(const struct plain *plain, size_t piece);

double *peer_attribute(const struct plain *plain, size_t variable, size_t attribute);
