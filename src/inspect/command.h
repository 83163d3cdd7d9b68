/* What the two tools do alike as commands. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum exit_status { EXIT_SOUND, EXIT_DAMAGED, EXIT_UNABLE };

struct command_flag {
    const char *spelling, *short_spelling; /* The second may be NULL. */
    bool *is_set;
};

struct command {
    const char *name, *help;
    const struct command_flag *flags;
    size_t flag_count;
    int most_operands;
};

/* Sets the flags, moves the operands to the front of `arguments`, and returns their number, which
 * is at least one. Ends the process after --help or a misuse. */
int command_parse(const struct command *command, int count, char **arguments);

/* The status to exit with, once all of the output is known to be written. */
int command_finish(enum exit_status result);
