/* PETSc as a peer, on any number of ranks. process.h describes its commands and its files.
 *
 *     mpirun -n RANKS petsc_program spmv FOLDER
 *     mpirun -n RANKS petsc_program cg FOLDER SIDE ITERATIONS
 *     mpirun -n RANKS petsc_program solve FOLDER SYSTEM gamg|hypre
 *
 * The second solves poisson3d:SIDE for b = A times ones, from zero, with Jacobi's preconditioner. The
 * third times CG with the set-up of its multigrid. PETSC_OPTIONS overrides its settings. */
#include <fcntl.h>
#include <petscksp.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(sizeof(PetscInt) == sizeof(int32_t) && _Generic((PetscScalar)0, double : 1, default : 0),
               "PETSc must have 32-bit indices and real doubles");

typedef struct {
    const char *folder;
    PetscMPIInt rank, ranks;
    Mat a;
    Vec given, answer;
    KSP solver;   /* NULL for a product */
    bool sets_up; /* for each solve */
    PetscInt block;
} job;

/* The mapping lasts until the process ends. */
static PetscErrorCode map_array(const job *j, const char *name, size_t size, void *data, PetscInt *count)
{
    char path[PETSC_MAX_PATH_LEN];
    struct stat facts;
    PetscCall(PetscSNPrintf(path, sizeof path, "%s/%s", j->folder, name));
    const int file = open(path, O_RDONLY);
    PetscCheck(file >= 0 && fstat(file, &facts) == 0, PETSC_COMM_SELF, PETSC_ERR_FILE_OPEN, "cannot read %s",
               path);
    void *mapped = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    PetscCheck(mapped != MAP_FAILED, PETSC_COMM_SELF, PETSC_ERR_FILE_READ, "cannot map %s", path);
    memcpy(data, &mapped, sizeof mapped);
    return PetscIntCast(facts.st_size / (off_t)size, count);
}

/* Ranks get equal work rather than equal numbers of rows, which would ruin a power-law matrix. */
static PetscInt first_row_of(PetscMPIInt rank, PetscMPIInt ranks, const int64_t *offsets, PetscInt rows)
{
    enum { ROW_COST = 3 };
    const int64_t work = (offsets[rows] + ROW_COST * (int64_t)rows) * rank / ranks;
    PetscInt row = 0;
    while (offsets[row] + ROW_COST * (int64_t)row < work)
        ++row;
    return row;
}

static PetscErrorCode prepare_product(job *j)
{
    const int64_t *offsets = NULL;
    const PetscInt *columns = NULL;
    const PetscScalar *values = NULL, *x = NULL;
    PetscInt rows = 0, cols = 0, entries, *starts;
    PetscCall(map_array(j, "offsets", sizeof *offsets, &offsets, &rows));
    PetscCall(map_array(j, "columns", sizeof *columns, &columns, &entries));
    PetscCall(map_array(j, "values", sizeof *values, &values, &entries));
    PetscCall(map_array(j, "given", sizeof *x, &x, &cols));
    rows -= 1;

    const PetscInt first = first_row_of(j->rank, j->ranks, offsets, rows) / j->block * j->block;
    const PetscInt own = first_row_of(j->rank + 1, j->ranks, offsets, rows) / j->block * j->block - first;
    PetscCall(PetscMalloc1(own + 1, &starts));
    for (PetscInt row = 0; row <= own; ++row)
        starts[row] = (PetscInt)(offsets[first + row] - offsets[first]);
    PetscCall(MatCreate(PETSC_COMM_WORLD, &j->a));
    PetscCall(MatSetSizes(j->a, own, rows == cols ? own : PETSC_DECIDE, rows, cols));
    PetscCall(MatSetBlockSize(j->a, j->block));
    PetscCall(MatSetType(j->a, MATMPIAIJ));
    PetscCall(MatMPIAIJSetPreallocationCSR(j->a, starts, columns + offsets[first], values + offsets[first]));
    PetscCall(PetscFree(starts));

    PetscInt begin, end;
    PetscScalar *part;
    PetscCall(MatCreateVecs(j->a, &j->given, &j->answer));
    PetscCall(VecGetOwnershipRange(j->given, &begin, &end));
    PetscCall(VecGetArrayWrite(j->given, &part));
    PetscCall(PetscArraycpy(part, x + begin, end - begin));
    return VecRestoreArrayWrite(j->given, &part);
}

