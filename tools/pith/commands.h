/* The subcommands of `pith`, each in the file of its name. */
#ifndef PITH_COMMAND_COMMANDS_H
#define PITH_COMMAND_COMMANDS_H

#include "support/command.h"

extern const command devices_command, list_command, run_command, compare_command, report_command;
extern const command matrix_command, solve_command;

#endif
