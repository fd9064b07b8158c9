/* One repetition of each loop, for Pith and for the peers. It is C and C++ alike. Whoever includes it has
 * declared `trial` and its functions: the harness's, or those of peers/loops/pith/kernel.h. */
#ifndef BENCH_LOOPS_LAUNCHES_H
#define BENCH_LOOPS_LAUNCHES_H

/* The value of each FIXED parameter, which the peers compile in. */
enum { fixed_radius = 2, fixed_nodes = 8 };

#include "algebra.h"
#include "images.h"
#include "livermore.h"
#include "meshes.h"
#include "particles.h"
#include "stencils.h"

/* clang-format off */
#define EACH_LOOP(X)                                                                                           \
    X(gemm) X(2mm) X(3mm) X(symm) X(syrk) X(syr2k) X(trmm) X(doitgen) X(atax) X(bicg) X(mvt) X(gesummv)        \
    X(gemver) X(covariance) X(correlation) X(floyd_warshall)                                                   \
    X(jacobi_1d) X(jacobi_2d) X(heat_3d) X(periodic) X(box_27) X(gradient_norm) X(sine_gordon) X(fdtd_2d)      \
    X(adi) X(tridiagonal)                                                                                      \
    X(hydro_fragment) X(inner_product) X(banded) X(state_equation) X(adi_integration) X(predictors)            \
    X(differences) X(first_difference) X(pic_2d) X(pic_1d) X(casual_fortran) X(hydro_2d) X(narrow_product)     \
    X(planck) X(first_minimum)                                                                                 \
    X(all_pairs) X(neighbours) X(push) X(gather) X(deposit) X(time_step) X(histogram)                          \
    X(convolution) X(sobel) X(transpose_image) X(escape_time) X(deriche)                                       \
    X(spectral) X(assembly) X(short_rows) X(csr_product)
/* clang-format on */

#define SIZE(name) ((int)whole(t->problem, #name))
#define VIEW(name) view_of(t, #name)

static pith_policy line(int n)
{
    return pith_range(0, n);
}

static pith_policy grid(int m, int n)
{
    return pith_range_2d(0, m, 0, n);
}

static pith_policy interior(int m, int n)
{
    return pith_range_2d(1, m - 1, 1, n - 1);
}

static pith_policy interior_3d(int l, int m, int n)
{
    return pith_range_3d(1, l - 1, 1, m - 1, 1, n - 1);
}

/* A loop that updates an array is repeated on its own results, so its constants keep those bounded. */

/* ---- Linear algebra ---- */

static pith_status run_gemm(trial *t)
{
    return gemm(t->queue, grid(SIZE(l), SIZE(n)), SIZE(m), SIZE(n), 1.5, 0.6, VIEW(a), VIEW(b), VIEW(c));
}

static pith_status run_2mm(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    PITH_TRY(matrix_product(t->queue, grid(m, n), VIEW(a), VIEW(b), VIEW(ab)));
    return gemm(t->queue, grid(m, n), n, n, 1.5, 0.6, VIEW(ab), VIEW(c), VIEW(d));
}

static pith_status run_3mm(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    PITH_TRY(matrix_product(t->queue, grid(m, n), VIEW(a), VIEW(b), VIEW(ab)));
    PITH_TRY(matrix_product(t->queue, grid(n, n), VIEW(c), VIEW(d), VIEW(cd)));
    return matrix_product(t->queue, grid(m, n), VIEW(ab), VIEW(cd), VIEW(g));
}

static pith_status run_symm(trial *t)
{
    return symm(t->queue, grid(SIZE(m), SIZE(n)), SIZE(m), SIZE(n), 1.5, 0.6, VIEW(a), VIEW(b), VIEW(c));
}

static pith_status run_syrk(trial *t)
{
    return syrk(t->queue, grid(SIZE(n), SIZE(n)), SIZE(m), SIZE(n), 1.5, 0.6, VIEW(a), VIEW(c));
}

static pith_status run_syr2k(trial *t)
{
    return syr2k(t->queue, grid(SIZE(n), SIZE(n)), SIZE(m), SIZE(n), 1.5, 0.6, VIEW(a), VIEW(b), VIEW(c));
}

static pith_status run_trmm(trial *t)
{
    return trmm(t->queue, grid(SIZE(m), SIZE(n)), SIZE(m), SIZE(n), 1.5, VIEW(a), VIEW(b), VIEW(c));
}

