/* Two reductions in one pass, with the same bits on any device as on one CPU core. */
#include "02_reduce.h"
#include "check.h"

static double pi_on(const char *name)
{
    enum { N = 1000000 };
    pith_device *device;
    double area;
    pith_loc_f64 closest;
    check(pith_device_open(name, &device));
    check(integrate(pith_device_queue(device), pith_range(0, N), 1.0 / N, &area, &closest));
    printf("%-8s pi = %a; the curve crosses 3 in strip %ld\n", pith_device_describe(device)->name, area,
           closest.index);
    pith_device_close(device);
    return area;
}

int main(void)
{
    const double here = pi_on(NULL), serial = pi_on("serial");
    return here == serial && fabs(here - PITH_PI) < 1e-12 ? EXIT_SUCCESS : EXIT_FAILURE;
}
