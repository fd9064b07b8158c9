/* Kernels whose pointers, helpers, tables and headers are those of an ordinary C program. */
#include <pith/kernel.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { ROW = 4 };

static const int32_t primes[ROW] = {2, 3, 5, 7};

/* No kernel reaches this, so it may do what it likes. */
static inline long double *host_buffer(size_t count)
{
    return calloc(count, sizeof(long double));
}

static inline const int32_t *largest_in(const int32_t *row)
{
    const int32_t *best = row;
    for (const int32_t *at = row + 1; at != row + ROW; ++at)
        best = *at > *best ? at : best;
    return best;
}

typedef struct {
    const int32_t *first;
    int count;
} run;

static inline int32_t digits_of(run digits)
{
    int32_t number = 0;
    while (digits.count-- > 0)
        number = 10 * number + *digits.first++;
    return number;
}

static inline int32_t describe(const void *row)
{
    const int32_t *typed = row;
    return 10 * digits_of((run){.count = ROW, .first = typed}) + (int32_t)(largest_in(typed) - typed);
}

static inline void reverse(int32_t *to, const int32_t *from)
{
    for (int k = 0; k < ROW; ++k)
        to[k] = from[ROW - 1 - k];
}

PITH_TEAM(describe_each_memory, team, (IN, int32_t, x), (OUT, int32_t, said), (SCRATCH, int32_t, staged))
{
    const int32_t *row = x + ROW * pith_league_rank(team);
    PITH_TEAM_SINGLE(team)
        reverse(staged, row);
    pith_team_barrier(team);
    PITH_TEAM_SINGLE(team) {
        int32_t own[ROW], *to = said + 4 * pith_league_rank(team);
        reverse(own, primes);
        *to++ = describe(row);
        *to++ = describe(staged);
        *to++ = describe(own);
        *to = describe(primes);
    }
}

PITH_FOR(pick_a_view, i, (IN, int32_t, even), (IN, int32_t, odd), (OUT, int32_t, y))
{
    const int32_t *const both[] = {even, odd}, *const *chosen = &both[i % 2];
    y[i] = (*chosen)[i / 2];
}

typedef struct {
    char tag;
    double mass;
} body;

enum { LIBRARY_FACTS = 9 };

PITH_FOR(use_the_headers, i, (VALUE, int, minus_seven), (IN, body, bodies), (OUT, int64_t, facts))
{
    static const short squares[] = {[3] = 9, [1] = 1, [2] = 4};
    const double *mass = (const double *)((const char *)&bodies[1] + offsetof(body, mass));
    long long bits;
    memcpy(&bits, mass, sizeof bits);
    int exponent;
    double whole;
    facts[0] = (int64_t)offsetof(body, mass);
    facts[1] = (int64_t)((uintptr_t)mass - (uintptr_t)bodies);
    facts[2] = bits;
    facts[3] = abs(minus_seven) + labs(minus_seven * 1000000000L) + EXIT_FAILURE;
    facts[4] = squares[minus_seven + 10] + squares[minus_seven + 7];
    facts[5] = lround(*mass) * 10 + ilogb(*mass);
    facts[6] = (int64_t)(frexp(*mass, &exponent) * 1000);
    facts[7] = (int64_t)(modf(*mass, &whole) * 10);
    facts[8] = _Generic(*mass, float : 0, double : 10 * exponent + (__typeof__(exponent))whole);
}

PITH_FOR(sum_windows, i, (FIXED, int, width, ONE_OF(2, 3, 8)), (FIXED, bool, negate, ONE_OF(0, 1)),
         (IN, int32_t, x), (OUT, int32_t, y))
{
    int32_t window[width] = {0}, sum = 0;
    for (int k = 0; k < width; ++k)
        window[k] += x[i + k];
    for (size_t k = 0; k < sizeof window / sizeof *window; ++k)
        sum += window[k];
    y[i] = negate ? -sum : sum;
}
