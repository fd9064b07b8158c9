/* Holds each function of one float to its bound for all 2^32 arguments, which takes about an hour of one
 * core. The C library's double function screens them, and MPFR judges each that may be the worst so far.
 * Arguments name the functions to try; by default, all. */
#include "exact.h"
#include "samples.h"
#include "strict_kernels.h"
#include "support.h"

#include <string.h>

enum { PIECE = 1 << 22 };

static double (*const screens[FUNCTION_COUNT])(double) = {
#define SCREEN_UNARY(name) [name##_place] = name,
#define SCREEN_BINARY(name)
#define SCREEN_SCALING(name)
#define SCREEN(name, arity, bound) SCREEN_##arity(name)
    FUNCTIONS(SCREEN)};

static char **wanted;

static bool is_wanted(int place)
{
    bool found = !*wanted;
    for (char **name = wanted; *name; ++name)
        found |= strcmp(*name, functions[place].name) == 0;
    return found && screens[place];
}

/* A thread's own `worst` starts from nothing, so each is told the worst of the earlier pieces. */
static double worst_of(int place, const float *x, const float *z, double earlier)
{
    double worst = earlier;
#pragma omp parallel for schedule(dynamic, 4096) reduction(max : worst)
    for (int k = 0; k < PIECE; ++k) {
        const double near = place == lgamma_place ? lgamma_r(x[k], &(int){0}) : screens[place](x[k]);
        if (pith_f32_bits((float)near) == pith_f32_bits(z[k]) || (isnan(near) && isnan(z[k])))
            continue;
        const double known = fmax(worst, earlier) * last_place(place, true, x[k], near);
        if (!(fabs(z[k] - near) < known) || !signbit(near) != !signbit(z[k]))
            worst = fmax(worst, error_of(place, true, x[k], 0, z[k]));
    }
    return worst;
}

static void every_float_keeps_the_bound(void **state)
{
    (void)state;
    float *x = test_zeros(PIECE, sizeof *x), *z = test_zeros(PIECE, sizeof *z);
    pith_view *arguments = test_view(PITH_F32, PITH_SHAPE(PIECE), NULL),
              *results = test_view(PITH_F32, PITH_SHAPE(PIECE), NULL);
    double worst[FUNCTION_COUNT] = {0};
    for (uint64_t first = 0; first <= UINT32_MAX; first += PIECE) {
        for (uint32_t k = 0; k < PIECE; ++k)
            x[k] = pith_f32_from_bits((uint32_t)first + k);
        assert_ok(pith_view_write(arguments, PITH_F32, PIECE, x));
        for (int place = 0; place < FUNCTION_COUNT; ++place) {
            if (!is_wanted(place))
                continue;
            assert_ok(strict_f32(test_queue, pith_range(0, PIECE), place, arguments, arguments, results));
            assert_ok(pith_view_read(results, PITH_F32, PIECE, z));
            worst[place] = worst_of(place, x, z, worst[place]);
        }
    }
    int failures = 0;
    for (int place = 0; place < FUNCTION_COUNT; ++place) {
        failures += worst[place] > functions[place].bound;
        if (is_wanted(place) && worst[place] > 0)
            print_message("%sf: %.3f ulp\n", functions[place].name, worst[place]);
        else if (is_wanted(place))
            print_message("%sf: correctly rounded\n", functions[place].name);
    }
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv)
{
    (void)argc;
    wanted = argv + 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_float_keeps_the_bound)};
    return test_run_on_device(tests, COUNT(tests));
}