static PetscErrorCode make_poisson(job *j, PetscInt side)
{
    const PetscInt size = side * side * side;
    const PetscInt strides[7] = {-side * side, -side, -1, 0, 1, side, side * side};
    PetscInt begin, end;
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, size, size, 7, NULL,
                           size / j->ranks < side * side ? 6 : 4, NULL, &j->a));
    PetscCall(MatGetOwnershipRange(j->a, &begin, &end));
    for (PetscInt row = begin; row < end; ++row) {
        PetscInt columns[7], count = 0;
        PetscScalar values[7];
        for (int k = 0; k < 7; ++k) {
            if (k != 3 && row / PetscAbsInt(strides[k]) % side == (k < 3 ? 0 : side - 1))
                continue;
            columns[count] = row + strides[k];
            values[count++] = k == 3 ? 6 : -1;
        }
        PetscCall(MatSetValues(j->a, 1, &row, count, columns, values, INSERT_VALUES));
    }
    PetscCall(MatAssemblyBegin(j->a, MAT_FINAL_ASSEMBLY));
    return MatAssemblyEnd(j->a, MAT_FINAL_ASSEMBLY);
}

static PetscErrorCode prepare_solve(job *j, const char *side_text, const char *iterations_text)
{
    enum { LONGEST_SIDE = 1290 };
    PetscInt side, iterations;
    PC preconditioner;
    PetscCall(PetscOptionsStringToInt(side_text, &side));
    PetscCall(PetscOptionsStringToInt(iterations_text, &iterations));
    PetscCheck(side > 1 && side <= LONGEST_SIDE && iterations > 0, PETSC_COMM_WORLD, PETSC_ERR_USER_INPUT,
               "SIDE must be from 2 to %d, and ITERATIONS positive", LONGEST_SIDE);
    PetscCall(make_poisson(j, side));
    PetscCall(MatCreateVecs(j->a, &j->answer, &j->given));
    PetscCall(VecSet(j->answer, 1));
    PetscCall(MatMult(j->a, j->answer, j->given));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &j->solver));
    PetscCall(KSPSetOperators(j->solver, j->a, j->a));
    PetscCall(KSPSetType(j->solver, KSPCG));
    PetscCall(KSPGetPC(j->solver, &preconditioner));
    PetscCall(PCSetType(preconditioner, PCJACOBI));
    PetscCall(KSPSetNormType(j->solver, KSP_NORM_UNPRECONDITIONED));
    PetscCall(KSPSetTolerances(j->solver, 0, 0, PETSC_DEFAULT, iterations));
    return KSPSetUp(j->solver);
}

static PetscErrorCode give_rigid_motions(const job *j)
{
    Vec places;
    PetscScalar *place;
    PetscInt rows, begin, end;
    MatNullSpace motions;
    PetscCall(VecDuplicate(j->given, &places));
    PetscCall(VecGetSize(places, &rows));
    PetscCall(VecGetOwnershipRange(places, &begin, &end));
    const PetscInt side = (PetscInt)lround(sqrt(rows / 2.0));
    PetscCall(VecGetArrayWrite(places, &place));
    for (PetscInt row = begin; row < end; ++row)
        place[row - begin] = (PetscScalar)(row % 2 ? row / 2 / side : row / 2 % side);
    PetscCall(VecRestoreArrayWrite(places, &place));
    PetscCall(MatNullSpaceCreateRigidBody(places, &motions));
    PetscCall(MatSetNearNullSpace(j->a, motions));
    PetscCall(MatNullSpaceDestroy(&motions));
    return VecDestroy(&places);
}

#define BOOMER " -pc_hypre_boomeramg_"

/* The settings that each library's manual recommends for such a system. */
static const char *settings_for(const char *system, const char *multigrid)
{
    if (strcmp(multigrid, "gamg") == 0)
        return strcmp(system, "aniso") == 0    ? "-pc_type gamg -pc_gamg_threshold 0.05"
               : strcmp(system, "jump3d") == 0 ? "-pc_type gamg -pc_gamg_threshold 0.01"
                                               : "-pc_type gamg";
    return strstr(system, "3d") ? "-pc_type hypre" BOOMER "strong_threshold 0.5" BOOMER "agg_nl 1"
                                : "-pc_type hypre";
}

static PetscErrorCode prepare_system(job *j, const char *system, const char *multigrid)
{
    j->sets_up = true;
    j->block = strcmp(system, "elast") == 0 ? 2 : 1;
    PetscCall(prepare_product(j));
    PetscCall(MatSetOption(j->a, MAT_SPD, PETSC_TRUE));
    if (j->block > 1 && strcmp(multigrid, "gamg") == 0)
        PetscCall(give_rigid_motions(j));
    PetscCall(PetscOptionsInsertString(
        NULL, "-options_left 0 -ksp_type cg -ksp_norm_type unpreconditioned -ksp_rtol 1e-8 "
              "-mg_levels_pc_type jacobi" BOOMER "coarsen_type HMIS" BOOMER "interp_type ext+i" BOOMER
              "P_max 4" BOOMER "no_CF" BOOMER "relax_type_down l1-Gauss-Seidel" BOOMER
              "relax_type_up backward-l1-Gauss-Seidel"));
    PetscCall(PetscOptionsInsertString(NULL, settings_for(system, multigrid)));
    const char *own = getenv("PETSC_OPTIONS");
    return own ? PetscOptionsInsertString(NULL, own) : 0;
}

