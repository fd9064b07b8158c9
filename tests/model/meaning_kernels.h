/* C that CUDA's or OpenCL's compiler would read in its own way, if it saw the text. */
#include <float.h>
#include <limits.h>
#include <pith/kernel.h>

typedef enum { NORTH, EAST, SOUTH, WEST } heading;

typedef struct __attribute__((packed)) {
    char tag;
    double mass;
    bool is_alive;
    int16_t path[2];
} packed_record;

#pragma pack(push, 2)
typedef struct {
    bool is_set;
    int64_t count;
    heading way;
} half_packed;
#pragma pack(pop)

static inline int skip_an_initialiser(int n)
{
    if (n > 0)
        goto done;
    int doubled = 2 * n;
    n = doubled - 1;
done:
    switch (n) {
    case 1:;
        int tripled = 3 * n;
        return tripled;
    default:
        return n;
    }
}

/* Words that C++ or OpenCL keep for themselves. */
static inline int add_keywords(int class, int local)
{
    const int new = class + 1, half = local / 2, global = new *half, float4 = global + 4;
    return float4;
}

enum { FACTS = 22 };

/* The host calls this too, and so has the C compiler's answers. Each conversion is meant. */
/* NOLINTBEGIN(bugprone-*,misc-redundant-expression,clang-analyzer-deadcode.*,performance-*) */
static inline void find_facts(int64_t *facts, int one, double infinity)
{
    const heading north = (heading)(one - 1);
    const char high = (char)(199 + one);
    bool flag = one;
    union {
        float real;
        uint32_t bits;
    } pun = {(float)one};
    *facts++ = (north - 1) % 4;
    *facts++ = north - 1 > 0;
    *facts++ = high;
    *facts++ = '\xff';
    *facts++ = sizeof 'a' + 10 * sizeof(one < 2) + 100 * sizeof(one ? high : high) + 1000 * sizeof(!one);
    *facts++ = sizeof(packed_record) + 100 * sizeof(half_packed) + 10000 * sizeof(long long);
    *facts++ = (flag += 1) + (bool)(one - 0.5) + (bool)(one + 255);
    *facts++ = skip_an_initialiser(one) + 10 * skip_an_initialiser(-one);
    *facts++ = isinf(-infinity);
    *facts++ = isinf((float)infinity);
    *facts++ = isnan(infinity - infinity) + 2 * isfinite(infinity) + 4 * isnormal(DBL_MIN / (2 * one));
    *facts++ = fpclassify(DBL_MIN / (2 * one)) + 10 * fpclassify(infinity) + 100 * fpclassify(one - 1.0);
    *facts++ = ilogb(one - 1.0);
    *facts++ = sqrt((float)(2 * one)) == sqrt(2.0);
    *facts++ = (int64_t)pow(2 * one, 40);
    *facts++ = pun.bits;
    *facts++ = add_keywords(one, 6);
    *facts++ = (uint8_t)(200 * one) << (-one >> 31 & 8);
    *facts++ = __BYTE_ORDER__ + __GNUC__ + __SIZEOF_POINTER__ + CHAR_MIN;
#if defined(__LP64__) && UINTPTR_MAX == UINT64_MAX && __BYTE_ORDER__ != __ORDER_BIG_ENDIAN__
    *facts++ = 1;
#else
    *facts++ = 2;
#endif
#if defined(__CUDACC__) || defined(__OPENCL_VERSION__) || defined(__cplusplus)
    *facts++ = 1;
#else
    *facts++ = 2;
#endif
    *facts = __STDC_VERSION__;
}
/* NOLINTEND(bugprone-*,misc-redundant-expression,clang-analyzer-deadcode.*,performance-*) */

PITH_FOR(report_facts, i, (VALUE, int, one), (VALUE, double, infinity), (OUT, int64_t, facts))
{
    find_facts(facts, one, infinity);
}

PITH_FOR(update_records, i, (VALUE, bool, revive), (VALUE, packed_record, step), (VALUE, heading, way),
         (VALUE, half_packed, first), (INOUT, packed_record, records), (OUT, half_packed, halves),
         (INOUT, bool, flags))
{
    records[i].mass += step.mass;
    records[i].path[i % 2] = step.path[1];
    records[i].is_alive = revive && flags[i];
    halves[i] = (half_packed){first.is_set, first.count + i, (way - 1) % 4};
    flags[i] = i & 2;
}

static inline int take_next(int *counter)
{
    return ++*counter;
}

static inline int as_digits(int a, int b, int c)
{
    return 100 * a + 10 * b + c;
}

PITH_REDUCE(evaluate_in_order, i, (SUM, int32_t, arguments), (SUM, int32_t, initialisers))
{
    int counter = 0;
    *arguments += as_digits(take_next(&counter), take_next(&counter), take_next(&counter));
    const int listed[] = {take_next(&counter), take_next(&counter), take_next(&counter)};
    *initialisers += as_digits(listed[0], listed[1], listed[2]);
}

#define EVERY_FORMAT(n, x)                                                                           \
    "%hhd %hu %lld %zu %jx %+05d %c %s %% %.3e %g|%-6.2f|\n", (signed char)(n), (unsigned short)(n), \
        (long long)(n)*1000000007, sizeof(n), (uintmax_t)(n), n, 'p', "text", x, x, (double)(float)(x)

PITH_FOR(print_every_format, i, (VALUE, int, n), (VALUE, double, x))
{
    printf(EVERY_FORMAT(n, x));
}

PITH_FOR(negate_shorts, i, (IN, int16_t, x), (OUT, int32_t, y))
{
    int16_t product = x[i], difference = 0;
    product *= -1;
    difference -= x[i]; /* NOLINT(bugprone-narrowing-conversions): it is what is tested */
    y[3 * i] = product;
    y[3 * i + 1] = difference;
    y[3 * i + 2] = (int16_t)-x[i];
}

PITH_FOR(clip_at_zero, i, (IN, double, x), (OUT, double, y))
{
    y[4 * i] = x[i] < 0 ? -0.0 : x[i];
    y[4 * i + 1] = pith_max(x[i], -0.0);
    y[4 * i + 2] = x[i] < 0 ? x[i] : 0;
    y[4 * i + 3] = pith_min(0.0F, (float)x[i]);
}
