/* Replacing the tutti command by the program or the tool that it was asked for. */
#pragma once

void set_variable(const char *variable, const char *value);

/* These return only if they fail, with the exit status. */
int run_program(char **command);
int run_tool(char **command);