static pith_status run_doitgen(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    return doitgen(t->queue, pith_range_3d(0, SIZE(l), 0, m, 0, n), m, n, VIEW(a), VIEW(c), VIEW(b));
}

static pith_status run_atax(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    PITH_TRY(matrix_vector(t->queue, line(m), n, VIEW(a), VIEW(x), VIEW(ax)));
    return transposed_vector(t->queue, line(n), m, n, VIEW(a), VIEW(ax), VIEW(y));
}

static pith_status run_bicg(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    PITH_TRY(transposed_vector(t->queue, line(n), m, n, VIEW(a), VIEW(r), VIEW(s)));
    return matrix_vector(t->queue, line(m), n, VIEW(a), VIEW(p), VIEW(q));
}

static pith_status run_mvt(trial *t)
{
    return mvt(t->queue, line(SIZE(n)), SIZE(n), VIEW(a), VIEW(y1), VIEW(y2), VIEW(x1), VIEW(x2));
}

static pith_status run_gesummv(trial *t)
{
    return gesummv(t->queue, line(SIZE(n)), SIZE(n), 1.5, 1.2, VIEW(a), VIEW(b), VIEW(x), VIEW(y));
}

static pith_status run_gemver(trial *t)
{
    const int n = SIZE(n);
    PITH_TRY(rank_two_update(t->queue, grid(n, n), n, VIEW(u1), VIEW(v1), VIEW(u2), VIEW(v2), VIEW(a)));
    PITH_TRY(transposed_vector(t->queue, line(n), n, n, VIEW(a), VIEW(y), VIEW(x)));
    PITH_TRY(scale_and_add(t->queue, line(n), 1.2, VIEW(z), VIEW(x)));
    return matrix_vector(t->queue, line(n), n, VIEW(a), VIEW(x), VIEW(w));
}

static pith_status run_covariance(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    PITH_TRY(column_means(t->queue, line(n), m, n, VIEW(data), VIEW(mean)));
    return covariance(t->queue, grid(n, n), m, n, VIEW(data), VIEW(mean), VIEW(c));
}

static pith_status run_correlation(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    PITH_TRY(column_means(t->queue, line(n), m, n, VIEW(data), VIEW(mean)));
    PITH_TRY(column_deviations(t->queue, line(n), m, n, VIEW(data), VIEW(mean), VIEW(deviation)));
    PITH_TRY(standard_scores(t->queue, grid(m, n), n, VIEW(data), VIEW(mean), VIEW(deviation), VIEW(z)));
    return correlation(t->queue, grid(n, n), m, n, VIEW(z), VIEW(c));
}

static pith_status run_floyd_warshall(trial *t)
{
    return floyd_warshall(t->queue, grid(SIZE(n), SIZE(n)), SIZE(n), SIZE(n) / 3, VIEW(path), VIEW(shorter));
}

/* ---- Stencils ---- */

static pith_status run_jacobi_1d(trial *t)
{
    return jacobi_1d(t->queue, pith_range(1, SIZE(n) - 1), VIEW(a), VIEW(b));
}

static pith_status run_jacobi_2d(trial *t)
{
    return jacobi_2d(t->queue, interior(SIZE(m), SIZE(n)), SIZE(n), VIEW(a), VIEW(b));
}

static pith_status run_heat_3d(trial *t)
{
    return heat_3d(t->queue, interior_3d(SIZE(l), SIZE(m), SIZE(n)), 0.12, VIEW(a), VIEW(b));
}

static pith_status run_periodic(trial *t)
{
    return periodic_diffusion(t->queue, grid(SIZE(m), SIZE(n)), SIZE(m), SIZE(n), 0.2, VIEW(u), VIEW(next));
}

static pith_status run_box_27(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    return box_27(t->queue, interior_3d(SIZE(l), m, n), m, n, VIEW(weight), VIEW(a), VIEW(b));
}

static pith_status run_gradient_norm(trial *t)
{
    return gradient_norm(t->queue, interior(SIZE(m), SIZE(n)), 0.01, VIEW(u), VIEW(slope));
}

static pith_status run_sine_gordon(trial *t)
{
    return sine_gordon(t->queue, interior(SIZE(m), SIZE(n)), 0.3, VIEW(previous), VIEW(u), VIEW(next));
}

