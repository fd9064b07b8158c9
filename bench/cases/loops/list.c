/* The loops of bench/loops, with their sizes and arrays. */
#include "cases/cases.h"
#include "cases/loops/inputs.h"
#include "cases/loops/loop.h"
#include "loops/launches.h"

static pith_index row_starts(const problem *p)
{
    return whole(p, "n") + 1;
}

static pith_index triangles(const problem *p)
{
    return 2 * (whole(p, "m") - 1) * (whole(p, "n") - 1);
}

static const formula formulas[] = {{"n+1", .value = row_starts}, {"triangles", .value = triangles}, {0}};

_Static_assert(fixed_nodes == 8 && fixed_radius == 2, "the shapes below spell these out");

/* clang-format off */
#define LOOP(id, text, ...)                                                                               \
    {&(const loop){.workload.name = #id, .workload.summary = text, .workload.run = run_##id,              \
                   .workload.cost = loop_cost, .workload.formulas = formulas, __VA_ARGS__}.workload,      \
     run_loop, NULL}
#define SIZES(...) .workload.parameters = (const parameter[]){__VA_ARGS__, {0}}
#define ARRAYS(...) .workload.arrays = (const array_spec[]){__VA_ARGS__, {0}}
#define COMPUTES .workload.bound = COMPUTE_BOUND
#define KEEPS_EDGES .workload.clear = zero_outputs

