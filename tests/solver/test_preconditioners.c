/* Polynomials, incomplete and complete factors, multigrid, and a solver as a preconditioner. */
#include "system.h"

#include <math.h>

/* The check device and OpenCL on a CPU are slow, and the second takes a long time over each kernel too. */
static bool is_quick(void)
{
    return pith_device_describe(test_device)->is_gpu || test_backend_is("openmp");
}

static pith_index iterations_of(linear_system s, pith_solver_options options)
{
    const pith_solver_result result = solve_system(&s, options, PITH_OK);
    assert_true(residual_of(&s) <= 1.01e-8);
    release_system(&s);
    return result.iterations;
}

static void each_beats_jacobi_with_the_bits_of_the_host(void **state)
{
    (void)state;
    const int side = is_quick() ? 70 : 14;
    pith_device *other;
    assert_ok(
        pith_device_open_with("openmp", &(pith_device_options){.threads = 3, .isa = "baseline"}, &other));
    for (pith_type type = PITH_F32; type <= PITH_CF64; ++type) {
        pith_index jacobi = 0;
        for (pith_preconditioner kind = PITH_JACOBI; kind <= PITH_LU && (is_quick() || type == PITH_F64);
             ++kind) {
            if (kind == PITH_SGS)
                continue;
            const pith_solver_options options = {kind == PITH_ILU ? PITH_BICGSTAB : PITH_CG,
                                                 .preconditioner = kind};
            linear_system here = grid_system(test_queue, type, side, kind == PITH_ILU ? 0.2 : 0),
                          there =
                              grid_system(pith_device_queue(other), type, side, kind == PITH_ILU ? 0.2 : 0);
            const pith_solver_result result = solve_system(&here, options, PITH_OK);
            assert_int_equal(result.iterations, solve_system(&there, options, PITH_OK).iterations);
            assert_memory_equal(test_read(here.x), test_read(there.x),
                                (size_t)(pith_type_size(type) * side * side));
            assert_true(residual_of(&here) < (type == PITH_F32 || type == PITH_CF32 ? 1.1e-5 : 1.01e-8));
            jacobi = kind == PITH_JACOBI ? result.iterations : jacobi;
            assert_true(kind == PITH_JACOBI || result.iterations <= (kind == PITH_LU ? 1 : 2 * jacobi / 3));
            release_system(&here);
            release_system(&there);
        }
    }
    pith_device_close(other);
}

static void incomplete_factors_of_a_band_are_exact_and_survive_bad_pivots(void **state)
{
    (void)state;
    const double band[] = {4, 1, 0, 1, 3, 1, 0, 1, 2}, b[] = {1, 2, 3, 4};
    /* Kershaw's matrix is positive definite, but its last incomplete pivot is negative. */
    const double kershaw[] = {3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3};
    triplets sparse = room_for_triplets(16);
    for (int k = 0; k < 16; ++k)
        if (kershaw[k] != 0)
            add_triplet(&sparse, k / 4, k % 4, kershaw[k]);
    assert_int_equal(
        iterations_of(dense_system(3, band, b), (pith_solver_options){PITH_CG, .preconditioner = PITH_IC}),
        1);
    assert_in_range(
        iterations_of(assembled_system(4, sparse), (pith_solver_options){PITH_CG, .preconditioner = PITH_IC}),
        2, 4);
    assert_in_range(iterations_of(dense_system(2, (double[]){0, 1, 1, 0}, b),
                                  (pith_solver_options){PITH_GMRES, .preconditioner = PITH_ILU}),
                    1, 2);
}

static void multigrid_is_not_slowed_by_size_jumps_or_stretching(void **state)
{
    (void)state;
    if (!is_quick())
        skip();
    const pith_solver_options amg = {PITH_CG, .preconditioner = PITH_AMG};
    const diffusion cases[] = {
        {32, true, 1, 1, 0}, {400, true, 1, 1, 0}, {200, true, 1e6, 1, 0}, {200, true, 1, 1e-3, 0}};
    for (size_t k = 0; k < COUNT(cases); ++k)
        assert_in_range(iterations_of(diffusion_system(cases[k]), amg), 5, 25);
}

