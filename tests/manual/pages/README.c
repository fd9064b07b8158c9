#include "kernels.h"

#include <stdlib.h>

int main(void)
{
    const pith_index n = 1000;
    pith_device *device = NULL;
    pith_view *x = NULL;
    double result = -1;
#include "launch.inc"
    pith_view_release(x);
    pith_device_close(device);
    return result == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
