#ifndef PITH_COMMAND_MPI_EULER_H
#define PITH_COMMAND_MPI_EULER_H

#include "support/command.h"

extern const command euler_command;

#endif
