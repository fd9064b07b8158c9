/* The solvers on several ranks. */
#include "ranks.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 15 };

typedef struct {
    pith_mpi_matrix *distributed;
    pith_mpi_partition *partition;
    pith_matrix *whole;
    pith_view *whole_b, *b, *x;
    int calls_until_failure;
} distributed_system;

static distributed_system make_poisson(pith_index side, pith_type type)
{
    const pith_generator_options options = {.type = type};
    distributed_system s = {0};
    assert_ok(pith_mpi_matrix_generate(test_queue, WORLD, PITH_POISSON_3D, side, &options, &s.distributed));
    assert_ok(pith_matrix_generate(test_queue, PITH_POISSON_3D, side, &options, &s.whole));
    s.partition = pith_mpi_matrix_describe(keep_matrix(s.distributed))->row_partition;
    s.whole_b = random_vector(type, pith_matrix_describe(keep_whole(s.whole))->rows, 1);
    s.b = own_rows(s.partition, s.whole_b);
    assert_ok(pith_mpi_vector_create(test_device, "x", type, s.partition, &s.x));
    test_keep(s.x);
    return s;
}

/* From zero; it destroys the solver. */
static pith_status solve_once(pith_solver *solver, pith_view *b, pith_view *x, pith_solver_result *result)
{
    assert_ok(pith_vector_fill(test_queue, x, PITH_REAL(0)));
    const pith_status status = pith_solver_solve(test_queue, solver, b, x, result);
    pith_solver_destroy(solver);
    return status;
}

static pith_solver_result solve(const distributed_system *s, pith_solver_options options,
                                pith_status expected)
{
    pith_solver *solver;
    pith_solver_result result;
    assert_ok(pith_mpi_solver_create(test_queue, s->distributed, &options, &solver));
    assert_fails(expected, solve_once(solver, s->b, s->x, &result), "");
    return result;
}

static void assert_as_on_one_device(const distributed_system *s, pith_solver_options options,
                                    pith_solver_result result)
{
    const pith_matrix_info *a = pith_matrix_describe(s->whole);
    pith_view *x = test_view(a->type, PITH_SHAPE(a->rows), NULL);
    pith_solver *solver;
    pith_solver_result alone;
    assert_ok(pith_solver_create(test_queue, s->whole, &options, &solver));
    assert_ok(solve_once(solver, s->whole_b, x, &alone));
    assert_true(result.method == alone.method && result.preconditioner == alone.preconditioner);
    assert_int_equal(result.iterations, alone.iterations);
    assert_same(result.residual, alone.residual);
    assert_equal_views(s->x, own_rows(s->partition, x));
}

static void solves_have_the_bits_of_one_device(void **state)
{
    (void)state;
    const pith_solver_options cases[] = {{PITH_CG, .preconditioner = PITH_JACOBI},
                                         {PITH_BICGSTAB, PITH_JACOBI, .rtol = 1e-2},
                                         {PITH_GMRES, PITH_NO_PRECONDITIONER, .rtol = 1e-1, .restart = 4},
                                         {PITH_CG, PITH_NO_PRECONDITIONER, .rtol = 1e-2}};
    for (pith_type type = PITH_F32; type <= PITH_CF64; ++type) {
        const distributed_system s = make_poisson(type == PITH_F64 ? SIDE : 11, type);
        for (size_t k = 0; k < COUNT(cases); ++k)
            assert_as_on_one_device(&s, cases[k], solve(&s, cases[k], PITH_OK));
    }
}

static void multigrid_has_the_bits_of_one_device(void **state)
{
    (void)state;
    for (pith_type type = PITH_F32; type <= PITH_CF64; ++type) {
        const distributed_system s = make_poisson(type == PITH_F64 ? 30 : 17, type);
        const pith_solver_result result = solve(&s, (pith_solver_options){0}, PITH_OK);
        assert_true(result.preconditioner == PITH_AMG && result.iterations < 15);
        assert_as_on_one_device(&s, (pith_solver_options){0}, result);
    }
}

/* A square grid of nodes of three unknowns, which straddle the ranks. `wind` spoils the symmetry, and `shift`
 * is added to the diagonal of every other node. */
