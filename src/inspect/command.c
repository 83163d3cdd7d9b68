#include "inspect/command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
#include "inspect/text.h"

__attribute__((noreturn)) static void refuse(const struct command *command, const char *fault,
                                             const char *argument)
{
    error_record(E_ARGUMENT, "%s%.200s; see tutti %s --help", fault, argument, command->name);
    text_complain(command->name, error_latest()->text);
    exit(EXIT_UNABLE);
}

static void take_option(const struct command *command, const char *option)
{
    if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0) {
        (void)fputs(command->help, stdout); /* command_finish sees a failure. */
        exit(command_finish(EXIT_SOUND));
    }
    for (size_t i = 0; i < command->flag_count; i++) {
        const struct command_flag *flag = &command->flags[i];
        if (strcmp(option, flag->spelling) == 0 ||
            (flag->short_spelling && strcmp(option, flag->short_spelling) == 0)) {
            *flag->is_set = true;
            return;
        }
    }
    refuse(command, "unknown option ", option);
}

int command_parse(const struct command *command, int count, char **arguments)
{
    int operands = 0;
    bool options_ended = false;
    for (int i = 1; i < count; i++) {
        if (options_ended || arguments[i][0] != '-' || arguments[i][1] == '\0')
            arguments[operands++] = arguments[i];
        else if (strcmp(arguments[i], "--") == 0)
            options_ended = true;
        else
            take_option(command, arguments[i]);
    }
    if (operands == 0)
        refuse(command, "no file is named", "");
    if (operands > command->most_operands)
        refuse(command, "one argument too many: ", arguments[command->most_operands]);
    if (settings_check() != OK) {
        text_complain(command->name, error_latest()->text);
        exit(EXIT_UNABLE);
    }
    return operands;
}

int command_finish(enum exit_status result)
{
    errno = 0;
    bool failed = ferror(stdout);
    if (fclose(stdout) == 0 && !failed)
        return (int)result;
    error_warn("cannot write the output%s%s", errno ? ": " : "", errno ? strerror(errno) : "");
    return EXIT_UNABLE;
}
