/* Working through files that may crash a library. */
#pragma once

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs `work` on each file in a process of its own, inside the file's folder, where the files that
 * it names are. Gives an exit status. */
static inline int each_file(char *const paths[], void (*work)(const char *name))
{
    int result = EXIT_SUCCESS;
    for (; *paths; paths++) {
        printf("== %s\n", *paths);
        pid_t child = fflush(stdout) == 0 ? fork() : -1;
        if (child == 0) {
            char *folder = strdup(*paths);
            if (!folder || chdir(dirname(folder)) != 0)
                exit(EXIT_FAILURE);
            free(folder);
            work(basename(*paths));
            exit(EXIT_SUCCESS);
        }
        int status = -1;
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
            printf("\nended with status %d\n", status);
            result = EXIT_FAILURE;
        }
    }
    return result;
}