static distributed_system make_coupled(double sign, double wind, double shift,
                                       pith_mpi_partition *(*divide)(pith_index))
{
    enum { NODES = 47, ROWS = 3 * NODES * NODES };
    distributed_system s = {.partition = divide(ROWS), .whole_b = random_vector(PITH_F64, ROWS, 1)};
    const pith_mpi_partition_info *own = pith_mpi_partition_describe(s.partition);
    int64_t *offsets = test_zeros(ROWS + 1, sizeof *offsets), *wide = test_zeros(15L * ROWS, sizeof *wide);
    int32_t *narrow = test_zeros(15L * ROWS, sizeof *narrow);
    double *values = test_zeros(15L * ROWS, sizeof *values);
    for (int i = 0, count = 0; i < ROWS; offsets[++i] = count)
        for (int k = 0; k < 15; ++k) {
            const int step = (int[]){-NODES, -1, 0, 1, NODES}[k / 3], node = i / 3 + step;
            if (node < 0 || node >= NODES * NODES)
                continue;
            wide[count] = narrow[count] = 3 * node + k % 3;
            values[count++] = sign * ((step ? -1 + wind * (step == 1) : 4) * (k % 3 == i % 3 ? 1 : 0.25) +
                                      shift * (3 * node + k % 3 == i && node % 2));
        }
    assert_ok(pith_matrix_create(test_queue, ROWS, ROWS, offsets, narrow, PITH_F64, values, &s.whole));
    const int64_t before = offsets[own->first];
    for (pith_index i = 0; i <= own->count; ++i)
        offsets[own->first + i] -= before;
    assert_ok(pith_mpi_matrix_create(test_queue, s.partition, NULL, offsets + own->first, wide + before,
                                     PITH_F64, values + before, &s.distributed));
    keep_whole(s.whole);
    keep_matrix(s.distributed);
    s.b = own_rows(s.partition, s.whole_b);
    s.x = test_view(PITH_F64, PITH_SHAPE(own->count), NULL);
    return s;
}

static void assert_chosen(distributed_system s, pith_solver_options options, pith_preconditioner expected)
{
    const pith_solver_result result = solve(&s, options, PITH_OK);
    assert_int_equal(result.preconditioner, expected);
    assert_as_on_one_device(&s, options, result);
}

static void the_choices_are_those_of_one_device(void **state)
{
    (void)state;
    assert_chosen(make_coupled(-1, 0, 0, default_partition), (pith_solver_options){0}, PITH_AMG);
    assert_chosen(make_coupled(1, 0.5, 0, default_partition), (pith_solver_options){0}, PITH_LU);
    assert_chosen(make_coupled(1, 0.5, -30, default_partition),
                  (pith_solver_options){.method = PITH_BICGSTAB}, PITH_ILU);
}

static void near_null_vectors_are_those_of_one_device(void **state)
{
    (void)state;
    const distributed_system s = make_coupled(1, 0, 0, default_partition);
    const pith_mpi_partition_info *own = pith_mpi_partition_describe(s.partition);
    double *vectors = test_zeros(4 * own->rows, sizeof *vectors);
    for (pith_index k = 0; k < 4 * own->rows; ++k)
        vectors[k] = k % 4 == 3 ? (double)(k / 12 % 47) : k / 4 % 3 == k % 4;
    pith_view *whole = test_view(PITH_F64, PITH_SHAPE(own->rows, 4), vectors);
    pith_view *part =
        test_slice(whole, PITH_SLICES(pith_span(own->first, own->first + own->count), pith_all()));
    assert_as_on_one_device(&s, (pith_solver_options){.block_size = 3, .near_null = whole},
                            solve(&s, (pith_solver_options){.block_size = 3, .near_null = part}, PITH_OK));
}

static void multigrid_takes_any_partition(void **state)
{
    (void)state;
    const distributed_system even = make_coupled(1, 0, 0, default_partition),
                             ragged = make_coupled(1, 0, 0, ragged_partition);
    const pith_solver_options options = {0};
    assert_true(
        labs(solve(&ragged, options, PITH_OK).iterations - solve(&even, options, PITH_OK).iterations) <= 1);
}

