/* An Open MPI 4 that was built for CUDA says that it takes GPU pointers, even when that is turned off. */
#include "support.h"

#include <dlfcn.h>
#include <pith/mpi.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-identifier-naming): the name is Open MPI's */
int MPIX_Query_cuda_support(void);

int MPIX_Query_cuda_support(void)
{
    return 1;
}

static bool is_staged(pith_mpi_partition *partition)
{
    pith_mpi_halo *halo;
    assert_ok(pith_mpi_halo_create(test_queue, partition, PITH_F64, 0, NULL, &halo));
    const bool staged = pith_mpi_halo_describe(halo)->staged;
    pith_mpi_halo_destroy(halo);
    return staged;
}

static void halos_then_go_through_the_host(void **state)
{
    (void)state;
#if !defined(OMPI_MAJOR_VERSION) || OMPI_MAJOR_VERSION > 4
    skip();
#endif
    pith_mpi_partition *partition;
    assert_ok(pith_mpi_partition_create(MPI_COMM_WORLD, 10, &partition));
    assert_true(is_staged(partition));
    setenv("PITH_MPI_CUDA_AWARE", "1", true);
    assert_false(is_staged(partition));
    pith_mpi_partition_release(partition);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (char *paths = getenv("STAND_INS"); paths;)
        dlopen(strsep(&paths, ":"), RTLD_NOW);
    setenv("PITH_DEVICE", "cuda", true);
    const struct CMUnitTest tests[] = {cmocka_unit_test(halos_then_go_through_the_host)};
    const int status = test_run_on_device(tests, COUNT(tests));
    MPI_Finalize();
    return status;
}
