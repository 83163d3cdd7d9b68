/* Keeps a process that runs on Tutti to one MPI library: the one it would load without Tutti.
 *
 * The loader takes the first file it finds for a name, and Tutti may ask before the program does.
 * The system's copy, started by another copy's mpirun, makes each rank a job of its own. */
#pragma once

#include "cli/search_path.h"

/* Notes the MPI that a file of the program needs, be it loaded or displaced by Tutti. */
void one_mpi_note_needs(const struct elf_file *file, const char *path,
                        const struct search_path *search);

/* Notes a file that was loaded, and returns whether it is an MPI library. */
bool one_mpi_note_loaded(const struct elf_file *file, const char *path);
void one_mpi_note_unloaded(const char *path);

void one_mpi_note_tutti(void);

/* What to load for a library that Tutti needs. */
const char *one_mpi_choose(const char *name);