/* The diagonal varies and is given in two halves, and every fifth row reaches far away. */
static void jacobi_divides_by_each_rows_own_diagonal(void **state)
{
    (void)state;
    enum { ROWS = 4000, LENGTH = 3 };
    distributed_system s = {.partition = default_partition(ROWS),
                            .whole_b = random_vector(PITH_F64, ROWS, 1)};
    const pith_mpi_partition_info *own = pith_mpi_partition_describe(s.partition);
    static int64_t offsets[ROWS + 1], wide[ROWS][LENGTH];
    static int32_t narrow[ROWS][LENGTH];
    static double values[ROWS][LENGTH];
    for (int i = 0; i < ROWS; ++i) {
        offsets[i + 1] = offsets[i] + LENGTH;
        for (int k = 0; k < LENGTH; ++k) {
            wide[i][k] = narrow[i][k] = k != 1 ? i : (i + (i % 5 == 0 ? ROWS / 2 : 1)) % ROWS;
            values[i][k] = k != 1 ? 1 + 0.1 * ((i + k) % 97) : -1;
        }
    }
    assert_ok(pith_matrix_create(test_queue, ROWS, ROWS, offsets, *narrow, PITH_F64, values, &s.whole));
    assert_ok(pith_mpi_matrix_create(test_queue, s.partition, NULL, offsets, wide[own->first], PITH_F64,
                                     values[own->first], &s.distributed));
    keep_whole(s.whole);
    keep_matrix(s.distributed);
    s.b = own_rows(s.partition, s.whole_b);
    s.x = test_view(PITH_F64, PITH_SHAPE(own->count), NULL);
    const pith_solver_options options = {PITH_BICGSTAB, PITH_JACOBI, .rtol = 1e-3};
    assert_as_on_one_device(&s, options, solve(&s, options, PITH_OK));
}

static void gauss_seidel_on_each_rank_beats_jacobi(void **state)
{
    (void)state;
    const distributed_system s = make_poisson(SIDE, PITH_F64);
    const pith_solver_options sweeps = {PITH_CG, PITH_SGS, .rtol = 1e-4};
    const pith_solver_result jacobi =
        solve(&s, (pith_solver_options){PITH_CG, PITH_JACOBI, .rtol = 1e-4}, PITH_OK);
    const pith_solver_result swept = solve(&s, sweeps, PITH_OK);
    assert_true(swept.residual <= 1e-4 && swept.iterations < jacobi.iterations * 3 / 4);
    if (test_ranks == 1)
        assert_as_on_one_device(&s, sweeps, swept);
}

static void an_iteration_is_one_exchange_and_two_reductions(void **state)
{
    (void)state;
    const distributed_system s = make_poisson(SIDE, PITH_F64);
    traffic seen[2];
    for (int k = 0; k < 2; ++k) {
        test_traffic = (traffic){0};
        solve(&s, (pith_solver_options){PITH_CG, PITH_JACOBI, .max_iterations = 1 + k},
              PITH_ERROR_CONVERGENCE);
        seen[k] = test_traffic;
    }
    test_traffic = (traffic){0};
    assert_ok(pith_mpi_fence(test_queue, s.partition));
    assert_int_equal(seen[1].swaps - seen[0].swaps, 2 * test_traffic.swaps);
    assert_int_equal(seen[1].sends - seen[0].sends, (test_rank > 0) + !IS_LAST);
    assert_int_equal(seen[1].agreements, seen[0].agreements);
}

static pith_status multiply_until_failure(void *context, pith_queue *queue, pith_view *x, pith_view *y)
{
    distributed_system *s = context;
    const pith_status status =
        pith_mpi_matrix_multiply(queue, PITH_REAL(1), s->distributed, x, PITH_REAL(0), y);
    return --s->calls_until_failure == 0 ? pith_vector_fill(queue, NULL, PITH_REAL(0)) : status;
}

static void an_operator_that_fails_on_one_rank_stops_all(void **state)
{
    (void)state;
    distributed_system s = make_poisson(SIDE, PITH_F64);
    const pith_operator a = {PITH_F64, pith_view_describe(s.b)->count, multiply_until_failure, .context = &s};
    for (pith_method method = PITH_CG; method <= PITH_GMRES; ++method) {
        const pith_solver_options options = {method, PITH_NO_PRECONDITIONER, .rtol = 1e-1, .restart = 3};
        pith_solver *solver;
        pith_solver_result result;
        assert_ok(pith_mpi_solver_create_operator(test_queue, s.partition, &a, &options, &solver));
        for (int calls = 1; calls <= 5; calls += 2) {
            s.calls_until_failure = IS_LAST ? calls : 0;
            assert_ok(pith_vector_fill(test_queue, s.x, PITH_REAL(0)));
            assert_all_fail(PITH_ERROR_ARGUMENT, pith_solver_solve(test_queue, solver, s.b, s.x, &result),
                            "is NULL");
            assert_int_equal(result.stop, 0);
        }
        assert_all_fail(PITH_ERROR_ARGUMENT,
                        pith_solver_solve(test_queue, solver, s.b, IS_LAST ? s.b : s.x, NULL),
                        "b and x overlap");
        assert_ok(solve_once(solver, s.b, s.x, &result));
        assert_as_on_one_device(&s, options, result);
    }
}

