/* Solves that end at once, fail or are refused. */
#include "system.h"

#include <math.h>
#include <string.h>

static const double definite[] = {2, 1, 1, 3};

static void assert_stops(pith_stop stop, pith_solver_options options, const double *rows, double b0,
                         double b1)
{
    linear_system s = dense_system(2, rows, (double[]){b0, b1});
    assert_int_equal(solve_system(&s, options, PITH_ERROR_CONVERGENCE).stop, stop);
    const double *x = test_read(s.x);
    assert_true(isfinite(x[0]) && isfinite(x[1]));
    release_system(&s);
}

static void zero_b_gives_zero_x_and_an_exact_guess_stays(void **state)
{
    (void)state;
    const double b[2][2] = {{0, 0}, {4, 7}}, guess[2][2] = {{NAN, 5}, {1, 2}}, x[2][2] = {{0, 0}, {1, 2}};
    FOR_METHODS(method)
    {
        for (int k = 0; k < 2; ++k) {
            linear_system s = dense_system(2, definite, b[k]);
            assert_ok(pith_view_write(s.x, PITH_F64, 2, guess[k]));
            const pith_solver_result result = solve_system(&s, (pith_solver_options){PLAIN(method)}, PITH_OK);
            assert_int_equal(result.iterations, 0);
            assert_same(result.residual, 0);
            assert_memory_equal(test_read(s.x), x[k], sizeof x[k]);
            release_system(&s);
        }
    }
}

static void systems_of_no_rows_and_of_one_converge(void **state)
{
    (void)state;
    FOR_METHODS(method)
    {
        for (int n = 0; n < 2; ++n) {
            linear_system s = dense_system(n, definite, definite);
            assert_int_equal(
                solve_system(&s, (pith_solver_options){method, .preconditioner = PITH_SGS}, PITH_OK)
                    .iterations,
                n);
            release_system(&s);
        }
    }
}

static bool stop_at_five(void *context, pith_index iteration, double residual)
{
    *(double *)context = residual;
    return iteration < 5;
}

static void the_limit_and_the_monitor_leave_the_last_iterate(void **state)
{
    (void)state;
    FOR_METHODS(method)
    {
        double estimate = 0;
        linear_system s = grid_system(test_queue, PITH_F64, 8, 0),
                      t = grid_system(test_queue, PITH_F64, 8, 0);
        const pith_solver_result limited = solve_system(
            &s, (pith_solver_options){PLAIN(method), .max_iterations = 5}, PITH_ERROR_CONVERGENCE);
        assert_non_null(strstr(pith_error_message(), "at iteration 5: it ran out of iterations"));
        const pith_solver_result stopped = solve_system(
            &t, (pith_solver_options){PLAIN(method), .monitor = stop_at_five, .context = &estimate},
            PITH_ERROR_CONVERGENCE);
        assert_int_equal(limited.stop, PITH_STOP_MAX_ITERATIONS);
        assert_int_equal(stopped.stop, PITH_STOP_MONITOR);
        assert_int_equal(stopped.iterations, 5);
        assert_same(stopped.residual, limited.residual);
        assert_true(estimate < 0.5 && fabs(residual_of(&t) - estimate) < 1e-13);
        release_system(&s);
        release_system(&t);
    }
}

static void each_failure_has_its_own_stop(void **state)
{
    (void)state;
    FOR_METHODS(method)
    {
        const pith_solver_options options = {PLAIN(method)};
        assert_stops(PITH_STOP_NOT_FINITE, options, definite, 1, NAN);
        assert_stops(PITH_STOP_NOT_FINITE, options, definite, INFINITY, 1);
        assert_stops(PITH_STOP_NOT_FINITE, options, (double[]){1, NAN, 0, 1}, 1, 1);
        assert_stops(PITH_STOP_BREAKDOWN, options, (double[]){1, 0, 0, 0}, 0, 1);
        assert_non_null(strstr(pith_error_message(), "singular, and b inconsistent"));
    }
    assert_stops(PITH_STOP_INDEFINITE, (pith_solver_options){PLAIN(PITH_CG)}, (double[]){1, 2, 2, 1}, 1, 0);
    assert_non_null(strstr(pith_error_message(), "not positive definite"));
    assert_stops(PITH_STOP_INDEFINITE, (pith_solver_options){PITH_CG, .preconditioner = PITH_JACOBI},
                 (double[]){1, 0, 0, -1}, 1, 2);
    assert_stops(PITH_STOP_BREAKDOWN, (pith_solver_options){PLAIN(PITH_BICGSTAB)}, (double[]){0, 1, -1, 0}, 1,
                 1);
    assert_stops(PITH_STOP_STAGNATED, (pith_solver_options){PLAIN(PITH_GMRES), .restart = 1},
                 (double[]){0, 1, -1, 0}, 1, 0);
}

