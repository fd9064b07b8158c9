/* Products, sums and triangles of matrices, against plain references whose arithmetic is exact. */
#include "matrices.h"

#include <pith/kernel.h>

static const int short_rows[] = {3, 0, 7, 1, 12}, long_rows[] = {2, 90, 0, 5, 1, 3, 4};

static bool is_complex(pith_type type)
{
    return type == PITH_CF32 || type == PITH_CF64;
}

/* OpenCL on a CPU takes a long time to compile each kernel, so it tries one type. */
#define FOR_TYPES(type) \
    for (pith_type type = test_backend_is("opencl") ? PITH_CF64 : PITH_F32; (type) <= PITH_CF64; ++(type))

static test_matrix sample(pith_type type, pith_index rows, pith_index cols, bool is_long, uint64_t seed)
{
    const test_matrix made = is_long ? test_sample(rows, cols, long_rows, COUNT(long_rows), seed)
                                     : test_sample(rows, cols, short_rows, COUNT(short_rows), seed);
    for (pith_index k = 0; k < made.count && !is_complex(type); ++k)
        made.entry[k].value.im = 0;
    return made;
}

/* Pith's sums start from +0. */
static test_matrix summed(test_matrix terms)
{
    const test_matrix sums = test_merged(terms);
    for (pith_index k = 0; k < sums.count; ++k)
        sums.entry[k].value = pith_add(sums.entry[k].value, pith_make_cf64(0, 0));
    return sums;
}

static test_matrix times(test_matrix a, test_matrix b)
{
    test_matrix c = {a.rows, b.cols, 0, NULL};
    for (int pass = 0; pass < 2; ++pass) {
        c.entry = pass ? test_zeros(c.count, sizeof *c.entry) : NULL;
        c.count = 0;
        for (const test_entry *x = a.entry; x < a.entry + a.count; ++x)
            for (const test_entry *y = b.entry; y < b.entry + b.count; ++y) {
                if (pass && x->column == y->row)
                    c.entry[c.count] = (test_entry){x->row, y->column, pith_mul(x->value, y->value)};
                c.count += x->column == y->row;
            }
    }
    return summed(c);
}

static test_matrix scaled(test_matrix a, double factor)
{
    const test_matrix copy = test_sorted(a);
    for (pith_index k = 0; k < a.count; ++k)
        copy.entry[k].value = pith_scale(copy.entry[k].value, factor);
    return copy;
}

static test_matrix plus(test_matrix a, test_matrix b)
{
    const test_matrix c = {a.rows, a.cols, a.count + b.count, test_zeros(a.count + b.count, sizeof *a.entry)};
    for (pith_index k = 0; k < c.count; ++k)
        c.entry[k] = k < a.count ? a.entry[k] : b.entry[k - a.count];
    return summed(c);
}

static void double_values(pith_matrix *a)
{
    assert_ok(pith_vector_scale(test_queue, pith_matrix_describe(a)->values, PITH_REAL(2)));
}

static void products_of_short_and_long_rows_can_be_repeated(void **state)
{
    (void)state;
    FOR_TYPES(type)
    {
        const test_matrix a = sample(type, 30, 100, true, 1), b = sample(type, 100, 700, true, 2);
        pith_matrix *left = test_upload(a, type), *right = test_upload(b, type), *c;
        assert_ok(pith_matrix_product(test_queue, left, right, &c));
        pith_matrix_structure facts;
        assert_ok(pith_matrix_get_structure(test_queue, test_keep_matrix(c), &facts));
        assert_true(facts.longest_row > 300 && facts.empty_rows > 0);
        assert_matrix(c, type, times(a, b));
        double_values(right);
        assert_ok(pith_matrix_product_values(test_queue, left, right, c));
        assert_matrix(c, type, scaled(times(a, b), 2));
        assert_fails(PITH_ERROR_ARGUMENT,
                     pith_matrix_product_values(test_queue, test_upload(sample(type, 30, 100, true, 3), type),
                                                right, c),
                     "lacks an entry");
    }
}

/* A GPU shares out a row of B only if its columns rise, and a CPU hashes them only if they are many. */
static void products_with_canonical_and_very_wide_factors_are_right(void **state)
{
    (void)state;
    for (pith_index cols = 700; cols < 1000000; cols *= 1000) {
        const test_matrix a = sample(PITH_CF64, 30, 100, true, 1),
                          b = test_merged(sample(PITH_CF64, 100, cols, true, 2));
        pith_matrix *c;
        assert_ok(pith_matrix_product(test_queue, test_upload(a, PITH_CF64), test_upload(b, PITH_CF64), &c));
        assert_matrix(test_keep_matrix(c), PITH_CF64, times(a, b));
    }
}

