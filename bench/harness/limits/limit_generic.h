/* Multiply-adds and nothing else. Twelve independent chains cover the latency of two pipelines and still fit
 * in AVX2's registers. They are written out, so that a CPU has one loop, over i, and vectorises it. */
#ifndef LIMIT_ROUND
#define LIMIT_EACH(step) \
    step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7) step(8) step(9) step(10) step(11)
#define LIMIT_START(k) PITH_T x##k = x[i] + (k);
#define LIMIT_STEP(k) x##k = x##k * a + b;
#define LIMIT_JOIN(k) sum += x##k;
#define LIMIT_TIMES_4(steps) steps steps steps steps
#define LIMIT_ROUND LIMIT_TIMES_4(LIMIT_TIMES_4(LIMIT_EACH(LIMIT_STEP) LIMIT_EACH(LIMIT_STEP)))

enum { LIMIT_ROUND_OPERATIONS = 2 * 12 * 32 };
#endif

/* `rounds` must be 1 on a CPU. */
PITH_FOR(PITH_TYPED(limit_arithmetic), i, (FIXED, int, rounds), (VALUE, PITH_T, a), (VALUE, PITH_T, b),
         (INOUT, PITH_T, x))
{
    LIMIT_EACH(LIMIT_START)
    for (int round = 0; round < (PITH_ON_CPU ? 1 : rounds); round++) {
        LIMIT_ROUND
    }
    PITH_T sum = 0;
    LIMIT_EACH(LIMIT_JOIN)
    x[i] = sum;
}
