/* Solves that converge: every method, preconditioner and type, and the caller's own functions. */
#include "system.h"

#include <math.h>

static linear_system system_for(pith_queue *queue, pith_method method, pith_type type, int side)
{
    return grid_system(queue, type, side, method == PITH_CG || method == PITH_MINRES ? 0 : 0.4);
}

/* OpenCL on a CPU takes a long time to compile each kernel, so it tries one type. */
static bool worth_trying(pith_type type)
{
    return type == PITH_F64 || !test_backend_is("opencl") || pith_device_describe(test_device)->is_gpu;
}

static void each_preconditioner_converges_sooner_than_the_last(void **state)
{
    (void)state;
    for (pith_type type = PITH_F32; type <= PITH_CF64; ++type) {
        const double rtol = type == PITH_F32 || type == PITH_CF32 ? 1e-5 : 1e-8;
        for (pith_method method = PITH_CG; method <= PITH_FGMRES && worth_trying(type); ++method) {
            pith_index most = 100;
            for (pith_preconditioner kind = PITH_NO_PRECONDITIONER; kind <= PITH_SGS; ++kind) {
                linear_system s = system_for(test_queue, method, type, 13);
                const pith_solver_result result =
                    solve_system(&s, (pith_solver_options){method, kind, .restart = 8}, PITH_OK);
                assert_true(result.residual <= rtol);
                assert_true(fabs(residual_of(&s) - result.residual) < 0.02 * rtol);
                assert_in_range(result.iterations, 2, most - 1);
                most = result.iterations;
                release_system(&s);
            }
        }
    }
}

static void n_distinct_eigenvalues_take_n_iterations(void **state)
{
    (void)state;
    FOR_METHODS(method)
    {
        linear_system s = dense_system(3, (double[]){4, 1, 0, 1, 3, 1, 0, 1, 2}, (double[]){6, 10, 8});
        assert_int_equal(solve_system(&s, (pith_solver_options){PLAIN(method)}, PITH_OK).iterations, 3);
        const double *x = test_read(s.x);
        for (int i = 0; i < 3; ++i)
            assert_true(fabs(x[i] - (i + 1)) < 1e-13);
        release_system(&s);
    }
}

static void bits_are_those_of_any_number_of_threads(void **state)
{
    (void)state;
    const pith_device_info *device = pith_device_describe(test_device);
    const int side = device->host_memory || device->is_gpu ? 90 : 20;
    pith_device *other;
    assert_ok(
        pith_device_open_with("openmp", &(pith_device_options){.threads = 3, .isa = "baseline"}, &other));
    for (int k = 0; k < 3 * 4; ++k) {
        const pith_method method = (pith_method)(PITH_CG + k % 3);
        const pith_type type = PITH_F32 + k / 3;
        if (!worth_trying(type))
            continue;
        const pith_solver_options options = {method, method == PITH_CG ? PITH_JACOBI : PITH_SGS,
                                             .restart = 5};
        linear_system here = system_for(test_queue, method, type, side),
                      there = system_for(pith_device_queue(other), method, type, side);
        const pith_solver_result a = solve_system(&here, options, PITH_OK),
                                 b = solve_system(&there, options, PITH_OK);
        assert_int_equal(a.iterations, b.iterations);
        assert_same(a.residual, b.residual);
        assert_memory_equal(test_read(here.x), test_read(there.x),
                            (size_t)(pith_type_size(type) * side * side));
        release_system(&here);
        release_system(&there);
    }
    pith_device_close(other);
}

static void a_repeated_solve_allocates_nothing(void **state)
{
    (void)state;
    FOR_METHODS(method)
    {
        linear_system s = system_for(test_queue, method, PITH_F64, 8);
        pith_solver *solver;
        pith_device_usage usage[2];
        pith_solver_result result[2];
        assert_ok(pith_solver_create(test_queue, s.a,
                                     &(pith_solver_options){method, .preconditioner = PITH_SGS}, &solver));
        for (int k = 0; k < 2; ++k) {
            assert_ok(pith_vector_fill(test_queue, s.x, PITH_REAL(0)));
            assert_ok(pith_solver_solve(test_queue, solver, s.b, s.x, &result[k]));
            assert_ok(pith_device_get_usage(test_device, &usage[k]));
        }
        assert_int_equal(usage[1].allocations, usage[0].allocations);
        assert_same(result[1].residual, result[0].residual);
        pith_solver_destroy(solver);
        release_system(&s);
    }
}