static void graphs_and_empty_matrices_have_products_too(void **state)
{
    (void)state;
    const pith_index shapes[][3] = {{20, 30, 40}, {0, 3, 4}, {3, 0, 4}, {3, 4, 0}};
    for (size_t k = 0; k < COUNT(shapes); ++k) {
        const test_matrix a = k ? (test_matrix){shapes[k][0], shapes[k][1], 0, NULL}
                                : sample(0, 20, 30, false, 1),
                          b = k ? (test_matrix){shapes[k][1], shapes[k][2], 0, NULL}
                                : sample(0, 30, 40, false, 2);
        pith_matrix *c;
        assert_ok(pith_matrix_product(test_queue, test_upload(a, 0), test_upload(b, 0), &c));
        assert_matrix(test_keep_matrix(c), 0, times(a, b));
    }
    pith_matrix *wide = test_upload(sample(PITH_F64, 3, 4, false, 1), PITH_F64), *c;
    assert_fails(PITH_ERROR_ARGUMENT, pith_matrix_product(test_queue, wide, wide, &c),
                 "4 columns, but the next has 3 rows");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_sum(test_queue, PITH_REAL(1), wide, PITH_REAL(1),
                                 test_upload(sample(0, 3, 4, false, 1), 0), &c),
                 "no values");
    assert_fails(PITH_ERROR_ARGUMENT,
                 pith_matrix_sum_values(test_queue, PITH_REAL(1), wide, PITH_REAL(1), wide, wide),
                 "shares its values");
}

static void sums_and_triple_products_can_be_repeated(void **state)
{
    (void)state;
    FOR_TYPES(type)
    {
        const test_matrix r = sample(type, 9, 40, false, 1), a = sample(type, 40, 40, false, 2),
                          p = sample(type, 40, 9, false, 3), b = sample(type, 40, 40, true, 4);
        pith_matrix *all[] = {test_upload(r, type), test_upload(a, type), test_upload(p, type),
                              test_upload(b, type)},
                    *ap, *rap, *sum;
        assert_ok(pith_matrix_triple_product(test_queue, all[0], all[1], all[2], &ap, &rap));
        assert_ok(pith_matrix_sum(test_queue, PITH_REAL(3), all[1], PITH_REAL(-2), all[3], &sum));
        assert_matrix(test_keep_matrix(rap), type, times(r, times(a, p)));
        assert_matrix(test_keep_matrix(sum), type, plus(scaled(a, 3), scaled(b, -2)));
        double_values(all[1]);
        assert_ok(
            pith_matrix_triple_product_values(test_queue, all[0], all[1], all[2], test_keep_matrix(ap), rap));
        assert_ok(pith_matrix_sum_values(test_queue, PITH_REAL(1), all[1], PITH_REAL(1), all[3], sum));
        assert_matrix(rap, type, scaled(times(r, times(a, p)), 2));
        assert_matrix(sum, type, plus(scaled(a, 2), b));
    }
}

static void a_refill_has_the_bits_of_an_assembly(void **state)
{
    (void)state;
    enum { TRIPLETS = 500 };
    int32_t indices[2][TRIPLETS];
    uint64_t seed = 1;
    for (int k = 0; k < 2 * TRIPLETS; ++k)
        indices[k % 2][k / 2] = test_draw(&seed, 9);
    const pith_shape shape = PITH_SHAPE(TRIPLETS);
    pith_view *rows = test_view(PITH_I32, shape, indices[0]),
              *columns = test_view(PITH_I32, shape, indices[1]),
              *values = test_view(PITH_F64, shape, test_random(TRIPLETS, 2));
    pith_matrix *old, *fresh, *map;
    assert_ok(
        pith_matrix_from_triplets(test_queue, 10, 10, rows, columns, test_view(PITH_F64, shape, NULL), &old));
    assert_ok(pith_matrix_from_triplets(test_queue, 10, 10, rows, columns, values, &fresh));
    assert_ok(pith_matrix_map_triplets(test_queue, test_keep_matrix(old), rows, columns, &map));
    assert_ok(pith_matrix_refill(test_queue, old, test_keep_matrix(map), values));
    assert_matrix(old, PITH_F64, test_download(test_keep_matrix(fresh)));
    indices[0][7] = 9;
    assert_fails(
        PITH_ERROR_ARGUMENT,
        pith_matrix_map_triplets(test_queue, old, test_view(PITH_I32, shape, indices[0]), columns, &map),
        "triplet 7");
}

