/* The tutti command's arguments. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/spelling.h"
#include "cli/help.h"
#include "cli/run.h"

enum { EXIT_USAGE = 2 };

#define TOOLS "check", "ls", "repack"

static bool is_among(const char *word, const char *const words[])
{
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words;
}

static bool is_tool(const char *word)
{
    return is_among(word, (const char *const[]){TOOLS, NULL});
}

static bool asks_for_help(const char *word)
{
    return is_among(word, (const char *const[]){"--help", "-h", NULL});
}

static int misuse(const char *problem, const char *word)
{
    error_warn("%s '%s'; try 'tutti --help'", problem, word);
    return EXIT_USAGE;
}

/* Dashes, which options share, and a value after '=' make no two words more alike. */
static int unknown(const char *problem, const char *word, const char *const known[])
{
    const char *bare = word + strspn(word, "-"), *meant = NULL;
    struct guess guess = {.given = bare, .length = strcspn(bare, "=")};
    for (; *known; known++) {
        const char *candidate = *known + strspn(*known, "-");
        guess_consider(&guess, candidate);
        meant = guess.best == candidate ? *known : meant;
    }
    if (!meant)
        return misuse(problem, word);
    error_warn("%s '%s'; did you mean '%s'?", problem, word, meant);
    return EXIT_USAGE;
}

/* The value of an option, `bare` if it has none, or NULL if the word is something else. */
static const char *option_value(const char *word, const char *option, const char *bare)
{
    size_t length = strlen(option);
    if (strncmp(word, option, length) != 0 || (word[length] && word[length] != '='))
        return NULL;
    return word[length] ? word + length + 1 : bare;
}

static bool is_json(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".json") == 0;
}

static int run(char **words)
{
    for (; *words && **words == '-'; words++) {
        const char *report = option_value(*words, "--report", "1");
        const char *trace = option_value(*words, "--trace", "1");
        if (strcmp(*words, "--") == 0) {
            words++;
            break;
        }
        if (asks_for_help(*words))
            return help_run();
        if (!report && !trace)
            return unknown("there is no option", *words,
                           (const char *const[]){"--report", "--trace", "--help", NULL});
        if (strcmp(*words, "--trace") == 0 && words[1] && is_json(words[1]))
            return misuse("write --trace=PATH, with '=', to trace to", words[1]);
        const char *value = report ? report : trace;
        if (!*value)
            return misuse("a value must follow", *words);
        set_variable(report ? "TUTTI_REPORT" : "TUTTI_TRACE", value);
    }
    return *words ? run_program(words) : misuse("a program must follow", "run");
}

static int help(char **words)
{
    if (!*words || asks_for_help(*words) || strcmp(*words, "help") == 0)
        return help_overview(stdout);
    if (words[1])
        return misuse("help takes one topic, but was also given", words[1]);
    if (strcmp(*words, "run") == 0)
        return help_run();
    if (strcmp(*words, "settings") == 0)
        return help_settings();
    if (is_tool(*words))
        return run_tool((char *[]){*words, "--help", NULL});
    return unknown("there is no help on", *words,
                   (const char *const[]){"run", TOOLS, "settings", NULL});
}

int main(int count, char **arguments)
{
    if (count < 2) {
        (void)help_overview(stderr);
        return EXIT_USAGE;
    }
    const char *first = arguments[1];
    if (asks_for_help(first))
        return help_overview(stdout);
    if (is_among(first, (const char *const[]){"--version", "-V", NULL}))
        return help_version(TUTTI_BUILD_DESCRIPTION);
    if (strcmp(first, "help") == 0)
        return help(arguments + 2);
    if (strcmp(first, "run") == 0)
        return run(arguments + 2);
    if (is_tool(first))
        return run_tool(arguments + 1);
    if (option_value(first, "--report", "") || option_value(first, "--trace", ""))
        return misuse("'run' must come before", first);
    return unknown(first[0] == '-' ? "there is no option" : "there is no command", first,
                   (const char *const[]){"run", TOOLS, "help", "--version", NULL});
}
