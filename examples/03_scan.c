/* A scan that keeps the indices which pass a test, in order. Later ones cost more, so the schedule is
 * dynamic. */
#include "03_scan.h"
#include "check.h"

int main(void)
{
    enum { N = 100000 };
    pith_device *device;
    pith_view *primes, *largest;
    pith_index found;
    int32_t prime;
    check(pith_device_open(NULL, &device));
    check(pith_view_create(device, "primes", PITH_I32, PITH_SHAPE(N / 2), &primes));

    check(list_primes(pith_device_queue(device), pith_dynamic(pith_range(2, N), PITH_AUTO), &found, primes));

    check(pith_view_slice(primes, PITH_SLICES(pith_at(found - 1)), &largest));
    check(pith_view_read(largest, PITH_I32, 1, &prime));
    printf("%ld primes below %d; the largest is %d\n", found, N, prime);

    pith_view_release(largest);
    pith_view_release(primes);
    pith_device_close(device);
    return found == 9592 && prime == 99991 ? EXIT_SUCCESS : EXIT_FAILURE;
}
