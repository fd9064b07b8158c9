/* What a solver chooses by itself, and what it takes for converged. */
#include "system.h"

#include <math.h>
#include <string.h>

enum { SIDE = 70 }; /* too large for complete factors to come first */

static pith_view *values_of(const linear_system *s)
{
    return pith_matrix_describe(s->a)->values;
}

static void assert_chooses(linear_system s, pith_method method, pith_preconditioner preconditioner,
                           const char *reason)
{
    pith_solver *solver;
    pith_solver_result result;
    assert_ok(pith_solver_create(test_queue, s.a, NULL, &solver));
    assert_ok(pith_solver_solve(test_queue, solver, s.b, s.x, &result));
    assert_string_equal(pith_method_name(result.method), pith_method_name(method));
    assert_string_equal(pith_preconditioner_name(result.preconditioner),
                        pith_preconditioner_name(preconditioner));
    if (!strstr(result.reason, reason))
        fail_msg("the reason is: %s", result.reason);
    assert_true(residual_of(&s) <= 1.01e-8);
    pith_solver_destroy(solver);
    release_system(&s);
}

static linear_system with_second_entry(double value)
{
    const linear_system s = diffusion_system((diffusion){SIDE, true, 1, 1, 0});
    assert_ok(pith_vector_fill(test_queue, test_slice(values_of(&s), PITH_SLICES(pith_span(1, 2))),
                               PITH_REAL(value)));
    return s;
}

static void the_choice_follows_size_symmetry_and_sign(void **state)
{
    (void)state;
    assert_chooses(diffusion_system((diffusion){9, true, 1, 1, 0}), PITH_DIRECT, PITH_LU, "81 rows");
    assert_chooses(with_second_entry(nextafter(-1, 0)), PITH_CG, PITH_AMG, "is symmetric");
    assert_chooses(with_second_entry(-0.9999), PITH_DIRECT, PITH_LU, "not symmetric");
    assert_chooses(diffusion_system((diffusion){SIDE, true, 1, 1, -0.1}), PITH_DIRECT, PITH_LU,
                   "cg with amg ended as indefinite");
    const linear_system negative = with_second_entry(-1);
    assert_ok(pith_vector_scale(test_queue, values_of(&negative), PITH_REAL(-1)));
    assert_chooses(negative, PITH_CG, PITH_AMG, "one sign");
    assert_chooses(dense_system(2, (double[]){1, -1, -1, 1}, (double[]){1, -1}), PITH_CG, PITH_AMG,
                   "singular");
}

static void new_values_lead_to_a_new_choice_without_a_refresh(void **state)
{
    (void)state;
    linear_system s = diffusion_system((diffusion){9, true, 1, 1, 0});
    pith_solver *solver;
    pith_solver_result result;
    assert_ok(pith_solver_create(test_queue, s.a, NULL, &solver));
    assert_ok(pith_vector_scale(test_queue, values_of(&s), PITH_REAL(-7)));
    assert_ok(pith_solver_solve(test_queue, solver, s.b, s.x, &result));
    assert_true(result.method == PITH_DIRECT && residual_of(&s) <= 1e-8);
    pith_solver_destroy(solver);
    release_system(&s);
}

/* -u'' = 0 with u = 1 at one end, which a huge diagonal imposes, and 1 at the other. */
static void a_penalty_row_does_not_end_a_solve_early(void **state)
{
    (void)state;
    enum { N = 200 };
    triplets all = room_for_triplets(3L * N);
    for (int k = 1; k < 3 * N - 1; ++k)
        add_triplet(&all, k / 3, k / 3 + k % 3 - 1, k == 1 ? 1e30 : k % 3 == 1 ? 2 : -1);
    const pith_solver_options cases[] = {{0},
                                         {PITH_CG, .preconditioner = PITH_JACOBI},
                                         {PITH_CG, .preconditioner = PITH_AMG},
                                         {PITH_BICGSTAB, .preconditioner = PITH_ILU},
                                         {PITH_GMRES, PITH_JACOBI, .restart = N}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        linear_system s = assembled_system(N, all);
        assert_ok(pith_view_write(s.b, PITH_F64, N, (double[N]){1e30, [N - 1] = 1}));
        solve_system(&s, cases[k], PITH_OK);
        const double *x = test_read(s.x);
        for (int i = 0; i < N; ++i)
            assert_true(fabs(x[i] - 1) < 1e-4);
        release_system(&s);
    }
}