static void a_tolerance_out_of_reach_stagnates(void **state)
{
    (void)state;
    FOR_METHODS(method)
    {
        linear_system s = grid_system(test_queue, PITH_F64, 8, 0);
        const pith_solver_result result = solve_system(
            &s, (pith_solver_options){method, PITH_JACOBI, .rtol = 1e-300}, PITH_ERROR_CONVERGENCE);
        assert_int_equal(result.stop, PITH_STOP_STAGNATED);
        assert_true(result.residual < 1e-15);
        release_system(&s);
    }
}

static pith_status fail_to_apply(void *context, pith_queue *queue, pith_view *x, pith_view *y)
{
    (void)queue, (void)x, (void)y;
    ++*(int *)context;
    return PITH_ERROR_DEVICE;
}

static void a_failing_function_ends_the_solve(void **state)
{
    (void)state;
    linear_system s = dense_system(2, definite, definite);
    FOR_METHODS(method)
    {
        int calls = 0;
        assert_int_equal(
            solve_system(&s, (pith_solver_options){method, .precondition = fail_to_apply, .context = &calls},
                         PITH_ERROR_DEVICE)
                .stop,
            0);
        assert_int_equal(calls, 1);
    }
    release_system(&s);
}

static void assert_refused(pith_matrix *matrix, pith_solver_options options, const char *cause)
{
    pith_solver *solver;
    assert_fails(PITH_ERROR_ARGUMENT, pith_solver_create(test_queue, matrix, &options, &solver), cause);
    assert_null(solver);
}

static void misuse_is_refused(void **state)
{
    (void)state;
    linear_system s = dense_system(2, (double[]){1, 1, 1, 0}, definite);
    pith_matrix *wide;
    assert_ok(
        pith_matrix_create(test_queue, 1, 2, (int64_t[]){0, 1}, (int32_t[]){1}, PITH_F64, definite, &wide));
    assert_refused(wide, (pith_solver_options){0}, "not square");
    assert_refused(NULL, (pith_solver_options){0}, "matrix is NULL");
    assert_refused(s.a, (pith_solver_options){.preconditioner = PITH_JACOBI},
                   "zero diagonal element in row 1");
    assert_refused(s.a, (pith_solver_options){.preconditioner = PITH_SGS}, "zero diagonal element in row 1");
    assert_refused(s.a, (pith_solver_options){.preconditioner = PITH_SGS, .precondition = fail_to_apply},
                   "not both");
    assert_refused(s.a, (pith_solver_options){.method = (pith_method)7}, "pith_method");
    assert_refused(s.a, (pith_solver_options){PITH_DIRECT, .preconditioner = PITH_ILU},
                   "no other preconditioner");
    assert_refused(s.a, (pith_solver_options){.preconditioner = PITH_IC}, "not positive definite");
    assert_refused(s.a, (pith_solver_options){.block_size = 3}, "block_size");
    assert_refused(s.a, (pith_solver_options){.degree = 17}, "degree");
    assert_refused(s.a, (pith_solver_options){.near_null = s.b}, "near_null");
    assert_refused(s.a, (pith_solver_options){.rtol = NAN}, "rtol");
    assert_refused(s.a, (pith_solver_options){.max_iterations = -1}, "max_iterations");
    assert_refused(s.a, (pith_solver_options){.restart = 1001}, "restart");

    pith_solver *solver;
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_solver_create_operator(test_queue,
                                             &(pith_operator){PITH_F64, 2, .apply = fail_to_apply},
                                             &(pith_solver_options){.preconditioner = PITH_JACOBI}, &solver),
                 "need a matrix");
    assert_ok(pith_solver_create(test_queue, s.a, NULL, &solver));
    assert_fails(PITH_ERROR_ARGUMENT, pith_solver_solve(test_queue, solver, s.b, s.b, NULL), "overlap");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_solver_solve(test_queue, solver, s.b, test_view(PITH_F64, PITH_SHAPE(3), NULL), NULL),
                 "3");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_solver_solve(test_queue, solver, test_view(PITH_F32, PITH_SHAPE(2), NULL), s.x, NULL),
                 "f32");
    pith_solver_destroy(solver);
    pith_matrix_release(wide);
    release_system(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_b_gives_zero_x_and_an_exact_guess_stays),
        cmocka_unit_test(systems_of_no_rows_and_of_one_converge),
        cmocka_unit_test(the_limit_and_the_monitor_leave_the_last_iterate),
        cmocka_unit_test(each_failure_has_its_own_stop),
        cmocka_unit_test(a_tolerance_out_of_reach_stagnates),
        cmocka_unit_test(a_failing_function_ends_the_solve),
        cmocka_unit_test(misuse_is_refused),
    };
    return test_run_on_device(tests, COUNT(tests));
}
