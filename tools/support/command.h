/* A subcommand, its options, and its command line once parsed. */
#ifndef PITH_SUPPORT_COMMAND_H
#define PITH_SUPPORT_COMMAND_H

#include "support/outcome.h"

#include <stdbool.h>

enum { MAX_OPTIONS = 24, MAX_THREADS = 4096 };

typedef struct command_option {
    const char *name;
    const char *value; /* what the help calls its value; NULL for a switch */
    const char *help;
    char letter; /* its short form, if it has one */
} option;

/* One use of an option, or an operand. */
typedef struct argument {
    const option *option; /* NULL for an operand */
    const char *text;
} argument;

typedef struct arguments {
    argument *items; /* in the order given */
    int count;
} arguments;

typedef struct command {
    const char *name, *operands, *summary;
    int max_operands;
    const option *options[MAX_OPTIONS];
    const char *examples;
    outcome (*run)(const arguments *given);
    bool stands_alone; /* it is the program pith-NAME, and no subcommand */
} command;

/* Options that mean the same in every command that has them. */
extern const option backend_option, threads_option, json_option;

/* Parses `argv`, whose first word is the command's name, and then runs the command or prints its help. */
outcome command_main(const command *c, int argc, char **argv);

/* The value at the option's last use, "" for a switch, or NULL if it is not used. */
const char *last_value(const arguments *given, const option *wanted);

/* Visits each use of an option, or with NULL each operand. */
#define FOR_USES(use, given, wanted) \
    for (const argument *use = next_use(given, NULL, wanted); use; (use) = next_use(given, use, wanted))
const argument *next_use(const arguments *given, const argument *previous, const option *wanted);

/* Reads an option's value as a whole number from 1 to `most`. The second gives 0 if it is not used. */
outcome parse_count(const option *of, const char *text, int most, int *count);
outcome count_value(const arguments *given, const option *wanted, int most, int *count);

#endif