static void the_size_of_b_changes_nothing(void **state)
{
    (void)state;
    FOR_METHODS(method)
    {
        double residual[3];
        for (int k = 0; k < 3; ++k) {
            linear_system s = system_for(test_queue, method, PITH_F64, 8);
            assert_ok(pith_vector_scale(test_queue, s.b, PITH_REAL(ldexp(1, 800 * (k - 1)))));
            residual[k] = solve_system(&s, (pith_solver_options){PLAIN(method)}, PITH_OK).residual;
            assert_true(residual_of(&s) < 1.01e-8);
            assert_same(residual[k], residual[0]);
            release_system(&s);
        }
    }
}

/* ---- The caller's functions ---- */

typedef struct {
    linear_system system;
    pith_view *inverse_diagonal;
    pith_index seen;
    double estimate;
} callbacks;

static pith_status multiply(void *context, pith_queue *queue, pith_view *x, pith_view *y)
{
    return pith_matrix_multiply(queue, PITH_REAL(1), ((callbacks *)context)->system.a, x, PITH_REAL(0), y);
}

static pith_status divide(void *context, pith_queue *queue, pith_view *x, pith_view *y)
{
    return pith_vector_multiply(queue, y, ((callbacks *)context)->inverse_diagonal, x);
}

static bool watch(void *context, pith_index iteration, double residual)
{
    callbacks *c = context;
    assert_int_equal(iteration, ++c->seen);
    c->estimate = residual;
    return true;
}

static pith_solver_result solve_operator(const linear_system *s, pith_operator a, pith_solver_options options)
{
    pith_solver *solver;
    pith_solver_result result;
    assert_ok(pith_vector_fill(test_queue, s->x, PITH_REAL(0)));
    assert_ok(pith_solver_create_operator(test_queue, &a, &options, &solver));
    assert_ok(pith_solver_solve(test_queue, solver, s->b, s->x, &result));
    pith_solver_destroy(solver);
    return result;
}

static void an_operator_and_its_own_jacobi_match_the_matrix(void **state)
{
    (void)state;
    enum { SIDE = 8, N = SIDE * SIDE };
    FOR_METHODS(method)
    {
        callbacks c = {system_for(test_queue, method, PITH_F64, SIDE),
                       .inverse_diagonal = test_view(PITH_F64, PITH_SHAPE(N), NULL)};
        assert_ok(pith_matrix_diagonal(test_queue, c.system.a, c.inverse_diagonal));
        assert_ok(pith_vector_power(test_queue, c.inverse_diagonal, -1));
        const pith_solver_result built_in =
            solve_system(&c.system, (pith_solver_options){method, PITH_JACOBI, .restart = 7}, PITH_OK);
        const pith_solver_result own =
            solve_operator(&c.system, (pith_operator){PITH_F64, N, multiply, .context = &c},
                           (pith_solver_options){method, .restart = 7, .precondition = divide,
                                                 .monitor = watch, .context = &c});
        assert_int_equal(own.iterations, built_in.iterations);
        assert_int_equal(c.seen, own.iterations);
        assert_true(fabs(own.residual - built_in.residual) < 1e-13);
        assert_true(method == PITH_MINRES ||
                    fabs(c.estimate - own.residual) < 1e-13); /* it has another norm */
        release_system(&c.system);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_preconditioner_converges_sooner_than_the_last),
        cmocka_unit_test(n_distinct_eigenvalues_take_n_iterations),
        cmocka_unit_test(bits_are_those_of_any_number_of_threads),
        cmocka_unit_test(a_repeated_solve_allocates_nothing),
        cmocka_unit_test(the_size_of_b_changes_nothing),
        cmocka_unit_test(an_operator_and_its_own_jacobi_match_the_matrix),
    };
    return test_run_on_device(tests, COUNT(tests));
}
