/* One kernel for several element types. */
#include "08_generic.h"
#include "check.h"

int main(void)
{
    pith_device *device;
    pith_view *reals, *complexes;
    check(pith_device_open(NULL, &device));
    check(pith_view_create(device, "reals", PITH_F32, PITH_SHAPE(2), &reals));
    check(pith_view_create(device, "complexes", PITH_CF64, PITH_SHAPE(2), &complexes));
    check(pith_view_write(reals, PITH_F32, 2, (float[]){3, 4}));
    check(pith_view_write(complexes, PITH_CF64, 2, (pith_cf64[]){{3, 4}, {0, -12}}));

    float real_energy;
    double complex_energy;
    check(energy_f32(pith_device_queue(device), pith_range(0, 2), &real_energy, reals));
    check(energy_cf64(pith_device_queue(device), pith_range(0, 2), &complex_energy, complexes));
    printf("%g and %g\n", real_energy, complex_energy);

    pith_view_release(reals);
    pith_view_release(complexes);
    pith_device_close(device);
    return real_energy == 25 && complex_energy == 169 ? EXIT_SUCCESS : EXIT_FAILURE;
}
