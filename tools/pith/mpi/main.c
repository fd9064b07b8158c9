/* The pith-mpi command: `pith solve` and the euler workload, on the ranks that mpirun starts. */
#include "../commands.h"
#include "../communicator.h"
#include "../matrix_input.h"
#include "euler.h"
#include "support/output_file.h"
#include "support/terminal.h"
#include "support/text.h"

#include <mpi.h>
#include <pith/profile.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static outcome dispatch(int argc, char **argv)
{
    command solve = solve_command;
    solve.name = "mpi solve";
    solve.stands_alone = true;
    solve.summary = "Solves A x = b for a sparse matrix whose rows are spread over MPI ranks";
    solve.examples =
        "  mpirun -n 4 pith-mpi solve poisson3d:200\n"
        "  mpirun -n 4 pith-mpi solve A.mtx --rhs b.mtx --precond sgs -o x.mtx\n\n" MATRIX_OPERAND_HELP ".\n";
    if (argc < 2)
        return REFUSAL("name a command, as in 'pith-mpi solve FILE'; pith-mpi --help lists them");
    if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "version")) {
        printf("pith-mpi %s\n", PITH_VERSION);
        return DONE;
    }
    const bool help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    if (help && argc == 2) {
        printf(
            "Usage: mpirun -n RANKS pith-mpi COMMAND [OPTION...]\n\nCommands:\n  solve  %s\n  euler  %s\n\n"
            "After a command, --help lists its options.\n",
            solve.summary, euler_command.summary);
        return DONE;
    }
    int index;
    PITH_TRY(find_name("command", argv[help ? 2 : 1], (const char *[]){"solve", "euler"}, 2, &index));
    const command *chosen = index == 0 ? &solve : &euler_command;
    return help ? command_main(chosen, 2, (char *[]){argv[2], (char[]){"--help"}, NULL})
                : command_main(chosen, argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* mpirun gives each rank a terminal, even when its own output goes to a file. */
    setenv("NO_COLOR", "1", true);
    outcome status = comm_is_root() || freopen("/dev/null", "w", stdout) ? dispatch(argc, argv)
                                                                         : FAILURE("cannot open /dev/null");
    status = comm_agree(status ? status : flush_standard_output());
    clear_progress();
    /* Before any rank can end, which would make mpirun end the others. */
    if (status && comm_is_root())
        fprintf(stderr, "pith-mpi: %s\n", last_cause());
    fflush(stdout);
    if (status == REFUSED) /* or finishing would start a trace, whose name may be what was refused */
        unsetenv("PITH_TRACE");
    if (pith_profile_finish()) /* a Kokkos tool may use MPI to finish */
        fprintf(stderr, "pith-mpi: %s\n", pith_error_message());
    MPI_Finalize();
    return (int)status;
}