static void the_size_of_a_changes_nothing(void **state)
{
    (void)state;
    const pith_solver_options cases[] = {{0},
                                         {PLAIN(PITH_CG)},
                                         {PLAIN(PITH_MINRES)},
                                         {PITH_BICGSTAB, .preconditioner = PITH_JACOBI},
                                         {PITH_GMRES, .preconditioner = PITH_ILU},
                                         {PITH_CG, .preconditioner = PITH_AMG}};
    for (size_t k = 0; k < COUNT(cases); ++k) {
        pith_solver_result results[3];
        for (int size = 0; size < 3; ++size) {
            linear_system s = diffusion_system((diffusion){20, true, 1, 1, 0});
            assert_ok(pith_vector_scale(test_queue, values_of(&s), PITH_REAL(ldexp(1, 900 * (size - 1)))));
            results[size] = solve_system(&s, cases[k], PITH_OK);
            assert_int_equal(results[size].iterations, results[0].iterations);
            assert_true(fabs(results[size].residual - results[0].residual) < 1e-13);
            release_system(&s);
        }
    }
}

static void a_tiny_b_is_solved_from_an_ordinary_guess(void **state)
{
    (void)state;
    FOR_METHODS(method)
    {
        linear_system s = dense_system(2, (double[]){3, -1, -1, 4}, (double[]){2e-160, 3e-160});
        assert_ok(pith_vector_fill(test_queue, s.x, PITH_REAL(1)));
        solve_system(&s, (pith_solver_options){PLAIN(method)}, PITH_OK);
        assert_true(fabs(*(double *)test_read(s.x) / 1e-160 - 1) < 1e-7);
        release_system(&s);
    }
}

/* With boundary rows of the identity, the second residual is orthogonal to the first. */
static void a_breakdown_restarts(void **state)
{
    (void)state;
    enum { N = 11 };
    double rows[N][N] = {{1}, [N - 1] = {[N - 1] = 1}};
    for (int i = 1; i < N - 1; ++i)
        for (int j = -1; j <= 1; ++j)
            rows[i][i + j] = j ? -100 : 200;
    linear_system s = dense_system(N, (double *)rows, (double[N]){1});
    solve_system(&s, (pith_solver_options){PLAIN(PITH_BICGSTAB)}, PITH_OK);
    assert_true(residual_of(&s) <= 1.01e-8);
    release_system(&s);
}

static void an_inconsistent_system_is_named_and_no_worse_for_the_attempt(void **state)
{
    (void)state;
    for (pith_method method = PITH_AUTO_METHOD; method <= PITH_FGMRES; ++method) {
        linear_system s = diffusion_system((diffusion){3, false, 1, 1, 0});
        const pith_solver_options options = {
            method, method ? PITH_NO_PRECONDITIONER : PITH_AUTO_PRECONDITIONER, .max_iterations = 500};
        const pith_solver_result result = solve_system(&s, options, PITH_ERROR_CONVERGENCE);
        if (!strstr(pith_error_message(), "singular"))
            fail_msg("%s", pith_error_message());
        assert_true(result.residual <= 1 && fabs(residual_of(&s) - result.residual) < 1e-3);
        release_system(&s);
    }
}

static void cg_says_that_a_matrix_is_not_symmetric(void **state)
{
    (void)state;
    linear_system s = dense_system(2, (double[]){1, 9, -9, 1}, (double[]){1, 2});
    assert_true(
        solve_system(&s, (pith_solver_options){PLAIN(PITH_CG), .max_iterations = 50}, PITH_ERROR_CONVERGENCE)
            .residual <= 1);
    assert_non_null(strstr(pith_error_message(), "needs a symmetric matrix"));
    release_system(&s);
}

static void an_absolute_tolerance_can_decide_alone(void **state)
{
    (void)state;
    linear_system s = diffusion_system((diffusion){20, true, 1, 1, 0});
    double norm;
    assert_ok(pith_vector_norm(test_queue, &norm, s.b));
    const pith_solver_options options = {PLAIN(PITH_CG), .rtol = PITH_NO_RTOL, .atol = 1e-11};
    assert_true(solve_system(&s, options, PITH_OK).residual * norm <= 1e-11);
    release_system(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_choice_follows_size_symmetry_and_sign),
        cmocka_unit_test(new_values_lead_to_a_new_choice_without_a_refresh),
        cmocka_unit_test(a_penalty_row_does_not_end_a_solve_early),
        cmocka_unit_test(the_size_of_a_changes_nothing),
        cmocka_unit_test(a_tiny_b_is_solved_from_an_ordinary_guess),
        cmocka_unit_test(a_breakdown_restarts),
        cmocka_unit_test(an_inconsistent_system_is_named_and_no_worse_for_the_attempt),
        cmocka_unit_test(cg_says_that_a_matrix_is_not_symmetric),
        cmocka_unit_test(an_absolute_tolerance_can_decide_alone),
    };
    return test_run_on_device(tests, COUNT(tests));
}