static bool stop_at_three(void *context, pith_index iteration, double residual)
{
    (void)context;
    return iteration < 3 && residual > 0;
}

static void every_rank_stops_for_the_same_reason(void **state)
{
    (void)state;
    const distributed_system s = make_poisson(SIDE, PITH_F64);
    const pith_solver_options watched = {PITH_CG, PITH_JACOBI, .monitor = IS_LAST ? stop_at_three : NULL};
    const pith_solver_result stopped = solve(&s, watched, PITH_ERROR_CONVERGENCE);
    assert_true(stopped.stop == PITH_STOP_MONITOR && stopped.iterations == 3);
    assert_one_message();

    assert_ok(pith_vector_fill(test_queue, s.b, PITH_REAL(IS_LAST ? NAN : 1)));
    assert_int_equal(solve(&s, (pith_solver_options){0}, PITH_ERROR_CONVERGENCE).stop, PITH_STOP_NOT_FINITE);
    assert_ok(pith_vector_fill(test_queue, s.b, PITH_REAL(0)));
    assert_int_equal(solve(&s, (pith_solver_options){0}, PITH_OK).iterations, 0);
}

static void ranks_without_rows_take_part(void **state)
{
    (void)state;
    const distributed_system s = make_poisson(4, PITH_F64);
    for (pith_preconditioner kind = PITH_JACOBI; kind <= PITH_SGS; ++kind) {
        const pith_solver_options options = {.preconditioner = kind};
        assert_as_on_one_device(&s, options, solve(&s, options, PITH_OK));
    }
}

static void a_bad_set_up_fails_everywhere(void **state)
{
    (void)state;
    const distributed_system s = make_poisson(4, PITH_F64);
    pith_solver *solver;
    const pith_operator too_long = {PITH_F64, 65, .apply = multiply_until_failure};
    assert_all_fail(PITH_ERROR_ARGUMENT,
                    pith_mpi_solver_create_operator(test_queue, s.partition, &too_long, NULL, &solver),
                    "size is 65");
    if (test_ranks > 1)
        assert_all_fail(PITH_ERROR_ARGUMENT,
                        pith_mpi_solver_create(test_queue, s.distributed,
                                               &(pith_solver_options){.rtol = IS_LAST}, &solver),
                        "rtol differs");

    pith_mpi_partition *p;
    pith_mpi_matrix *diagonal, *wide;
    const int64_t offsets[] = {0, 1}, column = test_rank;
    const double value = !IS_LAST;
    char cause[64];
    snprintf(cause, sizeof cause, "zero diagonal element in row %d ", test_ranks - 1);
    assert_ok(pith_mpi_partition_from_counts(WORLD, 1, &p));
    assert_ok(pith_mpi_matrix_create(test_queue, p, NULL, offsets, &column, PITH_F64, &value, &diagonal));
    assert_ok(pith_mpi_matrix_create(test_queue, p, s.partition, offsets, &column, PITH_F64, &value, &wide));
    pith_mpi_partition_release(p);
    const pith_solver_options jacobi = {.preconditioner = PITH_JACOBI};
    assert_all_fail(PITH_ERROR_ARGUMENT,
                    pith_mpi_solver_create(test_queue, keep_matrix(diagonal), &jacobi, &solver), cause);
    assert_all_fail(PITH_ERROR_ARGUMENT, pith_mpi_solver_create(test_queue, keep_matrix(wide), NULL, &solver),
                    "not square");
    assert_null(solver);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(solves_have_the_bits_of_one_device),
    cmocka_unit_test(multigrid_has_the_bits_of_one_device),
    cmocka_unit_test(the_choices_are_those_of_one_device),
    cmocka_unit_test(near_null_vectors_are_those_of_one_device),
    cmocka_unit_test(multigrid_takes_any_partition),
    cmocka_unit_test(jacobi_divides_by_each_rows_own_diagonal),
    cmocka_unit_test(gauss_seidel_on_each_rank_beats_jacobi),
    cmocka_unit_test(an_iteration_is_one_exchange_and_two_reductions),
    cmocka_unit_test(an_operator_that_fails_on_one_rank_stops_all),
    cmocka_unit_test(every_rank_stops_for_the_same_reason),
    cmocka_unit_test(ranks_without_rows_take_part),
    cmocka_unit_test(a_bad_set_up_fails_everywhere),
};
const test_group solver_tests = {tests, COUNT(tests)};
