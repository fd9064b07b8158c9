/* The pith command: finds the subcommand, and turns its outcome into a message and an exit status. */
#include "commands.h"
#include "support/output_file.h"
#include "support/terminal.h"
#include "support/text.h"

#include <signal.h>
#include <string.h>

static const command *const commands[] = {&devices_command, &list_command,   &run_command,  &compare_command,
                                          &report_command,  &matrix_command, &solve_command};
enum { COMMANDS = sizeof commands / sizeof(const command *) };

static outcome print_help(void)
{
    printf("Usage: pith COMMAND [OPTION...]\n"
           "Runs, verifies and times parallel kernels on CPUs and GPUs.\n\nCommands:\n");
    for (int k = 0; k < COMMANDS; k++)
        printf("  %-10s%s\n", commands[k]->name, commands[k]->summary);
    printf("\nOptions:\n"
           "  -h, --help  show this text, or after a command its own\n"
           "  --version   show the version\n\n"
           "Examples:\n"
           "  pith devices\n"
           "  pith run softmax --backend all\n\n"
           "The exit status is 0 if all went well, 1 if a check or device failed, and 2 for bad input.\n");
    return DONE;
}

static outcome dispatch(int argc, char **argv)
{
    if (argc < 2)
        return REFUSAL("name a command, such as 'pith run'; pith --help lists them");
    if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "version")) {
        printf("pith %s\n", PITH_VERSION);
        return DONE;
    }
    bool help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (help && argc == 2)
        return print_help();

    const char *names[COMMANDS];
    for (int k = 0; k < COMMANDS; k++)
        names[k] = commands[k]->name;
    int index;
    PITH_TRY(find_name("command", argv[help ? 2 : 1], names, COMMANDS, &index));
    if (help)
        return command_main(commands[index], 2, (char *[]){argv[2], (char[]){"--help"}, NULL});
    return command_main(commands[index], argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    /* A closed pipe or a limit on file size is then a failed write, after which files are still finished. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    outcome status = dispatch(argc, argv);
    if (!status)
        status = flush_standard_output();
    clear_progress();
    if (status && *last_cause() && !only_the_reader_left())
        fprintf(stderr, "pith: %s\n", last_cause());
    return (int)status;
}