static PetscErrorCode renew_solver(job *j)
{
    PetscCall(KSPDestroy(&j->solver));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &j->solver));
    PetscCall(KSPSetOperators(j->solver, j->a, j->a));
    return KSPSetFromOptions(j->solver);
}

/* Gives the first letter of the next command, or 0 at the end. The ranks sleep while they wait, to leave the
 * cores to whoever has the turn. */
static PetscErrorCode await_command(const job *j, int *command)
{
    char line[16];
    MPI_Request request;
    *command = j->rank == 0 && fgets(line, sizeof line, stdin) ? line[0] : 0;
    PetscCallMPI(MPI_Ibcast(command, 1, MPI_INT, 0, PETSC_COMM_WORLD, &request));
    for (int arrived = 0; !arrived; usleep(arrived ? 0 : 5000))
        PetscCallMPI(MPI_Test(&request, &arrived, MPI_STATUS_IGNORE));
    return 0;
}

/* A product is so short that the ranks, which have slept, get one to warm up with. */
static PetscErrorCode run(job *j, double *seconds)
{
    if (j->sets_up)
        PetscCall(renew_solver(j));
    if (!j->solver)
        PetscCall(MatMult(j->a, j->given, j->answer));
    PetscCallMPI(MPI_Barrier(PETSC_COMM_WORLD));
    const double start = MPI_Wtime();
    PetscCall(j->solver ? KSPSolve(j->solver, j->given, j->answer) : MatMult(j->a, j->given, j->answer));
    PetscCallMPI(MPI_Barrier(PETSC_COMM_WORLD));
    *seconds = MPI_Wtime() - start;
    return 0;
}

static PetscErrorCode save_answer(const job *j)
{
    char path[PETSC_MAX_PATH_LEN];
    const PetscScalar *part;
    PetscInt begin, end;
    PetscCall(PetscSNPrintf(path, sizeof path, "%s/answer", j->folder));
    PetscCall(VecGetOwnershipRange(j->answer, &begin, &end));
    PetscCall(VecGetArrayRead(j->answer, &part));
    const ssize_t bytes = (end - begin) * (ssize_t)sizeof *part;
    const int file = open(path, O_WRONLY | O_CREAT, 0600);
    PetscCheck(file >= 0 && pwrite(file, part, (size_t)bytes, begin * (off_t)sizeof *part) == bytes &&
                   close(file) == 0,
               PETSC_COMM_SELF, PETSC_ERR_FILE_WRITE, "cannot write %s", path);
    PetscCallMPI(MPI_Barrier(PETSC_COMM_WORLD));
    return VecRestoreArrayRead(j->answer, &part);
}

/* Gives each rank one of the cores that it may use, unless there are too few, as when mpirun has bound it. */
static void bind_to_core(const job *j)
{
    cpu_set_t allowed, own;
    if (sched_getaffinity(0, sizeof allowed, &allowed) || CPU_COUNT(&allowed) < j->ranks)
        return;
    CPU_ZERO(&own);
    for (int cpu = 0, seen = 0; seen <= j->rank; ++cpu)
        if (CPU_ISSET(cpu, &allowed) && seen++ == j->rank)
            CPU_SET(cpu, &own);
    sched_setaffinity(0, sizeof own, &own);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "version") == 0)
        return printf("%d.%d.%d\n", PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR, PETSC_VERSION_SUBMINOR) < 0;
    setlinebuf(stdout);
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    const bool iterates = argc == 5 && strcmp(argv[1], "cg") == 0,
               solves = argc == 5 && strcmp(argv[1], "solve") == 0;
    PetscCheck(
        iterates || solves || (argc == 3 && strcmp(argv[1], "spmv") == 0), PETSC_COMM_WORLD,
        PETSC_ERR_USER_INPUT,
        "usage: petsc_program spmv FOLDER | cg FOLDER SIDE ITERATIONS | solve FOLDER SYSTEM MULTIGRID");
    job j = {.folder = argv[2], .block = 1};
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &j.rank));
    PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &j.ranks));
    bind_to_core(&j);
    PetscCall(iterates ? prepare_solve(&j, argv[3], argv[4])
              : solves ? prepare_system(&j, argv[3], argv[4])
                       : prepare_product(&j));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "ready\n"));

    int command;
    PetscCall(await_command(&j, &command));
    while (command) {
        double seconds = 0;
        PetscCall(command == 's' ? save_answer(&j) : run(&j, &seconds));
        PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%.9f\n", seconds));
        PetscCall(await_command(&j, &command));
    }
    PetscCall(KSPDestroy(&j.solver));
    PetscCall(VecDestroy(&j.given));
    PetscCall(VecDestroy(&j.answer));
    PetscCall(MatDestroy(&j.a));
    return (int)PetscFinalize();
}