static pith_status run_fdtd_2d(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    PITH_TRY(fdtd_ey(t->queue, grid(m, n), n, 0.3, VIEW(hz), VIEW(ey)));
    PITH_TRY(fdtd_ex(t->queue, pith_range_2d(0, m, 1, n), n, VIEW(hz), VIEW(ex)));
    return fdtd_hz(t->queue, grid(m - 1, n - 1), n, VIEW(ex), VIEW(ey), VIEW(hz));
}

static pith_status run_adi(trial *t)
{
    const int n = SIZE(n);
    PITH_TRY(adi_columns(t->queue, pith_range(1, n - 1), n, 0.8, VIEW(u), VIEW(p), VIEW(q), VIEW(half)));
    return adi_rows(t->queue, pith_range(1, n - 1), n, 0.8, VIEW(half), VIEW(p), VIEW(q), VIEW(next));
}

static pith_status run_tridiagonal(trial *t)
{
    return tridiagonal_columns(t->queue, line(SIZE(n)), SIZE(levels), SIZE(n), VIEW(a), VIEW(b), VIEW(c),
                               VIEW(d), VIEW(x));
}

/* ---- Livermore ---- */

static pith_status run_hydro_fragment(trial *t)
{
    return hydro_fragment(t->queue, line(SIZE(n) - 11), 0.3, 0.7, 0.4, VIEW(y), VIEW(z), VIEW(x));
}

static pith_status run_inner_product(trial *t)
{
    return inner_product(t->queue, line(SIZE(n)), (double *)host_output(t, "q"), VIEW(z), VIEW(x));
}

static pith_status run_banded(trial *t)
{
    return banded_product(t->queue, line(SIZE(n)), (double *)host_output(t, "sum"), VIEW(x), VIEW(y));
}

static pith_status run_state_equation(trial *t)
{
    return equation_of_state(t->queue, line(SIZE(n) - 6), 0.3, 0.7, 0.4, VIEW(u), VIEW(y), VIEW(z), VIEW(x));
}

static pith_status run_adi_integration(trial *t)
{
    return adi_integration(t->queue, interior(SIZE(m), SIZE(n)), SIZE(n), 0.3, VIEW(a), VIEW(u), VIEW(v),
                           VIEW(w), VIEW(new_u), VIEW(new_v), VIEW(new_w));
}

static pith_status run_predictors(trial *t)
{
    return integrate_predictors(t->queue, line(SIZE(n)), 0.3, VIEW(weight), VIEW(p));
}

static pith_status run_differences(trial *t)
{
    return difference_predictors(t->queue, line(SIZE(n)), VIEW(value), VIEW(table));
}

static pith_status run_first_difference(trial *t)
{
    return first_difference(t->queue, line(SIZE(n) - 1), VIEW(y), VIEW(x));
}

static pith_status run_pic_2d(trial *t)
{
    return particle_in_cell_2d(t->queue, line(SIZE(n)), VIEW(ex), VIEW(ey), VIEW(particles), VIEW(visits));
}

static pith_status run_pic_1d(trial *t)
{
    PITH_TRY(particle_in_cell_move(t->queue, line(SIZE(n)), VIEW(field), VIEW(slope), VIEW(x), VIEW(v)));
    return particle_in_cell_charge(t->queue, line(SIZE(n)), VIEW(x), VIEW(charge));
}

static pith_status run_casual_fortran(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    return casual_fortran(t->queue, pith_range_2d(1, m, 1, n), m, n, VIEW(f), VIEW(g), VIEW(h), VIEW(vy),
                          VIEW(vs));
}

static pith_status run_hydro_2d(trial *t)
{
    const int n = SIZE(n);
    const pith_policy nodes = interior(SIZE(m), n);
    PITH_TRY(hydro_faces(t->queue, nodes, n, VIEW(p), VIEW(q), VIEW(mass), VIEW(r), VIEW(a), VIEW(b)));
    PITH_TRY(
        hydro_velocities(t->queue, nodes, n, 0.0041, VIEW(a), VIEW(b), VIEW(r), VIEW(z), VIEW(u), VIEW(v)));
    return hydro_positions(t->queue, nodes, n, 0.0037, VIEW(u), VIEW(v), VIEW(r), VIEW(z), VIEW(new_r),
                           VIEW(new_z));
}

static pith_status run_narrow_product(trial *t)
{
    return narrow_product(t->queue, grid(SIZE(n), 25), VIEW(c), VIEW(v), VIEW(p));
}

