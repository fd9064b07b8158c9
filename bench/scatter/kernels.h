/* Each pattern as a scattered sum and with atomics. ALIASED keeps those from going to copies of the view. */
#include <pith/kernel.h>
#include <pith/random.h>

/* A particle's charge goes to the four corners of its cell. */
#define DEPOSIT(ADD)                                             \
    const double gx = x[p] * (side - 1), gy = y[p] * (side - 1); \
    const int row = (int)gy, column = (int)gx;                   \
    const double fy = gy - row, fx = gx - column;                \
    ADD(sums[row * side + column], (1 - fy) * (1 - fx));         \
    ADD(sums[row * side + column + 1], (1 - fy) * fx);           \
    ADD(sums[(row + 1) * side + column], fy *(1 - fx));          \
    ADD(sums[(row + 1) * side + column + 1], fy *fx)

#define SCATTERED(sum, term) (sum) += (term)
#define ATOMIC(sum, term) pith_atomic_add(&(sum), term)

PITH_FOR(deposit_scattered, p, (VALUE, int, side), (IN, double, x), (IN, double, y), (SCATTER, double, sums))
{
    DEPOSIT(SCATTERED);
}

PITH_FOR(deposit_atomic, p, (VALUE, int, side), (IN, double, x), (IN, double, y),
         (INOUT, double, sums, ALIASED))
{
    DEPOSIT(ATOMIC);
}

/* Points in no order; or `per_cell` in each cell, which are taken row by row, as assembly takes elements. */
PITH_FOR(place_points, p, (VALUE, int, side), (VALUE, int, per_cell), (OUT, double, x), (OUT, double, y))
{
    const pith_index cell = per_cell ? p / per_cell : 0, row = cell / (side - 1), column = cell % (side - 1);
    const double across = 0.001 + 0.998 * pith_random_uniform_f64(1, 0, (uint64_t)p);
    const double down = 0.001 + 0.998 * pith_random_uniform_f64(1, 1, (uint64_t)p);
    x[p] = per_cell ? ((double)column + across) / (side - 1) : across;
    y[p] = per_cell ? ((double)row + down) / (side - 1) : down;
}

PITH_REDUCE(largest_difference, k, (MAX, double, most), (IN, double, a), (IN, double, b))
{
    *most = pith_max(*most, fabs(a[k] - b[k]) / (1 + fabs(b[k])));
}
