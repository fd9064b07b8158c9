/* A user's MPI program, in the C that is also C++. */
#include <pith/mpi.h>

int main(int argc, char **argv)
{
    pith_device *device;
    MPI_Init(&argc, &argv);
    const pith_status status = pith_mpi_device_open(MPI_COMM_WORLD, "serial", NULL, &device);
    puts(status ? pith_error_message() : pith_device_describe(device)->backend);
    pith_device_close(device);
    MPI_Finalize();
    return (int)status;
}