static pith_status run_planck(trial *t)
{
    return planck_distribution(t->queue, line(SIZE(n)), VIEW(u), VIEW(v), VIEW(x), VIEW(y), VIEW(w));
}

static pith_status run_first_minimum(trial *t)
{
    pith_loc_f64 least;
    PITH_TRY(first_minimum(t->queue, line(SIZE(n)), &least, VIEW(x)));
    *(int64_t *)host_output(t, "index") = least.index;
    return PITH_OK;
}

/* ---- Particles ---- */

static pith_status run_all_pairs(trial *t)
{
    return all_pairs(t->queue, line(SIZE(n)), SIZE(n), 1e-4, VIEW(x), VIEW(y), VIEW(z), VIEW(mass), VIEW(ax),
                     VIEW(ay), VIEW(az));
}

static pith_status run_neighbours(trial *t)
{
    return neighbour_force(t->queue, line(SIZE(n)), SIZE(width), 2.2, VIEW(count), VIEW(neighbours),
                           VIEW(position), VIEW(force));
}

static pith_status run_push(trial *t)
{
    return boris_push(t->queue, line(SIZE(n)), 0.01, 0.3, 1.7, VIEW(x), VIEW(y), VIEW(z), VIEW(vx), VIEW(vy),
                      VIEW(vz));
}

static pith_status run_gather(trial *t)
{
    return indirect_gather(t->queue, line(SIZE(n)), VIEW(cell), VIEW(field), VIEW(felt));
}

static pith_status run_deposit(trial *t)
{
    return deposit_charge(t->queue, line(SIZE(n)), SIZE(m), VIEW(x), VIEW(y), VIEW(charge), VIEW(density));
}

static pith_status run_time_step(trial *t)
{
    return smallest_time_step(t->queue, line(SIZE(n)), (double *)host_output(t, "dt"), VIEW(h), VIEW(v),
                              VIEW(c));
}

static pith_status run_histogram(trial *t)
{
    return count_in_bins(t->queue, line(SIZE(n)), SIZE(bins), 0.52, 1.47, VIEW(x), VIEW(counts));
}

/* ---- Images ---- */

static pith_status run_convolution(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    return convolve_clamped(t->queue, grid(m, n), m, n, fixed_radius, VIEW(weight), VIEW(image),
                            VIEW(filtered));
}

static pith_status run_sobel(trial *t)
{
    return sobel_edges(t->queue, grid(SIZE(m), SIZE(n)), SIZE(m), SIZE(n), VIEW(image), VIEW(edges));
}

static pith_status run_transpose_image(trial *t)
{
    return transpose_image(t->queue, grid(SIZE(m), SIZE(n)), SIZE(m), SIZE(n), VIEW(image), VIEW(transposed));
}

static pith_status run_escape_time(trial *t)
{
    return escape_time(t->queue, grid(SIZE(m), SIZE(n)), SIZE(m), SIZE(n), SIZE(limit), VIEW(steps));
}

static pith_status run_deriche(trial *t)
{
    const int m = SIZE(m), n = SIZE(n);
    const float alpha = 0.25F, decay = 0.7788008F;
    PITH_TRY(deriche_rows(t->queue, line(m), n, alpha, decay, VIEW(image), VIEW(across)));
    return deriche_columns(t->queue, line(n), m, n, alpha, decay, VIEW(across), VIEW(filtered));
}

/* ---- Meshes ---- */

static pith_status run_spectral(trial *t)
{
    const int p = fixed_nodes;
    return spectral_gradient(t->queue, pith_range_4d(0, SIZE(n), 0, p, 0, p, 0, p), p, VIEW(d), VIEW(u),
                             VIEW(ur), VIEW(us), VIEW(ut));
}

static pith_status run_assembly(trial *t)
{
    const int triangles = 2 * (SIZE(m) - 1) * (SIZE(n) - 1);
    return assemble_residual(t->queue, line(triangles), VIEW(corners), VIEW(points), VIEW(u), VIEW(residual));
}

static pith_status run_short_rows(trial *t)
{
    return update_conserved(t->queue, grid(SIZE(n) - 1, SIZE(m)), SIZE(m), 0.01, VIEW(volume), VIEW(flux),
                            VIEW(u));
}

static pith_status run_csr_product(trial *t)
{
    return csr_product(t->queue, line(SIZE(n)), VIEW(start), VIEW(column), VIEW(value), VIEW(x), VIEW(y));
}

#undef SIZE
#undef VIEW

#endif
