/* PETSc, with a rank for each of Pith's threads. petsc_program.c does the work. WITH_HYPRE makes this
 * the module of hypre, which PETSc then drives. */
#include "process.h"

#define PROGRAM "\"$PEER_HOME/petsc_program\""

static char launcher[256];

/* Open MPI counts cores where Pith counts hardware threads, and would refuse the ranks beyond them. */
static const char *start(peer_setup *setup)
{
    snprintf(launcher, sizeof launcher,
             "env OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OMP_PROC_BIND=false "
             "OMPI_MCA_rmaps_base_oversubscribe=1 mpiexec --bind-to none -n %d " PROGRAM,
             setup->threads);
    const char *error = process_identify(PROGRAM, setup);
    if (!error && process_identify(launcher, setup))
        return "mpiexec does not run its program (Open MPI refuses root by default)";
    return error;
}

#ifdef WITH_HYPRE
#define MULTIGRID "hypre"
#else
#define MULTIGRID "gamg"
#endif

static const char *prepare_system(task *t)
{
    char arguments[64];
    snprintf(arguments, sizeof arguments, "%s " MULTIGRID, t->variant);
    return process_start(t, launcher, "solve", arguments,
                         (const char *[]){"offsets", "columns", "values", "given", NULL});
}

#ifndef WITH_HYPRE
static const char *prepare_product(task *t)
{
    return process_start(t, launcher, "spmv", "",
                         (const char *[]){"offsets", "columns", "values", "given", NULL});
}

static const char *prepare_solve(task *t)
{
    char arguments[64];
    snprintf(arguments, sizeof arguments, "%ld %ld", task_whole(t, "side"), task_whole(t, "iterations"));
    return process_start(t, launcher, "cg", arguments, (const char *[]){NULL});
}
#endif

static const routine routines[] = {
    {"solve", NULL, process_run, prepare_system, process_release},
#ifndef WITH_HYPRE
    {"spmv", NULL, process_run, prepare_product, process_release},
    {"cg", NULL, process_run, prepare_solve, process_release},
#endif
    {0},
};

const peer bench_peer = {routines, start, .own_threads = 1};