/* A long strip of springs along the edges and diagonals of a grid, held at one end. */
static linear_system truss(int length, int width, double *rigid)
{
    triplets all = room_for_triplets(66L * length * width);
    for (int node = 0; node < length * width; ++node) {
        const int x = node / width, y = node % width, steps[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
        double *modes = rigid + 6L * node;
        modes[0] = modes[4] = 1;
        modes[2] = -y;
        modes[5] = x;
        for (int d = 0; d < 2 && x == 0; ++d)
            add_triplet(&all, 2 * node + d, 2 * node + d, 1);
        for (int s = 0; s < 4; ++s) {
            const int *step = steps[s], ends[] = {node, node + step[0] * width + step[1]};
            for (int k = 0; k < 16 && x + step[0] < length && y + step[1] >= 0 && y + step[1] < width; ++k)
                add_triplet(&all, 2 * ends[k / 8] + k % 2, 2 * ends[k / 4 % 2] + k / 2 % 2,
                            (k / 8 == k / 4 % 2 ? 1 : -1) * step[k % 2] * step[k / 2 % 2]);
        }
    }
    return assembled_system(2L * length * width, all);
}

static void rigid_motions_help_multigrid_with_elasticity(void **state)
{
    (void)state;
    const int length = is_quick() ? 120 : 24, width = is_quick() ? 20 : 6;
    double *rigid = test_zeros(6L * length * width, sizeof *rigid);
    pith_solver_options options = {PITH_CG, PITH_AMG, .block_size = 1};
    const pith_index scalar = iterations_of(truss(length, width, rigid), options);
    options.block_size = 0;
    const pith_index by_nodes = iterations_of(truss(length, width, rigid), options);
    options.near_null = test_view(PITH_F64, PITH_SHAPE(2L * length * width, 3), rigid);
    const pith_index with_turns = iterations_of(truss(length, width, rigid), options);
    assert_true(with_turns < by_nodes && by_nodes < scalar && with_turns <= 20);
}

static void a_refresh_fits_each_to_new_values(void **state)
{
    (void)state;
    const int side = is_quick() ? 40 : 14;
    for (pith_preconditioner kind = PITH_JACOBI; kind <= PITH_LU; ++kind) {
        if (kind == PITH_SGS && !is_quick())
            continue;
        const pith_solver_options options = {kind == PITH_LU ? PITH_DIRECT : PITH_CG, .preconditioner = kind};
        linear_system s = diffusion_system((diffusion){side, true, 1, 1, 0}),
                      later = diffusion_system((diffusion){side, true, 3, 1, 0.5});
        pith_solver *solver;
        pith_solver_result result;
        assert_ok(pith_solver_create(test_queue, s.a, &options, &solver));
        assert_ok(
            pith_copy(test_queue, pith_matrix_describe(s.a)->values, pith_matrix_describe(later.a)->values));
        assert_ok(pith_solver_refresh(test_queue, solver));
        assert_ok(pith_solver_solve(test_queue, solver, s.b, s.x, &result));
        assert_in_range(result.iterations, 1, iterations_of(later, options) + (kind == PITH_AMG ? 2 : 0));
        pith_solver_destroy(solver);
        release_system(&s);
    }
}

static void a_solver_preconditions_another_for_several_vectors(void **state)
{
    (void)state;
    enum { SIDE = 12, N = SIDE * SIDE, VECTORS = 3 };
    linear_system s = grid_system(test_queue, PITH_F64, SIDE, 0.4);
    pith_solver *inner, *outer;
    assert_ok(pith_solver_create(
        test_queue, s.a, &(pith_solver_options){PITH_GMRES, PITH_JACOBI, .max_iterations = 6}, &inner));
    assert_ok(pith_solver_create(test_queue, s.a,
                                 &(pith_solver_options){.precondition = pith_solver_apply, .context = inner},
                                 &outer));
    double *given = test_random((pith_index)N * VECTORS, 1);
    given[1] = NAN;
    pith_view *b = test_view(PITH_F64, PITH_SHAPE(N, VECTORS), given),
              *x = test_view(PITH_F64, PITH_SHAPE(N, VECTORS), NULL);
    pith_solver_result results[VECTORS];
    assert_fails(PITH_ERROR_CONVERGENCE, pith_solver_solve_many(test_queue, outer, b, x, results),
                 "right-hand side 1");
    for (int k = 0; k < VECTORS; k += 2) {
        assert_true(results[k].method == PITH_FGMRES && results[k].iterations <= 7);
        assert_ok(pith_deep_copy(s.b, test_slice(b, PITH_SLICES(pith_all(), pith_at(k)))));
        assert_ok(pith_deep_copy(s.x, test_slice(x, PITH_SLICES(pith_all(), pith_at(k)))));
        assert_true(residual_of(&s) <= 1.01e-8);
    }
    pith_solver_destroy(outer);
    pith_solver_destroy(inner);
    release_system(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_beats_jacobi_with_the_bits_of_the_host),
        cmocka_unit_test(incomplete_factors_of_a_band_are_exact_and_survive_bad_pivots),
        cmocka_unit_test(multigrid_is_not_slowed_by_size_jumps_or_stretching),
        cmocka_unit_test(rigid_motions_help_multigrid_with_elasticity),
        cmocka_unit_test(a_refresh_fits_each_to_new_values),
        cmocka_unit_test(a_solver_preconditions_another_for_several_vectors),
    };
    return test_run_on_device(tests, COUNT(tests));
}