/* The small size is also the least. */
#define SIZE(name, small, large) \
    {#name, "a size", {WHOLE, small, 1 << 30}, .presets = {small, (small) + (int)(((large) - (small)) / 4), large}}
#define COUNT(name, least, most, usual) {#name, "a count", {WHOLE, least, most}, .presets = {usual, usual, usual}}

/* Arrays are doubles from 0.5 to 1.5, unless they say otherwise. */
#define DRAWN(name, way, type, kind, low, high, ...) {#name, way, type, {__VA_ARGS__}, .uniform = {kind, low, high}}
#define REALS(name, way, low, high, ...) DRAWN(name, way, PITH_F64, REAL, low, high, __VA_ARGS__)
#define READ(name, ...) REALS(name, INPUT, 0.5, 1.5, __VA_ARGS__)
#define UPDATE(name, ...) REALS(name, IN_OUT, 0.5, 1.5, __VA_ARGS__)
#define PIXELS(name, ...) DRAWN(name, INPUT, PITH_F32, REAL, 0, 1, __VA_ARGS__)
#define MADE(name, type, ...) {#name, INPUT, type, {__VA_ARGS__}, .generate = generate_##name}
#define WRITE_AS(name, type, ...) {#name, OUTPUT, type, .shape = {__VA_ARGS__}}
#define WRITE(name, ...) WRITE_AS(name, PITH_F64, __VA_ARGS__)
#define RESULT(name, type) {#name, OUTPUT, type, {"1"}, .on_host = true}

#define M_N "m", "n"
#define N_N "n", "n"
#define L_M_N "l", "m", "n"

const bench_case loop_cases[] = {
    /* ---- Linear algebra ---- */
    LOOP(gemm, "C = alpha A B + beta C", COMPUTES, SIZES(SIZE(l, 19, 1000), SIZE(m, 23, 700), SIZE(n, 71, 1100)),
         ARRAYS(READ(a, "l", "m"), READ(b, M_N), UPDATE(c, "l", "n"))),
    LOOP(2mm, "D = alpha A B C + beta D", COMPUTES, SIZES(SIZE(m, 19, 750), SIZE(n, 71, 700)),
         ARRAYS(READ(a, "m", "m"), READ(b, M_N), READ(c, N_N), WRITE(ab, M_N), UPDATE(d, M_N))),
    LOOP(3mm, "G = (A B) (C D)", COMPUTES, SIZES(SIZE(m, 19, 600), SIZE(n, 71, 650)),
         ARRAYS(READ(a, "m", "m"), READ(b, M_N), READ(c, "n", "m"), READ(d, M_N), WRITE(ab, M_N), WRITE(cd, N_N),
                WRITE(g, M_N))),
    LOOP(symm, "a product with a symmetric matrix", COMPUTES, SIZES(SIZE(m, 23, 700), SIZE(n, 71, 1100)),
         ARRAYS(READ(a, "m", "m"), READ(b, M_N), UPDATE(c, M_N))),
    LOOP(syrk, "a symmetric update of rank m", COMPUTES, SIZES(SIZE(m, 23, 700), SIZE(n, 71, 1100)),
         ARRAYS(READ(a, "n", "m"), UPDATE(c, N_N))),
    LOOP(syr2k, "a symmetric update of rank 2 m", COMPUTES, SIZES(SIZE(m, 23, 500), SIZE(n, 71, 1000)),
         ARRAYS(READ(a, "n", "m"), READ(b, "n", "m"), UPDATE(c, N_N))),
    LOOP(trmm, "a product with a triangular matrix", COMPUTES, SIZES(SIZE(m, 23, 750), SIZE(n, 71, 1100)),
         ARRAYS(READ(a, "m", "m"), READ(b, M_N), WRITE(c, M_N))),
    LOOP(doitgen, "a tensor times a matrix", COMPUTES, SIZES(SIZE(l, 3, 150), SIZE(m, 7, 140), SIZE(n, 71, 160)),
         ARRAYS(READ(a, L_M_N), READ(c, N_N), WRITE(b, L_M_N))),
    LOOP(atax, "y = A' A x", SIZES(SIZE(m, 73, 8500), SIZE(n, 71, 9000)),
         ARRAYS(READ(a, M_N), READ(x, "n"), WRITE(ax, "m"), WRITE(y, "n"))),
    LOOP(bicg, "s = A' r and q = A p", SIZES(SIZE(m, 71, 11000), SIZE(n, 73, 7000)),
         ARRAYS(READ(a, M_N), READ(r, "m"), READ(p, "n"), WRITE(s, "n"), WRITE(q, "m"))),
    LOOP(mvt, "x1 += A y1 and x2 += A' y2", SIZES(SIZE(n, 71, 8700)),
         ARRAYS(READ(a, N_N), READ(y1, "n"), READ(y2, "n"), UPDATE(x1, "n"), UPDATE(x2, "n"))),
    LOOP(gesummv, "y = alpha A x + beta B x", SIZES(SIZE(n, 71, 7000)),
         ARRAYS(READ(a, N_N), READ(b, N_N), READ(x, "n"), WRITE(y, "n"))),
    LOOP(gemver, "an update of rank 2, and two products with vectors", SIZES(SIZE(n, 71, 7500)),
         ARRAYS(UPDATE(a, N_N), READ(u1, "n"), READ(v1, "n"), READ(u2, "n"), READ(v2, "n"), READ(y, "n"),
                READ(z, "n"), WRITE(x, "n"), WRITE(w, "n"))),
    LOOP(covariance, "of n variables, from m samples", COMPUTES, SIZES(SIZE(m, 23, 500), SIZE(n, 71, 1000)),
         ARRAYS(READ(data, M_N), WRITE(mean, "n"), WRITE(c, N_N))),
    LOOP(correlation, "of n variables, from m samples", COMPUTES, SIZES(SIZE(m, 23, 600), SIZE(n, 71, 900)),
         ARRAYS(READ(data, M_N), WRITE(mean, "n"), WRITE(deviation, "n"), WRITE(z, M_N), WRITE(c, N_N))),
    LOOP(floyd_warshall, "a step towards all shortest paths", .streams = true, SIZES(SIZE(n, 71, 10000)),
         ARRAYS(DRAWN(path, INPUT, PITH_I32, WHOLE, 1, 999, N_N), WRITE_AS(shorter, PITH_I32, N_N))),

    /* ---- Stencils ---- */
    LOOP(jacobi_1d, "3 points", .streams = true, KEEPS_EDGES, SIZES(SIZE(n, 1001, 5e7)),
         ARRAYS(READ(a, "n"), WRITE(b, "n"))),
    LOOP(jacobi_2d, "5 points", .streams = true, KEEPS_EDGES, SIZES(SIZE(m, 19, 7000), SIZE(n, 73, 7200)),
         ARRAYS(READ(a, M_N), WRITE(b, M_N))),
    LOOP(heat_3d, "7 points, by PITH_AT", .streams = true, KEEPS_EDGES,
         SIZES(SIZE(l, 7, 360), SIZE(m, 11, 350), SIZE(n, 73, 400)), ARRAYS(READ(a, L_M_N), WRITE(b, L_M_N))),
    LOOP(periodic, "5 points on a torus, by % n", SIZES(SIZE(m, 19, 6500), SIZE(n, 71, 7000)),
         ARRAYS(READ(u, M_N), WRITE(next, M_N))),
    LOOP(box_27, "27 points, by three loops", KEEPS_EDGES, SIZES(SIZE(l, 7, 330), SIZE(m, 11, 340), SIZE(n, 73, 350)),
         ARRAYS(READ(weight, "27"), READ(a, L_M_N), WRITE(b, L_M_N))),
    LOOP(gradient_norm, "4 points and sqrt, by PITH_AT", KEEPS_EDGES, SIZES(SIZE(m, 19, 6000), SIZE(n, 73, 6500)),
         ARRAYS(READ(u, M_N), WRITE(slope, M_N))),
    LOOP(sine_gordon, "5 points and sin, by PITH_AT", .rounds = true, KEEPS_EDGES,
         SIZES(SIZE(m, 19, 5000), SIZE(n, 73, 5400)),
         ARRAYS(READ(previous, M_N), REALS(u, INPUT, -3, 3, M_N), WRITE(next, M_N))),
    LOOP(fdtd_2d, "a step of Maxwell's equations", SIZES(SIZE(m, 19, 4800), SIZE(n, 73, 5000)),
         ARRAYS(UPDATE(ex, M_N), UPDATE(ey, M_N), UPDATE(hz, M_N))),
    LOOP(adi, "a step of alternating directions", KEEPS_EDGES, SIZES(SIZE(n, 73, 3500)),
         ARRAYS(READ(u, N_N), WRITE(p, N_N), WRITE(q, N_N), WRITE(half, N_N), WRITE(next, N_N))),
    LOOP(tridiagonal, "a solve in each column", SIZES(COUNT(levels, 1, MAX_LEVELS, 61), SIZE(n, 71, 250000)),
         ARRAYS(READ(a, "levels", "n"), REALS(b, INPUT, 4, 5, "levels", "n"), READ(c, "levels", "n"),
                READ(d, "levels", "n"), WRITE(x, "levels", "n"))),

    /* ---- Livermore ---- */
    LOOP(hydro_fragment, "Livermore 1", .streams = true, KEEPS_EDGES, SIZES(SIZE(n, 1001, 3.5e7)),
         ARRAYS(READ(y, "n"), READ(z, "n"), WRITE(x, "n"))),
    LOOP(inner_product, "Livermore 3", .streams = true, .rounds = true, SIZES(SIZE(n, 1001, 6e7)),
         ARRAYS(READ(z, "n"), READ(x, "n"), RESULT(q, PITH_F64))),
    LOOP(banded, "Livermore 4", .streams = true, .rounds = true, SIZES(SIZE(n, 1001, 2e7)),
         ARRAYS(READ(x, "n"), READ(y, "n", "5"), RESULT(sum, PITH_F64))),
    LOOP(state_equation, "Livermore 7", .streams = true, KEEPS_EDGES, SIZES(SIZE(n, 1001, 2.7e7)),
         ARRAYS(READ(u, "n"), READ(y, "n"), READ(z, "n"), WRITE(x, "n"))),
    LOOP(adi_integration, "Livermore 8", .streams = true, KEEPS_EDGES, SIZES(SIZE(m, 19, 4000), SIZE(n, 73, 4200)),
         ARRAYS(READ(a, "9"), READ(u, M_N), READ(v, M_N), READ(w, M_N), WRITE(new_u, M_N), WRITE(new_v, M_N),
                WRITE(new_w, M_N))),
    LOOP(predictors, "Livermore 9", SIZES(SIZE(n, 301, 5e6)), ARRAYS(READ(weight, "7"), UPDATE(p, "n", "13"))),
    LOOP(differences, "Livermore 10", .streams = true, SIZES(SIZE(n, 301, 7e6)),
         ARRAYS(READ(value, "n"), UPDATE(table, "n", "10"))),
    LOOP(first_difference, "Livermore 12", .streams = true, KEEPS_EDGES, SIZES(SIZE(n, 1001, 5e7)),
         ARRAYS(READ(y, "n"), WRITE(x, "n"))),
    LOOP(pic_2d, "Livermore 13", .rounds = true, SIZES(SIZE(n, 1001, 4e6)),
         ARRAYS(REALS(ex, INPUT, -1, 1, "64", "64"), REALS(ey, INPUT, -1, 1, "64", "64"),
                REALS(particles, IN_OUT, 0, 64, "n", "4"), UPDATE(visits, "64", "64"))),
    LOOP(pic_1d, "Livermore 14", .rounds = true, SIZES(SIZE(n, 1001, 3e6)),
         ARRAYS(REALS(field, INPUT, -0.1, 0.1, "2048"), REALS(slope, INPUT, -0.1, 0.1, "2048"),
                REALS(x, IN_OUT, 0, 2048, "n"), REALS(v, IN_OUT, -1, 1, "n"), UPDATE(charge, "2048"))),
    LOOP(casual_fortran, "Livermore 15", KEEPS_EDGES, SIZES(SIZE(m, 19, 3800), SIZE(n, 73, 4000)),
         ARRAYS(READ(f, M_N), READ(g, M_N), READ(h, M_N), WRITE(vy, M_N), WRITE(vs, M_N))),
    LOOP(hydro_2d, "Livermore 18", KEEPS_EDGES, SIZES(SIZE(m, 19, 2800), SIZE(n, 73, 3000)),
         ARRAYS(READ(p, M_N), READ(q, M_N), READ(mass, M_N), READ(r, M_N), READ(z, M_N), WRITE(a, M_N),
                WRITE(b, M_N), UPDATE(u, M_N), UPDATE(v, M_N), WRITE(new_r, M_N), WRITE(new_z, M_N))),
    LOOP(narrow_product, "Livermore 21", COMPUTES, SIZES(SIZE(n, 71, 8e5)),
         ARRAYS(READ(c, "n", "25"), READ(v, "25", "25"), UPDATE(p, "n", "25"))),
    LOOP(planck, "Livermore 22", .rounds = true, SIZES(SIZE(n, 1001, 1.8e7)),
         ARRAYS(READ(u, "n"), READ(v, "n"), READ(x, "n"), WRITE(y, "n"), WRITE(w, "n"))),
    LOOP(first_minimum, "Livermore 24", .streams = true, SIZES(SIZE(n, 1001, 1.1e8)),
         ARRAYS(READ(x, "n"), RESULT(index, PITH_I64))),

    /* ---- Particles ---- */
    LOOP(all_pairs, "gravity between all pairs", COMPUTES, SIZES(SIZE(n, 101, 17000)),
         ARRAYS(READ(x, "n"), READ(y, "n"), READ(z, "n"), READ(mass, "n"), WRITE(ax, "n"), WRITE(ay, "n"),
                WRITE(az, "n"))),
    LOOP(neighbours, "forces from a list, with a cutoff", COMPUTES, SIZES(SIZE(n, 343, 7e5), COUNT(width, 1, 124, 60)),
         ARRAYS(MADE(position, PITH_F64, "n", "3"), MADE(neighbours, PITH_I32, "n", "width"),
                MADE(count, PITH_I32, "n"), WRITE(force, "n", "3"))),
    LOOP(push, "Boris's step", .streams = true, SIZES(SIZE(n, 1001, 1.3e7)),
         ARRAYS(UPDATE(x, "n"), UPDATE(y, "n"), UPDATE(z, "n"), UPDATE(vx, "n"), UPDATE(vy, "n"), UPDATE(vz, "n"))),
    LOOP(gather, "n random reads of m values", SIZES(SIZE(m, 301, 2e6), SIZE(n, 1001, 4e7)),
         ARRAYS(MADE(cell, PITH_I32, "n"), READ(field, "m"), WRITE(felt, "n"))),
    LOOP(deposit, "charge to a grid, by atomics", .rounds = true, SIZES(SIZE(m, 11, 200), SIZE(n, 1001, 3e6)),
         ARRAYS(REALS(x, INPUT, 0, 0.9999, "n"), REALS(y, INPUT, 0, 0.9999, "n"), READ(charge, "n"),
                UPDATE(density, "m", "m"))),
    LOOP(time_step, "the smallest, by pith_min", .streams = true, SIZES(SIZE(n, 1001, 3.7e7)),
         ARRAYS(READ(h, "n"), REALS(v, INPUT, -1, 1, "n"), READ(c, "n"), RESULT(dt, PITH_F64))),
    LOOP(histogram, "counts in bins, by atomics", SIZES(SIZE(n, 1001, 5e6), COUNT(bins, 1, 1e8, 250)),
         ARRAYS(READ(x, "n"), DRAWN(counts, IN_OUT, PITH_I32, WHOLE, 0, 9, "bins"))),

    /* ---- Images ---- */
    LOOP(convolution, "5 by 5, with clamped edges", COMPUTES, SIZES(SIZE(m, 19, 4000), SIZE(n, 71, 6000)),
         ARRAYS(PIXELS(weight, "5", "5"), PIXELS(image, M_N), WRITE_AS(filtered, PITH_F32, M_N))),
    LOOP(sobel, "edges, in 8 bits", COMPUTES, SIZES(SIZE(m, 19, 9000), SIZE(n, 151, 12000)),
         ARRAYS(DRAWN(image, INPUT, PITH_U8, WHOLE, 100, 200, M_N), WRITE_AS(edges, PITH_U8, M_N))),
    LOOP(transpose_image, "of floats", SIZES(SIZE(m, 75, 8500), SIZE(n, 71, 9000)),
         ARRAYS(PIXELS(image, M_N), WRITE_AS(transposed, PITH_F32, "n", "m"))),
    LOOP(escape_time, "the Mandelbrot set", COMPUTES, .chaotic = true,
         SIZES(SIZE(m, 19, 1200), SIZE(n, 71, 1300), COUNT(limit, 1, 1e6, 200)),
         ARRAYS(WRITE_AS(steps, PITH_I32, M_N))),
    LOOP(deriche, "a recursive filter along rows, then columns", SIZES(SIZE(m, 73, 4000), SIZE(n, 71, 6000)),
         ARRAYS(PIXELS(image, M_N), WRITE_AS(across, PITH_F32, M_N), WRITE_AS(filtered, PITH_F32, M_N))),

    /* ---- Meshes ---- */
    LOOP(spectral, "the gradient in elements of FIXED order", SIZES(SIZE(n, 5, 40000)),
         ARRAYS(READ(d, "8", "8"), READ(u, "n", "512"), WRITE(ur, "n", "512"), WRITE(us, "n", "512"),
                WRITE(ut, "n", "512"))),
    LOOP(assembly, "a residual from triangles, by atomics", .rounds = true, SIZES(SIZE(m, 11, 2000), SIZE(n, 71, 2200)),
         ARRAYS(MADE(corners, PITH_I32, "triangles", "3"), MADE(points, PITH_F64, M_N, "2"), READ(u, M_N),
                UPDATE(residual, M_N))),
    LOOP(short_rows, "finite volumes with m quantities", .streams = true, SIZES(COUNT(m, 1, 64, 5), SIZE(n, 301, 8e6)),
         ARRAYS(READ(volume, "n"), READ(flux, "n", "m"), UPDATE(u, "n", "m"))),
    LOOP(csr_product, "y = A x, with uneven rows", SIZES(SIZE(n, 301, 2.5e6), SIZE(entries, 3001, 5e7)),
         ARRAYS(MADE(start, PITH_I32, "n+1"), MADE(column, PITH_I32, "entries"), READ(value, "entries"),
                READ(x, "n"), WRITE(y, "n"))),
    {0},
};
/* clang-format on */