static void several_vectors_are_multiplied_as_each_alone(void **state)
{
    (void)state;
    enum { ROWS = 23, COLS = 31, VECTORS = 3 };
    pith_matrix *a = test_upload(sample(PITH_F64, ROWS, COLS, false, 1), PITH_F64);
    double given[COLS][VECTORS], column[COLS];
    for (int k = 0; k < COLS * VECTORS; ++k)
        given[k / VECTORS][k % VECTORS] = k % 11 - 5;
    pith_view *y = test_view(PITH_F64, PITH_SHAPE(ROWS, VECTORS), given),
              *alone = test_view(PITH_F64, PITH_SHAPE(ROWS), NULL);
    assert_ok(pith_matrix_multiply_many(test_queue, PITH_REAL(2), a,
                                        test_view(PITH_F64, PITH_SHAPE(COLS, VECTORS), given), PITH_REAL(-1),
                                        y));
    const double *found = test_read(y);
    for (int k = 0; k < VECTORS; ++k) {
        for (int i = 0; i < COLS; ++i)
            column[i] = given[i][k];
        assert_ok(pith_matrix_multiply(test_queue, PITH_REAL(2), a,
                                       test_view(PITH_F64, PITH_SHAPE(COLS), column), PITH_REAL(0), alone));
        const double *expected = test_read(alone);
        for (int i = 0; i < ROWS; ++i)
            assert_true(found[i * VECTORS + k] == expected[i] - given[i][k]);
    }
}

/* A grid's levels are narrow. Those of a few random entries in each row are wide. */
static void each_triangle_is_solved(void **state)
{
    (void)state;
    const pith_index n = test_is_quick() ? 90000 : 6000;
    test_matrix diagonal = {n, n, n, test_zeros(n, sizeof(test_entry))};
    for (int32_t i = 0; i < n; ++i)
        diagonal.entry[i] = (test_entry){i, i, {64, 0}};
    const test_matrix all[] = {test_download(test_generate(PITH_POISSON_2D, 12, (pith_generator_options){0})),
                               plus(test_sample(n, n, (int[]){1, 2}, 2, 1), diagonal)};
    for (int k = 0; k < 8; ++k) {
        const test_matrix a = all[k / 4];
        const pith_triangle_kind kind = (pith_triangle_kind)(PITH_LOWER + k % 4);
        const bool is_unit = kind >= PITH_UNIT_LOWER, is_upper = k % 2;
        double *b = test_zeros(a.rows, sizeof *b);
        for (const test_entry *e = a.entry; e < a.entry + a.count; ++e)
            if (e->row == e->column || (e->column > e->row) == is_upper)
                b[e->row] += (e->row == e->column && is_unit ? 1 : e->value.re) * (e->column % 7);
        pith_view *x = test_view(PITH_F64, PITH_SHAPE(a.rows), b);
        pith_triangle *triangle;
        assert_ok(pith_triangle_create(test_queue, test_upload(a, PITH_F64), kind, &triangle));
        assert_ok(pith_triangle_solve(test_queue, triangle, x, x));
        const double *found = test_read(x);
        for (pith_index i = 0; i < a.rows; ++i)
            assert_true(found[i] == (double)(i % 7));
        pith_triangle_destroy(triangle);
    }
}

static void the_rcm_order_recovers_a_shuffled_grids_band(void **state)
{
    (void)state;
    enum { SIDE = 20, GRID = SIDE * SIDE, N = GRID + 3 };
    test_matrix grid = test_download(test_generate(PITH_POISSON_2D, SIDE, (pith_generator_options){0}));
    grid.rows = grid.cols = N; /* with lone vertices */
    pith_view *order = test_view(PITH_I32, PITH_SHAPE(N), test_permutation(N, 1));
    pith_matrix *shuffled, *ordered;
    pith_matrix_structure facts;
    assert_ok(pith_matrix_permute(test_queue, test_upload(grid, 0), order, &shuffled));
    assert_ok(pith_graph_order_rcm(test_queue, test_keep_matrix(shuffled), order));
    assert_ok(pith_matrix_permute(test_queue, shuffled, order, &ordered));
    assert_ok(pith_matrix_get_structure(test_queue, test_keep_matrix(ordered), &facts));
    assert_in_range(facts.lower_bandwidth, SIDE, SIDE + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_of_short_and_long_rows_can_be_repeated),
        cmocka_unit_test(products_with_canonical_and_very_wide_factors_are_right),
        cmocka_unit_test(graphs_and_empty_matrices_have_products_too),
        cmocka_unit_test(sums_and_triple_products_can_be_repeated),
        cmocka_unit_test(a_refill_has_the_bits_of_an_assembly),
        cmocka_unit_test(several_vectors_are_multiplied_as_each_alone),
        cmocka_unit_test(each_triangle_is_solved),
        cmocka_unit_test(the_rcm_order_recovers_a_shuffled_grids_band),
    };
    return test_run_with_matrices(tests, COUNT(tests));
}
