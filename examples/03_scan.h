#include <pith/kernel.h>

static inline bool is_prime(int32_t n)
{
    for (int32_t divisor = 2; divisor * divisor <= n; ++divisor)
        if (n % divisor == 0)
            return false;
    return true;
}

/* In the last pass, *found is the number of primes below n, and so the place for this one. */
PITH_SCAN(list_primes, n, last, (SUM, pith_index, found), (OUT, int32_t, primes))
{
    if (!is_prime((int32_t)n))
        return;
    if (last)
        primes[*found] = (int32_t)n;
    *found += 1;
}
