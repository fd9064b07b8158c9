double advance(int n, int steps, double dt, const double *stiffness, double *x, double *v);

double advance(int n, int steps, double dt, const double *stiffness, double *x, double *v)
{
#include "serial.inc"
    return energy;
}
